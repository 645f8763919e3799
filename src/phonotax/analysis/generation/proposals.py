"""Proposal distributions: the model as it is, or a series that widens from its best words."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from phonotax import limits
from phonotax.analysis.generation.distribution import WordDistribution
from phonotax.analysis.generation.request import Request
from phonotax.analysis.generation.scorers import Gaps
from phonotax.arrays import Bools, Floats
from phonotax.automata.alphabet import MAX_SEGMENTS, Alphabet
from phonotax.errors import Option, PhonotaxError
from phonotax.models.base import Ngrams
from phonotax.models.counts import log
from phonotax.phonology.lexicon import Lexicon

# Harmonies for a sequence that no real word has. They are finite, so that a required pattern gets
# as few such sequences as it needs. A triple's expected count is added, up to a limit: by
# Poisson's law, that is how surprising its absence is.
_UNSEEN_PAIR, _UNSEEN_TRIPLE, _MOST_SURPRISE = 15.0, 5.0, 7.0
# The log chance of a length that no real word has: in the first proposal, and in the later ones.
_UNSEEN_LENGTH, _NEW_LENGTH = -14.0, -6.0
# For a grammar that came with no lexicon, and so has no lengths.
_MIDDLING_LENGTH = 5
_USUAL_LONGEST, _EXACT_LONGEST = 16, 60
_TEMPERATURE = 3.0


@dataclass(frozen=True)
class NgramSampler:
    """An n-gram model that is no table of trigrams, and so cannot be conditioned or tilted."""

    model: Ngrams
    length: int | None

    def draw(self, n: int, rng: np.random.Generator, slots: Bools | None = None) -> Lexicon:
        length = self.length if slots is None else len(slots)
        return self.model.sample(n, rng, None if length is None else np.full(n, length))


Proposal = WordDistribution | NgramSampler


class Proposals:
    """Each allows more than the one before, and is made only when that one runs out."""

    def __init__(self, request: Request, *, exact: bool = False, marked: bool = False) -> None:
        self.request, self.exact = request, exact
        self._marked = marked or bool(request.required)
        self._scorer = request.scorers.main
        self._made: list[Proposal] = []
        self._coming = self._exact() if exact else self._widening()

    @property
    def first(self) -> Proposal:
        first = self.get(0)
        assert first is not None
        return first

    def get(self, number: int) -> Proposal | None:
        while len(self._made) <= number:
            if (proposal := next(self._coming, None)) is None:
                return None
            if self.request.lengths and isinstance(proposal, WordDistribution):
                proposal = proposal.within(self.request.lengths)
            self._made.append(proposal)
        return self._made[number]

    def _exact(self) -> Iterator[Proposal]:
        model, longest = self._scorer.model, self._longest(_EXACT_LONGEST)
        if own := WordDistribution.of_constraints(model, longest):
            if not own.has_lengths and self.request.lengths is None:
                raise PhonotaxError(
                    f"{self._scorer.name} came with no lexicon, so it has no word lengths to draw "
                    "from. Give them with ",
                    Option("length"),
                    ".",
                )
            yield own
        elif (ngrams := model._ngrams(exact=True)) is None:
            raise PhonotaxError(
                f"A {model.kind} model gives words no probabilities, so ",
                Option("exact"),
                " has nothing to draw from. Leave it out, or use a maxent or ngram model.",
            )
        elif ngrams.order <= 3 and not ngrams._has_tiers and len(model.inventory) <= MAX_SEGMENTS:
            whole = Alphabet(model.inventory, np.ones(len(model.inventory), dtype=bool))
            yield WordDistribution.of_ngrams(ngrams, whole, longest)
        else:
            yield self._sampler(ngrams)

    def _widening(self) -> Iterator[Proposal]:
        """Avoiding unseen triples, then only the surprising ones, then none, and then flattened."""
        scorer, longest = self._scorer, self._longest(self._usual_longest())
        if (plain := self._plain(longest)) is None:
            yield self._sampler(scorer.ngrams)
            return
        languages, symbols = self.request.scorers.languages, plain.alphabet.columns
        gaps = list(filter(None, (each.gaps(scorer.inventory, symbols) for each in languages)))
        if gaps and not self._marked:
            strict = plain.tilted(_penalties(gaps, _UNSEEN_TRIPLE))
            yield strict.with_lengths(self._lengths(plain, _UNSEEN_LENGTH))
        plain = plain.with_lengths(self._lengths(plain, _NEW_LENGTH))
        if gaps:
            yield plain.tilted(_penalties(gaps, 0.0))
        yield plain
        yield plain.flattened(_TEMPERATURE)

    def _plain(self, longest: int) -> WordDistribution | None:
        """The grammar itself, or else trigrams, unless there are too many segments for a table."""
        scorer, inventory = self._scorer, self._scorer.inventory
        try:
            if own := WordDistribution.of_constraints(scorer.model, longest):
                return own
        except PhonotaxError:  # Some imported grammars cannot be summed over.
            if scorer.words is None:
                raise
        # A required pattern may call for a segment that the chart has, and no real word.
        whole = self._marked and len(inventory) < MAX_SEGMENTS
        alphabet = Alphabet(inventory, inventory.attested | whole)
        if alphabet.symbols > MAX_SEGMENTS:
            return None
        return WordDistribution.of_ngrams(scorer.ngrams, alphabet, longest)

    def _sampler(self, ngrams: Ngrams) -> NgramSampler:
        lengths = self.request.lengths
        # Given a length, a model with tiers draws only nearly in proportion to its probabilities.
        one = lengths and lengths.least == lengths.most and not (self.exact and ngrams._has_tiers)
        return NgramSampler(ngrams, lengths.least if lengths and one else None)

    def _longest(self, usual: int) -> int:
        return min(max(usual, self.request.room), limits.WORD_SEGMENTS)

    def _usual_longest(self) -> int:
        """A lexicon's rare giants would only slow every draw."""
        words = self._scorer.words
        return max(_USUAL_LONGEST, 0 if words is None else int(np.quantile(words.lengths, 0.999)))

    def _lengths(self, plain: WordDistribution, unseen: float) -> Floats:
        """The log chance of each length: as among the real words, and about `unseen` for others."""
        words, sizes = self._scorer.words, np.arange(len(plain.per_length))
        if words is not None:
            shares = np.bincount(words.lengths, minlength=len(sizes))[sizes] / len(words)
            floor: Floats = unseen - np.abs(sizes - np.median(words.lengths)) / 2
            return np.maximum(log(shares), floor)
        if not plain.has_lengths:
            return np.asarray(-np.abs(sizes - _MIDDLING_LENGTH), dtype=np.float64)
        return plain.log_shares


def _penalties(gaps: list[Gaps], floor: float) -> Floats:
    each = (
        pairs * _UNSEEN_PAIR + triples * (floor + expected.clip(max=_MOST_SURPRISE))
        for pairs, triples, expected in gaps
    )
    return np.asarray(sum(each))
