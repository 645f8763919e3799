"""The sequence statistics of models in format version 1, which are read but no longer learned."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from phonotax.arrays import Json
from phonotax.automata.windows import windows
from phonotax.models.class_bigram import ClassBigramModel
from phonotax.models.counts import Counts
from phonotax.models.explanation import Part
from phonotax.models.ngram import NgramModel
from phonotax.models.parts import Parts
from phonotax.models.wordlikeness.sequences import evened, valued
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon


@dataclass(frozen=True, eq=False)
class Typicality:
    """Log probabilities added: of segment trigrams, of natural-class bigrams, of vowel pairs."""

    trigrams: NgramModel
    classes: ClassBigramModel
    # What a held-out real word usually gets: so much for each segment, and so much besides.
    per_segment: float
    per_word: float

    def parts(self, lexicon: Lexicon) -> Parts:
        return evened(Parts.joined([self._adjacent(lexicon), *self._vowel_pairs(lexicon)]), lexicon)

    def _adjacent(self, lexicon: Lexicon) -> Parts:
        trigrams = self.trigrams.tiers[0].parts(lexicon, self.trigrams.smoothing)
        usual = (self.per_segment * lexicon.lengths + self.per_word) / (lexicon.lengths + 1)
        values = trigrams.values + self.classes._parts(lexicon).values - usual[trigrams.words]
        return valued(trigrams, values)

    def _vowel_pairs(self, lexicon: Lexicon) -> Iterator[Parts]:
        """How much the vowel before raises or lowers each vowel's chance."""
        if self._vowel_counts is None:
            return
        pairs, singles = self._vowel_counts
        vowels, edge = lexicon.inventory.vowels, len(self.trigrams.inventory)
        grams, words, _ = windows(lexicon.on_tier(vowels), 2)
        grams = np.where(grams < edge, grams, edge + 1)
        nuclei = vowels[lexicon.segments]
        places = lexicon.positions[nuclei]
        later = np.flatnonzero(np.diff(lexicon.owners[nuclei], prepend=-1) == 0)
        values = np.log(
            pairs.probabilities(grams, "witten-bell")
            / singles.probabilities(grams[:, 1:], "witten-bell")
        )

        def describe(index: int) -> Part:
            span = places[later[index] - 1 : later[index] + 1].tolist()
            name = " ".join(lexicon.symbols(words[index])[at] for at in span)
            times = np.exp(values[index])
            return Part(f"vowels {name}", values[index], [span], f"{times:.2f} times chance")

        yield Parts(words, places[later], values, describe)

    @cached_property
    def _vowel_counts(self) -> tuple[Counts, Counts] | None:
        """Pairs of successive vowels, and their second members alone, if training had any."""
        tier = self.trigrams.tiers[-1]
        pairs, counts = tier.counts.grams[:, -2:], tier.counts.counts
        inside = (pairs < len(tier.members)).all(axis=1)
        if not tier.name or not inside.any():
            return None
        sizes = int(tier.members.sum()), tier.counts.base
        return (
            Counts.of(pairs[inside], counts[inside], *sizes),
            Counts.of(pairs[inside, 1:], counts[inside], *sizes),
        )

    def to_json(self) -> Json:
        return {
            "per_segment": self.per_segment,
            "per_word": self.per_word,
            "trigrams": self.trigrams._to_json(words=False),
            "classes": self.classes._to_json(words=False),
        }

    @classmethod
    def from_json(cls, saved: Json, inventory: Inventory) -> Self:
        return cls(
            NgramModel._from_json(saved["trigrams"], inventory),
            ClassBigramModel._from_json(saved["classes"], inventory),
            float(saved["per_segment"]),
            float(saved["per_word"]),
        )
