"""Lexical statistics and phonetic bias in one model, which trains on a word list alone.

`sequences`, `bans` and `stress` have the statistics, `margins` the bias, and `neighbors` the
analogy. This module weighs them, and puts the sum on a rating scale.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Self

import numpy as np

from phonotax.arrays import Floats, Ints, Json
from phonotax.errors import counted, listing, quoted, remark
from phonotax.formats.lexicons import bundled_lexicons, read_lexicon
from phonotax.formats.reading import WordReading
from phonotax.formats.stress_marks import marks_stress
from phonotax.formats.tables import LexiconSource
from phonotax.formats.words import AS_SOUNDS, ReadWords, read_again
from phonotax.models.base import Columns, Model, Ngrams
from phonotax.models.counts import for_counting
from phonotax.models.explanation import Explanation, Part
from phonotax.models.neighbors import NeighborModel
from phonotax.models.parts import Parts
from phonotax.models.wordlikeness.bans import WeightedBan, broken, learn_bans
from phonotax.models.wordlikeness.margins import Margins
from phonotax.models.wordlikeness.pairs import consonant_tiers
from phonotax.models.wordlikeness.sequences import Sequences, valued
from phonotax.models.wordlikeness.stress import Stress, carrying_stress
from phonotax.models.wordlikeness.typicality import Typicality
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.syllables import sonority_levels

LOWEST, HIGHEST = 1, 7
# Fewer training words of a length than this give no percentage worth quoting.
_FEWEST_PEERS = 20


# The weight of each measure, for every language. `python -m benchmarks.wordlikeness` fits the
# first four to seven sets of ratings. The next two are in nats, as the first is, and share its
# weight. The last is set so that no such word can be middling.
BLEND = {
    "sequences": 0.07,
    "neighbors": 0.228,
    "onset": 0.765,
    "sonority": 0.374,
    "bans": 0.07,
    "stress": 0.07,
    "no_vowel": 2.5,
}
_VERSION_1 = ("typicality", "neighbors", "novel_onset", "novel_coda", "sonority")
# An onset's rarity is (1 + the words that have it) to this power.
_RARITY = -0.25
# Where this share of words has no vowel, the penalty for that is halved.
_VOWELLESS = 1e-3


def rating(support: Floats) -> Floats:
    """From 1 to 7, and 4 at no support. The curve is the complementary log-log: ratings level
    off at both ends of their scale, and the floor is the longer."""
    return HIGHEST - (HIGHEST - LOWEST) * 0.5 ** np.exp(np.minimum(support, 10))


@dataclass(frozen=True, eq=False, repr=False)
class WordlikenessModel(Model):
    """The score runs from 1 to 7. An ordinary long word with no neighbours gets about 4."""

    kind = "wordlikeness"
    _part_unit = "support"

    inventory: Inventory
    sequences: Sequences | Typicality
    bans: tuple[WeightedBan, ...]
    onsets: Margins
    codas: Margins
    # Each segment's step on the sonority scale.
    levels: Ints
    # None if the model was saved without its words.
    neighbors: NeighborModel | None
    # The share of training words that have no vowel.
    vowelless: float
    blend: Mapping[str, float]
    # For a model learned without stress, which is still to judge it where it is given.
    stress: Stress | None = None
    # The bundled lexicon that it was learned from, which has its words with their stress.
    bundled_lexicon: str | None = None

    @classmethod
    def _learn(cls, lexicon: Lexicon, settings: object = None) -> Self:
        """Weights are relative: the rarest word counts as seen once."""
        words = for_counting(lexicon)
        words = replace(words, weights=words.weights / words.weights.min()).merged()
        forms = replace(words, weights=np.ones(len(words)))
        levels = sonority_levels(lexicon.inventory)
        bans, tiers = learn_bans(words)
        return cls(
            lexicon.inventory,
            Sequences.learn(words, consonant_tiers(forms) | tiers),
            tuple(bans),
            Margins.learn("onset", words, levels),
            Margins.learn("coda", words, levels),
            levels,
            NeighborModel._learn(forms),
            float(np.average(words.syllable_counts == 0, weights=words.weights)),
            BLEND,
        )

    @property
    def words(self) -> Lexicon | None:
        """The distinct training words."""
        return self.neighbors.words if self.neighbors else None

    def _training_words(self) -> Lexicon | None:
        return self.words

    def _real_words(self) -> Lexicon | None:
        """A word to be said aloud needs its stress."""
        return read_lexicon(self.bundled_lexicon).bare() if self.bundled_lexicon else self.words

    def _ngrams(self, *, exact: bool) -> Ngrams | None:
        return None if exact else self.sequences.trigrams

    def _read(self, words: LexiconSource, reading: WordReading = AS_SOUNDS) -> ReadWords:
        read = super()._read(words, reading)
        if self.stress is None or not (given := marks_stress(read, reading)).any():
            return read
        # One stressed vowel is enough to make a reader keep the stress of all.
        marked, rows = self.inventory.extended(["AH1"]), read.lexicon.rows
        stressed = read_again(rows.take(np.flatnonzero(given)), marked, reading)
        return replace(read, lexicon=carrying_stress(read.lexicon, stressed, given))

    def _with_stress(self, words: Lexicon, stressed: Lexicon) -> Lexicon:
        judged = self.stress is not None and stressed.inventory.has_stress
        return carrying_stress(words, stressed, np.ones(len(words), bool)) if judged else words

    def _measures(self, lexicon: Lexicon) -> dict[str, Parts]:
        """The parts of each measure of the blend, before its weight; higher is better."""
        levels, sequences = self._levels(lexicon.inventory), self.sequences
        (onsets, onset_bias), (codas, coda_bias) = (
            margins.parts(lexicon, levels) for margins in (self.onsets, self.codas)
        )
        neighbors, sonority = self._neighbor_parts(lexicon), Parts.joined([onset_bias, coda_bias])
        if isinstance(sequences, Typicality):
            novel = (valued(margins, -1 / (1 + margins.values)) for margins in (onsets, codas))
            measures = (sequences.parts(lexicon), neighbors, *novel, sonority)
            return dict(zip(_VERSION_1, measures, strict=True))
        return {
            "sequences": sequences.parts(lexicon),
            "neighbors": neighbors,
            "onset": valued(onsets, -((1 + onsets.values) ** _RARITY)),
            "sonority": sonority,
            "bans": broken(self.bans, lexicon),
            "stress": self.stress.parts(lexicon) if self.stress else Parts.joined([]),
            "no_vowel": self._vowel_parts(lexicon),
        }

    def _levels(self, extended: Inventory) -> Ints:
        if len(extended) == len(self.levels):
            return self.levels
        return np.append(self.levels, sonority_levels(extended)[len(self.levels) :])

    def _support(self, measures: Mapping[str, Parts], words: int) -> dict[str, Floats]:
        return {name: self.blend[name] * parts.sums(words) for name, parts in measures.items()}

    def _measure(self, lexicon: Lexicon) -> Columns:
        support = self._support(self._measures(lexicon), len(lexicon))
        return {"score": rating(reduce(np.add, support.values()))}

    def _account(self, word: Lexicon) -> Explanation:
        measures = self._measures(word)
        weighted = Parts.joined([valued(p, self.blend[n] * p.values) for n, p in measures.items()])
        sums = self._support(measures, 1)
        support = {name: float(each[0]) for name, each in sums.items()}
        score = float(rating(reduce(np.add, sums.values()))[0])
        verdict = f"score {score:.1f} on a scale from {LOWEST} to {HIGHEST}"
        return Explanation(
            word.symbols(0),
            verdict + self._standing(score, len(word.segments)),
            {"score": score, "support": support},
            [weighted.describe(index) for index in range(len(weighted.values))],
            self._part_unit,
        )

    def _neighbor_parts(self, lexicon: Lexicon) -> Parts:
        counts, found = self.neighbors._search(lexicon) if self.neighbors else (0, None)
        values = np.log1p(np.broadcast_to(counts, len(lexicon)))

        def describe(word: int) -> Part:
            if found is None:
                return Part(
                    "neighbours", 0, remark="not counted: the model was saved without words"
                )
            forms = found(word).names.to_list()
            return Part(counted(len(forms), "neighbour"), values[word], remark=listing(forms, 4))

        return Parts(np.arange(len(lexicon)), lexicon.lengths, values, describe)

    def _vowel_parts(self, lexicon: Lexicon) -> Parts:
        words = np.flatnonzero(lexicon.syllable_counts == 0)
        value = -1 / (1 + self.vowelless / _VOWELLESS)
        part = Part("no vowel", value, remark=f"{self.vowelless:.1%} of training words have none")
        return Parts(words, lexicon.lengths[words], np.full(len(words), value), lambda _: part)

    @cached_property
    def _peer_scores(self) -> dict[int, Floats]:
        """The training words' scores by length, kept since the page explains every keystroke."""
        return {}

    def _standing(self, score: float, length: int) -> str:
        if self.words is None or (self.words.lengths == length).sum() < _FEWEST_PEERS:
            return ""
        if length not in self._peer_scores:
            peers = self.words.take(self.words.lengths == length)
            self._peer_scores[length] = np.asarray(self._measure(peers)["score"])
        scores = self._peer_scores[length]
        way, beaten = (
            ("higher", scores < score) if score > np.median(scores) else ("lower", scores > score)
        )
        share = "all" if beaten.all() else f"{100 * beaten.sum() // len(scores)}% of the"
        return (
            f", {way} than {share} {len(scores):,} training words of {counted(length, 'segment')}"
        )

    @property
    def holds_words(self) -> bool:
        return self.neighbors is not None

    def _to_json(self, words: bool = True) -> Json:
        if self.neighbors and not words:
            remark(
                "Without its words, the model counts no neighbours, so it gives short words "
                "lower scores than this one does, and predicts their ratings less well."
            )
        return {
            "settings": dict(self.blend),
            **({"bundled_lexicon": self.bundled_lexicon} if self.bundled_lexicon and words else {}),
            "sonority": self.levels.tolist(),
            "onsets": self.onsets.to_json(),
            "codas": self.codas.to_json(),
            "vowelless": self.vowelless,
            "bans": [ban.to_json() for ban in self.bans],
            "stress": self.stress and self.stress.to_json(),
            next(iter(self.blend)): self.sequences.to_json(),
            "neighbors": self.neighbors._to_json() if self.neighbors and words else None,
        }

    @classmethod
    def _from_json(cls, saved: Json, inventory: Inventory) -> Self:
        name = saved.get("bundled_lexicon")
        if name is not None and name not in bundled_lexicons():
            raise ValueError(f"no lexicon {quoted(str(name))} is bundled")
        old, vowelless = "typicality" in saved, float(saved.get("vowelless", 0))
        if not 0 <= vowelless <= 1:
            raise ValueError("its share of words with no vowel is not from 0 to 1")
        return cls(
            inventory,
            Typicality.from_json(saved["typicality"], inventory)
            if old
            else Sequences.from_json(saved["sequences"], inventory),
            tuple(WeightedBan.from_json(ban, len(inventory) + 1) for ban in saved.get("bans", ())),
            Margins.from_json("onset", saved["onsets"]),
            Margins.from_json("coda", saved["codas"]),
            np.array(saved["sonority"], np.int64).reshape(len(inventory)),
            NeighborModel._from_json(saved["neighbors"], inventory) if saved["neighbors"] else None,
            vowelless,
            {name: float(saved["settings"][name]) for name in (_VERSION_1 if old else BLEND)},
            Stress.from_json(saved["stress"]) if saved.get("stress") else None,
            name,
        )
