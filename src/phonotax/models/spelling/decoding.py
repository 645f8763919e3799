"""Beam search for the sequences of pairs that have given letters, or given sounds.

All the words advance together, a symbol at a time, but each has a beam of its own.
"""

from typing import NamedTuple

import numpy as np

from phonotax.arrays import Ints, places_in_runs, ranges, stable_order
from phonotax.models.spelling.kneser_ney import NAT, KneserNey, as_costs
from phonotax.phonology.lexicon import Lexicon

# A path is dropped if it costs this much more than its word's best, or this many are better.
_BEAM, _WIDTH = 7 * NAT, 12
# What the next pair and symbol are expected to cost, when asking whether to back off for them.
_BACKED_OFF = 5 * NAT
# Pairs in a row that have nothing on the given side, as gh and e are in a spelling.
_LONGEST_GAP = 5
# What follows a pair is smoothed with this many cases of what follows any.
_PRIOR = 10
_NO_PATH = 2**30


class Paths(NamedTuple):
    """Path `i` is for word `words[i]`, and is word `i` of `pairs`."""

    words: Ints
    pairs: Lexicon
    # The mean of the costs from left to right and from right to left.
    costs: Ints


class _Beam(NamedTuple):
    words: Ints
    grams: Ints
    costs: Ints
    # With the expected cost of the next symbol, which makes paths fairer to compare.
    outlooks: Ints
    # The row of the search's history that has the path's last step.
    steps: Ints

    def take(self, which: Ints) -> "_Beam":
        return _Beam(*(each.take(which) for each in self))


def _joined(beams: list[_Beam]) -> _Beam:
    return _Beam(*map(np.concatenate, zip(*beams, strict=True)))


