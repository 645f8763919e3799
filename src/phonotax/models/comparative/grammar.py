"""Comparative grammars (Hayes 2014): a tableau whose candidates are the populations."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import ClassVar, Self

import numpy as np
import polars as pl

from phonotax.arrays import Floats, Ints, Json
from phonotax.models.comparative.classifier import Classifier
from phonotax.models.explanation import Explanation, Part
from phonotax.models.lexical import example_words
from phonotax.models.stated import columns_read
from phonotax.phonology.constraint import Constraint
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern
from phonotax.phonology.patterns.gloss import gloss

_WORDS_FOR_EXAMPLES = 10_000


@dataclass(frozen=True)
class Evidence:
    """What the training words say about one constraint. A test that would mean nothing is None."""

    learned: bool = False
    # With a confirming test, the weight on the words that were kept for it. The tests are of that.
    confirmed_weight: float | None = None
    standard_error: float | None = None
    wald_p: float | None = None
    likelihood_ratio: float | None = None
    likelihood_ratio_p: float | None = None
    # The share of each population's words that the pattern matches.
    shares: list[float] = field(default_factory=list)
    # Numbers, from 1, of the constraints that match the same words and pull the other way.
    conflicts: list[int] = field(default_factory=list)
    note: str = ""


def tells_against(constraint: Constraint) -> bool:
    """The learner may find that a pattern rules one population out, and favours no other."""
    return constraint.learned and (constraint.weight or 0) < 0


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ComparativeGrammar(Classifier):
    """`preferences` are the constraints and the default preferences, which have no pattern."""

    kind: ClassVar[str] = "comparative"

    preferences: tuple[Constraint, ...]
    evidence: tuple[Evidence, ...]
    # Sentences on what is wrong with the fit: collinearity, separation, wrong signs.
    cautions: tuple[str, ...] = ()

    @property
    def weights(self) -> Floats:
        return np.array([constraint.weight for constraint in self.preferences], dtype=np.float64)

    @property
    def table(self) -> pl.DataFrame:
        """The constraints and default preferences, with their weights, tests and shares."""
        rows = []
        for record in self._records():
            shares = zip(self.populations, record.pop("shares"), strict=False)
            rest = {name: record.pop(name) for name in ("conflicts", "learned", "note", "gloss")}
            rows.append({**record, **{f"share_{p}": s for p, s in shares}, **rest})
        numbers = (
            "confirmed_weight",
            "standard_error",
            "wald_p",
            "likelihood_ratio",
            "likelihood_ratio_p",
        )
        types = dict.fromkeys(numbers, pl.Float64) | {
            "conflicts": pl.List(pl.Int64),
            "pattern": pl.String,
            "gloss": pl.String,
        }
        table = pl.DataFrame(rows, schema_overrides=types, infer_schema_length=None)  # type: ignore[arg-type]
        return table if self.settings.get("confirm") else table.drop("confirmed_weight")

    @property
    def constraints(self) -> pl.DataFrame:
        return self.table.filter(pl.col("pattern").is_not_null())

    @property
    def default_preferences(self) -> pl.DataFrame:
        return self.table.filter(pl.col("pattern").is_null())

    @property
    def _needs_columns(self) -> list[str]:
        return columns_read(each.pattern for each in self.preferences)

    def examples(self, number: int = 3) -> list[list[str]]:
        """For each of the `preferences`, training words that match it and bear it out.

        A grammar that was loaded has no words, and so no examples.
        """
        if self.predictions is None:
            return [[] for _ in self.preferences]
        words, examples = self.predictions.words, []
        words = words.take(
            np.sort(words.lexicon.example_order[:: 1 + len(words.counts) // _WORDS_FOR_EXAMPLES])
        )
        members = words.shares >= 0.5
        for constraint, population in zip(self.preferences, self._prefers, strict=True):
            typical = members[:, population] != tells_against(constraint)
            seen = words.stems if constraint.learned else words.lexicon
            matched = (constraint.counts(seen) > 0) & bool(constraint.pattern)
            examples.append(example_words(words.lexicon, matched & typical, number))
        return examples

    def _probabilities(self, lexicon: Lexicon) -> Floats:
        merit = np.zeros((len(lexicon), len(self.populations)))
        each = zip(self._matches(lexicon), self.weights, self._prefers, strict=True)
        for matches, weight, population in each:
            merit[:, population] += weight * matches
        odds = np.exp(merit - merit.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    def _matches(self, lexicon: Lexicon) -> Iterator[Ints]:
        stems = self.affixes.stems(lexicon)
        return (each.counts(stems if each.learned else lexicon) for each in self.preferences)

    def _spans(self, constraint: Constraint, word: Lexicon) -> list[tuple[int, ...]]:
        if constraint.pattern is None or not constraint.learned:
            return constraint.pattern.spans(word) if constraint.pattern else []
        start = int(self.affixes.bounds(word)[0][0])
        spans = constraint.pattern.spans(self.affixes.stems(word))
        return [tuple(start + place for place in span) for span in spans]

    def _account(self, word: Lexicon) -> Explanation:
        counts, probabilities = np.hstack(list(self._matches(word))), self._probabilities(word)[0]
        met = [i for i in np.argsort(-np.abs(counts * self.weights), kind="stable") if counts[i]]
        parts = [
            Part(
                constraint.label,
                counts[i] * self.weights[i],
                self._spans(constraint, word),
                f"{'against' if self.weights[i] < 0 else 'prefers'} {constraint.prefers}",
            )
            for i, constraint in ((i, self.preferences[i]) for i in met)
        ]
        violations = counts * (np.arange(len(self.populations))[:, None] != self._prefers)
        harmonies = violations @ self.weights
        tableau = {
            "constraint": [*(part.name for part in parts), "harmony", "probability"],
            "weight": [*self.weights[met].tolist(), None, None],
        }
        values: Json = {}
        for name, row, harmony, p in zip(
            self.populations, violations, harmonies, probabilities, strict=True
        ):
            heading = f"{'☞ ' * int(p == probabilities.max())}[{name}]"
            tableau[heading] = [*("*" * int(n) for n in row[met]), f"{harmony:.2f}", f"{p:.3f}"]
            values |= {f"p_{name}": p, f"harmony_{name}": harmony}
        tables = {"Tableau": pl.DataFrame(tableau, schema_overrides={"weight": pl.Float64})}
        return Explanation(
            word.symbols(0), self._verdict(probabilities), values, parts, "weight", tables
        ).noted(self._stem_note(word))

    @property
    def _prefers(self) -> list[int]:
        return [self.populations.index(str(each.prefers)) for each in self.preferences]

    def _records(self) -> list[Json]:
        return [
            {
                "number": number + 1,
                "name": constraint.name,
                "pattern": constraint.pattern and str(constraint.pattern),
                "gloss": constraint.pattern and gloss(constraint.pattern),
                "prefers": constraint.prefers,
                "weight": constraint.weight,
                **asdict(evidence),
            }
            for number, (constraint, evidence) in enumerate(
                zip(self.preferences, self.evidence, strict=True)
            )
        ]

    def _to_json(self, words: bool = True) -> Json:
        return {
            **super()._to_json(words),
            "constraints": [record for record in self._records() if record["pattern"]],
            "default_preferences": [record for record in self._records() if not record["pattern"]],
            "cautions": list(self.cautions),
        }

    @classmethod
    def _from_json(cls, saved: Json, inventory: Inventory) -> Self:
        shared = cls._shared_fields(saved, inventory)
        preferences, evidence = [], []
        records = map(dict, (*saved["constraints"], *saved["default_preferences"]))
        for record in sorted(records, key=lambda record: record.pop("number")):
            text, name, prefers, weight = map(record.pop, ("pattern", "name", "prefers", "weight"))
            if prefers not in shared["populations"]:
                raise ValueError(f"{prefers} is not one of its populations")
            pattern = Pattern.parse(text, inventory, strict=False) if text else None
            record.pop("gloss", None)
            evidence.append(Evidence(**record))
            learned = bool(evidence[-1].learned)
            preferences.append(
                Constraint(pattern, str(name), prefers, float(weight), learned=learned)
            )
        if not preferences:
            raise ValueError("it has no constraints")
        cautions = tuple(saved["cautions"])
        return cls(
            **shared, preferences=tuple(preferences), evidence=tuple(evidence), cautions=cautions
        )
