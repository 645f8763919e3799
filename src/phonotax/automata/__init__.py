"""Counting in words, and summing and sampling over all strings. Nothing here learns.

windows       the n-grams of a lexicon, as rows or as cells of a trigram table
boxes         constraints of up to three slots, as sums over that table
machines      finite-state machines that count matches or reject words, and their product
counters      counting a sequence from left to right, with its contexts and syllable edges
patterns      any pattern of sounds and lengths as a machine
terms         a set of constraints, laid out as one table and one machine
alphabet      the segments that strings are made of, and patterns as terms over them
distribution  P(word | length) for a table and a machine: normaliser, expected counts, samples
markov        n-gram models of any order, which are normalised at each step instead
"""
