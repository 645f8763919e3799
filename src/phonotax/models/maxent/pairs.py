"""For each constraint, two nonce words one edit apart, of which only the second breaks it.

Words are drawn from the grammar and the lexicon's trigrams together, since bans alone allow much
that is no word. Each is edited in every way. A constraint takes the pair in which the good word is
best and least else changes. The good word breaks no ban, and has the higher score.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np
import polars as pl

from phonotax.arrays import Bools, Floats, Ints
from phonotax.automata.alphabet import Alphabet
from phonotax.automata.distribution import StringDistribution
from phonotax.automata.terms import Term, Terms
from phonotax.automata.windows import trigram_cells, trigram_counts, word_starts
from phonotax.formats.english_dictionary import every_form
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
    rng, is_new, rules = np.random.default_rng(0), _novelty(real), list(grammar.rules)
    shortest, longest = np.quantile(real.lengths, _LENGTH_QUANTILES).astype(np.int64)
    alphabet = Alphabet(grammar.inventory, grammar.alphabet)
    surprise = _surprise(alphabet.encode(real))
    weights, listed = grammar.weights.copy(), Terms(terms, alphabet.symbols)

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
        drawn = drawn.take(np.array([*map(is_new, drawn.forms)], dtype=bool))
        if not len(drawn):
            continue
        search = _Edits(grammar, drawn, terms, surprise)
        for number in missing:
            new = (pair for pair in search.pairs(number) if all(map(is_new, pair)))
            good, bad = next(new, (None, None))
            rules[number] = replace(rules[number], good=good, bad=bad)
    return grammar._with_rules(rules)


def _novelty(real: Lexicon) -> Callable[[str], bool]:
    """A test of whether a form is no word. English is looked up in the whole dictionary too."""
    forms = real.forms
    stress: dict[int, int | None] = {}
    if real.inventory.is_arpabet:
        forms, stress = pl.concat([forms, every_form()]), str.maketrans("", "", "012")
    known = set("\n".join(forms.to_list()).translate(stress).split("\n"))
    return lambda form: form.translate(stress) not in known


def _surprise(words: Lexicon) -> Floats:
    """Minus the log chance of a trigram's last symbol: by interpolation."""
    counts = trigram_counts(replace(words, weights=np.ones(len(words))))
    orders = counts, counts.sum(axis=0), counts.sum(axis=(0, 1)) + 1
    chances = (each / np.maximum(each.sum(axis=-1, keepdims=True), 1) for each in orders)
    return np.asarray(-np.log(sum(s * c for s, c in zip(_SHARES, chances, strict=True))))


@dataclass(frozen=True)
class _Rated:
    """Words by the `bans` that they break, the best first, each with the word that it came from."""

    words: Lexicon
    encoded: Lexicon
    harmony: Floats
    bans: Ints
    sources: Ints

    def take(self, rows: Ints) -> Self:
        words, encoded = self.words.take(rows), self.encoded.take(rows)
        return type(self)(words, encoded, self.harmony[rows], self.bans[rows], self.sources[rows])

    def breaks(self, term: Term) -> Bools:
        return term.violations(self.encoded) > 0

    def form(self, row: int) -> str:
        return " ".join(self.words.symbols(row))


