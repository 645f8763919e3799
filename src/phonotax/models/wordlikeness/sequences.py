"""How probable a word's sequences are, beside those of an ordinary real word."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from phonotax.arrays import Bools, Floats, Json
from phonotax.models.explanation import Part
from phonotax.models.ngram import NgramModel
from phonotax.models.parts import Parts
from phonotax.models.settings import NgramSettings
from phonotax.models.wordlikeness.medials import Medials
from phonotax.models.wordlikeness.pairs import TierPairs
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon

_FOLDS = 5
# Nonce words in rating experiments seldom have more segments than this.
_SHORT = 7
# How many times these count: a medial cluster, and a pair of vowels or on a learned tier.
_MEDIAL, _HARMONY = 1.5, 2


@dataclass(frozen=True, eq=False)
class Sequences:
    """Log probabilities added: of trigrams, of medial clusters, and of pairs on tiers."""

    trigrams: NgramModel
    medials: Medials
    tiers: tuple[TierPairs, ...]
    # What a held-out real word usually gets: so much for each segment, and so much besides.
    per_segment: float = 0.0
    per_word: float = 0.0
    # Length costs up to this many segments, and no further.
    longest_charged: float = 0.0

    @classmethod
    def learn(cls, words: Lexicon, tiers: Mapping[str, Bools]) -> Self:
        # An imagined empty word of probability 1 settles the line if all words are equally long.
        rows = [np.array([[0.0], [0.0], [1.0]])]
        for training, held_out in _folds(words):
            sums = cls._counted(training, tiers)._in_nats(held_out).sums(len(held_out))
            rows.append(np.array([held_out.lengths, sums, held_out.weights / words.weights.mean()]))
        lengths, sums, weights = np.hstack(rows)
        slope, intercept = np.polyfit(lengths, sums, 1, w=np.sqrt(weights)).round(6).tolist()
        longest = round(float(np.average(words.lengths, weights=words.weights)), 6)
        counted = cls._counted(words, tiers)
        return replace(counted, per_segment=slope, per_word=intercept, longest_charged=longest)

    @classmethod
    def _counted(cls, words: Lexicon, learned: Mapping[str, Bools]) -> Self:
        vowels = words.inventory.vowels
        tiers = [("consonants", ~vowels, 1), ("vowels", vowels, _HARMONY)]
        for name, members in learned.items():
            if not any((members == usual)[words.segments].all() for usual in (vowels, ~vowels)):
                tiers.append((f"on {name}:", members, _HARMONY))
        return cls(
            NgramModel._learn(words, NgramSettings(tier="auto")),
            Medials.learn(words),
            tuple(TierPairs.learn(*tier, words) for tier in tiers),
        )

    def parts(self, lexicon: Lexicon) -> Parts:
        """Above 0 where the word is more probable than real words usually are."""
        spared = np.maximum(self.longest_charged - lexicon.lengths, 0)
        short = np.flatnonzero(spared)
        values = -self.per_segment * spared[short]

        def describe(index: int) -> Part:
            usual = f"training words have {self.longest_charged:.1f} segments on average"
            return Part("shortness", values[index], remark=usual)

        shortness = Parts(short, lexicon.lengths[short], values, describe)
        return Parts.joined([evened(self._in_nats(lexicon), lexicon), shortness])

    def _in_nats(self, lexicon: Lexicon) -> Parts:
        medials = self.medials.parts(lexicon)
        medials = valued(medials, _MEDIAL * medials.values)
        pairs = (tier.parts(lexicon) for tier in self.tiers)
        return Parts.joined([self._adjacent(lexicon), medials, *pairs])

    def _adjacent(self, lexicon: Lexicon) -> Parts:
        """Listeners mind little which vowel a word has, so all that training had cost the same."""
        segments = self.trigrams.tiers[0]
        trigrams = segments.parts(lexicon, self.trigrams.smoothing)
        vowels = np.intersect1d(
            np.flatnonzero(self.trigrams.inventory.vowels), segments.counts.grams[:, -1]
        )
        at_vowel = np.isin(lexicon.padded(before=0)[0], vowels)
        values = np.where(at_vowel, -np.log(len(vowels) or 1), trigrams.values)
        usual = (self.per_segment * lexicon.lengths + self.per_word) / (lexicon.lengths + 1)
        values = values - usual[trigrams.words]

        def describe(index: int) -> Part:
            part = replace(trigrams.describe(index), value=values[index])
            if not at_vowel[index]:
                return part
            name, spans = f"vowel {part.name.split()[-1]}", [part.spans[0][-1:]]
            return Part(name, part.value, spans, f"as any of the {len(vowels)}")

        return replace(trigrams, values=values, describe=describe)

    def to_json(self) -> Json:
        return {
            **{name: getattr(self, name) for name in _NUMBERS},
            "trigrams": self.trigrams._to_json(words=False),
            "medials": self.medials.counts,
            "tiers": [tier.to_json() for tier in self.tiers],
        }

    @classmethod
    def from_json(cls, saved: Json, inventory: Inventory) -> Self:
        return cls(
            NgramModel._from_json(saved["trigrams"], inventory),
            Medials.from_json(saved["medials"]),
            tuple(TierPairs.from_json(tier, len(inventory)) for tier in saved["tiers"]),
            *(float(saved[name]) for name in _NUMBERS),
        )


_NUMBERS = ("per_segment", "per_word", "longest_charged")


def valued(parts: Parts, values: Floats) -> Parts:
    """The same parts with other values."""

    def describe(index: int) -> Part:
        return replace(parts.describe(index), value=values[index])

    return replace(parts, values=values, describe=describe)


def evened(parts: Parts, lexicon: Lexicon) -> Parts:
    """A sum spreads as the root of its terms' number. That is undone in long words, or many real
    ones would be as far from usual as an impossible word is."""
    scale = np.sqrt(_SHORT / np.maximum(lexicon.lengths, _SHORT))
    return valued(parts, parts.values * scale[parts.words])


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
