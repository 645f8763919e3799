"""Where words are drawn from: the model as it is, or a ladder from its best words to any."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from phonotax import limits
from phonotax.analysis.generation.judges import Gaps
from phonotax.analysis.generation.request import Request
from phonotax.analysis.generation.source import Source
from phonotax.arrays import Bools, Floats
from phonotax.automata.alphabet import MAX_SEGMENTS, Alphabet
from phonotax.errors import PhonotaxError
from phonotax.models.counts import log
from phonotax.models.maxent.grammar import MaxentGrammar
from phonotax.models.ngram import NgramModel
from phonotax.phonology.lexicon import Lexicon

# Harmonies for a sequence that no real word has. They are finite, so that a required pattern gets
# as few such sequences as it needs. A triple also pays its expected count, up to a limit: by
# Poisson's law, that is how surprising its absence is.
_UNSEEN_PAIR, _UNSEEN_TRIPLE, _MOST_SURPRISE = 15.0, 5.0, 7.0
# The log chance of a length that no real word has: on the first rung, and on the later ones.
_UNSEEN_LENGTH, _NEW_LENGTH = -14.0, -6.0
# For a grammar that came with no lexicon, and so has no lengths.
_MIDDLING_LENGTH = 5
_USUAL_LONGEST, _EXACT_LONGEST = 16, 60
_FLAT = 3.0


@dataclass(frozen=True)
class Sampler:
    """A model's own sampler, for one that is no table of trigrams. Nothing can be built into it."""

    model: NgramModel
    length: int | None

    def draw(self, n: int, rng: np.random.Generator, slots: Bools | None = None) -> Lexicon:
        length = self.length if slots is None else len(slots)
        return self.model.sample(n, rng, None if length is None else np.full(n, length))


class Ladder:
    """Each rung allows more than the one before, and is made only when that one runs out."""

    def __init__(self, request: Request, *, exact: bool = False, marked: bool = False) -> None:
        self.request, self.exact = request, exact
        self._marked = marked or request.has_required
        self._judge = request.panel.languages[0]
        self._made: list[Source | Sampler] = []
        self._coming = self._exact_rungs() if exact else self._good_rungs()

    @property
    def top(self) -> Source | Sampler:
        first = self.rung(0)
        assert first is not None
        return first

    def rung(self, number: int) -> Source | Sampler | None:
        while len(self._made) <= number:
            if (rung := next(self._coming, None)) is None:
                return None
            lengths = self.request.lengths
            self._made.append(
                rung.within(lengths) if lengths and isinstance(rung, Source) else rung
            )
        return self._made[number]

    def _exact_rungs(self) -> Iterator[Source | Sampler]:
        model, longest = self._judge.model, self._longest(_EXACT_LONGEST)
        if isinstance(model, MaxentGrammar):
            if model.norms is None and self.request.lengths is None:
                raise PhonotaxError(
                    f"{self._judge.name} came with no lexicon, so it has no word lengths to draw "
                    "from. Give them with --length."
                )
            yield Source.of_grammar(model, longest)
        elif not isinstance(model, NgramModel):
            raise PhonotaxError(
                f"A {model.kind} model gives words no probabilities, so --exact has nothing to "
                "draw from. Leave it out, or use a maxent or ngram model."
            )
        elif model.order <= 3 and len(model.tiers) == 1 and len(model.inventory) <= MAX_SEGMENTS:
            whole = Alphabet(model.inventory, np.ones(len(model.inventory), dtype=bool))
            yield Source.of_ngrams(model, whole, longest)
        else:
            yield self._sampler(model)

    def _good_rungs(self) -> Iterator[Source | Sampler]:
        judge, longest = self._judge, self._longest(self._usual_longest())
        if (source := self._plain(longest)) is None:
            yield self._sampler(judge.ngrams)
            return
        languages, symbols = self.request.panel.languages, source.alphabet.columns
        gaps = list(filter(None, (each.gaps(judge.inventory, symbols) for each in languages)))
        if gaps and not self._marked:
            strict = source.tilted(_penalties(gaps, _UNSEEN_TRIPLE))
            yield strict.with_lengths(self._lengths(source, _UNSEEN_LENGTH))
        source = source.with_lengths(self._lengths(source, _NEW_LENGTH))
        if gaps:
            yield source.tilted(_penalties(gaps, 0.0))
        yield source
        yield source.flattened(_FLAT)

    def _plain(self, longest: int) -> Source | None:
        """The grammar itself, or else trigrams, unless there are too many segments for a table."""
        judge, inventory = self._judge, self._judge.inventory
        if isinstance(judge.model, MaxentGrammar):
            try:
                return Source.of_grammar(judge.model, longest)
            except PhonotaxError:  # No chain can hold some imported grammars.
                if judge.words is None:
                    raise
        # A required pattern may call for a segment that the chart has, and no real word.
        whole = self._marked and len(inventory) < MAX_SEGMENTS
        alphabet = Alphabet(inventory, inventory.attested | whole)
        if alphabet.symbols > MAX_SEGMENTS:
            return None
        return Source.of_ngrams(judge.ngrams, alphabet, longest)

    def _sampler(self, model: NgramModel) -> Sampler:
        lengths = self.request.lengths
        # Given a length, a model with tiers draws only nearly in proportion to its probabilities.
        one = lengths and lengths.least == lengths.most and not (self.exact and model.tiers[1:])
        return Sampler(model, lengths.least if lengths and one else None)

    def _longest(self, usual: int) -> int:
        return min(max(usual, self.request.room), limits.WORD_SEGMENTS)

    def _usual_longest(self) -> int:
        """A lexicon's rare giants would only slow every draw."""
        words = self._judge.words
        return max(_USUAL_LONGEST, 0 if words is None else int(np.quantile(words.lengths, 0.999)))

    def _lengths(self, source: Source, unseen: float) -> Floats:
        """The log chance of each length: as among the real words, and about `unseen` for others."""
        words, model, sizes = (
            self._judge.words,
            self._judge.model,
            np.arange(len(source.per_length)),
        )
        if words is not None:
            shares = np.bincount(words.lengths, minlength=len(sizes))[sizes] / len(words)
            floor: Floats = unseen - np.abs(sizes - np.median(words.lengths)) / 2
            return np.maximum(log(shares), floor)
        if isinstance(model, MaxentGrammar) and model.norms is None:
            return np.asarray(-np.abs(sizes - _MIDDLING_LENGTH), dtype=np.float64)
        return source.log_shares


def _penalties(gaps: list[Gaps], floor: float) -> Floats:
    each = (
        pairs * _UNSEEN_PAIR + triples * (floor + expected.clip(max=_MOST_SURPRISE))
        for pairs, triples, expected in gaps
    )
    return np.asarray(sum(each))
