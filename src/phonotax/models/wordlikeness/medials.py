"""Clusters of two or more consonants between vowels."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from phonotax.arrays import Ints, Json
from phonotax.models.explanation import Part
from phonotax.models.parts import Parts
from phonotax.phonology.lexicon import Lexicon


@dataclass(frozen=True, eq=False)
class Medials:
    """How often training had each medial cluster."""

    counts: dict[str, float]

    @classmethod
    def learn(cls, words: Lexicon) -> Self:
        clusters = _clusters(words)[0].merged()
        return cls(dict(zip(clusters.forms, clusters.weights.tolist(), strict=True)))

    def parts(self, lexicon: Lexicon) -> Parts:
        """Each cluster is a part, whose value is the log of its share of all, with one added."""
        clusters, starts = _clusters(lexicon)
        forms, at = clusters.forms.to_list(), lexicon.positions[starts]
        counts = np.array([self.counts.get(form, 0.0) for form in forms])
        values = np.log((1 + counts) / (1 + sum(self.counts.values())))

        def describe(index: int) -> Part:
            span = list(range(at[index], at[index] + clusters.lengths[index]))
            seen = f"{counts[index]:,.10g} in training"
            return Part(f"medial {forms[index]}", values[index], [span], seen)

        return Parts(lexicon.owners[starts], at + clusters.lengths - 1, values, describe)

    @classmethod
    def from_json(cls, saved: Json) -> Self:
        counts = {cluster: float(count) for cluster, count in saved.items()}
        if min(counts.values(), default=1) <= 0:
            raise ValueError("a count of its medial clusters is not positive")
        return cls(counts)


def _clusters(lexicon: Lexicon) -> tuple[Lexicon, Ints]:
    """The clusters as words of their own, and where each begins among the lexicon's segments."""
    vowels = np.flatnonzero(lexicon.inventory.vowels[lexicon.segments])
    between, owners = np.diff(vowels) - 1, lexicon.owners[vowels]
    kept = (between > 1) & (np.diff(owners) == 0)
    starts, lengths = vowels[:-1][kept] + 1, between[kept]
    offsets = np.append(0, lengths.cumsum())
    places = np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])
    weights = lexicon.weights[lexicon.owners[starts]]
    return Lexicon(lexicon.inventory, lexicon.segments[places], offsets, weights), starts
