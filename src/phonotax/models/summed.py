"""Models whose score is a sum of parts."""

import math
from abc import abstractmethod
from typing import ClassVar

import polars as pl

from phonotax.models.base import Columns, Model
from phonotax.models.explanation import Explanation
from phonotax.models.parts import Parts
from phonotax.phonology.lexicon import Lexicon


class SummedModel(Model):
    """A kind that gives `parts` needs no `measure` or `account` of its own."""

    # What is added to every score.
    constant: ClassVar[float] = 0.0

    @abstractmethod
    def parts(self, lexicon: Lexicon) -> Parts: ...

    def measure(self, lexicon: Lexicon) -> Columns:
        return self._summed(self.parts(lexicon), len(lexicon))

    def account(self, word: Lexicon) -> Explanation:
        parts = self.parts(word)
        values = pl.DataFrame(dict(self.measure(word))).row(0, named=True)
        note = values.pop("note") or ""
        score = values["score"]
        verdict = f"score {score:.3f}, {self._rule}" if math.isfinite(score) else "no score"
        described = [parts.describe(index) for index in range(len(parts.values))]
        return Explanation(word.symbols(0), verdict, values, described, self.part_unit, note=note)

    @property
    def _rule(self) -> str:
        return f"{f'{self.constant:g} plus ' if self.constant else ''}the sum of its parts"

    def _summed(self, parts: Parts, words: int) -> Columns:
        reasons = parts.impossible()
        notes = pl.Series([reasons.get(word) for word in range(words)], dtype=pl.String)
        return {"score": self.constant + parts.sums(words), "note": notes}
