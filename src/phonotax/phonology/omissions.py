"""Leaving out the few rows that would stop a long list: unreadable ones, and rare symbols."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import compress
from operator import ne

import numpy as np

from phonotax.arrays import Bools, Ints
from phonotax.errors import Message, Option, PhonotaxError, counted, listing, quoted, remark
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.ipa import MARKS, SUPERSCRIPTS
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.symbols import key, without
from phonotax.phonology.table import Fault, Table
from phonotax.phonology.transcription import surveyed

# The share of a list's rows that may be left out unasked, as unreadable and for rare segments.
UNREADABLE_SHARE = 0.02
RARE_SHARE = 0.1
# So many segments with built-in features have far fewer natural classes than any limit.
_SURELY_FEW = 80
_SKIP = Option("skip_unreadable", True)


def featureless(lexicon: Lexicon) -> dict[int, Fault]:
    """The rows that have a symbol with no features."""
    inventory, faults = lexicon.inventory, {}
    lacking = _undescribed(inventory)
    for place in np.flatnonzero(lacking[lexicon.segments]).tolist() if lacking.any() else ():
        if (row := int(lexicon.owners[place])) not in faults:
            symbol = inventory.segments[lexicon.segments[place]]
            why = f"{quoted(symbol)} is not in {inventory.chart.name}"
            faults[row] = Fault(lexicon.rows.line(row), " ".join(lexicon.symbols(row)), why)
    return faults


def can_spare(table: Table, rows: int) -> bool:
    """Whether so many more rows may be left out."""
    gone = len(table.omitted)
    return rows < len(table) and gone + rows <= table.tolerance * (gone + len(table))


def without_faults(
    lexicon: Lexicon, faults: Mapping[int, Fault], needs_features: bool, named: int | None = 10
) -> Lexicon:
    """Without the faulty rows, with a note. If they are too many, the error has `named` of them."""
    table, every = lexicon.rows, {**(featureless(lexicon) if needs_features else {}), **faults}
    inventory = lexicon.inventory
    for symbol in compress(inventory.segments, _used(lexicon) & _undescribed(inventory)):
        for spelling in (symbol, without(symbol, stress=True, tone=True)):
            if fault := inventory.chart.faults.get(key(spelling)):
                raise fault
    if not every:
        return _narrowed(lexicon, _undescribed(inventory) & inventory.attested & ~_used(lexicon))
    if not can_spare(table, len(every)):
        raise _refusal(lexicon, faults, every, named)
    omitted = sorted(every.values())
    remark(
        f"left out {len(omitted):,} of {counted(len(table), 'row')} as unreadable: "
        f"{table.unit}{'s' * (len(omitted) > 1)} {listing([each.line for each in omitted], 5)}. "
        f"In the first, {omitted[0]}. `check` lists them all, and ",
        Option("strict", True),
        " refuses them.",
        place=table.name,
    )
    kept = np.ones(len(lexicon), dtype=bool)
    kept[list(every)] = False
    return _of_rows(replace(lexicon, rows=replace(table, omitted=(*table.omitted, *omitted))), kept)


def _refusal(
    lexicon: Lexicon, faults: Mapping[int, Fault], every: Mapping[int, Fault], named: int | None
) -> PhonotaxError:
    table, rows = lexicon.rows, sorted(faults)[:named]
    lines = [
        Message(f"{table.place(row)}: " * (row != rows[0]), f"{faults[row]}.\n") for row in rows
    ]
    if len(every) > len(faults):
        try:
            _narrowed(lexicon, ~_used(lexicon) & _undescribed(lexicon.inventory)).require_features()
        except PhonotaxError as error:
            lines.append(Message(error.message, "\n"))
    ((cause, count),) = Counter(fault.why for fault in every.values()).most_common(1)
    lines.append(
        Message(
            f"{len(every):,} of {counted(len(table), 'row')} cannot be read "
            f"({len(every) / len(table):.1%}). ",
            f"The commonest cause, in {count:,}: {cause}. " * (len(every) > 1),
        )
    )
    skippable = table.tolerance > 0 and len(every) < len(table)
    advice = (
        Message("Correct them, or leave them out with ", _SKIP) if skippable else "Correct them"
    )
    return PhonotaxError(*lines, advice, ".", place=table.place(rows[0]) if rows else None)


def without_rare_segments(lexicon: Lexicon, most: int, most_classes: int | None = None) -> Lexicon:
    """Brings the segments and their natural classes within limits, if that loses few words.

    A rare segment is read as a common one that differs only in diacritics, or its words go.
    """
    inventory, table = lexicon.inventory, lexicon.rows
    size = int(inventory.attested.sum())
    if not table.tolerance or (size <= most and _has_few_classes(inventory, most_classes)):
        return lexicon
    tokens = np.bincount(lexicon.segments, minlength=len(inventory))
    size = most if size > most else size * 4 // 5
    while True:
        common, numbers = _commonest(inventory, tokens, size)
        read = replace(lexicon, segments=numbers[lexicon.segments])
        kept = read.count(~np.isin(np.arange(len(inventory)), common)) == 0
        if (~kept).mean() > max(table.tolerance, RARE_SHARE) or not kept.any():
            return lexicon
        fewer = only_used(read.take(kept))
        if _has_few_classes(fewer.inventory, most_classes):
            break
        size = size * 4 // 5
    rare = [number for number in np.flatnonzero(tokens).tolist() if number not in common]
    symbols = inventory.segments
    changed = [f"{symbols[n]} as {symbols[numbers[n]]}" for n in rare if numbers[n] != n]
    lost = [symbols[n] for n in rare if numbers[n] == n]
    if rare:
        remark(
            f"there are too many segments, so {len(rare):,} of the {len(rare) + size:,} were set "
            f"aside. None occurs more than {counted(tokens[rare].max(), 'time')}. ",
            f"Read {listing(changed, 4)}. " * bool(changed),
            f"Left out {counted((~kept).sum(), 'word')} of {len(kept):,}, with "
            f"{listing(lost, 4)}. " * bool(lost),
            Option("strict", True),
            " refuses instead.",
            place=table.name,
        )
    return fewer


def _has_few_classes(inventory: Inventory, most: int | None) -> bool:
    """A chart of the user's has its classes whatever the words are, so it is not counted."""
    if most is None or not inventory.chart.built_in or len(inventory) <= _SURELY_FEW:
        return True
    from phonotax.phonology.classes import natural_classes

    try:
        return len(natural_classes(inventory)) <= most
    except PhonotaxError:
        return False


