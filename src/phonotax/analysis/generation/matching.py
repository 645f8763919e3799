"""Matches for given words, in a table with those words' own columns.

A given word that has too few matches keeps a row in the table, with the reason.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from phonotax.analysis.generation.lists import Given
from phonotax.analysis.generation.nearest import MatchFinder
from phonotax.analysis.generation.request import Request
from phonotax.analysis.generation.stimuli import (
    Stimuli,
    balance,
    chosen_measures,
    measured,
    word_table,
)
from phonotax.arrays import Ints, Progress
from phonotax.errors import PhonotaxError
from phonotax.phonology.lexicon import Lexicon

# A column of the user's with no more values than this is a condition, which lists are to balance.
_MOST_CONDITIONS = 8


def match_words(
    request: Request,
    given: Given,
    n: int,
    match: str | Sequence[str],
    within: float | None,
    rng: np.random.Generator,
    progress: Progress | None,
) -> Stimuli:
    names, measures = given.rows["name"], chosen_measures(match, request)
    room = max(request.room, int(given.words.lengths.max(initial=0)))
    request = replace(request, room=room, avoided=request.avoided | given.as_real)
    words, counts, obstacles = given.words, given.readable, {}
    if len(given.words):
        readable = names[given.readable].to_list()
        finder = MatchFinder(request, given.words, readable, measures, n, rng, progress)
        words, counts = finder.matches(within)
        for word, why in finder.obstacles.items():
            obstacles[word] = f"found {counts[word]:,} of {n:,} matches. {why[:-1]}"
    request.remark_on_gaps(words)
    title = f"{n:,} like {names[0] if len(names) == 1 else f'each of {len(names):,} words'}"
    return matched(request, given, words, counts, obstacles, measures, f"New words: {title}")


def matched(
    request: Request,
    given: Given,
    words: Lexicon,
    counts: Ints,
    obstacles: dict[int, str],
    measures: list[str],
    title: str,
) -> Stimuli:
    """`words` has so many matches for each of the given words that can be read, in order."""
    reasons = [why and f"no matches: {why}" for why in given.rows["fault"]]
    for word, why in obstacles.items():
        reasons[given.readable[word]] = why
    about = given.rows.with_columns(reason=pl.Series(reasons, dtype=pl.String))
    unmatched = tuple((about["place"] + ": " + about["reason"]).drop_nulls())
    if not counts.any():
        raise PhonotaxError(f"{unmatched[0]}.")
    old, new = (measured(each, request.scorers, measures) for each in (given.words, words))
    matches = word_table(words, new).with_columns(row=np.repeat(given.readable, counts))
    targets = word_table(given.words, old).with_columns(row=given.readable)
    table = _table(about, targets.select("row", "form").hstack([old[m] for m in measures]), matches)
    items = _items(targets.filter(counts > 0), matches, given)
    groups = balance({"given": old.filter(counts > 0), "new": new})
    return Stimuli(title, _with_columns(table, given), groups, unmatched=unmatched, items=items)


def _table(about: pl.DataFrame, targets: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    """Each given word's matches, and then an empty row if it has too few."""
    about = about.with_columns(row=np.arange(len(about)))
    table = pl.concat([matches, about.select("row", "reason").drop_nulls()], how="diagonal")
    targets = targets.rename(lambda name: name if name == "row" else f"like_{name}")
    for described in (about.select("row", "note", like="name"), targets):
        table = table.join(described, "row", how="left", maintain_order="left")
    front = [n for n in ("form", "score", "ipa", "spelling", "like", "like_form") if n in table]
    return table.sort("row", maintain_order=True).select(
        *front, pl.exclude(*front, "reason", "note"), note=pl.coalesce("reason", "note")
    )


def _items(targets: pl.DataFrame, matches: pl.DataFrame, given: Given) -> pl.DataFrame:
    """Each given word and then its matches. Like words are together, to be dealt apart."""
    columns = given.columns[targets["row"]]
    conditions = (
        [c.cast(pl.String) for c in columns if c.n_unique() <= _MOST_CONDITIONS]
        if columns.width
        else []
    )
    order = targets.sort(*conditions, "score", "form", "row")["row"]
    words = targets.select("row", pl.col(n for n in matches.columns if n in targets and n != "row"))
    both = [
        words.with_columns(lexicality=pl.lit("word")),
        matches.with_columns(lexicality=pl.lit("nonword")),
    ]
    table = order.to_frame().join(
        pl.concat(both, how="diagonal"), "row", maintain_order="left_right"
    )
    front = ["item", "lexicality", *(name for name in ("spelling", "form") if name in table)]
    table = table.with_columns(item=pl.col("row") + 1, like=given.rows["name"].gather(table["row"]))
    return _with_columns(table.select(*front, pl.exclude(front)), given)


def _with_columns(table: pl.DataFrame, given: Given) -> pl.DataFrame:
    """The user's columns in place of `row`. One whose name is taken gets `like_` before it."""
    rows, table = table["row"], table.drop("row")
    for column in given.columns:
        name = column.name
        while name in table:
            name = f"like_{name}"
        table = table.with_columns(column.gather(rows).alias(name))
    return table.select(pl.exclude("note"), pl.col("^note$"))
