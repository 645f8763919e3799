"""Writing a grammar, its chart, its projections and its scores as the 2008 UCLA learner does."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from phonotax.arrays import Bools
from phonotax.errors import PhonotaxError
from phonotax.formats.java_grammars import DEFAULT_TIER
from phonotax.phonology.chart import SIGNS
from phonotax.phonology.classes import natural_classes
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern, syntax


class UclaLayout:
    """That program knows only bundles of features, so any other class gets a feature of its own.

    It has no variables either, so agreement and identity become one constraint for each value.
    """

    def __init__(
        self, patterns: Sequence[Pattern], weights: Sequence[float], inventory: Inventory
    ) -> None:
        parts = [(p, w) for each, w in zip(patterns, weights, strict=True) for p in _plain(each)]
        self._patterns, self._weights = [p for p, _ in parts], [w for _, w in parts]
        self._inventory = inventory
        self._features = {name: inventory.values(name) for name in inventory.chart.features}
        self._projections: dict[str, str] = {}
        self._tiers = [self._tier(pattern) for pattern in self._patterns]
        self._constraints = [self._constraint(pattern) for pattern in self._patterns]

    def files(self) -> dict[str, str]:
        grammar = zip(self._constraints, self._tiers, self._weights, strict=True)
        chart = [
            [symbol, *(SIGNS[values[number]] for values in self._features.values())]
            for number, symbol in enumerate(self._inventory.segments)
        ]
        visible = ", ".join([*self._features, "word_boundary"])
        files = {
            "grammar.txt": _lines(
                [[text, f"(tier={tier})", weight] for text, tier, weight in grammar]
            ),
            "Features.txt": _lines([["", *self._features], *chart]),
            "Projections.txt": _lines(
                [
                    [f"{name} {kept} : {visible}  Grams: 3"]
                    for kept, name in self._projections.items()
                ]
            ),
        }
        return {name: text for name, text in files.items() if text}

    def score_table(self, words: Lexicon, harmonies: pl.Series) -> str:
        """Rows of constraints, tiers and weights, then each word's score and violations."""
        headers = [
            ["word", "score", *row] for row in (self._constraints, self._tiers, self._weights)
        ]
        columns = [words.forms, harmonies, *(pattern.counts(words) for pattern in self._patterns)]
        body = pl.DataFrame({str(number): column for number, column in enumerate(columns)})
        return _lines(headers) + body.write_csv(
            separator="\t", include_header=False, quote_style="never"
        )

    def _tier(self, pattern: Pattern) -> str:
        if pattern.tier is None:
            return DEFAULT_TIER
        kept = self._bundle(pattern.tier, None, complements=False)[1:-1]
        return self._projections.setdefault(kept, f"tier{len(self._projections) + 1}")

    def _constraint(self, pattern: Pattern) -> str:
        window, slots = pattern.window, pattern.slots
        tier = np.ones(len(self._inventory), bool) if pattern.tier is None else pattern.tier
        if (
            window is None
            or slots is None
            or any(r[-1] and r[:-1].any() and (r[:-1] != tier).any() for r in window)
        ):
            raise PhonotaxError(
                f"{pattern}: the UCLA learner takes only plain sequences of classes."
            )
        bundles = []
        for slot, row in zip(slots, window, strict=True):
            if row[-1]:
                bundles.append("[]" if row[:-1].any() else "[+word_boundary]")
            elif (row[:-1] == tier).all():
                bundles.append("[-word_boundary]")
            elif isinstance(slot, syntax.Bundle) and self._is_plain(slot):
                bundles.append(str(syntax.Bundle(slot.values, slot.negated)))
            else:
                bundles.append(self._bundle(row[:-1], pattern.tier, complements=True))
        return "*" + "".join(bundles)

    def _is_plain(self, bundle: syntax.Bundle) -> bool:
        return bool(bundle.values) and all(
            s != "0" and f in self._features for s, f in bundle.values
        )

    def _bundle(self, members: Bools, within: Bools | None, *, complements: bool) -> str:
        classes = natural_classes(self._inventory, within, complements)
        for index in np.flatnonzero((classes.members == members).all(axis=1)):
            if self._is_plain(classes.bundles[index]):
                return str(classes.bundles[index])
        values = members.astype(np.int8)
        name = next(
            (f for f, v in self._features.items() if (v == values).all()),
            f"class{len(self._features)}",
        )
        self._features[name] = values
        return f"[+{name}]"


def _plain(pattern: Pattern) -> list[Pattern]:
    """A pattern that is no sequence stays whole, to be refused as the user wrote it."""
    return pattern.expanded() if pattern.slots else [pattern]


def _lines(rows: Sequence[Sequence[object]]) -> str:
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)
