"""The view of a search."""

from functools import partial

from phonotax.analysis.searching import Matches
from phonotax.errors import counted
from phonotax.report.classes import class_key
from phonotax.report.document import Block, Document, Listing, Paragraph
from phonotax.report.words import shown_segments

_WEIGHTED = (
    "The first columns count each word once. weight and matching_weight sum the words' weights, "
    "and weighted_share is their ratio."
)


def matches_view(matches: Matches) -> Document:
    summary = summary_view(matches)
    words = Listing(matches.words, pinned=(), marked=partial(_marked, matches))
    found: list[Block] = [words] if len(matches) else []
    return Document(
        summary.title,
        lambda: [*summary.blocks(), *found],
        matches.words,
        lambda: {**summary.data(), "words": matches.words},  # type: ignore[dict-item]
        "Matches",
        matches.found.rows,
    )


def _marked(matches: Matches, row: int) -> list[tuple[str, bool]]:
    matched = {at for span in matches.pattern.spans(matches.found, row) for at in span}
    symbols = shown_segments(matches.found.symbols(row))
    return [(symbol, at in matched) for at, symbol in enumerate(symbols)]


def summary_view(matches: Matches) -> Document:
    inventory = matches.found.inventory
    shares = dict.fromkeys(("share", "weighted_share"), ".2%")
    return Document(
        f"{counted(len(matches), 'word')} with {matches.pattern}",
        lambda: [
            Listing(matches.summary, formats=shares, pinned=()),
            *[Paragraph(_WEIGHTED)] * ("weight" in matches.summary),
            *class_key([matches.pattern], inventory, inventory.attested),
        ],
        matches.summary,
        lambda: {
            "pattern": str(matches.pattern),
            "classes": matches.classes,
            "summary": matches.summary,
        },
        "Summary",
    )
