"""The search over sequences of natural classes, for both the comparative and the absolute learner.

A learner brings n-gram cells with two additive sums, and a statistic of those sums.

    slots     what may fill a slot, and what each choice costs to state
    readable  the same, kept to the classes that a linguist would write
    frames    the shapes of pattern (tier, edges, gaps), and a candidate's text
    cells     the n-grams of a lexicon in one frame, with their sums
    climb     from seeds to good patterns, one slot at a time; any width
    bound     the best pattern of all, by branch and bound; dense trigram tables
"""
