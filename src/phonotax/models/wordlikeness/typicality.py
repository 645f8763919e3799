"""How probable a word's sequences are, beside those of a real word of the same length."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from phonotax.arrays import Floats, Json
from phonotax.automata.windows import windows
from phonotax.models.class_bigram import ClassBigramModel
from phonotax.models.counts import Counts
from phonotax.models.explanation import Part
from phonotax.models.ngram import NgramModel
from phonotax.models.parts import Parts
from phonotax.models.settings import ClassBigramSettings, NgramSettings
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon

_FOLDS = 5
# Nonce words in rating experiments seldom have more segments than this.
_SHORT = 7


@dataclass(frozen=True, eq=False)
class Typicality:
    """Log probabilities added: of segment trigrams, of natural-class bigrams, of vowel pairs."""

    trigrams: NgramModel
    classes: ClassBigramModel
    # What a held-out real word usually gets: so much for each segment, and so much besides.
    per_segment: float = 0.0
    per_word: float = 0.0

    @classmethod
    def learn(cls, words: Lexicon) -> Self:
        # An imagined empty word of probability 1 settles the line if all words are equally long.
        rows = [np.array([[0.0], [0.0], [1.0]])]
        for training, held_out in _folds(words):
            sums = cls._counted(training)._in_nats(held_out).sums(len(held_out))
            rows.append(np.array([held_out.lengths, sums, held_out.weights / words.weights.mean()]))
        lengths, sums, weights = np.hstack(rows)
        slope, intercept = np.polyfit(lengths, sums, 1, w=np.sqrt(weights)).round(6).tolist()
        return replace(cls._counted(words), per_segment=slope, per_word=intercept)

    @classmethod
    def _counted(cls, words: Lexicon) -> Self:
        classes = ClassBigramModel._learn(words, ClassBigramSettings())
        if words.lengths.max() == 1:
            # No pair of classes has been seen, so every longer word would have probability 0.
            classes = replace(classes, counts=classes.counts + 1 / classes.counts.size)
        return cls(NgramModel._learn(words, NgramSettings(tier="auto")), classes)

    def parts(self, lexicon: Lexicon) -> Parts:
        """Above 0 where the word is more probable than real words usually are.

        A sum spreads as the root of its terms' number. That is undone in long words, or many real
        ones would be as far from usual as an impossible word is.
        """
        nats = self._in_nats(lexicon)
        scale = np.sqrt(_SHORT / np.maximum(lexicon.lengths, _SHORT))
        return _valued(nats, nats.values * scale[nats.words])

    def _in_nats(self, lexicon: Lexicon) -> Parts:
        return Parts.joined([self._adjacent(lexicon), *self._vowel_pairs(lexicon)])

    def _adjacent(self, lexicon: Lexicon) -> Parts:
        trigrams = self.trigrams.tiers[0].parts(lexicon, self.trigrams.smoothing)
        usual = (self.per_segment * lexicon.lengths + self.per_word) / (lexicon.lengths + 1)
        values = trigrams.values + self.classes._parts(lexicon).values - usual[trigrams.words]
        return _valued(trigrams, values)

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


def _valued(parts: Parts, values: Floats) -> Parts:
    def describe(index: int) -> Part:
        return replace(parts.describe(index), value=values[index])

    return replace(parts, values=values, describe=describe)


def _folds(words: Lexicon) -> Iterator[tuple[Lexicon, Lexicon]]:
    """Training and held-out words. Occurrences are dealt out like cards, so a frequent form is
    on both sides, as it would be in a second sample of the language."""
    occurrences = np.ceil(words.weights)
    dealt = np.append(0, np.cumsum(occurrences))
    if dealt[-1] == 1:
        yield words, words
        return
    for fold in range(int(min(_FOLDS, dealt[-1]))):
        share = np.diff((dealt + _FOLDS - 1 - fold) // _FOLDS) / occurrences
        yield _portion(words, 1 - share), _portion(words, share)


def _portion(words: Lexicon, share: Floats) -> Lexicon:
    return replace(words, weights=words.weights * share).take(share > 0)