class _Runs:
    """Where each key's run is among sorted keys. A bit for each possible key saves a search."""

    def __init__(self, keys: Ints, limit: int) -> None:
        self._starts = np.flatnonzero(np.diff(keys, prepend=-1, append=limit))
        distinct = keys.take(self._starts[:-1])
        self._bits = np.zeros(limit // 64 + 1, dtype=np.uint64)
        np.add.at(self._bits, distinct >> 6, np.uint64(1) << (distinct & 63).astype(np.uint64))
        self._earlier = np.cumsum(np.bitwise_count(self._bits), dtype=np.int32)

    def find(self, keys: Ints) -> tuple[Ints, Ints]:
        """The start and the size of each run."""
        cells = keys >> 6
        from_here = self._bits.take(cells) >> (keys & 63).astype(np.uint64)
        ranks = self._earlier.take(cells) - np.bitwise_count(from_here)
        starts = self._starts.take(ranks)
        return starts, self._starts.take(ranks + (from_here.view(np.int64) & 1)) - starts


class Decoder:
    def __init__(
        self, ngrams: KneserNey, given: Ints, symbols: int, variants: Ints | None = None
    ) -> None:
        """`given` is each pair's symbol on the side that is known, or -1 if it has none.

        Its `variants` tell apart symbols that a word may or may not specify, such as stresses.
        """
        self.variants = None if variants is None else np.append(variants, -1)
        self.ngrams, self.gap, self.end, self._base = ngrams, symbols, symbols + 1, symbols + 2
        given = np.append(np.where(given < 0, self.gap, given), self.end)
        keys = ngrams.prefix[1:] * np.int64(self._base) + given.take(ngrams.last[1:])
        order = stable_order(keys)
        self._runs, self._arcs = _Runs(keys.take(order), len(ngrams.last) * self._base), order + 1
        # Pairs with one given symbol are told apart by their ranks.
        order = stable_order(given)
        self.ranks = places_in_runs(given[order])[np.argsort(order)]
        self.next_costs, self.gap_costs = self._lookahead(given)

    def _lookahead(self, given: Ints) -> tuple[Ints, Ints]:
        """By [symbol, pair]: the cost of that symbol being the next, and of a gap before it."""
        pairs, shape = self.ngrams.words.padded()[0], (len(given), self._base)
        symbols = given.take(pairs)
        real = np.flatnonzero(symbols != self.gap)
        cells = pairs[:-1] * self._base + np.repeat(symbols[real[1:]], np.diff(real))
        counts, gaps = (
            np.bincount(each, minlength=np.prod(shape)).reshape(shape)
            for each in (cells, cells[symbols[1:] == self.gap])
        )
        usual = (counts.sum(axis=0) + 1) / len(cells)
        chances = (counts + _PRIOR * usual) / (counts.sum(axis=1, keepdims=True) + _PRIOR)
        usual = (gaps.sum(axis=0) + 1) / (counts.sum(axis=0) + 1)
        return as_costs(chances).T.copy(), as_costs((gaps + usual) / (counts + 1)).T

    def arcs(self, grams: Ints, symbols: Ints) -> tuple[Ints, Ints]:
        """The n-grams that extend these by a pair with their symbol, and which each extends."""
        starts, sizes = self._runs.find(grams.astype(np.int64) * self._base + symbols)
        return self._arcs.take(ranges(starts, sizes)), np.repeat(np.arange(len(grams)), sizes)

    def paths(self, words: Lexicon, variants: Ints | int = -1, *, breadth: float = 1) -> Paths:
        """`variants` has the variant of each of the words' symbols, or -1 for any."""
        search = _BeamSearch(self, len(words), breadth)
        symbols = np.insert(words.segments, words.offsets[1:], self.end)
        variants = np.insert(np.resize(variants, len(words.segments)), words.offsets[1:], -1)
        starts = words.padded(0)[1][:-1]
        beam, finished = search.start(), []
        for position in range(words.lengths.max() + 1):
            places = starts + np.minimum(position, words.lengths)
            here, following = symbols[places], symbols[places + (position < words.lengths)]
            beam = search.with_gaps(beam, here)
            best = np.full(len(words), _NO_PATH)
            beam = search.advanced(beam, here, variants[places], following, best)
            done = words.lengths[beam.words] == position
            finished.append(beam.take(np.flatnonzero(done)))
            beam = beam.take(np.flatnonzero(~done))
        return search.traced(_joined(finished))


class _BeamSearch:
    def __init__(self, decoder: Decoder, words: int, breadth: float) -> None:
        self.margin, self.width = int(breadth * _BEAM), int(breadth**2 * _WIDTH)
        self.decoder, self.ngrams, self.words = decoder, decoder.ngrams, words
        # Each step's n-gram, and the step before it.
        self.history: list[tuple[Ints, Ints]] = [
            (np.zeros(1, dtype=np.int64), np.zeros(1, dtype=np.int64))
        ]
        self.size = 1

    def start(self) -> _Beam:
        none = np.zeros(self.words, dtype=np.int64)
        return _Beam(np.arange(self.words), none + self.ngrams.edge + 1, none, none, none)

    def with_gaps(self, beam: _Beam, following: Ints) -> _Beam:
        """The paths as they are, and with pairs after them that use up no symbol."""
        beams, best = [beam], np.full(self.words, _NO_PATH)
        np.minimum.at(best, beam.words, beam.outlooks)
        gaps, any_variant = np.full(self.words, self.decoder.gap), np.full(self.words, -1)
        for _ in range(_LONGEST_GAP):
            costs = self.decoder.gap_costs[following[beam.words], self.ngrams.last[beam.grams]]
            beam = beam.take(np.flatnonzero(beam.outlooks + costs < best[beam.words] + self.margin))
            if not len(beam.words):
                break
            beams.append(beam := self.advanced(beam, gaps, any_variant, following, best))
        return _joined(beams)

    def advanced(
        self, beam: _Beam, symbols: Ints, variants: Ints, following: Ints, best: Ints
    ) -> _Beam:
        """The paths with one more pair. `best` is each word's best outlook, and is updated."""
        decoder, (outcome, backoff) = self.decoder, self.ngrams.left_to_right
        paths, grams, costs = np.arange(len(beam.words)), beam.grams, beam.costs
        symbols, variants = symbols.take(beam.words), variants.take(beam.words)
        rows = following.take(beam.words) * decoder.next_costs.shape[1]
        # A pair's cost comes from the longest context that it has followed.
        seen, found = np.zeros((len(paths), decoder.ranks.max() + 1), dtype=bool), []
        while len(paths):
            arcs, sources = decoder.arcs(grams, symbols.take(paths))
            pairs, extended = self.ngrams.last.take(arcs), paths.take(sources)
            words, totals = beam.words.take(extended), costs.take(sources) + outcome.take(arcs)
            outlooks = totals + decoder.next_costs.take(rows.take(extended) + pairs)
            if decoder.variants is not None:
                wanted = variants.take(extended)
                outlooks[(wanted >= 0) & (wanted != decoder.variants.take(pairs))] = 2 * _NO_PATH
            np.minimum.at(best, words, outlooks)
            near = np.flatnonzero(outlooks - best.take(words) < self.margin)
            cells = extended.take(near) * seen.shape[1] + decoder.ranks.take(pairs.take(near))
            near = near[~seen.take(cells)]
            seen.put(cells, True)
            found.append([each.take(near) for each in (extended, arcs, totals, outlooks)])
            costs = costs + backoff.take(grams)
            limits = best.take(beam.words.take(paths)) + max(self.margin - _BACKED_OFF, NAT)
            live = np.flatnonzero((grams > 0) & (costs < limits))
            paths, grams, costs = paths[live], self.ngrams.suffix.take(grams[live]), costs[live]
        extended, arcs, totals, outlooks = map(np.concatenate, zip(*found, strict=True))
        kept = self._best_places(beam.words.take(extended), outlooks, best)
        beam, arcs = beam.take(extended.take(kept)), arcs.take(kept)
        self.history.append((arcs, beam.steps))
        steps = np.arange(self.size, self.size + len(kept))
        self.size += len(kept)
        return _Beam(beam.words, arcs, totals.take(kept), outlooks.take(kept), steps)

    def _best_places(self, words: Ints, outlooks: Ints, best: Ints) -> Ints:
        excess = outlooks - best.take(words)
        near = np.flatnonzero(excess < self.margin)
        near = near.take(stable_order(words.take(near) * self.margin + excess.take(near)))
        return near[places_in_runs(words.take(near)) < self.width]

    def traced(self, beam: _Beam) -> Paths:
        grams, earlier = map(np.concatenate, zip(*self.history, strict=True))
        steps = [beam.steps]
        while steps[-1].any():
            steps.append(earlier[steps[-1]])
        used = grams[np.array(steps[::-1]).T]
        backward = self.ngrams.right_to_left[used].sum(axis=1)
        rows = self.ngrams.last[used[:, :-1]]
        pairs = Lexicon.of_lengths(self.ngrams.inventory, rows[rows >= 0], (rows >= 0).sum(axis=1))
        return Paths(beam.words, pairs, (beam.costs + backward) // 2)
