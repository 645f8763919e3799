"""Whether the sums over all strings stay cheap with one more constraint on a tier."""

from phonotax.arrays import Ints
from phonotax.automata.machines import Machine
from phonotax.automata.terms import MAX_STATES, fits_in_memory, pass_cost
from phonotax.learning.maxent import constants
from phonotax.phonology.lexicon import Lexicon


def affordable(machine: Machine, arcs: Ints, words: Lexicon, *, given: bool) -> bool:
    """Whether a machine may grow to one with these `arcs`. A `given` tier gets more room."""
    if len(arcs) <= max(len(machine), constants.FREE_STATES):
        return True
    longest = len(words.length_counts)
    states, work = (MAX_STATES, constants.GIVEN_TIER_WORK) if given else constants.FOUND_TIER_ROOM
    if not given:
        states = min(states, max(constants.FEWEST_STATES, len(words) // constants.WORDS_A_STATE))
    return (
        len(arcs) <= states and fits_in_memory(arcs, longest) and pass_cost(arcs, longest) <= work
    )