class _Edits:
    """The neighbours of the best words drawn, and of the best that breaks each constraint."""

    def __init__(
        self, grammar: MaxentGrammar, drawn: Lexicon, terms: Sequence[Term], surprise: Floats
    ) -> None:
        alphabet = Alphabet(grammar.inventory, grammar.alphabet)
        self._grammar, self._terms, symbols = grammar, terms, np.flatnonzero(alphabet.included)

        def rated(words: Lexicon, sources: Ints) -> _Rated:
            encoded, harmony = alphabet.encode(words), grammar.harmony(words)
            cells, owners = trigram_cells(encoded)
            # Without its rarity, a freak segment would look good for escaping every tendency.
            badness = harmony + grammar._rarity(words)
            badness += np.bincount(owners, surprise.ravel()[cells], len(words))
            bans = grammar._bans_broken(words)
            return _Rated(words, encoded, harmony, bans, sources).take(np.lexsort((badness, bans)))

        self._drawn = rated(drawn, np.arange(len(drawn)))
        self._breaks = np.array([self._drawn.breaks(term) for term in terms])
        best = np.flatnonzero(self._drawn.bans == 0)[:_WELL_FORMED]
        edits = rated(*_neighbours(self._drawn.words, best, symbols))
        edits = edits.take(np.flatnonzero(edits.harmony > self._drawn.harmony[edits.sources]))
        rows = np.arange(len(edits.words))
        self._worsened = [edits.take(rows[at : at + _AT_ONCE]) for at in rows[::_AT_ONCE]]

        self._breakers = np.where(self._breaks.any(axis=1), self._breaks.argmax(axis=1), -1)
        seeds = np.unique(self._breakers[self._breakers >= 0])
        edits = rated(*_neighbours(self._drawn.words, seeds, symbols, alike=True))
        better = edits.harmony < self._drawn.harmony[edits.sources]
        self._mended = edits.take(np.flatnonzero(better & (edits.bans == 0)))

    def pairs(self, number: int) -> Iterator[tuple[str, str]]:
        """The good and the bad word, best first. Words that break a tendency are easy to draw."""
        ways = self._repairs(number), self._breakings(number)
        return chain(*(ways[::-1] if self._grammar.rules[number].role == BAN else ways))

    def _breakings(self, number: int) -> Iterator[tuple[str, str]]:
        """Edits that make a good word break the constraint, and so cost at least its weight."""
        for run in self._worsened:
            if run.harmony.max() >= self._grammar.rules[number].weight:
                new = run.breaks(self._terms[number]) & ~self._breaks[number, run.sources]
                for row in np.flatnonzero(new)[:_TRIED].tolist():
                    yield self._drawn.form(run.sources[row]), run.form(row)

    def _repairs(self, number: int) -> Iterator[tuple[str, str]]:
        """Edits that mend the best word that breaks the constraint."""
        if len(rows := np.flatnonzero(self._mended.sources == self._breakers[number])):
            edits = self._mended.take(rows)
            for row in np.flatnonzero(~edits.breaks(self._terms[number]))[:_TRIED].tolist():
                yield edits.form(row), self._drawn.form(self._breakers[number])


def _neighbours(
    among: Lexicon, rows: Ints, symbols: Ints, *, alike: bool = False
) -> tuple[Lexicon, Ints]:
    """Words one edit from those in `rows`, and the row that each came from.

    With `alike`, a vowel only replaces a vowel and a consonant a consonant.
    """
    words, vowels = among.take(rows), among.inventory.vowels
    places, new = (each.ravel() for each in np.meshgrid(np.arange(len(words.segments)), symbols))
    kept = (not alike) | (vowels[words.segments[places]] == vowels[new])
    owners, positions = words.owners[places[kept]], words.positions[places[kept]]
    # Each edit takes so many segments away at a position, and puts so many there.
    edits = [(owners, positions, new[kept], 1, 1)]
    if not alike:
        gaps = np.repeat(np.arange(len(words)), words.lengths + 1)
        at, put = (each.ravel() for each in np.meshgrid(np.arange(len(gaps)), symbols))
        edits.append((gaps[at], at - word_starts(words)[gaps[at]], put, 0, 1))
        long = np.flatnonzero(words.lengths[words.owners] > 1)
        edits.append((words.owners[long], words.positions[long], words.segments[long], 1, 0))
    parts = [_edited(words, *edit) for edit in edits]
    sources = rows[np.concatenate([edit[0] for edit in edits])]
    return Lexicon.joined(words.inventory, parts), sources


def _edited(
    words: Lexicon, owners: Ints, positions: Ints, new: Ints, removed: int, added: int
) -> Lexicon:
    copies = words.take(owners)
    places = copies.offsets[:-1] + positions
    segments = np.delete(copies.segments, places) if removed else copies.segments
    if added:
        segments = np.insert(segments, places - removed * np.arange(len(places)), new)
    return Lexicon.of_lengths(words.inventory, segments, copies.lengths - removed + added)
