"""Lexical statistics and phonetic bias in one model, which trains on a word list alone.

`typicality` has the sequence statistics, `margins` the bias, and `neighbors` the analogy. This
module weighs them, and puts the sum on a rating scale.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from phonotax.arrays import Floats, Ints, Json
from phonotax.errors import counted, listing, quoted, remark
from phonotax.formats.lexicons import bundled_lexicons, read_lexicon
from phonotax.models.base import Columns, Model, Ngrams
from phonotax.models.counts import for_counting
from phonotax.models.explanation import Explanation, Part
from phonotax.models.neighbors import NeighborModel
from phonotax.models.wordlikeness.margins import Margins
from phonotax.models.wordlikeness.typicality import Typicality
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.syllables import sonority_levels

LOWEST, HIGHEST = 1, 7
# Fewer training words of a length than this give no percentage worth quoting.
_FEWEST_PEERS = 20


class Blend(NamedTuple):
    """The weight of each measure, in the order of `WordlikenessModel.measures`."""

    typicality: float
    neighbors: float
    novel_onset: float
    novel_coda: float
    sonority: float


# For every language. `python -m benchmarks.wordlikeness` fits these to seven sets of ratings.
BLEND = Blend(typicality=0.08, neighbors=0.266, novel_onset=0.809, novel_coda=0.184, sonority=0.97)


def rating(support: Floats) -> Floats:
    """From 1 to 7, and 4 at no support. The curve is the complementary log-log: ratings level
    off at both ends of their scale, and the floor is the longer."""
    return HIGHEST - (HIGHEST - LOWEST) * 0.5 ** np.exp(np.minimum(support, 10))


@dataclass(frozen=True, eq=False, repr=False)
class WordlikenessModel(Model):
    """The score runs from 1 to 7. An ordinary word of any length, with no neighbours, gets 4."""

    kind = "wordlikeness"
    _part_unit = "support"

    inventory: Inventory
    typicality: Typicality
    onsets: Margins
    codas: Margins
    # Each segment's step on the sonority scale.
    levels: Ints
    # None if the model was saved without its words.
    neighbors: NeighborModel | None
    blend: Blend = BLEND
    # The bundled lexicon that it was learned from, which has the stress that the model ignores.
    bundled_lexicon: str | None = None

    @classmethod
    def _learn(cls, lexicon: Lexicon, settings: object = None) -> Self:
        """Weights are relative: the rarest word counts as seen once."""
        words = for_counting(lexicon)
        words = replace(words, weights=words.weights / words.weights.min()).merged()
        forms = replace(words, weights=np.ones(len(words)))
        levels = sonority_levels(lexicon.inventory)
        return cls(
            lexicon.inventory,
            Typicality.learn(words),
            Margins.learn("onset", words, levels),
            Margins.learn("coda", words, levels),
            levels,
            NeighborModel._learn(forms),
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
        return None if exact else self.typicality.trigrams

    def _measures(self, lexicon: Lexicon) -> Floats:
        """One row for each word and one column for each weight of the blend; higher is better."""
        levels = self._levels(lexicon.inventory)
        onsets, codas = self.onsets.measure(lexicon, levels), self.codas.measure(lexicon, levels)
        neighbors = self.neighbors._measure(lexicon)["neighbors"] if self.neighbors else 0
        return np.column_stack(
            [
                self.typicality.parts(lexicon).sums(len(lexicon)),
                np.log1p(np.broadcast_to(neighbors, len(lexicon))),
                -onsets.novelty,
                -codas.novelty,
                -onsets.sonority - codas.sonority,
            ]
        )

    def _levels(self, extended: Inventory) -> Ints:
        if len(extended) == len(self.levels):
            return self.levels
        return np.append(self.levels, sonority_levels(extended)[len(self.levels) :])

    def _measure(self, lexicon: Lexicon) -> Columns:
        return {"score": rating((self._measures(lexicon) * self.blend).sum(axis=1))}

    def _account(self, word: Lexicon) -> Explanation:
        score = float(self._measure(word)["score"][0])
        support = Blend(*(self._measures(word)[0] * self.blend + 0.0).tolist())
        sequences = self.typicality.parts(word)
        parts = [
            replace(sequences.describe(index), value=self.blend.typicality * value)
            for index, value in enumerate(sequences.values.tolist())
        ]
        parts += self._margin_parts(word, self.onsets, self.blend.novel_onset)
        parts += self._margin_parts(word, self.codas, self.blend.novel_coda)
        parts.append(self._neighbor_part(word, support.neighbors))
        verdict = f"score {score:.1f} on a scale from {LOWEST} to {HIGHEST}"
        return Explanation(
            word.symbols(0),
            verdict + self._standing(score, len(word.segments)),
            {"score": score, "support": support._asdict()},
            parts,
            self._part_unit,
        )

    def _margin_parts(self, word: Lexicon, margins: Margins, weight: float) -> list[Part]:
        found = margins.measure(word, self._levels(word.inventory))
        form, spans = found.margins.forms[0], [margins.span(word)]
        name = f"{margins.side} {form}" if form else f"no {margins.side}"
        seen = f"{found.counts[0]:,.10g} in training"
        parts = [Part(name, -weight * found.novelty[0], spans, seen)]
        if bias := self.blend.sonority * found.sonority[0]:
            why = f"sonority {'rises' if margins.side == 'onset' else 'falls'} too little"
            parts.append(Part(f"bias against {form}", -bias, spans, why))
        return parts

    def _neighbor_part(self, word: Lexicon, support: float) -> Part:
        if self.neighbors is None:
            return Part("neighbours", 0, remark="not counted: the model was saved without words")
        forms = [part.name for part in self.neighbors._account(word).parts]
        return Part(counted(len(forms), "neighbour"), support, remark=listing(forms, 4))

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
                "Without its words, the saved model counts no neighbours, so it gives short words "
                "lower scores than this one does, and predicts their ratings less well."
            )
        return {
            "settings": self.blend._asdict(),
            **({"bundled_lexicon": self.bundled_lexicon} if self.bundled_lexicon and words else {}),
            "sonority": self.levels.tolist(),
            "onsets": self.onsets.to_json(),
            "codas": self.codas.to_json(),
            "typicality": self.typicality.to_json(),
            "neighbors": self.neighbors._to_json() if self.neighbors and words else None,
        }

    @classmethod
    def _from_json(cls, saved: Json, inventory: Inventory) -> Self:
        name = saved.get("bundled_lexicon")
        if name is not None and name not in bundled_lexicons():
            raise ValueError(f"no lexicon {quoted(str(name))} is bundled")
        return cls(
            inventory,
            Typicality.from_json(saved["typicality"], inventory),
            Margins.from_json("onset", saved["onsets"]),
            Margins.from_json("coda", saved["codas"]),
            np.array(saved["sonority"], np.int64).reshape(len(inventory)),
            NeighborModel._from_json(saved["neighbors"], inventory) if saved["neighbors"] else None,
            Blend(*(float(saved["settings"][name]) for name in Blend._fields)),
            name,
        )
