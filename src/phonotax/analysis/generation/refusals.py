"""Saying which condition is too tight."""

from collections.abc import Mapping, Sequence

from phonotax.analysis.generation.conditions import Condition
from phonotax.errors import PhonotaxError, counted


def impossible(
    last: Condition, others: Sequence[Condition], habits: Sequence[Condition]
) -> PhonotaxError:
    """No string at all meets `last` together with the `others`."""
    involved = [each for each in dict.fromkeys([*others, last]) if each.miss is None]
    names = " and also ".join(each.name for each in involved)
    advice = f"Loosen {'one of these conditions' if len(involved) > 1 else 'that condition'}."
    if own := [each.name for each in involved if each in habits]:
        advice = f"Good words {' and '.join(own)}. Ask for something else, or use --exact."
    return PhonotaxError(f"No word of this model can {names}. {advice}")


def too_tight(
    rates: Mapping[Condition | None, float], asked: Sequence[Condition], found: int, wanted: int
) -> PhonotaxError:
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
    return PhonotaxError(f"Found {found:,} of {counted(wanted, 'word')}. {why}")
