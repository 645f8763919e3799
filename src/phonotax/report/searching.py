"""The view of a search."""

from phonotax.analysis.searching import Matches
from phonotax.errors import counted
from phonotax.report.document import Block, Document, Listing


def matches_view(matches: Matches) -> Document:
    summary = summary_view(matches)
    found: list[Block] = [Listing(matches.words)] if len(matches) else []
    return Document(
        summary.title,
        lambda: [*summary.blocks(), *found],
        matches.words,
        lambda: {**summary.data(), "words": matches.words},  # type: ignore[dict-item]
    )


def summary_view(matches: Matches) -> Document:
    return Document(
        f"{counted(len(matches), 'word')} with {matches.pattern}",
        lambda: [Listing(matches.summary, formats={"share": ".2%"})],
        matches.summary,
        lambda: {"pattern": str(matches.pattern), "summary": matches.summary},
    )
