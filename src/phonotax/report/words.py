"""A table of words for a reader, with English in IPA. A file or a pipe keeps the ARPAbet."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from phonotax.phonology.english import is_arpabet
from phonotax.phonology.pronouncing import symbols_in_ipa
from phonotax.phonology.table import Table
from phonotax.report.document import Document, table_view

# The columns in which phonotax writes transcriptions.
_FORMS = r"^(read_as.*|like_form|runner_up(_\d+)?)$"


def words_view(table: pl.DataFrame, title: str = "Words", source: Table | None = None) -> Document:
    whole = table_view(table, title, source)
    return replace(whole, blocks=lambda: table_view(with_ipa(table)).blocks())


def with_ipa(table: pl.DataFrame) -> pl.DataFrame:
    """A `form` is what users copy into other commands, so it stays, with `ipa` after it."""
    shown = table.with_columns(map(_in_ipa, table.select(pl.col(_FORMS))))
    if "runner_up" in table and "form" in table and "ipa" not in table:
        ipa = _in_ipa(table["form"])
        if not ipa.equals(table["form"]):
            shown.insert_column(shown.columns.index("form") + 1, ipa.alias("ipa"))
    return shown


def shown_segments(segments: Sequence[str]) -> Sequence[str]:
    return symbols_in_ipa(segments) if _is_english(segments) else segments


def _in_ipa(forms: pl.Series) -> pl.Series:
    if forms.dtype != pl.String or not _is_english(" ".join(forms.drop_nulls().head(100)).split()):
        return forms
    shown = [form and " ".join(symbols_in_ipa(form.split())) for form in forms]
    return pl.Series(forms.name, shown, dtype=pl.String)


def _is_english(symbols: Sequence[str]) -> bool:
    """Lone capitals could be SAMPA too."""
    known = [symbol for symbol in symbols if is_arpabet(symbol)]
    return 2 * len(known) > len(symbols) and any(len(symbol) > 1 for symbol in known)
