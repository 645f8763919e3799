"""The table of measures for a reader: a few words side by side, or else one word to a row."""

import polars as pl

from phonotax.phonology.table import Table
from phonotax.report.document import (
    Block,
    Document,
    Key,
    Listing,
    Paragraph,
    cell_texts,
    without_empty,
)
from phonotax.report.words import with_ipa

_SIDE_BY_SIDE = 6
_COLUMNS_AT_ONCE = 5
_MEANINGS = {
    "length": "segments",
    "syllables": "vowels",
    "neighbors": "real words one segment away",
    "in_lexicon": "whether a real word sounds the same",
    "pld20": "mean edits to the 20 nearest forms; lower is more wordlike",
    "trigram": "log probability, given the two segments before",
    "class_bigram": "log score of pairs of natural classes (Albright)",
    "constituent": "log probability of the onsets and rhymes",
    "gnm": "summed likeness to real words (Bailey and Hahn)",
    "uni_prob": "log probability of the segments, each alone",
    "bi_prob": "log probability, given the segment before",
    "pos_uni_score": "1 plus each segment's share at its position",
    "pos_bi_score": "1 plus each pair's share at its position",
    "letters": "letters in the spelling",
    "orthographic_neighbors": "spellings one letter away",
    "coltheart_n": "spellings one substitution away",
    "old20": "mean edits to the 20 nearest spellings; lower is more wordlike",
}
_ENDINGS = {
    "_smoothed": "with one added to every count",
    "_freq_weighted": "with real words counted by frequency",
}


def _legend(columns: list[str]) -> list[Block]:
    entries = {name: meaning for name, meaning in _MEANINGS.items() if name in columns}
    entries |= {f"…{end}": how for end, how in _ENDINGS.items() if any(end in c for c in columns)}
    return [Key("The measures", entries)] if entries else []


def measures_view(table: pl.DataFrame, source: Table | None = None) -> Document:
    def blocks() -> list[Block]:
        from phonotax.models.neighbors import RULE

        shown = without_empty(with_ipa(table))
        rule = _legend(table.columns[source.frame.width if source else 0 :])
        rule += [Paragraph(f"Neighbours: {RULE}.")] * ("neighbors" in table.columns)
        if shown.height <= _SIDE_BY_SIDE:
            texts = pl.DataFrame({column.name: cell_texts(column) for column in shown})
            names = [f"word {number + 1}" for number in range(shown.height)]
            return [Listing(texts.transpose(include_header=True, column_names=names)), *rule]
        first, *rest = shown.columns
        starts = range(0, len(rest), _COLUMNS_AT_ONCE)
        return [*(Listing(shown[[first, *rest[i : i + _COLUMNS_AT_ONCE]]]) for i in starts), *rule]

    return Document("Measures", blocks, table, lambda: table, source=source)
