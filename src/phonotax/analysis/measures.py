"""All the standard measures of wordlikeness, in one table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, overload

import numpy as np
import polars as pl

from phonotax import limits
from phonotax.analysis.orthography import ORTHOGRAPHIC, orthographic_columns
from phonotax.analysis.scoring import GivenWords, Scores
from phonotax.analysis.unmarked import unmarked_prosody
from phonotax.arrays import Progress
from phonotax.errors import Option, PhonotaxError, listing, quoted, remark, suggestion
from phonotax.formats.lexicons import bundled_lexicons, lexicon_from
from phonotax.formats.reading import Counting, LexiconReading, Notation, Selection, Transcriptions
from phonotax.formats.tables import LexiconSource, TableSource
from phonotax.formats.words import PandasFrame, read_words, with_measures
from phonotax.models.base import Columns, by_row
from phonotax.models.learn import learn_from
from phonotax.models.spelling.reading import Spellings
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.omissions import without_rare_segments
from phonotax.phonology.table import with_new_columns
from phonotax.settings import Slow, setting, several, verb

# The measures that are one kind of model with its default settings.
_KINDS = {
    "trigram": "ngram",
    "class_bigram": "class-bigram",
    "constituent": "constituent",
    "gnm": "gnm",
}
# The measures that are one number, and need real words.
LEXICAL = ("neighbors", "pld20", *_KINDS)
MEASURES = ("length", "syllables", *LEXICAL, "uci", *ORTHOGRAPHIC)
NEED_FEATURES = ("class_bigram", "gnm")
_WEIGHTED = "_freq_weighted"


class MeasuresSettings(GivenWords, Counting, Selection, Slow):
    lexicon: LexiconSource = setting(
        "The real words: a word list, or english.",
        default="english",
        kw_only=False,
        bundled="lexicons",
    )
    only: str | Sequence[str] = setting(
        f"Some of: {', '.join(MEASURES)}.", default=(), repeats=True
    )
    lexicon_form: str | None = setting(
        "The lexicon's column of transcriptions.", default=None, column=True
    )
    lexicon_notation: Notation | None = setting("The lexicon's notation.", default=None)
    lexicon_recode: TableSource | None = setting("The lexicon's table of letters.", default=None)
    lexicon_language: str | None = setting("The lexicon's language, for Epitran.", default=None)
    lexicon_encoding: str | None = setting("The lexicon's encoding.", default=None)
    lexicon_sheet: str | None = setting("The lexicon's sheet.", default=None)


# Reading options that are for the words here. The lexicon has its own, with a prefix.
PREFIXED = {name: f"lexicon_{name}" for name in Transcriptions.declared()}

if TYPE_CHECKING:
    import pandas

    class _OfPandasFrame(MeasuresSettings):
        words: PandasFrame = setting("", kw_only=False)


if TYPE_CHECKING:

    @overload
    @verb(_OfPandasFrame)
    def measures(settings: MeasuresSettings) -> pandas.DataFrame: ...  # type: ignore[overload-overlap]
    @overload
    @verb(MeasuresSettings)
    def measures(settings: MeasuresSettings) -> pl.DataFrame: ...


@verb(MeasuresSettings)
def measures(settings: MeasuresSettings) -> pl.DataFrame | pandas.DataFrame:
    """Give every standard measure of wordlikeness, against a lexicon of real words.

    With a weight, each measure comes twice: by types, and as `_freq_weighted`. A bundled lexicon
    is read without its stress, as these measures usually are.

    Returns
    -------
    polars.DataFrame, or pandas.DataFrame if one was given
        Every row and column of the words, then the measures, `read_as` and `note`.

    Examples
    --------
    >>> phonotax.measures(["p a t"], ["p a", "t a t", "k i"], only="neighbors")["neighbors"].item()
    2
    """
    result = measured_words(settings)
    return with_measures(settings.words, result.words, result.table)


def measured_words(settings: MeasuresSettings) -> Scores:
    """`measures`, for a caller that reports the words that cannot be read."""
    names, lexicon = measure_names(settings.only) or list(MEASURES), settings.lexicon
    bundled = isinstance(lexicon, str) and lexicon in bundled_lexicons()
    own = {name: getattr(settings, prefixed) for name, prefixed in PREFIXED.items()}
    ignore = [*["stress"] * bundled, *several(settings.ignore)]
    table = settings.table()
    with _advice_for_lexicon():
        real = lexicon_from(
            lexicon,
            settings.shared_with(LexiconReading, **own, ignore=ignore, log_weight=False),
            features="wanted",
        )
        if "class_bigram" in names and not featureless(real.inventory):
            real = without_rare_segments(real, *limits.CLASS_BIGRAM)
        if set(names) & set(NEED_FEATURES):
            names = _with_features(names, real, insist=bool(settings.only))
    read = read_words(
        table,
        real.inventory,
        settings,
        needs_features=not featureless(real.inventory),
        spellings=Spellings(real.inventory, lambda: real),
    )
    if unmarked := unmarked_prosody(read, real, settings, several(settings.ignore)):
        return measured_words(replace(settings, words=table, file=None, ignore=unmarked))
    read = replace(read, lexicon=read.spelled)
    if spelled := [name for name in names if name in ORTHOGRAPHIC]:
        if settings.only:
            require_spellings(spelled, real)
        elif real.spellings is None or read.lexicon.spellings is None:
            names = [name for name in names if name not in spelled]

    def measure(some: Lexicon) -> Columns:
        return measure_columns(
            some, real, names, bool(settings.weight), settings.log_weight, settings.progress
        )

    unread = tuple(read.notes[row] for row in sorted(read.faults))
    return Scores(with_new_columns(table.frame, by_row(read, measure)), unread, table)


@contextmanager
def _advice_for_lexicon() -> Iterator[None]:
    """Here the plain options are for the words, so a message must name the lexicon's own."""
    try:
        yield
    except PhonotaxError as error:
        parts = (
            each._replace(name=PREFIXED.get(each.name, each.name))
            if isinstance(each, Option)
            else each
            for each in error.reason.parts
        )
        raise type(error)(*parts, place=error.place) from None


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
        elif name == "pld20":
            from phonotax.models.levenshtein import mean_nearest_distance

            columns[name] = pl.Series(mean_nearest_distance(words, lexicon), nan_to_null=True)
        elif name in ORTHOGRAPHIC:
            if name not in columns:
                columns.update(
                    orthographic_columns(words, lexicon, [n for n in names if n in ORTHOGRAPHIC])
                )
        elif name in _KINDS:
            for suffix, training in weightings.items():
                columns[name + suffix] = _scores(_KINDS[name], words, training)
        else:
            columns[name] = words.lengths if name == "length" else words.syllable_counts
    return columns | {"note": _reasons(columns, words)}


