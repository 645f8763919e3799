"""Nonce words made to order.

generating   `generate`: a list of new words, or matches for given ones
factorial    `design`: pairs and 2x2 sets that differ in chosen constraints
request      the user's options, checked and turned into conditions
lists        the words that a user gives, to match or to avoid
conditions   tests that a word must pass, each with a name and perhaps an automaton
panel        which model proposes words, and which others must accept them
judges       one such model, and what the real words of its language are like
real_words   what counts as a real word, and as the same word
source       a distribution over strings, into which conditions can be built
ladder       the model's own source, or sources from its best words down to any
supply       drawing until there are enough words
refusals     saying which condition is too tight
matching     the nearest nonce words to given ones
matches      their table, with a row and a reason for each given word that lacks any
repairs      undoing one violation by changing one segment
measuring    the measures that groups are matched on
pronouncing  English words in IPA
stimuli      the result, and how well its groups match
"""

from phonotax.analysis.generation.factorial import design
from phonotax.analysis.generation.generating import generate
from phonotax.analysis.generation.stimuli import Stimuli

__all__ = ["Stimuli", "design", "generate"]
