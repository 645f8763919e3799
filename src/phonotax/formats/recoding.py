"""Spellings rewritten as sounds: by a table of letters, or by Epitran's rules for a language."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib.resources import files

import polars as pl

from phonotax.errors import Option, PhonotaxError, listing, quoted, remark, suggestion
from phonotax.formats.grids import read_grid
from phonotax.formats.reading import Transcriptions
from phonotax.formats.sources import FILE_TYPES, read_file
from phonotax.formats.tables import TableSource, read_table, transcriptions
from phonotax.phonology.conventions import is_segment
from phonotax.phonology.symbols import composed, prosody
from phonotax.phonology.table import Table, heading_key

# The headings of a table's two columns. CLDF's orthography profiles have the first of each.
_FROM = ("grapheme", "graphemes", "letter", "letters", "spelling", "from", "old", "symbol")
_TO = ("ipa", "mapping", "sound", "sounds", "form", "to", "new", "segments", "phoneme")
_SILENT = "NULL"
_SELDOM_IPA = "cjqxyñ"
# Accents and ties, and the small raised letters and length marks, all belong to the sound before.
_ACCENTS, _MODIFIERS = "\u0300-\u036f", "ʰ-ʸʼːˑ˞ˠ-ˤ"
_ONE_SOUND = rf".(?:[\u0361\u035c].|[{_ACCENTS}{_MODIFIERS}])*"
_SPACED = re.compile(r"\S{1,3}(\s+\S{1,4})+")


def as_sounds(
    table: Table, column: str, reading: Transcriptions, known: Collection[str] = ()
) -> pl.Series:
    """A column's words, ready to be split into segments."""
    if reading.language is not None:
        return _each(table.text(column), _epitran(reading.language))
    if reading.recode is None:
        return transcriptions(table, column, reading.notation, known)
    recoder = _Recoder(_read_rules(reading.recode, reading.encoding))
    sounds = _each(transcriptions(table, column, reading.notation, known), recoder)
    if doubtful := [quoted(each) for each in recoder.unlisted if _is_doubtful(each, known)]:
        remark(
            Option("recode"),
            f" does not list {listing(doubtful, 30)}. If a letter is not the IPA's symbol for its "
            "sound, give it a row.",
        )
    return sounds


def _is_doubtful(letter: str, known: Collection[str]) -> bool:
    """Most letters mean in spellings what they mean in the IPA. A chart or model has its own."""
    return letter not in known and (letter in _SELDOM_IPA or not is_segment(letter))


def with_spellings(table: Table, column: str, reading: Transcriptions) -> Table:
    """Words that were rewritten are spellings, so a model that keeps them can name them."""
    if not reading.rewrites or table.find("spelling") or table.find("word"):
        return table
    texts = table.text(column)
    if 2 * texts.str.contains(f"^{_SPACED.pattern}$").sum() > len(texts):
        return table
    return replace(table, frame=table.frame.with_columns(spelling=texts))


def _each(texts: pl.Series, rewrite: Callable[[str], str]) -> pl.Series:
    sounds = {text: rewrite(composed(text)) for text in texts.unique(maintain_order=True)}
    return texts.replace(sounds)


