"""N-grams as Markov chains: true probabilities of whole words, and exact samples of them.

Columns are the segments, then the final edge, then any segment that is new to the model.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from phonotax import limits
from phonotax.arrays import Bools, Floats, Ints
from phonotax.automata.windows import known_symbols, word_starts
from phonotax.errors import PhonotaxError
from phonotax.phonology.lexicon import Lexicon

_EDGE = -2
_BATCH = 20_000


@dataclass(frozen=True, eq=False)
class MarkovChain:
    """A state is the longest context, seen in training, that the word so far ends in."""

    weights: Floats  # [states, columns]
    next: Ints  # [states, columns]
    start: int

    def relative(self, usual: Floats, members: Bools) -> Self:
        """A tier as a factor: how much its context raises or lowers each member's `usual` chance.

        Other segments have the factor 1, and leave the state as it is.
        """
        visible = np.append(members, [True, False])
        staying = np.arange(len(self.weights))[:, None]
        return replace(
            self,
            weights=np.where(visible, self.weights / usual, 1),
            next=np.where(visible, self.next, staying),
        )

    def endings(self, longest: int) -> Floats:
        """Row `k` is proportional to each state's chance of ending after just `k` more segments."""
        rows = [self.weights[:, _EDGE]]
        for _ in range(longest):
            row = (self.weights[:, :_EDGE] * rows[-1][self.next[:, :_EDGE]]).sum(axis=1)
            rows.append(row / (row.max() or 1))
        return np.array(rows)


def _next_weights(chains: Sequence[MarkovChain], states: Sequence[Ints], step: int) -> Floats:
    weights = np.prod([c.weights[s] for c, s in zip(chains, states, strict=True)], axis=0)
    if step == 0:
        weights[:, _EDGE] = 0
    return np.asarray(weights)


def log_probabilities(chains: Sequence[MarkovChain], lexicon: Lexicon) -> Floats:
    """At each step, the product of the chains' weights is normalised over segments and edge."""
    edge = chains[0].weights.shape[1] + _EDGE
    tokens, offsets = known_symbols(lexicon, edge), word_starts(lexicon)
    totals = np.zeros(len(lexicon))
    for first in range(0, len(lexicon), _BATCH):
        words = np.arange(first, min(first + _BATCH, len(lexicon)))
        states: list[Ints] = [np.full(len(words), chain.start) for chain in chains]
        for step in range(lexicon.lengths[words].max() + 1):
            weights, symbols = _next_weights(chains, states, step), tokens[offsets[words] + step]
            mass = weights[:, :-1].sum(axis=1)
            chances = weights[np.arange(len(words)), symbols] / np.where(mass, mass, 1)
            with np.errstate(divide="ignore"):
                totals[words] += np.log(chances)
            going = symbols != edge
            states = [c.next[s, symbols][going] for c, s in zip(chains, states, strict=True)]
            words = words[going]
    return totals


def draw(
    chains: Sequence[MarkovChain], n: int, rng: np.random.Generator, lengths: Ints | None
) -> tuple[Ints, Ints]:
    """The segments of `n` words, and their lengths. The first chain steers toward `lengths`."""
    wanted = None if lengths is None else np.broadcast_to(lengths, n)
    endings = chains[0].endings(0 if wanted is None else int(wanted.max(initial=0)))
    pending, words, segments = np.arange(n), [np.zeros(0, int)], [np.zeros(0, int)]
    # Only unsmoothed tiers, or the limit on a word's length, can make a draw fail.
    for _ in range(100):
        failed = [np.zeros(0, int)]
        for first in range(0, len(pending), _BATCH):
            batch = pending[first : first + _BATCH]
            owners, symbols, ended = _walk(chains, batch, rng, wanted, endings)
            kept = np.isin(owners, ended)
            words.append(owners[kept])
            segments.append(symbols[kept])
            failed.append(np.setdiff1d(batch, ended))
        if not len(pending := np.concatenate(failed)):
            owners = np.concatenate(words)
            order = np.argsort(owners, kind="stable")
            return np.concatenate(segments)[order], np.bincount(owners, minlength=n)
    length = "" if wanted is None else f" of {wanted[pending[0]]} segments"
    raise PhonotaxError(f"This model allows hardly any word{length}. Use a smoothed model.")


def _walk(
    chains: Sequence[MarkovChain],
    words: Ints,
    rng: np.random.Generator,
    wanted: Ints | None,
    endings: Floats,
) -> tuple[Ints, Ints, Ints]:
    """Each segment drawn with its word, in order, and the words that reached their end."""
    edge = chains[0].weights.shape[1] + _EDGE
    states: list[Ints] = [np.full(len(words), chain.start) for chain in chains]
    owners, segments, ended = [], [], []
    for step in range(limits.WORD_SEGMENTS + 1):
        weights = _next_weights(chains, states, step)[:, :-1]
        if wanted is not None:
            left = (wanted[words] - step)[:, None]
            weights[:, :edge] *= (left > 0) * endings[left - 1, chains[0].next[states[0], :edge]]
            weights[:, edge:] *= left == 0
        bounds = weights.cumsum(axis=1)
        symbols = (bounds <= rng.random((len(words), 1)) * bounds[:, -1:]).sum(axis=1)
        going = symbols < edge
        ended.append(words[symbols == edge])
        words, symbols = words[going], symbols[going]
        owners.append(words)
        segments.append(symbols)
        states = [c.next[s[going], symbols] for c, s in zip(chains, states, strict=True)]
        if not len(words):
            break
    return np.concatenate(owners), np.concatenate(segments), np.concatenate(ended)
