"""The table of matches for given words. A word that lacks some keeps a row, with the reason."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Real

import numpy as np
import polars as pl

from phonotax.analysis.generation.ladder import Ladder
from phonotax.analysis.generation.lists import Given
from phonotax.analysis.generation.matching import Matcher
from phonotax.analysis.generation.measuring import chosen_measures, measured, word_table
from phonotax.analysis.generation.request import Request, random_numbers
from phonotax.analysis.generation.stimuli import Stimuli, balance
from phonotax.arrays import Ints, Progress
from phonotax.errors import PhonotaxError
from phonotax.phonology.lexicon import Lexicon


def match_words(
    request: Request,
    given: Given,
    n: int,
    match: str | Sequence[str],
    within: float | None,
    seed: int,
    progress: Progress | None,
) -> Stimuli:
    if within is not None and not (isinstance(within, Real) and within > 0):
        raise PhonotaxError(f"--within is a number of standard deviations above 0, not {within}.")
    panel, names = request.panel, given.rows["name"]
    measures, rng = chosen_measures(match, panel), random_numbers(n, seed, len(names))
    request = replace(request, room=max(request.room, int(given.words.lengths.max(initial=0))))
    matcher = Matcher(Ladder(request), given.words, names[given.readable].to_list(), measures, rng)
    found = matcher.matches(n, within, progress) if len(given.words) else []
    counts = np.array([len(each) for each in found], dtype=np.int64)
    reasons = _reasons(given, matcher.obstacles, counts, n)
    unmatched = tuple((given.rows["place"] + ": " + reasons).drop_nulls())
    if not counts.any():
        raise PhonotaxError(f"{unmatched[0]}.")
    words = Lexicon.joined(panel.inventory, found)
    request.remark_on_gaps(words)
    old, new = (measured(each, panel, measures) for each in (given.words, words))
    table = _table(given, old[measures], word_table(words, new), counts, reasons)
    title = f"{n:,} like {names[0] if len(names) == 1 else f'each of {len(names):,} words'}"
    groups = balance({"given": old.filter(counts > 0), "new": new})
    return Stimuli(f"New words: {title}", table, groups, unmatched=unmatched)


def _reasons(given: Given, obstacles: dict[int, str], counts: Ints, n: int) -> pl.Series:
    """For each row of the given words, why it has fewer than `n` matches."""
    reasons = [why and f"no matches: {why}" for why in given.rows["fault"]]
    for word, why in obstacles.items():
        reasons[given.readable[word]] = f"found {counts[word]:,} of {n:,} matches. {why[:-1]}"
    return pl.Series(reasons, dtype=pl.String)


def _table(
    given: Given, measures: pl.DataFrame, matches: pl.DataFrame, counts: Ints, reasons: pl.Series
) -> pl.DataFrame:
    """Each given word's matches, and then an empty row if it has too few."""
    rows = pl.DataFrame({"row": np.arange(len(reasons)), "reason": reasons})
    read = pl.DataFrame({"row": given.readable, "like_form": given.words.forms})
    read = read.hstack(measures.rename(lambda name: f"like_{name}"))
    about = rows.select("row", like=given.rows["name"], note=given.rows["note"])
    matched = matches.with_columns(row=np.repeat(given.readable, counts))
    table = pl.concat([matched, rows.drop_nulls()], how="diagonal")
    for described in (about, read):
        table = table.join(described, "row", how="left", maintain_order="left")
    front = [name for name in ("form", "score", "ipa", "like", "like_form") if name in table]
    return table.sort("row", maintain_order=True).select(
        *front, pl.exclude(*front, "row", "reason", "note"), note=pl.coalesce("reason", "note")
    )
