"""Smoothed n-grams over the segments, and over tiers."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from phonotax.arrays import Bools, Floats, Ints, Json
from phonotax.automata.markov import MarkovChain, draw, log_probabilities
from phonotax.automata.windows import windows
from phonotax.errors import Option, PhonotaxError, quoted
from phonotax.models.base import Columns, SummedModel
from phonotax.models.counts import Counts, for_counting, log
from phonotax.models.explanation import Part
from phonotax.models.lexical import LexicalModel, loaded_words
from phonotax.models.parts import Parts
from phonotax.models.settings import NgramSettings, Smoothing
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon

# From longer n-grams than these, the training words can be pieced together.
_ANONYMOUS_ORDER = 3


@dataclass(frozen=True, eq=False)
class Tier:
    """The n-grams of the segments in `members`. With no `name`, that is all of them."""

    name: str
    members: Bools
    counts: Counts

    @classmethod
    def learn(cls, lexicon: Lexicon, order: int, name: str = "") -> Self:
        members, edge = _members(name, lexicon.inventory), len(lexicon.inventory)
        if not members[lexicon.segments].any():
            raise PhonotaxError(Option("tier"), f": no word has a segment of {quoted(name)}.")
        grams, words, _ = windows(lexicon.on_tier(members), order, edge)
        return cls(name, members, Counts.of(grams, lexicon.weights[words], *_sizes(members)))

    def parts(self, lexicon: Lexicon, smoothing: Smoothing) -> Parts:
        members, edge = self.members, len(self.members)
        if len(lexicon.inventory) > edge:
            members = np.append(members, _members(self.name, lexicon.inventory, False)[edge:])
        visible = lexicon.on_tier(members)
        grams, words, steps = windows(visible, self.counts.order, edge)
        places = lexicon.positions[members[lexicon.segments]]
        ends = np.insert(places, visible.offsets[1:], lexicon.lengths)
        values = log(self.counts.probabilities(grams, smoothing))

        def describe(index: int) -> Part:
            back = self.counts.order - 1
            span = [-1] * int(steps[index] < back)
            span += ends[index - min(back, steps[index]) : index + 1].tolist()
            symbols = [*lexicon.symbols(words[index]), "#"]
            name = f"on {self.name}: " * bool(self.name) + " ".join(symbols[at] for at in span)
            count, total = np.ravel(self.counts.seen(grams[index : index + 1]))
            return Part(name, values[index], [span], f"{count:,.10g} of {total:,.10g} in training")

        return Parts(words, ends, values, describe)


@dataclass(frozen=True, eq=False, repr=False)
class NgramModel(SummedModel, LexicalModel):
    """The score is the log probability of the segments, plus that of each tier."""

    kind = "ngram"
    _needs_features = False
    _part_unit = "log probability"

    # The first has all the segments.
    tiers: tuple[Tier, ...]
    smoothing: Smoothing

    @classmethod
    def _learn(cls, lexicon: Lexicon, settings: NgramSettings) -> Self:
        """Each tier is a class, such as `[+syllabic]`; `auto` is the vowels."""
        order, smoothing, names = settings.order, settings.smoothing, [""]
        for name in settings.tiers("none"):
            if name == "auto":
                names += ["[+syllabic]"] * bool(lexicon.inventory.vowels[lexicon.segments].any())
            elif name != "none":
                names.append(name)
        counted = for_counting(lexicon)
        tiers = tuple(Tier.learn(counted, order, name) for name in dict.fromkeys(names))
        return cls(lexicon.inventory, tiers, smoothing, words=lexicon.bare())

    @property
    def order(self) -> int:
        return self.tiers[0].counts.order

    def _parts(self, lexicon: Lexicon) -> Parts:
        return Parts.joined([tier.parts(lexicon, self.smoothing) for tier in self.tiers])

    def _measure(self, lexicon: Lexicon) -> Columns:
        each = {tier.name: tier.parts(lexicon, self.smoothing) for tier in self.tiers}
        columns = dict(self._summed(Parts.joined(list(each.values())), len(lexicon)))
        if len(each) > 1:
            columns |= {f"on_{n or 'segments'}": p.sums(len(lexicon)) for n, p in each.items()}
        return columns

    def log_probability(self, lexicon: Lexicon) -> Floats:
        """ln P(word), length included, which sums to 1 over all words of one segment or more."""
        return log_probabilities(self._chains, lexicon)

    def sample(self, n: int, rng: np.random.Generator, lengths: Ints | None = None) -> Lexicon:
        """`n` words drawn from `log_probability`, or each given its length in `lengths`."""
        return Lexicon.of_lengths(self.inventory, *draw(self._chains, n, rng, lengths))

    def _ngrams(self, *, exact: bool) -> Self:
        return self

    @property
    def _has_tiers(self) -> bool:
        return len(self.tiers) > 1

    def _trigram_probabilities(self, symbols: Ints) -> Floats:
        """P(last | first, middle) on the segments, for these symbols, the last being the edge."""
        shape = (len(symbols),) * 3
        grams = symbols[np.indices(shape).reshape(3, -1).T]
        # A longer context is filled out with an unseen symbol, from which the model backs off.
        grams = np.pad(grams, ((0, 0), (self.order, 0)), constant_values=symbols[-1] + 1)
        chances = self.tiers[0].counts.probabilities(grams[:, -self.order :], self.smoothing)
        return chances.reshape(shape)

    @cached_property
    def _chains(self) -> list[MarkovChain]:
        segments, *tiers = (t.counts.markov_chain(self.smoothing) for t in self.tiers)
        pairs = zip(tiers, self.tiers[1:], strict=True)
        return [
            segments,
            *(c.relative(t.counts.unigram_probabilities(), t.members) for c, t in pairs),
        ]

    def _to_json(self, words: bool = True) -> Json:
        if self.order > _ANONYMOUS_ORDER and not words:
            raise PhonotaxError(
                f"The {self.order}-grams of a lexicon spell out its words, so this model cannot be "
                f"saved without them. Use an order of {_ANONYMOUS_ORDER} or less."
            )
        names = [tier.name for tier in self.tiers[1:]]
        return {
            "settings": {"order": self.order, "smoothing": self.smoothing, "tier": names},
            "tiers": [
                {
                    "name": t.name,
                    "members": np.flatnonzero(t.members).tolist(),
                    **t.counts.to_json(),
                }
                for t in self.tiers
            ],
            **self._saved_words(words),
        }

    @classmethod
    def _from_json(cls, saved: Json, inventory: Inventory) -> Self:
        tiers = []
        for tier in saved["tiers"]:
            members = np.isin(np.arange(len(inventory)), tier["members"])
            tiers.append(Tier(tier["name"], members, Counts.from_json(tier, *_sizes(members))))
        settings = NgramSettings(
            order=tiers[0].counts.order, smoothing=saved["settings"]["smoothing"]
        )
        return cls(
            inventory, tuple(tiers), settings.smoothing, words=loaded_words(saved, inventory)
        )


def _sizes(members: Bools) -> tuple[int, int]:
    """The outcomes are the members and the edge. The numbers also run to a new segment's."""
    return int(members.sum()) + 1, len(members) + 2


def _members(name: str, inventory: Inventory, strict: bool = True) -> Bools:
    if not name:
        return np.ones(len(inventory), dtype=bool)
    if name == "[+syllabic]":
        return inventory.tier(inventory.vowels)
    from phonotax.phonology.patterns import Pattern
    from phonotax.phonology.patterns.membership import remark_on_classes

    pattern = Pattern.parse(name, inventory, strict=strict, place=Option("tier"))
    remark_on_classes([pattern] * strict, inventory, Option("tier"))
    return inventory.tier(pattern.segment_class(Option("tier")))
