"""One verb over many lexicons and settings, each run saved as soon as it ends."""

import hashlib
import json
import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, Literal, get_args, get_type_hints

import polars as pl

from phonotax.analysis.comparing import compare
from phonotax.analysis.jobs import finished_jobs
from phonotax.arrays import Json, Progress
from phonotax.errors import PhonotaxError, PhonotaxWarning, quoted
from phonotax.formats.lexicons import Reading, bundled_lexicons
from phonotax.formats.model_files import model_text
from phonotax.formats.sources import FILE_TYPES, File, Upload, read_file
from phonotax.formats.tables import TableSource, read_table
from phonotax.formats.writing import Destination, make_folder, write_file, write_table
from phonotax.keywords import check_choice, check_known, several
from phonotax.models.kinds import LEARNED, learn, model_class
from phonotax.numerals import read_number
from phonotax.version import __version__

_VERBS: dict[str, Any] = {"learn": learn, "compare": compare}
# Settings that name a file, with the kind of bundled thing that they may name instead.
_FILES = {
    "lexicon": "lexicons",
    "features": "",
    "constraints": "constraints",
    "label_rule": "rules",
    "projections": "",
}
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class _Run:
    """Its files are in memory, so that a cluster's workers need not see this machine's disk."""

    verb: str
    settings: Json
    words: bool

    @property
    def fingerprint(self) -> str:
        def digest(file: Upload) -> str:
            return hashlib.sha256(file.content).hexdigest()

        text = json.dumps(
            [__version__, self.verb, self.words, self.settings], sort_keys=True, default=digest
        )
        return hashlib.sha256(text.encode()).hexdigest()[:10]


def batch(
    verb: Literal["learn", "compare"],
    lexicons: Sequence[File] = (),
    *,
    output: Destination,
    settings: Mapping[str, Any] | None = None,
    plan: TableSource | None = None,
    words: bool = True,
    jobs: int = 1,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> pl.DataFrame:
    """Run `verb` on each lexicon under every combination of `settings`; a list gives alternatives.

    A `plan` is a table with a `lexicon` column, and a column for each setting that varies by row.
    A model's file is named by its inputs, so a rerun does only what is missing or has changed.
    """
    if verb not in _VERBS:
        raise PhonotaxError(f'A batch runs "learn" or "compare", not {quoted(verb)}.')
    rows = [{"lexicon": lexicon} for lexicon in several(lexicons)] + (
        _planned(plan) if plan is not None else []
    )
    if not rows:
        raise PhonotaxError("Give some lexicons, or a --plan.")
    asked = [grid | row for row in rows for grid in _grid(settings or {})]
    folder = make_folder(output)
    outcomes: list[Json] = []
    waiting: list[tuple[_Run, Json]] = []
    for each in asked:
        outcome: Json = {n: v.name if isinstance(v, Upload) else str(v) for n, v in each.items()}
        outcomes.append(outcome)
        try:
            run = _Run(verb, {name: _resolved(name, value) for name, value in each.items()}, words)
        except PhonotaxError as error:
            outcome |= {"status": "failed", "note": str(error)}
            continue
        stem = re.sub(r"[^\w-]", "_", Path(outcome["lexicon"]).stem)
        outcome |= {"status": "kept", "model": str(folder / f"{stem}-{run.fingerprint}.json")}
        if not Path(outcome["model"]).exists():
            waiting.append((run, outcome))
    results = finished_jobs(_attempt, [run for run, _ in waiting], jobs, cluster)
    for done, ((text, note), (_, outcome)) in enumerate(
        zip(results, waiting, strict=True), start=1
    ):
        model = text and str(write_file(outcome["model"], text))
        outcome |= {"status": "done" if text else "failed", "model": model, "note": note or None}
        if progress:
            progress("Runs", done, len(waiting))
    summary = pl.DataFrame([_summarised(outcome) for outcome in outcomes], infer_schema_length=None)
    summary = summary.select("lexicon", pl.exclude("lexicon", "model", "note"), "model", "note")
    write_table(folder / "batch-summary.tsv", summary)
    return summary


def _planned(plan: TableSource) -> list[Json]:
    table = read_table(plan, headings=["lexicon"])
    names = {name: name.strip().lower().replace("-", "_") for name in table.frame.columns}
    table.column("lexicon")
    rows = pl.DataFrame([table.text(name).alias(key) for name, key in names.items()]).to_dicts()
    return [{name: cell for name, cell in row.items() if cell or name == "lexicon"} for row in rows]


def _grid(settings: Mapping[str, Any]) -> list[Json]:
    choices = {
        name.replace("-", "_"): v if isinstance(v, list) else [v] for name, v in settings.items()
    }
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


def _resolved(name: str, value: Any) -> Any:
    """A file as its bytes, and a setting that was typed as the kind of value that it takes."""
    if name in _FILES:
        if not isinstance(value, FILE_TYPES):
            raise PhonotaxError(f"In a batch, {name} must be a file or a bundled name.")
        named = name == "lexicon" and value in bundled_lexicons()
        return value if named else read_file(value, _FILES[name])
    types = _setting_types()
    check_known([name], types)
    if not isinstance(value, str):
        return value
    if bool in types[name]:
        check_choice(name, value.lower(), _TRUTH)
        return _TRUTH[value.lower()]
    if int in types[name] and value.isdecimal():
        return int(value)
    return read_number(value, name) if float in types[name] else value


@cache
def _setting_types() -> dict[str, tuple[Any, ...]]:
    learners = [model_class(kind).learn for kind in LEARNED]
    hints = [get_type_hints(each) for each in (Reading, learn, compare, *learners)]
    return {name: get_args(hint) or (hint,) for each in hints for name, hint in each.items()}


def _attempt(run: _Run) -> tuple[str | None, str]:
    """The model's text and any remarks, or no text and the cause."""
    with warnings.catch_warnings(record=True) as remarks:
        warnings.simplefilter("always", PhonotaxWarning)
        try:
            text = model_text(_VERBS[run.verb](**run.settings).saved(run.words))
        except PhonotaxError as error:
            return None, str(error)
        except Exception as error:  # Whatever goes wrong here must not lose the other runs.
            return None, f"{type(error).__name__}: {error}"
    return text, " ".join(dict.fromkeys(str(remark.message) for remark in remarks))


def _summarised(outcome: Json) -> Json:
    figures: Json = {}
    if outcome.get("model"):
        saved = json.loads(Path(outcome["model"]).read_bytes())
        if "constraints" in saved:
            figures["size"] = len(saved["constraints"])
        for tested, measures in saved.get("performance", {}).items():
            figures |= {f"{tested}_{name}": value for name, value in measures.items()}
    return {"model": None, "note": None} | outcome | figures
