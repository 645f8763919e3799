"""The table of measures for a reader: a few words side by side, or else one word to a row."""

import polars as pl

from phonotax.phonology.table import Table
from phonotax.report.document import Block, Document, Listing, Paragraph, cell_texts, without_empty
from phonotax.report.words import with_ipa

_SIDE_BY_SIDE = 6
_COLUMNS_AT_ONCE = 5


def measures_view(table: pl.DataFrame, source: Table | None = None) -> Document:
    def blocks() -> list[Block]:
        from phonotax.models.neighbors import RULE

        shown = without_empty(with_ipa(table))
        rule = [Paragraph(f"Neighbours: {RULE}.")] if "neighbors" in table.columns else []
        if shown.height <= _SIDE_BY_SIDE:
            texts = pl.DataFrame({column.name: cell_texts(column) for column in shown})
            names = [f"word {number + 1}" for number in range(shown.height)]
            return [Listing(texts.transpose(include_header=True, column_names=names)), *rule]
        first, *rest = shown.columns
        starts = range(0, len(rest), _COLUMNS_AT_ONCE)
        return [*(Listing(shown[[first, *rest[i : i + _COLUMNS_AT_ONCE]]]) for i in starts), *rule]

    return Document("Measures", blocks, table, lambda: table, source=source)
