"""The view of how a word list was read."""

import polars as pl

from phonotax.analysis.checking import Checked
from phonotax.errors import counted
from phonotax.report.document import Block, Document, Listing, Paragraph

_WORDS_SHOWN = 200


def checked_view(checked: Checked) -> Document:
    lexicon, words, segments = checked.lexicon, checked.words, checked.segments
    unreadable = checked.unreadable
    summary = {
        "words": len(lexicon),
        "distinct_forms": lexicon.forms.n_unique(),
        "total_weight": float(lexicon.weights.sum()),
    }

    def blocks() -> list[Block]:
        total = f"{summary['total_weight']:,.4f}".rstrip("0").rstrip(".")
        weighted = (lexicon.weights != 1).any()
        shown = words if weighted else words[:, :-1]
        title = f"The first {_WORDS_SHOWN} words" if len(words) > _WORDS_SHOWN else "The words"
        described = segments.drop("has_features") if segments["has_features"].all() else segments
        return [
            Paragraph(
                f"{counted(len(lexicon), 'word')} and "
                f"{counted(lexicon.forms.n_unique(), 'distinct form')}, made of "
                f"{counted(len(segments), 'segment')}. "
                + (f"Their weights sum to {total}. " if weighted else "Each word counts once. ")
                + f"Features come from {lexicon.inventory.chart.name}."
            ),
            *_inventory(segments),
            *([Listing(unreadable, "Unreadable rows")] if len(unreadable) else []),
            Listing(shown.head(_WORDS_SHOWN), title),
            Listing(described, "The segments, rarest first"),
        ]

    return Document(
        f"How {lexicon.rows.name} was read",
        blocks,
        words,
        lambda: {**summary, "segments": segments, "rows": words, "unreadable": unreadable},
        "Words as read",
        lexicon.rows,
    )


def _inventory(segments: pl.DataFrame) -> list[Block]:
    groups = segments.sort("class", "segment").partition_by("class")
    return [Paragraph(f"{g['class'][0].title()}s: {' '.join(g['segment'])}") for g in groups]
