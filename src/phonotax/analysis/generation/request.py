"""The user's options, checked and turned into conditions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from operator import or_

import numpy as np

from phonotax import limits
from phonotax.analysis.generation.conditions import (
    SYLLABLE_ROOM,
    Condition,
    Span,
    graded,
    matching,
    room_for,
    tally,
    whole_morphemes,
)
from phonotax.analysis.generation.lists import WordLists, read_avoided, read_real
from phonotax.analysis.generation.real_words import KnownWords
from phonotax.analysis.generation.scorers import Scorer, Scorers, read_scorers
from phonotax.analysis.generation.spelling import Writer
from phonotax.analysis.scoring import Models
from phonotax.arrays import Bools, Floats
from phonotax.errors import Option, PhonotaxError, counted, quoted, remark, suggestion
from phonotax.formats.reading import Counting, Selection, WordReading
from phonotax.formats.tables import LexiconSource
from phonotax.models.kinds import DEFAULT_MODEL
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern
from phonotax.phonology.patterns.membership import remark_on_classes
from phonotax.settings import Seeded, Slow, setting, several

MOST_WORDS = 1_000_000
Amount = int | str | tuple[int, int]


class Choosing(Counting, Selection, WordReading, Seeded, Slow, title="Choosing words"):
    """What `generate` and `design` share. Words to match or avoid are read as the others say."""

    model: Models = setting(
        "A saved or bundled model. With several, each must accept the words.",
        default=DEFAULT_MODEL,
        kw_only=False,
        repeats=True,
        bundled="models",
    )
    n: int = setting(
        "How many words, matches for each word, or sets.", default=10, kw_only=False, least=1
    )
    length: Amount | None = setting("Segments in a word: 5, or 4-6.", default=None)
    syllables: Amount | None = setting("Syllables in a word: 2, or 1-3.", default=None)
    require: str | Sequence[str] = setting(
        "A pattern that every word has.", default=(), repeats=True
    )
    ban: str | Sequence[str] = setting("A pattern that no word has.", default=(), repeats=True)
    min_score: float | None = setting(
        "The lowest score allowed.", default=None, above=-np.inf, below=np.inf
    )
    max_score: float | None = setting(
        "The highest score allowed.", default=None, above=-np.inf, below=np.inf
    )
    sounds: str | None = setting(
        "A population of a comparative model, such as Latinate.", default=None
    )
    confidence: float = setting(
        "The least probability of that population.", default=0.5, above=0, below=1
    )
    avoid: WordLists | None = setting(
        "Words, or files of words, to leave out.", default=None, repeats=True
    )
    lexicon: LexiconSource | None = setting(
        "The real words, for a model that holds none.", default=None, bundled="lexicons"
    )
    spelling: bool = setting("Give the words spellings, where the model can.", default=True)
    lists: int | None = setting(
        "Deal the words into this many counterbalanced lists, as a table of trials.",
        default=None,
        least=1,
    )

    def check(self) -> None:
        super().check()
        self.needs("confidence", "sounds")
        for name in (*Counting.declared(), *Selection.declared()):
            self.needs(name, "lexicon")
        if (
            self.min_score is not None
            and self.max_score is not None
            and self.min_score > self.max_score
        ):
            self.refuse(["min_score"], "is above ", Option("max_score"))

    def random_numbers(self, each: int = 1) -> np.random.Generator:
        """The generator for `n` items of `each` words."""
        if self.n * each > MOST_WORDS:
            raise PhonotaxError(
                f"That is {self.n * each:,} words, and the limit is {MOST_WORDS:,}."
            )
        return np.random.default_rng(self.seed)


@dataclass(frozen=True)
class Request:
    scorers: Scorers
    # On the string itself: length, syllables and patterns.
    on_form: tuple[Condition, ...]
    # On what the models make of it: scores, a verdict, and legality in each language.
    on_scores: tuple[Condition, ...]
    avoided: KnownWords
    # Whether the words are to have spellings, where the model can spell.
    spelling: bool
    lengths: Span | None
    # The length that the syllables and patterns may call for.
    room: int
    required: tuple[Pattern, ...]
    has_band: bool

    def is_new(self, words: Lexicon) -> Bools:
        real = [
            self._real.sound_like(words),
            *(s.is_real(words) for s in self.scorers.languages[1:]),
        ]
        return np.asarray(~np.any(real, axis=0))

    @cached_property
    def _real(self) -> KnownWords:
        return self.scorers.main.real | self.avoided

    @cached_property
    def writer(self) -> Writer | None:
        speller = self.scorers.main.speller if self.spelling else None
        others = (scorer.real for scorer in self.scorers.languages[1:])
        return Writer(speller.ngrams, reduce(or_, others, self._real)) if speller else None

    def remark_on_gaps(self, words: Lexicon) -> None:
        """Say so if the good words ran out, and worse ones made up the number."""
        scorer = self.scorers.main
        if self.required or scorer.words is None:
            return
        if worse := int((~scorer.attested_pairs(scorer.inventory).holds(words)).sum()):
            remark(
                f"There were too few good words, so {worse:,} of {counted(len(words), 'word')} "
                "have a pair of segments that no real word has."
            )


def read_request(choices: Choosing, remark_on_words: bool = True) -> Request:

    lengths = _span(choices.length, Option("length"), least=1)
    syllables = _span(choices.syllables, Option("syllables"), least=0)
    lexicon = choices.lexicon
    scorers = read_scorers(choices.model, None if lexicon is None else read_real(lexicon, choices))
    for scorer in scorers.languages:
        if scorer.words is None and remark_on_words:
            option = Option("lexicon") if scorer is scorers.main else Option("avoid")
            remark(
                f"The model {scorer.name} holds no training words, so some of these words may be "
                "real. Name its word list with ",
                option,
                ".",
            )
    required, banned = (
        [Pattern.parse(text, scorers.inventory, place=Option(option)) for text in several(texts)]
        for option, texts in (("require", choices.require), ("ban", choices.ban))
    )
    remark_on_classes([*required, *banned], scorers.inventory)
    form = whole_morphemes(scorers.inventory)
    form += [matching(pattern, wanted=True) for pattern in required]
    form += [matching(pattern, wanted=False) for pattern in banned]
    if syllables:
        form.append(tally(f"have {syllables.of('syllable')}", scorers.inventory.vowels, syllables))
    if lengths:
        name, sounds = f"have {lengths.of('segment')}", scorers.inventory.sounds
        if sounds.all():
            form.append(Condition(name, partial(_has_length, lengths)))
        else:  # Morpheme boundaries are no segments, and may stand in every gap.
            form.append(tally(name, sounds, lengths))
            lengths = Span(lengths.least, min(2 * lengths.most - 1, limits.WORD_SEGMENTS))
    band = list(_band(scorers.main, choices.min_score, choices.max_score))
    avoided = list(read_avoided(choices.avoid, scorers.main, choices))
    fewest = syllables.least if syllables else 0
    return Request(
        scorers,
        tuple(form),
        (*scorers.legal(), *band, *_verdict(scorers, choices)),
        KnownWords.of(avoided),
        choices.spelling,
        lengths,
        lengths.most if lengths else max(room_for(required), SYLLABLE_ROOM * fewest),
        required=tuple(required),
        has_band=bool(band),
    )


def _has_length(lengths: Span, words: Lexicon) -> Bools:
    return lengths.holds(words.lengths)


def _span(amount: Amount | None, option: Option, least: int) -> Span | None:
    if amount is None:
        return None
    text = "-".join(map(str, amount)) if isinstance(amount, tuple | list) else str(amount)
    ends = re.fullmatch(r"\s*(\d{1,9})\s*(?:[-–]\s*(\d{1,9})\s*)?", text)
    span = Span(int(ends[1]), int(ends[2] or ends[1])) if ends else None
    if not span or not least <= span.least <= span.most <= limits.WORD_SEGMENTS:
        raise PhonotaxError(
            option,
            f" takes a number from {least} to {limits.WORD_SEGMENTS}, or a range such as "
            f"2-4, not {quoted(text)}.",
        )
    return span


def _band(scorer: Scorer, low: float | None, high: float | None) -> Iterator[Condition]:

    if low is None and high is None:
        return
    least, most = -np.inf if low is None else low, np.inf if high is None else high

    ends = [
        f"{word} {end:g}" for word, end in (("at least", low), ("at most", high)) if end is not None
    ]

    def miss(words: Lexicon) -> Floats:
        scores = scorer.scores(words)
        return np.maximum(least - np.where(np.isfinite(scores), scores, np.nan), scores - most)

    yield graded(f"score {' and '.join(ends)}", miss)


def _verdict(scorers: Scorers, choices: Choosing) -> Iterator[Condition]:
    wanted, confidence = choices.sounds, choices.confidence
    if wanted is None:
        return
    populations = {
        name: scorer
        for scorer in reversed(scorers.classifiers)
        for name in scorer.model._populations()
    }
    if not populations:
        raise PhonotaxError(
            Option("sounds"),
            " needs a comparative grammar, as in ",
            Option("model", "hayes2014"),
            ".",
        )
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
