"""Nonce words made to order.

generating    `generate`: a list of new words, or matches for given ones
matching      the table of matches for given words
nearest       the search for those matches
candidates    the words that they are chosen from
pseudohomophones  new spellings of real words
factorial     `design`: pairs and 2x2 sets that differ in chosen constraints
repairs       undoing one violation by changing one segment
request       the user's options, checked and turned into conditions
lists         the words that a user gives, to match or to avoid
conditions    tests that a word must pass, each with a name and perhaps a machine
scorers       the models that propose and score words, and their real words
real_words    what a nonce word must not be
likeness      when two words sound the same
faults        the pairs and clusters that real words lack
spelling      a spelling for each nonce word
distribution  a distribution over words, which can be conditioned and tilted
proposals     the proposal distributions for a request, from the narrowest to the widest
sampling      rejection sampling, and saying which condition is too tight
stimuli       the result, its measures, and how well its groups match
trials        dealing the words into lists
"""

from phonotax.analysis.generation.factorial import design
from phonotax.analysis.generation.generating import generate
from phonotax.analysis.generation.stimuli import Stimuli

__all__ = ["Stimuli", "design", "generate"]
