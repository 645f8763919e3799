"""The view of why a word gets its score."""

import re
from collections.abc import Sequence
from dataclasses import asdict, replace

from phonotax.models.explanation import Explanation, Part
from phonotax.report.document import Block, Document, Listing, MarkedWord, Paragraph
from phonotax.report.words import shown_segments


def explanation_view(explanation: Explanation) -> Document:
    segments = shown_segments(explanation.segments)

    def blocks() -> list[Block]:
        note = explanation.note
        return [
            Paragraph(explanation.verdict),
            *([Paragraph(f"Note: {note}.", caution=True)] if note else []),
            MarkedWord(
                segments,
                [_in_ipa(p, explanation.segments, segments) for p in explanation.parts],
                explanation.unit,
            ),
            *(Listing(table, title) for title, table in explanation.tables.items()),
        ]

    form = " ".join(explanation.segments)
    data = {
        "form": form,
        **explanation.values,
        "verdict": explanation.verdict,
        "note": explanation.note or None,
        "parts": [asdict(part) for part in explanation.parts],
        "tables": dict(explanation.tables),
    }
    return Document(" ".join(segments), blocks, explanation.table, lambda: data)


def _in_ipa(part: Part, segments: Sequence[str], shown: Sequence[str]) -> Part:
    """A part that is named by the segments that it matches is named as they are shown."""
    for span in part.spans[:1]:
        old, new = (
            " ".join(each[at] for at in span if 0 <= at < len(each)) for each in (segments, shown)
        )
        return replace(part, name=new.join(re.split(rf"(?<!\S){re.escape(old)}(?!\S)", part.name)))
    return part
