"""The view of why a word gets its score."""

from dataclasses import asdict

from phonotax.models.explanation import Explanation
from phonotax.report.document import Block, Document, Listing, MarkedWord, Paragraph


def explanation_view(explanation: Explanation) -> Document:
    def blocks() -> list[Block]:
        note = explanation.note
        return [
            Paragraph(explanation.verdict),
            *([Paragraph(f"Note: {note}.", caution=True)] if note else []),
            MarkedWord(explanation.segments, explanation.parts, explanation.unit),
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
    return Document(form, blocks, explanation.table, lambda: data)
