"""Albright's bigrams over natural classes, his (15)."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from phonotax import limits
from phonotax.arrays import Floats, Ints, Json
from phonotax.automata.windows import windows
from phonotax.errors import PhonotaxError
from phonotax.models.base import SummedModel
from phonotax.models.counts import for_counting
from phonotax.models.explanation import Part
from phonotax.models.lexical import LexicalModel, loaded_words
from phonotax.models.parts import Parts
from phonotax.models.settings import ClassBigramSettings, ClassShare
from phonotax.models.similarity import class_members
from phonotax.phonology.classes import natural_classes
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon

_BLOCK = 256


class _Support(NamedTuple):
    """Rows are classes, the word edge last. `choice` is P(segment | class), the edge last too."""

    members: Floats
    choice: Floats
    bigrams: Floats


@dataclass(frozen=True, eq=False, repr=False)
class ClassBigramModel(SummedModel, LexicalModel):
    """Each bigram ab gets P(AB) P(a|A) P(b|B), for the best classes A and B that contain it."""

    kind = "class-bigram"
    _part_unit = "log probability"

    # The count of each bigram; the last row and column are the word edge.
    counts: Floats
    choice: ClassShare
    # What a segment that training never had counts for. None in a model of format version 1, where
    # it is as likely as the others of its class.
    unseen_count: float | None

    @classmethod
    def _learn(cls, lexicon: Lexicon, settings: ClassBigramSettings) -> Self:
        """P(a|A) is 1/|A| if `choice` is `uniform`, and a's share of A's count if `corpus`."""
        _check_size(lexicon.inventory)
        counted, size = for_counting(lexicon), len(lexicon.inventory) + 1
        grams, words, _ = windows(counted, 2, size - 1)
        counts = np.bincount(grams @ [size, 1], counted.weights[words], size**2)
        table = counts.reshape(size, size).astype(np.float64)
        return cls(
            lexicon.inventory,
            table,
            settings.choice,
            counted.weights[0].item(),
            words=lexicon.bare(),
        )

    def _parts(self, lexicon: Lexicon) -> Parts:
        known = len(lexicon.inventory) == len(self.inventory)
        support = self._own_support if known else self._support(lexicon.inventory)
        grams, words, ends = windows(lexicon, 2, len(lexicon.inventory))
        values = np.log(support.bigrams[grams[:, 0], grams[:, 1]])

        def describe(index: int) -> Part:
            symbols = [*lexicon.inventory.segments, "#"]
            name = " ".join(symbols[s] for s in grams[index])
            span = [int(ends[index]) - 1, int(ends[index])]
            return Part(name, values[index], [span], self._best_classes(support, grams[index]))

        return Parts(words, ends, values, describe)

    @cached_property
    def _own_support(self) -> _Support:
        return self._support(self.inventory)

    def _support(self, extended: Inventory) -> _Support:
        own = len(self.inventory)
        classes = class_members(self.inventory, extended)
        inside = np.pad(classes, (0, 1)).astype(np.float64)
        inside[-1, -1] = 1
        new = np.arange(len(extended) + 1) >= own
        new[-1] = False
        uses = self.counts.sum(axis=1)
        rarest = uses[uses > 0].min()
        mass = np.insert(np.maximum(uses, rarest), own, np.full(new.sum(), rarest))
        mass = mass if self.choice == "corpus" else np.ones(len(mass))
        members = inside[:, ~new]
        choice = inside * mass / ((members @ mass[~new])[:, None] + new * mass)
        if self.unseen_count is not None:
            unseen = np.insert(uses, own, np.zeros(new.sum())) == 0
            share = self.unseen_count / (members @ uses + self.unseen_count)
            choice[:, unseen] = inside[:, unseen] * share[:, None]
        return _Support(members, choice, self._best_products(members, choice))

    def _best_products(self, members: Floats, choice: Floats) -> Floats:
        holders = [np.flatnonzero(column) for column in choice.T]
        leading = members @ self.counts / self.counts.sum()
        best = np.empty(choice.shape)  # By first class and second segment.
        for start in range(0, len(members), _BLOCK):
            joint = members @ leading[start : start + _BLOCK].T
            for segment, classes in enumerate(holders):
                products = joint[classes] * choice[classes, segment, None]
                best[start : start + _BLOCK, segment] = products.max(axis=0)
        return np.array([(best[c] * choice[c, s, None]).max(axis=0) for s, c in enumerate(holders)])

    def _best_classes(self, support: _Support, bigram: Ints) -> str:
        left, right = (np.flatnonzero(support.choice[:, segment]) for segment in bigram)
        joint = support.members[left] @ self.counts @ support.members[right].T
        products = joint * np.outer(
            support.choice[left, bigram[0]], support.choice[right, bigram[1]]
        )
        i, j = np.unravel_index(products.argmax(), products.shape)
        classes = natural_classes(self.inventory)
        names = [classes.name(int(c)) if c < len(classes) else "#" for c in (left[i], right[j])]
        return f"as {' '.join(names)}, {joint[i, j]:,.10g} in training"

    def _to_json(self, words: bool = True) -> Json:
        return {
            "settings": {"choice": self.choice},
            "unseen_count": self.unseen_count,
            "counts": self.counts.tolist(),
            **self._saved_words(words),
        }

    @classmethod
    def _from_json(cls, saved: Json, inventory: Inventory) -> Self:
        counts = np.array(saved["counts"], float).reshape(len(inventory) + 1, len(inventory) + 1)
        if (counts < 0).any() or not counts.any():
            raise ValueError("its counts are negative, or all 0")
        unseen = saved.get("unseen_count")
        if unseen is not None and not unseen > 0:
            raise ValueError("its count for an unseen segment is not positive")
        return cls(
            inventory,
            counts,
            ClassBigramSettings(**saved["settings"]).choice,
            unseen,
            words=loaded_words(saved, inventory),
        )


def _check_size(inventory: Inventory) -> None:
    """The table takes time in proportion to the segments and the square of the classes."""
    if len(inventory) > limits.CLASS_BIGRAM_INVENTORY:
        excess = f"{len(inventory):,} segments, and the limit is {limits.CLASS_BIGRAM_INVENTORY}"
    elif (classes := len(natural_classes(inventory))) > limits.CLASS_BIGRAM_CLASSES:
        excess = f"{classes:,} natural classes, and the limit is {limits.CLASS_BIGRAM_CLASSES:,}"
    else:
        return
    raise PhonotaxError(f"Class bigrams: there are {excess}. Use a smaller chart, or n-grams.")
