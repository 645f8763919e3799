"""Saying which condition is too tight."""

from collections.abc import Mapping, Sequence

from phonotax.analysis.generation.conditions import Condition
from phonotax.errors import PhonotaxError, counted
from phonotax.phonology.lexicon import Lexicon


class Shortfall(PhonotaxError):
    """Too few words meet the conditions. `words` are those that were found, if any."""

    def __init__(self, why: str, words: Lexicon | None = None, wanted: int = 0) -> None:
        found = "" if words is None else f"Found {len(words):,} of {counted(wanted, 'word')}. "
        super().__init__(found + why)
        self.why, self.words = why, words


def impossible(
    last: Condition, others: Sequence[Condition], habits: Sequence[Condition]
) -> Shortfall:
    """No string at all meets `last` together with the `others`."""
    involved = [each for each in dict.fromkeys([*others, last]) if each.miss is None]
    names = " and also ".join(each.name for each in involved)
    advice = f"Loosen {'one of these conditions' if len(involved) > 1 else 'that condition'}."
    if own := [each.name for each in involved if each in habits]:
        advice = f"Good words {' and '.join(own)}. Ask for something else, or use --exact."
    return Shortfall(f"No word of this model can {names}. {advice}")


def too_tight(
    rates: Mapping[Condition | None, float], asked: Sequence[Condition], found: Lexicon, wanted: int
) -> Shortfall:
    """`rates` has the share of words that met each condition; that of None is for being new."""
    tightest = min(rates, key=rates.__getitem__)
    others = " and ".join(each.name for each in asked if each is not tightest)
    if tightest is None:
        why = (
            f"There are hardly any more new words{f' that {others}' if others else ''}: the rest "
            "are real words or repeats. Ask for fewer, or allow more."
        )
    else:
        among = f", among those that {others}" if others else ""
        why = f"Hardly any words {tightest.name}{among}. Loosen that condition."
    return Shortfall(why, found, wanted)
