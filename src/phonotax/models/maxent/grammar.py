"""Maxent phonotactic grammars (Hayes and Wilson 2008): P(word | length) ∝ exp(-harmony)."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
import polars as pl

from phonotax import limits
from phonotax.arrays import Bools, Floats, Ints, Json
from phonotax.automata.alphabet import Alphabet
from phonotax.automata.distribution import StringDistribution
from phonotax.automata.terms import Terms
from phonotax.errors import PhonotaxError, counted, quoted
from phonotax.formats.reading import WordReading
from phonotax.formats.tables import LexiconSource
from phonotax.formats.words import AS_SOUNDS, ReadWords
from phonotax.models.base import Columns
from phonotax.models.explanation import Explanation
from phonotax.models.lexical import LexicalModel, loaded_words
from phonotax.models.maxent.harmony import harmonies, without_breaks
from phonotax.models.maxent.norms import Norms
from phonotax.models.maxent.rules import BAN, Rule, rule_table
from phonotax.models.parts import Parts, violations
from phonotax.phonology.constraint import Constraint
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern
from phonotax.phonology.patterns.syntax import segment_text

_NO_PEERS = "no real word has this length, so there is no percentile"


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class MaxentGrammar(LexicalModel):
    """A word's `score` is minus its harmony, the weighted sum of its violations."""

    kind: ClassVar[str] = "maxent"
    _part_unit: ClassVar[str] = "minus penalty"

    rules: tuple[Rule, ...]
    # The segments that probabilities are normalised over, and the harmony of any other.
    alphabet: Bools
    unseen_penalty: float = 0.0
    # For each segment, a weight that gives it its frequency. It enters probabilities, not scores.
    background: Floats | None = None
    norms: Norms | None = None

    settings: Json = field(default_factory=dict)
    training: Json = field(default_factory=dict)
    cautions: tuple[str, ...] = ()

    @classmethod
    def of(cls, constraints: Sequence[Constraint], inventory: Inventory) -> Self:
        """A grammar of given constraints and weights. With no lexicon it has only scores."""
        rules = []
        for each in constraints:
            if each.pattern is None or each.weight is None or each.prefers:
                raise PhonotaxError(
                    f"{quoted(each.label)} needs a pattern to avoid and a weight.",
                    place=each.place or "A constraint",
                )
            rules.append(Rule(str(each.pattern), each.weight, each.name).described(each.pattern))
        return cls(inventory=inventory, rules=tuple(rules), alphabet=np.ones(len(inventory), bool))

    @cached_property
    def patterns(self) -> list[Pattern]:
        return [Pattern.parse(rule.pattern, self.inventory, strict=False) for rule in self.rules]

    @cached_property
    def weights(self) -> Floats:
        return np.array([rule.weight for rule in self.rules], dtype=np.float64)

    @property
    def constraints(self) -> pl.DataFrame:
        return rule_table(self.rules)

    @property
    def tiers(self) -> list[str]:
        """The tiers that have constraints."""
        tiers = (each.sounds.tier for each in self.patterns if each.sounds and each.sounds.tier)
        return list(dict.fromkeys(map(str, tiers)))

    def harmony(self, lexicon: Lexicon) -> Floats:
        harmony = harmonies(self.patterns, self.weights, self._as_summed(lexicon))
        if (unseen := self._unseen(lexicon)).any():
            harmony += self.unseen_penalty * lexicon.count(unseen)
        return harmony

    def _as_summed(self, lexicon: Lexicon) -> Lexicon:
        """Sums over all strings know no marked syllables, so words that they weigh have none."""
        return lexicon if self.norms is None else replace(lexicon, breaks=None)

    def _bans_broken(self, lexicon: Lexicon) -> Ints:
        """A segment that the language lacks counts as one."""
        bans = [p for p, rule in zip(self.patterns, self.rules, strict=True) if rule.role == BAN]
        broken = harmonies(bans, np.ones(len(bans)), self._as_summed(lexicon))
        return broken.round().astype(np.int64) + lexicon.count(self._unseen(lexicon))

    def _rarity(self, lexicon: Lexicon) -> Floats:
        """What the background charges each word for its segments."""
        charges = np.zeros(len(lexicon.inventory))
        if self.background is not None:
            charges[: len(self.background)] = self.background
        return np.bincount(lexicon.owners, charges[lexicon.segments], len(lexicon)).astype(float)

    def _with_rules(self, rules: Sequence[Rule]) -> Self:
        """The same constraints, otherwise described. What has been worked out is kept."""
        grammar = replace(self, rules=tuple(rules))
        vars(grammar).update({name: each for name, each in vars(self).items() if name != "rules"})
        return grammar

    def log_normalisers(self, longest: int) -> Floats:
        """For each length from 0 up, the log of the sum over all strings of exp(-harmony).

        Here harmony includes the background.
        """
        if longest not in self._normalisers:
            self._normalisers[longest] = self._distribution.log_z(longest)
        return self._normalisers[longest].copy()

    def _read(self, words: LexiconSource, reading: WordReading = AS_SOUNDS) -> ReadWords:
        read = super()._read(words, reading)
        return read if self.norms is None else without_breaks(read, self.patterns)

    def _measure(self, lexicon: Lexicon) -> Columns:
        harmony, lengths = self.harmony(lexicon), lexicon.lengths
        score, unknown = 0.0 - harmony, np.full(len(lexicon), np.nan)
        bans = {"bans_broken": self._bans_broken(lexicon)}
        if self.norms is None:
            return {"score": score, "log_probability": unknown, "percentile": unknown, **bans}
        longest = int(lengths.max(initial=0))
        by_length = self.norms.length_probabilities(longest) - self.log_normalisers(longest)
        percentile = self.norms.percentiles(lengths, harmony)
        return {
            "score": score,
            "log_probability": score - self._rarity(lexicon) + by_length[lengths],
            "percentile": percentile,
            **bans,
            "note": pl.Series(["", _NO_PEERS]).gather(np.isnan(percentile).astype(np.uint32)),
        }

    def _parts(self, lexicon: Lexicon) -> Parts:
        rules, patterns = self._with_unseen(lexicon)
        return violations(lexicon, patterns, np.array([rule.weight for rule in rules]))

    def _account(self, word: Lexicon) -> Explanation:
        broken = [
            (rule.role != BAN, rule.part(pattern, count * rule.weight, pattern.spans(word)))
            for rule, pattern in zip(*self._with_unseen(word), strict=True)
            if rule.weight and (count := pattern.counts(word)[0])
        ]
        parts = [part for _, part in sorted(broken, key=lambda each: (each[0], -each[1].value))]
        values = {name: column[0] for name, column in self._measure(word).items() if name != "note"}
        known = {name: None if np.isnan(value) else float(value) for name, value in values.items()}
        known["bans_broken"] = bans = int(values["bans_broken"])
        verdict = f"harmony {0.0 - values['score']:.1f}"
        if bans or any(rule.role == BAN for rule in self.rules):
            verdict = f"breaks {counted(bans, 'ban') if bans else 'no ban'}; {verdict}"
        if (percentile := known["percentile"]) is not None:
            verdict += f", {_standing(percentile)} real words of this length"
        return Explanation(word.symbols(0), verdict, known, parts, "penalty")

    def sample(self, n: int, rng: np.random.Generator, lengths: Ints | None = None) -> Lexicon:
        """Exact, independent draws."""
        if lengths is None:
            if self.norms is None:
                raise PhonotaxError(
                    "This grammar came with no lexicon, so it has no word lengths to draw from. "
                    "Give the lengths."
                )
            lengths = self.norms.draw_lengths(n, rng)
        lengths = np.broadcast_to(np.asarray(lengths, dtype=np.int64), n)
        if n and not 0 < lengths.min() <= lengths.max() <= limits.WORD_SEGMENTS:
            raise PhonotaxError(f"A word has from 1 to {limits.WORD_SEGMENTS} segments.")
        self._terms.check_room(int(lengths.max(initial=0)) // 2)  # half of what a fit keeps
        return Alphabet(self.inventory, self.alphabet).decode(
            self._distribution.sample(lengths, rng), lengths
        )

    def _weighted_constraints(self) -> list[Constraint]:
        pairs = zip(self.rules, self.patterns, strict=True)
        return [Constraint(pattern, name=rule.name, weight=rule.weight) for rule, pattern in pairs]

    def _string_distribution(self) -> tuple[Alphabet, StringDistribution]:
        return Alphabet(self.inventory, self.alphabet), self._distribution

    def _length_probabilities(self, longest: int) -> Floats | None:
        return None if self.norms is None else self.norms.length_probabilities(longest)

    def _draw(self, n: int, rng: np.random.Generator) -> Lexicon | None:
        return None if self.norms is None else self.sample(n, rng)

    def _unseen(self, lexicon: Lexicon) -> Bools:
        """The segments that are charged for being outside the alphabet."""
        known = np.pad(self.alphabet, (0, len(lexicon.inventory) - len(self.inventory)))
        return ~known & bool(self.unseen_penalty)

    def _with_unseen(self, lexicon: Lexicon) -> tuple[list[Rule], list[Pattern]]:
        """The constraints, and one against each segment here that is outside the alphabet."""
        inventory = lexicon.inventory
        present = np.unique(lexicon.segments[self._unseen(lexicon)[lexicon.segments]])
        texts = [segment_text(inventory.segments[number], exact=True) for number in present]
        patterns = [Pattern.parse(text, inventory) for text in texts]
        rules = [
            Rule(str(p), self.unseen_penalty, words=0, role=BAN).described(p) for p in patterns
        ]
        return [*self.rules, *rules], [*self.patterns, *patterns]

    @cached_property
    def _terms(self) -> Terms:
        alphabet = Alphabet(self.inventory, self.alphabet).checked()
        return Terms([alphabet.term(pattern) for pattern in self.patterns], alphabet.symbols)

    @cached_property
    def _distribution(self) -> StringDistribution:
        """The distribution over strings of the alphabet."""
        listed = self._terms.distribution(self.weights)
        if self.background is None:
            return listed
        harmonies = listed.harmonies + np.append(self.background[self.alphabet], 0)
        return StringDistribution(harmonies, listed.machine, listed.weights)

    @cached_property
    def _normalisers(self) -> dict[int, Floats]:
        """By the longest length, kept since the page explains every keystroke."""
        return {}

    def _to_json(self, words: bool = True) -> Json:
        rules = (
            self.rules
            if words
            else [replace(rule, examples=[], good=None, bad=None) for rule in self.rules]
        )
        return {
            "settings": self.settings,
            "constraints": [dict(vars(rule)) for rule in rules],
            "cautions": list(self.cautions),
            "training": self.training,
            "outside_alphabet": np.array(self.inventory.segments)[~self.alphabet].tolist(),
            "unseen_penalty": self.unseen_penalty,
            "background": None
            if self.background is None
            else dict(zip(self.inventory.segments, self.background.tolist(), strict=True)),
            "norms": self.norms and self.norms.to_json(),
            **self._saved_words(words),
        }

    @classmethod
    def _from_json(cls, saved: Json, inventory: Inventory) -> Self:
        charges = saved.get("background")
        grammar = cls(
            inventory=inventory,
            rules=tuple(Rule(**record) for record in saved["constraints"]),
            alphabet=np.array([s not in saved["outside_alphabet"] for s in inventory.segments]),
            unseen_penalty=float(saved["unseen_penalty"]),
            background=None
            if charges is None
            else np.array([charges[s] for s in inventory.segments], float),
            norms=Norms.from_json(saved["norms"]) if saved["norms"] else None,
            settings=dict(saved["settings"]),
            training=dict(saved["training"]),
            cautions=tuple(saved["cautions"]),
            words=loaded_words(saved, inventory),
        )
        if len(grammar.patterns) != np.isfinite(grammar.weights).sum():
            raise ValueError("a weight is not a number")
        if charges and not np.isfinite(list(charges.values())).all():
            raise ValueError("a segment's weight is not a number")
        pairs = zip(grammar.rules, grammar.patterns, strict=True)
        return grammar._with_rules([rule if rule.gloss else rule.described(p) for rule, p in pairs])


def _standing(percentile: float) -> str:
    if percentile == 0:
        return "less acceptable than all"
    if percentile < 50:
        return f"less acceptable than {100 - percentile:.3g}% of"
    return f"at least as acceptable as {percentile:.3g}% of"
