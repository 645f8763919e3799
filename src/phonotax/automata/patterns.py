"""Any pattern of sounds and lengths as a machine, to count it or to accept the words with it."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from phonotax import limits
from phonotax.arrays import Bools
from phonotax.automata.counters import (
    MOST_HELD,
    UNBOUNDED,
    MatchCounter,
    NoMachine,
    SequenceCounter,
    SyllableCounter,
)
from phonotax.automata.machines import Machine
from phonotax.errors import PhonotaxError
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.patterns import Pattern, syntax
from phonotax.phonology.patterns.conditions import compared, measured


def machine_of(pattern: Pattern, most_states: int) -> Machine:
    """Counts as the pattern does; one that no machine can count is refused by name."""
    (first, *rest), inventory = pattern.clauses, pattern.inventory
    try:
        if first.quantifier or not isinstance(first.test, syntax.Sounds):
            return indicator(pattern.clauses, inventory, most_states)
        machine = _counting(first.test, inventory, most_states, once=False)
        if not rest:
            return machine
        return _times(_held(machine), indicator(rest, inventory, most_states), most_states)
    except NoMachine as why:
        raise PhonotaxError(f"{pattern}: {why}") from None


def indicator(clauses: Sequence[syntax.Clause], inventory: Inventory, most_states: int) -> Machine:
    """Counts 1, at the final edge, for a word in which all the clauses hold."""
    machines = (_holding(clause, inventory, most_states) for clause in clauses)
    return reduce(lambda a, b: _times(a, b, most_states), machines)


def opposite(machine: Machine) -> Machine:
    """Counts 1 for just the words that an indicator does not."""
    return Machine.acceptor(machine.next[:, :-1], machine.hits[:, -1, 0] > 0)


def tallying(members: Bools, accepts: Bools) -> Machine:
    """Accepts words by their number of a class. The last number stands for that many or more."""
    next_state = np.minimum(np.arange(len(accepts))[:, None] + members, len(accepts) - 1)
    return Machine.acceptor(next_state, accepts)


def _holding(clause: syntax.Clause, inventory: Inventory, most_states: int) -> Machine:
    test, negated = clause.test, clause.quantifier == "not"
    if isinstance(test, syntax.Measure) and test.of_sounds:
        sizes = np.arange(int(min(max(test.number, 0), limits.WORD_SEGMENTS)) + 2)
        return tallying(measured(test, inventory), compared(test, sizes) == negated)
    if not isinstance(test, syntax.Sounds):
        raise NoMachine(
            "this model weighs every possible string of sounds, and those have no columns. "
            "State it in sounds, syllables or segments."
        )
    machine = _counting(test, inventory, most_states, once=True)
    found, hits = len(machine), machine.hits[:, :, 0] > 0
    next_state = np.pad(
        np.where(hits, found, machine.next), ((0, 1), (0, 0)), constant_values=found
    )
    start = found if machine.at_start[0] else 0
    return Machine.acceptor(next_state[:, :-1], (next_state[:, -1] == found) == negated, start)


def _held(machine: Machine) -> Machine:
    """The same count, but all of it at the final edge."""
    hits, size = machine.hits[:, :, 0].astype(np.int64), len(machine)
    totals = np.arange(MOST_HELD + 2)[:, None, None] + hits
    next_state = np.minimum(totals, MOST_HELD + 1) * size + machine.next
    totals[:, :, :-1] = 0
    shape, start = (-1, hits.shape[1]), int(machine.at_start[0]) * size
    held = Machine.counter(next_state.reshape(shape), totals.reshape(shape), start, 0)
    if held.hits.max() > MOST_HELD:
        raise NoMachine(UNBOUNDED)
    return held


def _times(first: Machine, second: Machine, most_states: int) -> Machine:
    """The product of two counts that are made at the final edge."""
    if len(first) * len(second) > 16 * most_states:
        raise _too_many(most_states)
    both = first * second
    return Machine.counter(both.next, both.hits.prod(axis=2), 0, 0)


def _counting(
    sounds: syntax.Sounds, inventory: Inventory, most_states: int, *, once: bool
) -> Machine:
    counter: SequenceCounter = MatchCounter(sounds, inventory, once=once)
    if sounds.uses_syllables:
        counter = SyllableCounter(counter, inventory)
    kinds: dict[object, int] = {}
    alike = [kinds.setdefault(counter.traits(n), n) for n in range(len(inventory))]
    examples, columns = np.unique([*alike, len(inventory)], return_inverse=True)
    start, at_start = counter.start()
    states, numbers, arcs, counts = [start], {start: 0}, [], []
    for state in states:
        steps = [counter.step(state, symbol) for symbol in examples[:-1].tolist()]
        for reached, _ in steps:
            if numbers.setdefault(reached, len(states)) == len(states):
                states.append(reached)
        if len(states) > most_states:
            raise _too_many(most_states)
        arcs.append([*(numbers[reached] for reached, _ in steps), 0])
        counts.append([*(count for _, count in steps), counter.finish(state)])
    return Machine.counter(np.array(arcs)[:, columns], np.array(counts)[:, columns], 0, at_start)


def _too_many(most_states: int) -> NoMachine:
    return NoMachine(f"this needs more than {most_states:,} states. Shorten it.")
