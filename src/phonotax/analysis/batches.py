"""One verb over many lexicons and settings, each run saved as soon as it ends."""

from __future__ import annotations

import glob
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
from phonotax.analysis.jobs import WorkerLost, finished_jobs
from phonotax.arrays import Json
from phonotax.errors import Option, PhonotaxError, PhonotaxWarning, quoted, remark
from phonotax.formats.lexicons import bundled_lexicons
from phonotax.formats.model_files import model_text, read_model_file, write_model
from phonotax.formats.sources import FILE_TYPES, File, Upload, read_file
from phonotax.formats.tables import TableSource, read_table
from phonotax.formats.writing import Destination, make_folder, write_table
from phonotax.models.learn import learn
from phonotax.models.settings import LEARNED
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
    rows = [{"lexicon": lexicon} for each in several(settings.lexicons) for lexicon in _named(each)]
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
        path = Path(outcome["model"])
        try:
            if path.exists():
                outcome |= read_model_file(read_file(path), _figures)
                continue
        except PhonotaxError:
            remark(f"{path} is damaged, so its run is done again.")
        waiting.append((run, outcome))
    results = finished_jobs(_attempt, [run for run, _ in waiting], settings.jobs, settings.cluster)
    for done, (number, result) in enumerate(results, start=1):
        outcome = waiting[number][1]
        text, note = (None, str(result)) if isinstance(result, WorkerLost) else result
        try:
            model = text and str(write_model(outcome["model"], text))
        except PhonotaxError as error:
            model, note = None, str(error)
        outcome |= {"status": "done" if model else "failed", "model": model, "note": note or None}
        outcome |= _figures(json.loads(text)) if text and model else {}
        if progress:
            progress("Runs", done, len(waiting))
    summary = pl.DataFrame(
        [{"model": None, "note": None} | outcome for outcome in outcomes], infer_schema_length=None
    )
    summary = summary.select("lexicon", pl.exclude("lexicon", "model", "note"), "model", "note")
    write_table(folder / "batch-summary.tsv", summary)
    return summary


def _named(lexicon: File) -> list[File]:
    """The files that a name with wildcards stands for, since Windows' shells leave those in."""
    if not isinstance(lexicon, str) or Path(lexicon).exists():
        return [lexicon]
    return [*sorted(glob.glob(str(Path(lexicon).expanduser())))] or [lexicon]  # noqa: PTH207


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
        if each.is_pairs and name in keywords:
            keywords[name] = _sides(name, keywords[name])
        elif each.is_file and name in keywords:
            if not isinstance(value := keywords[name], FILE_TYPES):
                raise PhonotaxError(f"In a batch, {name} must be a file or a bundled name.")
            if name != "lexicon" or value not in bundled_lexicons():
                keywords[name] = read_file(value, each.bundled)
    return keywords


def _sides(name: str, typed: object) -> Json:
    """`A=ngram,B=saved.json`: for each population, a kind of model or a file's bytes."""
    if not isinstance(typed, Mapping):
        pairs = [pair.strip().partition("=") for pair in str(typed).split(",")]
        if not all(map(all, pairs)):
            raise PhonotaxError(
                Option(name), f" takes NAME=VALUE, with commas between, not {quoted(str(typed))}."
            )
        typed = {population: side for population, _, side in pairs}
    if not all(isinstance(side, FILE_TYPES) for side in typed.values()):
        raise PhonotaxError(f"In a batch, each of {name} must be a kind of model or a file.")
    return {p: side if side in LEARNED else read_file(side, "models") for p, side in typed.items()}


def _attempt(run: _Run) -> tuple[str | None, str]:
    """The model's text and any remarks, or no text and the cause."""
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always", PhonotaxWarning)
        try:
            text = model_text(_VERBS[run.verb](**run.settings)._saved(run.words))
        except PhonotaxError as error:
            return None, str(error)
        except Exception as error:  # Whatever goes wrong here must not lose the other runs.
            return None, f"{type(error).__name__}: {error}"
    return text, " ".join(dict.fromkeys(str(note.message) for note in notes))


def _figures(saved: Json) -> Json:
    figures: Json = {"size": len(saved["constraints"])} if "constraints" in saved else {}
    for tested, measures in saved.get("performance", {}).items():
        figures |= {f"{tested}_{name}": value for name, value in measures.items()}
    return figures
