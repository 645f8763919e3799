"""The table of forms in a CLDF word list."""

from dataclasses import replace

from phonotax.errors import Option, counted, remark
from phonotax.phonology.table import FormColumn, Table

# A token `x/y` has the source's x for the segment y, and `_` stands between words.
_NO_SOUND = r"\S*/|(^|\s)_(\s|$)"


def recognised(table: Table) -> Table:
    """A CLDF table has its transcriptions under `Segments`, for `Form` is the source's spelling."""
    columns = set(table.frame.columns)
    if not {"Form", "Segments"} <= columns or columns.isdisjoint({"ID", "Language_ID"}):
        return table
    if (table.text("Segments") == "").all():
        return replace(table, form=FormColumn("Form"))
    return replace(table, form=FormColumn("Segments", asides=_NO_SOUND))


def remark_on_languages(table: Table) -> None:
    if table.form and "Language_ID" in table.frame.columns:
        languages = table.text("Language_ID")
        if languages.n_unique() > 1:
            remark(
                f"these are the words of {counted(languages.n_unique(), 'language')} together. "
                "For one of them, give ",
                Option("where", f'Language_ID is "{languages[0]}"'),
                ".",
                place=table.name,
            )