def require_spellings(names: Sequence[str], real: Lexicon) -> None:
    for name in names:
        if name in ORTHOGRAPHIC[1:] and not (real.written != "").any():
            raise PhonotaxError(
                f"{name} is measured against real words' spellings. Give a ",
                Option("lexicon"),
                ' with a column "spelling".',
            )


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
        f"{listing(unknown)}. Give a chart that has them with ",
        Option("features"),
        ".",
    )
    return [name for name in names if name not in NEED_FEATURES]


def _neighbors(words: Lexicon, lexicon: Lexicon, weighted: bool) -> Iterator[tuple[str, Any]]:
    from phonotax.models.neighbors import NeighborModel

    for name, column in NeighborModel(lexicon.inventory, lexicon)._measure(words).items():
        if name != "score" or weighted:
            yield "neighbors" + _WEIGHTED if name == "score" else name, column


def _scores(kind: str, words: Lexicon, lexicon: Lexicon) -> Any:
    return learn_from(lexicon, kind)._measure(words)["score"]


def _reasons(columns: dict[str, Any], words: Lexicon) -> pl.Series:
    """A word's gaps are the bits of one number, so that each different note is written once."""
    unspelled, gaps = (words.written == "").to_numpy(), []
    for name, column in columns.items():
        if isinstance(column, np.ndarray) and column.dtype == float:
            gaps.append(
                (name, "a sequence that the lexicon lacks has probability 0", ~np.isfinite(column))
            )
        elif name in (*ORTHOGRAPHIC, "pld20"):
            blank = unspelled & (name != "pld20")
            gaps.append((name, "the word has no spelling", blank))
            why = "the word is too long, or the lexicon has no other"
            gaps.append((name, why, column.is_null().to_numpy() & ~blank))
    bits = sum(
        (rows.astype(np.int64) << bit for bit, (_, _, rows) in enumerate(gaps)), 0 * words.lengths
    )

    def note(gap: int) -> str:
        missing: dict[str, list[str]] = {}
        for name, why, _ in (each for bit, each in enumerate(gaps) if gap >> bit & 1):
            missing.setdefault(why, []).append(name)
        return "; ".join(f"no {', '.join(names)}: {why}" for why, names in missing.items())

    kinds, which = np.unique(bits, return_inverse=True)
    return pl.Series([note(gap) for gap in kinds.tolist()], dtype=pl.String).gather(which)
