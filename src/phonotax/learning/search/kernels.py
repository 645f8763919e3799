"""Compiled loops over cells. `bits[place, symbol]` marks the cells with that symbol there."""

from typing import Any

import numpy as np
from numba import boolean
from numba.extending import intrinsic

from phonotax.compiled import kernel


def _count_trailing_zeros(_context: Any, bits: Any) -> Any:
    """The place of the lowest set bit, as one machine instruction. `bits` must not be zero."""

    def generate(target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], target.get_constant(boolean, True))

    return bits(bits), generate


trailing_zeros: Any = intrinsic(_count_trailing_zeros)


@kernel
def _select(bits: Any, members: Any, pattern: Any, selected: Any, union: Any) -> None:
    for block in range(len(selected)):
        selected[block] = bits[-1, 0, block]
    for place in range(len(pattern)):
        if pattern[place]:
            for block in range(len(union)):
                union[block] = 0
            for symbol in range(bits.shape[1]):
                if members[place, pattern[place], symbol]:
                    for block in range(len(union)):
                        union[block] |= bits[place, symbol, block]
            for block in range(len(union)):
                selected[block] &= union[block]


@kernel
def add_margins(
    bits: Any,
    members: Any,
    patterns: Any,
    owners: Any,
    symbols: Any,
    sums: Any,
    tables: Any,
    out: Any,
) -> None:
    selected, union = np.empty_like(bits[0, 0]), np.empty_like(bits[0, 0])
    for row in range(len(patterns)):
        _select(bits, members, patterns[row], selected, union)
        table, margin = sums[tables[row]], out[row]
        for block in range(len(selected)):
            left = selected[block]
            while left:
                cell = np.uint64(64 * block) + trailing_zeros(left)
                left &= left - np.uint64(1)
                margin[symbols[cell]] += table[owners[cell]]


@kernel
def add_counts(bits: Any, members: Any, patterns: Any, owners: Any, out: Any) -> None:
    selected, union = np.empty_like(bits[0, 0]), np.empty_like(bits[0, 0])
    for row in range(len(patterns)):
        _select(bits, members, patterns[row], selected, union)
        for block in range(len(selected)):
            left = selected[block]
            while left:
                out[row, owners[np.uint64(64 * block) + trailing_zeros(left)]] += 1
                left &= left - np.uint64(1)
