"""A joint model of letters and sounds (Bisani and Ney 2008), which both reads and spells.

alignment   pairing each word's letters with its sounds, by expectation maximisation
kneser_ney  smoothed n-grams of those pairs, from left to right and from right to left
decoding    the likeliest sequences of pairs that have given letters, or given sounds
pairs       the aligned training words, and the guesses that they give
speller     known words first and then guesses, and the bundled English speller
reading     which of the words that a user gives are spellings, and how each is said
"""
