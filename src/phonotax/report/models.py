"""Views of an explanation, and of a model that has no view of its own."""

from dataclasses import asdict

import polars as pl

from phonotax.models.base import Model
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


def model_view(model: Model) -> Document:
    saved = model.to_json(words=True)
    settings = {"segments": len(model.inventory), **saved.get("settings", {})}
    table = pl.DataFrame(
        {"setting": list(settings), "value": list(map(_setting_text, settings.values()))}
    )
    return Document(
        f"A model of the kind {model.kind}", lambda: [Listing(table)], table, model.saved
    )


def _setting_text(value: object) -> str:
    return (", ".join(map(str, value)) or "none") if isinstance(value, list | tuple) else str(value)
