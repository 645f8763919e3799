"""All the standard measures of wordlikeness, in one table."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Literal, Unpack

import numpy as np
import polars as pl

from phonotax.arrays import Progress
from phonotax.errors import PhonotaxError, listing, quoted, remark, suggestion
from phonotax.formats.lexicons import bundled_lexicons, read_lexicon
from phonotax.formats.tables import TableSource
from phonotax.formats.words import WordReading, read_words
from phonotax.keywords import several
from phonotax.models.base import Columns, by_row
from phonotax.models.kinds import model_class
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.table import with_new_columns

# The measures that are one kind of model with its default settings.
_KINDS = {
    "trigram": "ngram",
    "class_bigram": "class-bigram",
    "constituent": "constituent",
    "gnm": "gnm",
}
# The measures that are one number, and need real words.
LEXICAL = ("neighbors", *_KINDS)
MEASURES = ("length", "syllables", *LEXICAL, "uci")
NEED_FEATURES = ("class_bigram", "gnm")
_WEIGHTED = "_freq_weighted"


def measures(
    words: TableSource,
    lexicon: TableSource = "english",
    *,
    only: str | Sequence[str] = (),
    lexicon_form: str | None = None,
    lexicon_notation: Literal["xsampa", "disc"] | None = None,
    lexicon_encoding: str | None = None,
    lexicon_sheet: str | None = None,
    features: TableSource | None = None,
    weight: str | None = None,
    log_weight: bool = False,
    distinct: Literal["rows", "entries", "forms"] = "rows",
    ignore: Sequence[Literal["stress", "tone"]] = (),
    progress: Progress | None = None,
    **reading: Unpack[WordReading],
) -> pl.DataFrame:
    """Every row and column of `words`, then each of `MEASURES`, or `only` some, against `lexicon`.

    With `weight`, each measure comes twice: by types, and as `_freq_weighted`. A bundled lexicon
    is read without its stress, as these measures usually are.
    """
    names = measure_names(only) or list(MEASURES)
    if log_weight and not weight:
        raise PhonotaxError("--log-weight needs --weight, to name the column of frequencies.")
    if isinstance(lexicon, str) and lexicon in bundled_lexicons():
        ignore = ["stress", *several(ignore)]
    with _advice_for_lexicon():
        real = read_lexicon(
            lexicon,
            form=lexicon_form,
            notation=lexicon_notation,
            encoding=lexicon_encoding,
            sheet=lexicon_sheet,
            features=features,
            weight=weight,
            distinct=distinct,
            ignore=ignore,
        )
        if set(names) & set(NEED_FEATURES):
            names = _with_features(names, real, insist=bool(only))
    read = read_words(
        words, real.inventory, needs_features=not featureless(real.inventory), **reading
    )

    def measure(some: Lexicon) -> Columns:
        return measure_columns(some, real, names, bool(weight), log_weight, progress)

    return with_new_columns(read.table.frame, by_row(read, measure))


def unread(table: pl.DataFrame) -> list[str]:
    """Why each word in a table of measures that has none could not be read."""
    read_as, notes = table.get_columns()[-2:]
    return notes.filter(read_as.is_null()).to_list()


@contextmanager
def _advice_for_lexicon() -> Iterator[None]:
    """Here the plain options are for the words, so a message must name the lexicon's own."""
    try:
        yield
    except PhonotaxError as error:
        advice = re.sub(r"(?<= --)(?=(form|notation|encoding|sheet)\b)", "lexicon-", str(error))
        raise type(error)(advice) from None


def measure_columns(
    words: Lexicon,
    lexicon: Lexicon,
    names: Sequence[str] = MEASURES,
    weighted: bool = False,
    log_weight: bool = False,
    progress: Progress | None = None,
) -> Columns:
    """The columns of the named measures, and a `note` on the values that are not finite."""
    weightings = {"": replace(lexicon, weights=np.ones(len(lexicon)))}
    if weighted := weighted or bool((lexicon.weights != 1).any()):
        weights = np.log1p(lexicon.weights) if log_weight else lexicon.weights
        weightings[_WEIGHTED] = replace(lexicon, weights=weights)
    columns: dict[str, Any] = {}
    for done, name in enumerate(names):
        if progress:
            progress(f"Measuring {name}", done, len(names))
        if name == "uci":
            from phonotax.analysis.uci import uci_scores

            columns.update(uci_scores(words, lexicon, weighted))
        elif name == "neighbors":
            columns.update(_neighbors(words, weightings.get(_WEIGHTED, lexicon), weighted))
        elif name in _KINDS:
            for suffix, training in weightings.items():
                columns[name + suffix] = _scores(_KINDS[name], words, training)
        else:
            columns[name] = words.lengths if name == "length" else words.syllable_counts
    return columns | {"note": _reasons(columns, len(words))}


def measure_names(typed: str | Sequence[str], known: Sequence[str] = MEASURES) -> list[str]:
    """The distinct measures that are named, in a list or with commas between them."""
    names = [name.strip() for text in several(typed) for name in text.split(",") if name.strip()]
    names = [n if n in known else n.replace("-", "_").replace("bours", "bors") for n in names]
    for name in names:
        if name not in known:
            raise PhonotaxError(f"There is no measure {quoted(name)}. {suggestion(name, known)}")
    return list(dict.fromkeys(names))


def featureless(inventory: Inventory) -> list[str]:
    return [symbol for symbol in inventory.segments if symbol not in inventory.described]


def _with_features(names: list[str], lexicon: Lexicon, insist: bool) -> list[str]:
    """Measures that need features are left out where there are none, unless they were asked for."""
    inventory, unknown = lexicon.inventory, list(map(quoted, featureless(lexicon.inventory)))
    if insist or not unknown:
        lexicon.require_features()
        return names
    remark(
        f"{' and '.join(NEED_FEATURES)} are left out, since {inventory.chart.name} lacks "
        f"{listing(unknown)}. Give a chart that has them with --features."
    )
    return [name for name in names if name not in NEED_FEATURES]


def _neighbors(words: Lexicon, lexicon: Lexicon, weighted: bool) -> Iterator[tuple[str, Any]]:
    from phonotax.models.neighbors import NeighborModel

    # Made directly, the model keeps the lexicon's spellings to name the neighbours by.
    for name, column in NeighborModel(lexicon.inventory, lexicon).measure(words).items():
        if name != "score" or weighted:
            yield "neighbors" + _WEIGHTED if name == "score" else name, column


def _scores(kind: str, words: Lexicon, lexicon: Lexicon) -> Any:
    return model_class(kind).learn(lexicon).measure(words)["score"]


def _reasons(columns: dict[str, Any], words: int) -> pl.Series:
    """A word's gaps are the bits of one number, so that each different note is written once."""
    numbers = {n: c for n, c in columns.items() if isinstance(c, np.ndarray) and c.dtype == float}
    gaps = np.zeros(words, dtype=np.int64)
    for bit, column in enumerate(numbers.values()):
        gaps[~np.isfinite(column)] |= 1 << bit

    def note(gap: int) -> str:
        missing = [name for bit, name in enumerate(numbers) if gap >> bit & 1]
        why = "a sequence that the lexicon lacks has probability 0"
        return f"no {', '.join(missing)}: {why}" if missing else ""

    kinds, which = np.unique(gaps, return_inverse=True)
    return pl.Series([note(gap) for gap in kinds.tolist()], dtype=pl.String).gather(which)
