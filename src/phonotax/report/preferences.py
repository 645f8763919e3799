"""A comparative grammar's constraints, with those that do most of the work first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from phonotax.errors import Message, Option, counted
from phonotax.models.comparative.fit import LEADING, leading
from phonotax.models.comparative.grammar import ComparativeGrammar, tells_against
from phonotax.phonology.english import UNSTRESSED
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.patterns import Pattern
from phonotax.phonology.patterns.gloss import shown
from phonotax.phonology.pronouncing import compact
from phonotax.phonology.symbols import decomposed
from phonotax.report.classes import class_key
from phonotax.report.document import Block, Folded, Listing, Paragraph, unbroken, without_empty


def grammar_blocks(grammar: ComparativeGrammar, title: str = "The grammar") -> Iterator[Block]:
    first = leading(grammar.preferences).tolist()
    rest = np.setdiff1d(np.arange(len(grammar.preferences)), first).tolist()
    examples = grammar.examples()
    listing = constraint_listing(grammar, first, title, examples)
    yield listing
    if rest:
        yield Folded(
            counted(len(rest), "lesser constraint"),
            lambda: [constraint_listing(grammar, rest, "", examples)],
            "see a report, or the table that a pipe gets.",
        )
    yield from (Paragraph(caution, caution=True) for caution in grammar.cautions)
    patterns = [pattern for row in first if (pattern := grammar.preferences[row].pattern)]
    if notes := list(_notes(grammar, first, patterns)):
        yield Paragraph(Message(*notes))
    for key in class_key(patterns, grammar.inventory, grammar.inventory.attested):
        yield replace(key, page_only="meaning" not in listing.page_only)


def _notes(
    grammar: ComparativeGrammar, rows: Sequence[int], patterns: Sequence[Pattern]
) -> Iterator[str]:
    """What a reader of these rows needs to know."""
    if grammar.settings.get("confirm"):
        yield (
            "† Chosen on half of the words. Tests are of the confirmed weights, which the other "
            "half gives alone; a negative one goes against the constraint. "
        )
    elif any(each.learned for each in grammar.preferences) and grammar.performance:
        yield Message("† Learned from these words, so not tested without ", Option("confirm"), ". ")
    if (share := grammar.settings.get("leading_share", 1)) < 1:
        yield Message(
            f"Alone, the first {LEADING} get {share:.0%} of the grammar's gain in log-likelihood. "
            "They share their weight with the rest, so for a grammar to print, give ",
            Option("max_constraints", LEADING),
            ". ",
        )
    if any(tells_against(grammar.preferences[row]) for row in rows):
        yield (
            'A negative learned weight speaks "against" its population: a match makes that one '
            "less likely, and leaves the odds among the others as they were. "
        )
    if grammar.inventory.is_arpabet and UNSTRESSED in decomposed("".join(map(shown, patterns))):
        yield "A breve marks an unstressed vowel."


def constraint_listing(
    grammar: ComparativeGrammar, rows: Sequence[int], title: str, examples: list[list[str]]
) -> Listing:
    shares = {f"share_{name}": f"in {name}" for name in grammar.populations}
    preferences, evidence = grammar.preferences, grammar.evidence
    prefers, against = pl.col("prefers").alias("prefer"), pl.Series(map(tells_against, preferences))
    if against[rows].any():
        way = pl.when(against).then(pl.lit("against ")).otherwise(pl.lit("for "))
        prefers = (way + prefers).alias("speaks")
    patterns = [shown(each.pattern) if each.pattern else "(by default)" for each in preferences]
    conflicts = [None if each.learned else _first_few(each.conflicts) for each in evidence]
    table, dagger = grammar.table, pl.when("learned").then(pl.lit("†")).otherwise(pl.lit(""))
    tests = {
        "confirmed_weight": "confirmed",
        "standard_error": "SE",
        "wald_p": "Wald p",
        "likelihood_ratio_p": "LR p",
    }
    frame = table.select(
        (pl.col("number").cast(pl.String) + dagger).alias("#"),
        pl.col("name").replace("", None),
        prefers,
        pl.Series("if", patterns),
        pl.col("gloss").alias("meaning"),
        "weight",
        *(pl.col(name).alias(title) for name, title in (tests | shares).items() if name in table),
        pl.Series("conflicts", conflicts, dtype=pl.String),
        examples=word_cells(examples, grammar.inventory),
    )
    frame = without_empty(frame[list(rows)])
    formats = dict.fromkeys(("weight", "confirmed", "SE"), ".2f") | {"Wald p": "p", "LR p": "p"}
    # A terminal has room for one test and two shares, or for the pattern in words.
    tested = "LR p" in frame.columns
    wide = [*["meaning"] * tested, *[*shares.values()] * (not tested or len(shares) > 2)]
    return Listing(
        frame,
        title,
        formats | dict.fromkeys(shares.values(), ".2%" if tested else ".1%"),
        page_only=["examples", "name", "Wald p", *wide],
        notes=[evidence[row].note for row in rows],
    )


def word_cells(lists: Sequence[Sequence[str]], inventory: Inventory) -> pl.Series:
    cells = [unbroken([compact(word, inventory) for word in words]) for words in lists]
    return pl.Series(cells, dtype=pl.String)


def _first_few(numbers: list[int], most: int = 3) -> str | None:
    return ", ".join(map(str, numbers[:most])) + "…" * (len(numbers) > most) or None
