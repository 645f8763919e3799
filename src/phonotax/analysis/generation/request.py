"""The user's options, checked and turned into conditions."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np

from phonotax import limits
from phonotax.analysis.generation import real_words
from phonotax.analysis.generation.conditions import (
    SYLLABLE_ROOM,
    Condition,
    Span,
    graded,
    matching,
    room_for,
    tally,
)
from phonotax.analysis.generation.lists import read_avoided, read_real
from phonotax.analysis.generation.scorers import Scorer, Scorers, read_scorers
from phonotax.analysis.scoring import Models
from phonotax.arrays import Bools, Floats
from phonotax.errors import PhonotaxError, counted, quoted, remark, suggestion
from phonotax.formats.tables import TableSource
from phonotax.formats.words import WordReading
from phonotax.keywords import check_column_names, check_known, check_seed, several
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern

MOST_WORDS = 1_000_000
Amount = int | str | tuple[int, int]


class Choices(WordReading, total=False):
    """What to choose words by. `generate` and `design` both take these keywords.

    Those of `WordReading` are for the words of `like`, `avoid` and `lexicon`.
    """

    length: Amount | None
    syllables: Amount | None
    require: str | Sequence[str]
    ban: str | Sequence[str]
    min_score: float | None
    max_score: float | None
    sounds: str | None
    confidence: float
    avoid: TableSource | None
    lexicon: TableSource | None


@dataclass(frozen=True)
class Request:
    scorers: Scorers
    # On the string itself: length, syllables and patterns.
    on_form: tuple[Condition, ...]
    # On what the models make of it: scores, a verdict, and legality in each language.
    on_scores: tuple[Condition, ...]
    avoided: set[str]
    lengths: Span | None
    # The length that the syllables and patterns may call for.
    room: int
    has_required: bool
    has_band: bool

    def is_new(self, words: Lexicon) -> Bools:
        real = [scorer.is_real(words) for scorer in self.scorers.languages]
        avoided = [real_words.among(words, self.avoided)] if self.avoided else []
        return np.asarray(~np.any([*real, *avoided], axis=0))

    def remark_on_gaps(self, words: Lexicon) -> None:
        """Say so if the good words ran out, and worse ones made up the number."""
        scorer = self.scorers.main
        if self.has_required or scorer.words is None:
            return
        if worse := int((~scorer.attested_pairs(scorer.inventory).holds(words)).sum()):
            remark(
                f"There were too few good words, so {worse:,} of {counted(len(words), 'word')} "
                "have a pair of segments that no real word has."
            )


def read_request(models: Models, choices: Choices, remark_on_words: bool = True) -> Request:
    check_known(choices, Choices.__annotations__)
    check_column_names(form=choices.get("form"))
    lengths = _span(choices.get("length"), "--length", least=1)
    syllables = _span(choices.get("syllables"), "--syllables", least=0)
    lexicon = choices.get("lexicon")
    scorers = read_scorers(models, None if lexicon is None else read_real(lexicon, choices))
    for scorer in scorers.languages:
        if scorer.words is None and remark_on_words:
            option = "--lexicon" if scorer is scorers.main else "--avoid"
            remark(
                f"The model {scorer.name} holds no training words, so some of these words may be "
                f"real. Name its word list with {option}."
            )
    required, banned = (
        [Pattern.parse(text, scorers.inventory, place=f"--{option}") for text in several(texts)]
        for option, texts in (("require", choices.get("require")), ("ban", choices.get("ban")))
    )
    form = [matching(pattern, wanted=True) for pattern in required]
    form += [matching(pattern, wanted=False) for pattern in banned]
    if syllables:
        form.append(tally(f"have {syllables.of('syllable')}", scorers.inventory.vowels, syllables))
    if lengths:
        name = f"have {lengths.of('segment')}"
        form.append(Condition(name, lambda words: lengths.holds(words.lengths)))
    band = list(_band(scorers.main, choices.get("min_score"), choices.get("max_score")))
    avoided = read_avoided(choices.get("avoid"), scorers.inventory, choices)
    fewest = syllables.least if syllables else 0
    return Request(
        scorers,
        tuple(form),
        (*scorers.legal(), *band, *_verdict(scorers, choices)),
        {form for words in avoided for form in real_words.stressless(words)},
        lengths,
        lengths.most if lengths else max(room_for(required), SYLLABLE_ROOM * fewest),
        has_required=bool(required),
        has_band=bool(band),
    )


def random_numbers(n: int, seed: int, each: int = 1) -> np.random.Generator:
    """The generator for `n` items of `each` words, once both numbers are checked."""
    if not isinstance(n, Integral) or n < 1:
        raise PhonotaxError(f"-n takes a whole number from 1 up, not {n}.")
    if n * each > MOST_WORDS:
        raise PhonotaxError(f"That is {n * each:,} words, and the limit is {MOST_WORDS:,}.")
    check_seed(seed)
    return np.random.default_rng(seed)


def _span(amount: Amount | None, option: str, least: int) -> Span | None:
    if amount is None:
        return None
    text = "-".join(map(str, amount)) if isinstance(amount, tuple | list) else str(amount)
    ends = re.fullmatch(r"\s*(\d{1,9})\s*(?:[-–]\s*(\d{1,9})\s*)?", text)
    span = Span(int(ends[1]), int(ends[2] or ends[1])) if ends else None
    if not span or not least <= span.least <= span.most <= limits.WORD_SEGMENTS:
        raise PhonotaxError(
            f"{option} takes a number from {least} to {limits.WORD_SEGMENTS}, or a range such as "
            f"2-4, not {quoted(text)}."
        )
    return span


def _band(scorer: Scorer, low: float | None, high: float | None) -> Iterator[Condition]:
    for option, bound in (("--min-score", low), ("--max-score", high)):
        if bound is not None and not (isinstance(bound, Real) and math.isfinite(bound)):
            raise PhonotaxError(f"{option} takes a number, not {quoted(str(bound))}.")
    if low is None and high is None:
        return
    least, most = -np.inf if low is None else low, np.inf if high is None else high
    if least > most:
        raise PhonotaxError(f"--min-score {least:g} is above --max-score {most:g}.")
    ends = [
        f"{word} {end:g}" for word, end in (("at least", low), ("at most", high)) if end is not None
    ]

    def miss(words: Lexicon) -> Floats:
        scores = scorer.scores(words)
        return np.maximum(least - np.where(np.isfinite(scores), scores, np.nan), scores - most)

    yield graded(f"score {' and '.join(ends)}", miss)


def _verdict(scorers: Scorers, choices: Choices) -> Iterator[Condition]:
    wanted, confidence = choices.get("sounds"), choices.get("confidence", 0.5)
    if not (isinstance(confidence, Real) and 0 < confidence < 1):
        raise PhonotaxError(f"--confidence is a probability between 0 and 1, not {confidence}.")
    if wanted is None:
        if confidence != 0.5:
            raise PhonotaxError("--confidence needs --sounds, to name the population.")
        return
    populations = {
        name: scorer
        for scorer in reversed(scorers.classifiers)
        for name in scorer.model._populations()
    }
    if not populations:
        raise PhonotaxError("--sounds needs a comparative grammar, as in --model hayes2014.")
    name = (
        wanted
        if wanted in populations
        else {n.casefold(): n for n in populations}.get(wanted.casefold())
    )
    if name is None:
        raise PhonotaxError(
            f"There is no population {quoted(wanted)}. {suggestion(wanted, populations)}"
        )
    yield graded(
        f"sound {name} with a probability of at least {confidence:g}",
        lambda words: confidence - populations[name].scores(words, f"p_{name}"),
    )
