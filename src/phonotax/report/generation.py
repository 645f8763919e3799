"""The view of a set of nonce words."""

import polars as pl

from phonotax.analysis.generation import Stimuli
from phonotax.errors import counted, listing
from phonotax.report.document import Block, Document, Listing, Paragraph, cell_texts, without_empty
from phonotax.report.words import with_ipa


def stimuli_view(stimuli: Stimuli) -> Document:
    def blocks() -> list[Block]:
        labels = [
            name
            for name in ("list_number", "trial", "item", "group", "lexicality", "like")
            if name in stimuli.words
        ]
        front = [*labels, *(name for name in ("spelling", "ipa", "form") if name in stimuli.words)]
        words = without_empty(with_ipa(stimuli.words.select(*front, pl.exclude(front))))
        return [
            *_unmatched(stimuli),
            *_balance(stimuli),
            Listing(words, "The words" if labels else ""),
        ]

    data = {"words": stimuli.words, "balance": stimuli.balance, "key": stimuli.key or None}
    return Document(stimuli.title, blocks, stimuli.words, lambda: data)


def balance_view(stimuli: Stimuli) -> Document:
    """Only how well the groups match, to show beside words that went to a file or a pipe."""
    table = pl.DataFrame() if stimuli.balance is None else stimuli.balance
    return Document(stimuli.title, lambda: _balance(stimuli), table, lambda: table)


def _unmatched(stimuli: Stimuli) -> list[Block]:
    if not stimuli.unmatched:
        return []
    if stimuli.items is None:
        return [Paragraph(f"{stimuli.unmatched[0]}.", caution=True)]
    lacking = counted(len(stimuli.unmatched), "word")
    why = "the note column says why" if "note" in stimuli.words else listing(stimuli.unmatched, 3)
    return [Paragraph(f"Too few matches for {lacking}; {why}.", caution=True)]


def _balance(stimuli: Stimuli) -> list[Block]:
    if stimuli.balance is None:
        return []
    means, spreads = (cell_texts(stimuli.balance[name], ",.2f") for name in ("mean", "sd"))
    cells = [f"{mean} ({spread})" for mean, spread in zip(means, spreads, strict=True)]
    rows = stimuli.balance.with_columns(cell=pl.Series(cells, dtype=pl.String))
    table = rows.pivot("group", index="measure", values="cell", maintain_order=True)
    farthest = pl.col("difference").sort_by(pl.col("difference").abs().fill_null(-1)).last()
    differences = rows.group_by("measure").agg(farthest)
    table = table.join(differences, "measure", maintain_order="left")
    legend = "Each cell is a mean, with its standard deviation."
    if stimuli.balance["words"][0] == 1:
        table = table.drop("difference")
    else:
        legend += (
            f' The difference is that of the group farthest from "{table.columns[1]}", in '
            "standard deviations."
        )
    return [
        *([Paragraph(stimuli.key)] if stimuli.key else []),
        Listing(table, "How well the groups match", {"difference": "+.2f"}),
        Paragraph(legend),
    ]
