"""A constraint as a person states it."""

from dataclasses import dataclass

import numpy as np

from phonotax.arrays import Ints
from phonotax.errors import Place
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern

_NOWHERE = Place("A constraint")


@dataclass(frozen=True)
class Constraint:
    """A pattern to avoid, or with `prefers`, one that speaks for a population.

    With no pattern it is a default preference, which every word meets once. A `learned` one
    was chosen by a search of words, which therefore cannot test it. It may have been a `ban`.

    """

    pattern: Pattern | None
    name: str = ""
    prefers: str | None = None
    weight: float | None = None
    place: Place = _NOWHERE
    learned: bool = False
    ban: bool = False

    @property
    def label(self) -> str:
        return self.name or str(self.pattern or "default")

    def counts(self, lexicon: Lexicon) -> Ints:
        if self.pattern is None:
            return np.ones(len(lexicon), dtype=np.int64)
        return self.pattern.counts(lexicon)
