"""One verb over many lexicons and settings, each run saved as soon as it ends."""

from __future__ import annotations

import hashlib
import json
import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, Literal

import polars as pl

from phonotax.analysis.comparing import compare
from phonotax.analysis.jobs import finished_jobs
from phonotax.arrays import Json
from phonotax.errors import Option, PhonotaxError, PhonotaxWarning
from phonotax.formats.lexicons import bundled_lexicons
from phonotax.formats.model_files import model_text
from phonotax.formats.sources import FILE_TYPES, File, Upload, read_file
from phonotax.formats.tables import TableSource, read_table
from phonotax.formats.writing import Destination, make_folder, write_file, write_table
from phonotax.models.learn import learn
from phonotax.settings import Parallel, Settings, setting, several, verb
from phonotax.version import __version__

_VERBS: dict[str, Any] = {"learn": learn, "compare": compare}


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


class BatchSettings(Parallel):
    verb: Literal["learn", "compare"] = setting("What to do with each lexicon.", kw_only=False)
    lexicons: File | Sequence[File] = setting(
        "Word lists.", default=(), kw_only=False, repeats=True
    )
    output: Destination = setting("The folder for the models.")
    settings: Mapping[str, object] | None = setting(
        "Options of the verb. Where one has several values, each is tried.",
        default=None,
        repeats=True,
    )
    plan: TableSource | None = setting(
        "A table with a lexicon column, and a column for each option that varies.", default=None
    )
    words: bool = setting("Keep the training words in the saved models.", default=True)


@verb(BatchSettings)
def batch(settings: BatchSettings) -> pl.DataFrame:
    """Run `learn` or `compare` on each lexicon, under every combination of settings.

    A model's file is named by its inputs, so a rerun does only what is missing or has changed.

    Returns
    -------
    polars.DataFrame
        A row for each run, with its `status`, its `model` and any `note`.

    Examples
    --------
    >>> tried = {"kind": "ngram", "order": [1, 2]}
    >>> phonotax.batch("learn", ["english"], settings=tried, output="models")["status"].to_list()
    ['done', 'done']
    """
    rows = [{"lexicon": lexicon} for lexicon in several(settings.lexicons)]
    rows += [] if settings.plan is None else _planned(settings.plan)
    if not rows:
        raise PhonotaxError("Give some lexicons, or ", Option("plan"), ".")
    asked = [grid | row for row in rows for grid in _grid(settings.settings or {})]
    folder, progress = make_folder(settings.output), settings.progress
    outcomes: list[Json] = []
    waiting: list[tuple[_Run, Json]] = []
    for each in asked:
        outcome: Json = {n: v.name if isinstance(v, Upload) else str(v) for n, v in each.items()}
        outcomes.append(outcome)
        try:
            run = _Run(
                settings.verb, _resolved(_VERBS[settings.verb].settings, each), settings.words
            )
        except PhonotaxError as error:
            outcome |= {"status": "failed", "note": str(error)}
            continue
        stem = re.sub(r"[^\w-]", "_", Path(outcome["lexicon"]).stem)
        outcome |= {"status": "kept", "model": str(folder / f"{stem}-{run.fingerprint}.json")}
        if not Path(outcome["model"]).exists():
            waiting.append((run, outcome))
    results = finished_jobs(_attempt, [run for run, _ in waiting], settings.jobs, settings.cluster)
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


def _resolved(settings: type[Settings], typed: Json) -> Json:
    """Each typed value as the kind of value that its option takes, and each file as its bytes."""
    keywords = settings.parsed(typed)
    for name, each in settings.offered().items():
        if each.is_file and name in keywords:
            if not isinstance(value := keywords[name], FILE_TYPES):
                raise PhonotaxError(f"In a batch, {name} must be a file or a bundled name.")
            if name != "lexicon" or value not in bundled_lexicons():
                keywords[name] = read_file(value, each.bundled)
    return keywords


def _attempt(run: _Run) -> tuple[str | None, str]:
    """The model's text and any remarks, or no text and the cause."""
    with warnings.catch_warnings(record=True) as remarks:
        warnings.simplefilter("always", PhonotaxWarning)
        try:
            text = model_text(_VERBS[run.verb](**run.settings)._saved(run.words))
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
