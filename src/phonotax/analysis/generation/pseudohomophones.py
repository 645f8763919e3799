"""Pseudohomophones: new spellings that sound like real words, as brane does."""

from dataclasses import replace

import numpy as np
import polars as pl

from phonotax.analysis.generation.lists import Given
from phonotax.analysis.generation.matching import matched
from phonotax.analysis.generation.request import Request
from phonotax.analysis.generation.spelling import Writer
from phonotax.analysis.generation.stimuli import Stimuli, measured, word_table
from phonotax.errors import Option, PhonotaxError, counted

# Many of a real word's likeliest spellings are real too, and the rest are far less likely.
_TRIED, _BREADTH = 20, 2
# Where the words are free to choose, those come first that have so likely a new spelling.
_NATURAL = 0.1


def pseudohomophones(request: Request, n: int, rng: np.random.Generator) -> Stimuli:
    """One for each of `n` real words that meet the conditions."""
    writer, real = _writer(request), request.scorers.main.words
    if real is None:
        raise PhonotaxError("Name the real words to respell with ", Option("lexicon"), ".")
    real = real.merged()
    for each in (*request.on_form, *request.on_scores):
        real = real.take(each.holds(real)) if len(real) else real
    real = real.take(~writer.real.are_taboo(real) & ~request.avoided.sound_like(real))
    real = real.take(rng.permutation(len(real)))
    found, natural = pl.DataFrame(), pl.col("confidence") >= _NATURAL
    for start in range(0, len(real), size := 4 * n + 100):
        best = writer.every_spelling(real.take(np.arange(len(real))[start : start + size]), _TRIED)
        best = best.filter(pl.col("word").is_first_distinct())
        found = pl.concat([found, best.with_columns(pl.col("word") + start)], how="diagonal")
        if len(found.filter(natural)) >= n:
            break
    if len(found) < n:
        raise PhonotaxError(
            f"Found {len(found):,} of {counted(n, 'pseudohomophone')}: too few real words meet the "
            "conditions and can be spelled another way. Ask for fewer, or allow more."
        )
    found = found.sort(~natural, maintain_order=True).head(n)
    words = real.take(found["word"].to_numpy()).spelled(found["text"])
    like = real.names.gather(found["word"])
    table = word_table(words, measured(words, request.scorers, ()), like=like)
    return Stimuli(counted(n, "pseudohomophone"), table)


def respelled(request: Request, given: Given, n: int) -> Stimuli:
    """Up to `n` for each given word. Only a word with none is unmatched."""
    own = replace(request, avoided=request.avoided | given.as_real)
    found = _writer(own).every_spelling(given.words, _TRIED, _BREADTH)
    found = found.filter(pl.int_range(pl.len()).over("word") < n)
    words = given.words.take(found["word"].to_numpy()).spelled(found["text"])
    counts = np.bincount(found["word"].to_numpy(), minlength=len(given.words))
    why = "no matches: no new spelling reads back as its sounds"
    obstacles = dict.fromkeys(np.flatnonzero(counts == 0).tolist(), why)
    return matched(request, given, words, counts, obstacles, [], "Pseudohomophones")


def _writer(request: Request) -> Writer:
    if request.writer is None:
        raise PhonotaxError(
            Option("pseudohomophones"),
            ' needs a model that can spell. Learn it from a list with a column "spelling".',
        )
    return request.writer
