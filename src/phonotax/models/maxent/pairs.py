"""For each constraint, two nonce words one edit apart, of which only the second breaks it.

Words are drawn from the grammar and the lexicon's trigrams together, since bans alone allow much
that is no word. Each is edited in every way. A constraint takes the pair in which the good word is
best and least else changes.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from phonotax.arrays import Floats, Ints
from phonotax.automata.alphabet import Alphabet
from phonotax.automata.distribution import StringDistribution
from phonotax.automata.terms import Term, Terms
from phonotax.automata.windows import trigram_cells, trigram_counts, word_starts
from phonotax.models.maxent.grammar import MaxentGrammar
from phonotax.models.maxent.rules import BAN
from phonotax.phonology.lexicon import Lexicon

_DRAWN, _WELL_FORMED, _AT_ONCE = 1500, 40, 2500
_LENGTH_QUANTILES = (0.1, 0.5)
_SOUGHT = -6.0  # the weight, on a second draw, of a constraint that has no pair yet
_SHARES = (0.9, 0.09, 0.01)  # of trigrams, bigrams and segments
_TRIED = 12  # pairs that are checked against the lexicon


def with_pairs(grammar: MaxentGrammar, terms: Sequence[Term], real: Lexicon) -> MaxentGrammar:
    """`terms` count the grammar's rules. A rule for which no pair turns up is left without."""
    rng, known, rules = np.random.default_rng(0), set(real.forms), list(grammar.rules)
    shortest, longest = np.quantile(real.lengths, _LENGTH_QUANTILES).astype(np.int64)
    alphabet = Alphabet(grammar.inventory, grammar.alphabet)
    surprise = _surprise(alphabet.encode(real))
    weights, listed = grammar.weights.copy(), Terms(terms, alphabet.symbols)

    def badness(words: Lexicon) -> Floats:
        cells, owners = trigram_cells(alphabet.encode(words))
        return np.asarray(grammar.harmony(words) + np.bincount(owners, surprise.ravel()[cells]) / 2)

    for extra in range(2):
        if not (missing := [number for number, rule in enumerate(rules) if not rule.good]):
            break
        weights[missing] = _SOUGHT if extra else weights[missing]
        own = listed.distribution(weights, rough=True)
        source = StringDistribution(
            own.harmonies / 2 + surprise, own.machine, own.weights, rough=True
        )
        lengths = rng.integers(shortest, longest + 2, _DRAWN) + extra
        drawn = alphabet.decode(source.sample(lengths, rng), lengths).merged()
        drawn = drawn.take(np.array([form not in known for form in drawn.forms], dtype=bool))
        if not len(drawn):
            continue
        search = _Edits(grammar, drawn, terms, badness)
        for number in missing:
            good, bad = next(filter(known.isdisjoint, search.pairs(number)), (None, None))
            rules[number] = replace(rules[number], good=good, bad=bad)
    return grammar._with_rules(rules)


def _surprise(words: Lexicon) -> Floats:
    """Minus the log chance of a trigram's last symbol: by interpolation."""
    counts = trigram_counts(replace(words, weights=np.ones(len(words))))
    orders = counts, counts.sum(axis=0), counts.sum(axis=(0, 1)) + 1
    chances = (each / np.maximum(each.sum(axis=-1, keepdims=True), 1) for each in orders)
    return np.asarray(-np.log(sum(s * c for s, c in zip(_SHARES, chances, strict=True))))


