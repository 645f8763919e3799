"""A call's keywords and its outcome as JSON, with their tables and bytes in a project's files.

A value that JSON lacks becomes an object with one key, which names its type.
"""

import datetime as dt
import io
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, get_args

import numpy as np
import polars as pl

from phonotax.formats.sources import Upload
from phonotax.phonology.table import Table
from phonotax.report.document import Plot
from phonotax.report.drawings import Drawing
from phonotax.report.papers import PaperBlock
from phonotax.web.outcomes import Outcome
from phonotax.web.project import KeptFile, Project

_KINDS = (Outcome, Plot, *get_args(PaperBlock), *get_args(Drawing))
_RECORDS = {each.__name__.lower(): each for each in _KINDS}
# What a workbook's cells may hold.
_MOMENTS: dict[str, Any] = {"datetime": dt.datetime, "date": dt.date, "time": dt.time}


@dataclass
class Packer:
    project: Project
    # The files that the packed values need.
    digests: set[str] = field(default_factory=set)

    def put(self, content: bytes) -> str:
        self.digests.add(digest := self.project.put(content))
        return digest

    def pack(self, value: Any) -> Any:
        match value:
            case None | str() | int() | float():
                return value
            case list() | tuple():
                return [self.pack(each) for each in value]
            case frozenset():
                return {"set": sorted(value)}
            case Mapping():
                return {"map": {name: self.pack(each) for name, each in value.items()}}
            case bytes():
                return {"bytes": self.put(value)}
            case Upload():
                return {"file": [value.name, self.put(value.content)]}
            case pl.DataFrame():
                value.write_parquet(buffer := io.BytesIO())
                return {"table": self.put(buffer.getvalue())}
            case Table():
                lines = [value.line(row) for row in range(len(value))]
                return {"sheet": self.pack([value.frame, lines, value.cells])}
            case _ if type(value) in _RECORDS.values():
                parts = {each.name: self.pack(getattr(value, each.name)) for each in fields(value)}
                return {type(value).__name__.lower(): parts}
            case dt.date() | dt.time():
                return {type(value).__name__: value.isoformat()}
            case dt.timedelta():
                return {"seconds": value.total_seconds()}
        raise TypeError(f"a project cannot keep a {type(value).__name__}")


def unpack(packed: Any, project: Project) -> Any:
    if isinstance(packed, list):
        return [unpack(each, project) for each in packed]
    if not isinstance(packed, dict):
        return packed
    [(kind, value)] = packed.items()
    match kind:
        case "set":
            return frozenset(value)
        case "map":
            return {name: unpack(each, project) for name, each in value.items()}
        case "bytes":
            return project.get(value)
        case "file":
            return KeptFile(value[0], project.path(value[1])).opened()
        case "table":
            return pl.read_parquet(project.get(value))
        case "sheet":
            frame, lines, cells = unpack(value, project)
            return Table(frame, lines=np.array(lines, dtype=int), cells=cells)
        case _ if kind in _RECORDS:
            names = value.keys() & {each.name for each in fields(_RECORDS[kind])}
            return _RECORDS[kind](**{name: unpack(value[name], project) for name in names})
        case "seconds":
            return dt.timedelta(seconds=value)
    return _MOMENTS[kind].fromisoformat(value)
