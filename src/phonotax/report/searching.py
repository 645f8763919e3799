"""The view of a search."""

from phonotax.analysis.searching import Matches
from phonotax.errors import counted
from phonotax.report.classes import class_key
from phonotax.report.document import Block, Document, Listing


def matches_view(matches: Matches) -> Document:
    summary = summary_view(matches)
    found: list[Block] = [Listing(matches.words)] if len(matches) else []
    return Document(
        summary.title,
        lambda: [*summary.blocks(), *found],
        matches.words,
        lambda: {**summary.data(), "words": matches.words},  # type: ignore[dict-item]
        "Matches",
        matches.found.rows,
    )


def summary_view(matches: Matches) -> Document:
    inventory = matches.found.inventory
    return Document(
        f"{counted(len(matches), 'word')} with {matches.pattern}",
        lambda: [
            Listing(matches.summary, formats={"share": ".2%"}),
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