class _Edits:
    """The neighbours of the best words drawn, and of the best that breaks each constraint."""

    def __init__(
        self,
        grammar: MaxentGrammar,
        drawn: Lexicon,
        terms: Sequence[Term],
        badness: Callable[[Lexicon], Floats],
    ) -> None:
        alphabet = Alphabet(grammar.inventory, grammar.alphabet)
        drawn = drawn.take(np.argsort(badness(drawn), kind="stable"))
        encoded, self._terms = alphabet.encode(drawn), terms
        breaks = np.array([term.violations(encoded) > 0 for term in terms])
        self._alphabet, self._drawn, self._breaks = alphabet, drawn, breaks
        self._grammar, self._symbols = grammar, np.flatnonzero(alphabet.included)
        self._broken: list[tuple[Lexicon, Lexicon, Ints]] = []
        best = drawn.take(np.arange(min(len(drawn), _WELL_FORMED)))
        edits, sources = _neighbours(best, self._symbols, whole=True)
        costs = badness(edits)
        order = np.argsort(costs, kind="stable")
        self._starts = costs[order[::_AT_ONCE]]
        for start in range(0, len(order), _AT_ONCE):
            run = edits.take(rows := order[start : start + _AT_ONCE])
            self._broken.append((run, alphabet.encode(run), sources[rows]))
        self._breakers = np.where(breaks.any(axis=1), breaks.argmax(axis=1), -1)
        seeds = np.unique(self._breakers[self._breakers >= 0])
        self._mended, sources = _neighbours(drawn.take(seeds), self._symbols, whole=False)
        self._mended_from, self._mended_badness = seeds[sources], badness(self._mended)

    def pairs(self, number: int) -> Iterator[tuple[str, str]]:
        """The good and the bad word, best first. Words that break a tendency are easy to draw."""
        rule, term = self._grammar.rules[number], self._terms[number]
        ways = self._repairs(number, term), self._breakings(number, term, rule.weight)
        return chain(*(ways[::-1] if rule.role == BAN else ways))

    def _breakings(self, number: int, term: Term, weight: float) -> Iterator[tuple[str, str]]:
        """Edits that make a good word break the constraint, and so cost at least its weight."""
        first = max(0, int(np.searchsorted(self._starts, weight)) - 1)
        for words, encoded, sources in self._broken[first:]:
            rows = np.flatnonzero((term.violations(encoded) > 0) & ~self._breaks[number, sources])
            for row in rows[:_TRIED].tolist():
                yield _form(self._drawn, sources[row]), _form(words, row)

    def _repairs(self, number: int, term: Term) -> Iterator[tuple[str, str]]:
        """Edits that mend the best word that breaks the constraint."""
        rows = np.flatnonzero(self._mended_from == self._breakers[number])
        if len(rows):
            edits = self._mended.take(rows[np.argsort(self._mended_badness[rows], kind="stable")])
            for row in np.flatnonzero(term.violations(self._alphabet.encode(edits)) == 0)[:_TRIED]:
                yield _form(edits, row), _form(self._drawn, self._breakers[number])


def _form(words: Lexicon, index: int) -> str:
    return " ".join(words.symbols(index))


def _neighbours(words: Lexicon, symbols: Ints, *, whole: bool) -> tuple[Lexicon, Ints]:
    """Words one edit away, and the source of each. Unless `whole`, only like replaces like."""
    vowels = words.inventory.vowels
    places, new = (each.ravel() for each in np.meshgrid(np.arange(len(words.segments)), symbols))
    kept = whole | (vowels[words.segments[places]] == vowels[new])
    owners, positions = words.owners[places[kept]], words.positions[places[kept]]
    # Each edit takes so many segments away at a position, and puts so many there.
    edits = [(owners, positions, new[kept], 1, 1)]
    if whole:
        gaps = np.repeat(np.arange(len(words)), words.lengths + 1)
        at, put = (each.ravel() for each in np.meshgrid(np.arange(len(gaps)), symbols))
        edits.append((gaps[at], at - word_starts(words)[gaps[at]], put, 0, 1))
        long = np.flatnonzero(words.lengths[words.owners] > 1)
        edits.append((words.owners[long], words.positions[long], words.segments[long], 1, 0))
    parts = [_edited(words, *edit) for edit in edits]
    return Lexicon.joined(words.inventory, parts), np.concatenate([edit[0] for edit in edits])


def _edited(
    words: Lexicon, owners: Ints, positions: Ints, new: Ints, removed: int, added: int
) -> Lexicon:
    copies = words.take(owners)
    places = copies.offsets[:-1] + positions
    segments = np.delete(copies.segments, places) if removed else copies.segments
    if added:
        segments = np.insert(segments, places - removed * np.arange(len(places)), new)
    return Lexicon.of_lengths(words.inventory, segments, copies.lengths - removed + added)