@dataclass
class _Recoder:
    """From left to right, the longest entry that fits. ^ and $ in an entry are the word's edges."""

    rules: dict[str, str]
    # The letters of unspaced words that no entry has.
    unlisted: dict[str, None] = field(default_factory=dict)

    def __call__(self, text: str) -> str:
        if _SPACED.fullmatch(text) or text in self.rules or prosody(text).bare in self.rules:
            return " ".join(map(self._segment, text.split()))
        if text[:1] not in self._letters and (text.istitle() or text.isupper()):
            text = text.lower()
        return " ".join(map(self._piece, self._pieces.finditer(f"^{text}$"))).strip()

    def _segment(self, symbol: str) -> str:
        """In a spaced word, an entry is a whole segment, which keeps its stress and tone."""
        bare = prosody(symbol).bare
        if symbol in self.rules or bare not in self.rules:
            return self.rules.get(symbol, symbol)
        return self.rules[bare] and symbol.replace(bare, self.rules[bare])

    def _piece(self, found: re.Match[str]) -> str:
        if found["entry"]:
            return self.rules[found["entry"]] + found["marks"]
        if found[0] in "^$":
            return ""
        if found[0][0].isalpha():
            self.unlisted[found[0]] = None
        return found[0]

    @cached_property
    def _letters(self) -> set[str]:
        return set("".join(self.rules))

    @cached_property
    def _pieces(self) -> re.Pattern[str]:
        entries = "|".join(map(re.escape, sorted(self.rules, key=len, reverse=True)))
        marks = "".join(f"(?!{re.escape(entry)})" for entry in self.rules if len(entry) == 1)
        return re.compile(
            rf"(?P<entry>{entries})(?![{_ACCENTS}])(?P<marks>(?:{marks}[{_MODIFIERS}])*)"
            rf"|[\^$]|(?=\S){_ONE_SOUND}"
        )


def _read_rules(source: TableSource, encoding: str | None) -> dict[str, str]:
    table = _rule_table(source, encoding)
    keys = {heading_key(name): name for name in table.frame.columns}
    old, new = (next((keys[n] for n in names if n in keys), None) for names in (_FROM, _TO))
    if table.frame.width == 1 and old:  # A profile may only list the segments.
        new = old
    elif table.frame.width == 2 and not (old and new):
        old, new = table.frame.columns
    if old is None or new is None:
        raise PhonotaxError(
            f"{table.name} needs two columns, letters and then sounds, or else the columns "
            '"Grapheme" and "IPA".'
        )
    rules: dict[str, str] = {}
    for row, (letters, sounds) in enumerate(zip(table.text(old), table.text(new), strict=True)):
        # In a profile, a/b is a sound that the source wrote as a.
        sounds = " ".join(each.rpartition("/")[2] for each in sounds.split() if each != _SILENT)
        if letters and rules.setdefault(composed(letters), sounds) != sounds:
            raise PhonotaxError(
                f"{quoted(letters)} is listed again, with another sound. Keep one row for it.",
                place=table.place(row),
            )
    if not rules:
        raise PhonotaxError(f"{table.name} lists no letters.")
    return rules


def _rule_table(source: TableSource, encoding: str | None) -> Table:
    """The first row of a file is an entry, unless it has one of the usual headings."""
    if not isinstance(source, FILE_TYPES):
        return read_table(source)
    grid = read_grid(read_file(source), encoding, None)
    cells = grid.cells.fill_null("")
    headed = any(heading_key(cell) in (*_FROM, *_TO) for cell in cells.row(0))
    if headed:
        names = [name or f"column_{number}" for number, name in enumerate(cells.row(0), start=1)]
        cells = cells[1:].rename(dict(zip(cells.columns, names, strict=True)))
    return Table(cells, grid.name, grid.lines[int(headed) :], grid.unit)


@cache
def _epitran(code: str) -> Callable[[str], str]:
    """Only the languages that it has rules for: its others need a download or another program."""
    try:
        from epitran.simple import SimpleEpitran
    except ImportError:
        raise PhonotaxError(
            Option("language"),
            ' needs Epitran. Install it with: pip install "phonotax[languages]".',
        ) from None
    codes = sorted(
        each.name.removesuffix(".csv")
        for each in files("epitran").joinpath("data", "map").iterdir()
    )
    # A language alone will do where it has one script.
    found = [c for c in codes if code.casefold() in (c.casefold(), c[:3] * (c.count("-") == 1))]
    if code.casefold().partition("-")[0] in ("en", "eng"):
        raise PhonotaxError(
            "English needs no ", Option("language"), ": phonotax reads its spelling."
        )
    if len(found) != 1:
        advice = f"Choose from: {listing(found)}." if found else suggestion(code, codes)
        raise PhonotaxError(f"Epitran has no rules for {quoted(code)}. {advice}")
    transliterate: Callable[[str], str] = SimpleEpitran(found[0]).transliterate
    return transliterate