def _commonest(inventory: Inventory, tokens: Ints, most: int) -> tuple[list[int], Ints]:
    """The segments to keep, and for each segment the nearest of them in its family, or itself.

    A family shares its letters, stress and tone. Its commonest member counts for all of it three
    times over, since to lose a word is worse than to lose a diacritic.
    """
    rows = [inventory.chart.rows.get(symbol, "") for symbol in inventory.segments]
    marks, families = dict.fromkeys(map(ord, [*MARKS, *SUPERSCRIPTS])), defaultdict(list)
    for number in np.argsort(-tokens, kind="stable").tolist():
        letters = key(inventory.segments[number]).translate(marks)
        families[letters, inventory.vowels[number]].append(number)
    worth = tokens.copy()
    for family in families.values():
        worth[family[0]] = 3 * tokens[family].sum()
    common = np.argsort(-worth, kind="stable")[:most].tolist()
    numbers = np.arange(len(inventory), dtype=np.int32)
    for family in families.values():
        for number in set(family).difference(common):
            distances = {n: sum(map(ne, rows[number], rows[n])) for n in family if n in common}
            numbers[number] = min(distances, key=distances.__getitem__, default=number)
    return common, numbers


def only_used(lexicon: Lexicon) -> Lexicon:
    """Without the segments that only other words than these had."""
    return _narrowed(lexicon, lexicon.inventory.attested & ~_used(lexicon))


def _of_rows(lexicon: Lexicon, kept: Bools) -> Lexicon:
    """The lexicon as it would be read if it had only these rows."""
    fewer = lexicon.take(kept)
    lost = ~_used(fewer) & (_used(lexicon) | _undescribed(lexicon.inventory))
    return _narrowed(fewer, lost) if lost.any() else surveyed(fewer)


def _narrowed(lexicon: Lexicon, lost: Bools) -> Lexicon:
    """Without segments that no word has. Those of a short chart of the user's become unattested."""
    if not lost.any():
        return lexicon
    old = lexicon.inventory
    chart, gone = (
        old.chart,
        {symbol for symbol, is_lost in zip(old.segments, lost, strict=True) if is_lost},
    )
    if chart.built_in:
        chart = replace(chart, rows={s: row for s, row in chart.rows.items() if s not in gone})
    segments = tuple(
        s for s in old.segments if s not in gone or (s in chart.rows and chart.is_short)
    )
    inventory = Inventory(segments, chart, (old.unattested | gone) & set(segments))
    numbers = np.cumsum(np.isin(old.segments, segments), dtype=np.int32) - 1
    return surveyed(replace(lexicon, inventory=inventory, segments=numbers[lexicon.segments]))


def _used(lexicon: Lexicon) -> Bools:
    used = np.zeros(len(lexicon.inventory), dtype=bool)
    used[lexicon.segments] = True
    return used


def _undescribed(inventory: Inventory) -> Bools:
    described = set(inventory.described)
    return np.array([symbol not in described for symbol in inventory.segments], dtype=bool)
