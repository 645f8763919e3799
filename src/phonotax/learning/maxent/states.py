"""Whether the sums over all strings stay cheap with one more constraint on a tier."""

from phonotax.arrays import Ints
from phonotax.automata.machines import Machine
from phonotax.automata.terms import MAX_STATES, fits_in_memory, pass_cost
from phonotax.learning.maxent import constants
from phonotax.phonology.lexicon import Lexicon


def affordable(machine: Machine, arcs: Ints, words: Lexicon, work: float) -> bool:
    """Whether a machine may grow to one with these `arcs`, at `work` multiplications a pass."""
    longest = len(words.length_counts)
    if len(arcs) <= max(len(machine), constants.FREE_STATES):
        return True
    fits = len(arcs) <= MAX_STATES and fits_in_memory(arcs, longest)
    return fits and pass_cost(arcs, longest) <= work
