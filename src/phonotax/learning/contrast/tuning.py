"""The comparative learner's tuned constants.

None comes from a paper. Unless its comment says otherwise, each was chosen by comparing about
120 variants of the learner on the lexicons and the Hungarian and English nonce words of
docs/figures.md. They were tuned together, so a comment gives a constant's purpose only.
"""

# The penalties, which docs/models/learning-comparative.md gives as a formula.

# The precision of the Gaussian prior for each unit of L1 strength, as in an elastic net.
# A firm prior steadies small lexicons, and the predictions for nonce words.
RIDGE, LEAST_RIDGE = 10.0, 0.05
# Of a prior that only keeps a stated weight finite during the search.
STATED_PRECISION = 0.02
# In a full grammar the L1 penalty is slight beside what a constraint gains. So that patterns stay
# short, each nat of description is penalised by this share of the gain of the last one cut.
# That gain is far larger in a short grammar, which takes the second share.
LENGTH_PENALTY_SHARES, SHORT = (0.07, 0.03), 50

# Description lengths, in nats.

# Frames: a tier or a gap is harder to state, and so is "anywhere in the word".
PLAIN_COST, MARKED_COST, SLIDING_COST = 1.0, 3.0, 1.0
SEGMENT_COST, EDGE_COST, SYLLABLE_COUNT_COST = 2.0, 1.0, 3.0
# A class costs the first, and the second for each feature that it feels like. A small class costs
# about what a list of its members does, and the third for each feature.
CLASS_COST, FEATURE_COST, SLIGHT_COST = 2.5, 1.8, 0.25
MAJOR_CLASS = 0.5  # what feels like fewer features, as C and V do, costs what a segment does
# A plainer class takes the place of one whose matches it changes by no more than this share.
RESTATED_SHARE = 0.05
# A position adds this multiple of minus the log of its smoothed share of the grammar's weight.
# It lets a grammar favour the word edge that decides.
POSITION_COST, POSITION_SMOOTHING = 3.0, 0.1

# The candidates.

# Slots in a window that slides, that ends the word, and that begins it.
SEGMENT_WIDTHS, VOWEL_WIDTHS, CONSONANT_WIDTHS = (5, 5, 4), (3, 4, 3), (3, 3, 2)
MOST_SYLLABLES = 8
SEEDS = 4  # of each shape of n-gram, in each frame, for each population
SEARCH_PRECISION = 0.25  # of the prior (sd 2) under which the search rates a sharper pattern
# New candidates in a step: this many more than one cut can take, up to a limit.
SHORTLIST_EXTRA, LONGEST_SHORTLIST = 20, 200

# The path of falling L1 strengths.

FIRST_STRENGTH = 1 / 40  # times the root of the number of words, and at least 1
DECAY, LEAST_STRENGTH = 0.7, 0.02
FINAL_REVISIONS = 4  # on all the words
REFIT_TOLERANCE = 5e-6  # nats a word
# A long grammar is cut in stages, since the quadratic model holds only nearby. A stage keeps the
# first share, and the last stage starts from about its inverse.
STAGE_SHARE, LAST_STAGE = 0.7, 1.43

# The choice of strength and size on held-out words.

FOLDS = 5
FEWEST_WORDS = 3  # of a population, for it to take part in the search
WORDS_SEARCHED = 20_000  # a limit on time: a large lexicon runs fewer of the folds
STANDARD_ERRORS = 2.0  # by which a grammar must beat one with nothing learned
PATIENCE = 2  # steps without gain
SLACK = 0.003  # the share of the loss with nothing learned that a simpler grammar may give up
# As multiples of the slack: the least gain that counts, the loss that a smaller size may add,
# and the loss at which no smaller size is tried.
LEAST_GAIN, SIZE_SLACK, HOPELESS_LOSS = 0.1, 0.5, 10
# By default: the first, and the others past these numbers of words. Three populations or more get
# the last. With fewer, 70,000 spliced English words lost to a search that ran on all of them.
MOST_CONSTRAINTS, LARGE = (100, 150, 200), (10_000, 40_000)
SIZES = (140, 100, 70, 50, 35, 25, 18, 15, 13, *range(11, -1, -1))
# Factors on the penalties, which are tried if the first leaves at most this share of the loss.
RELAXATIONS, RELAXED_LOSS = (0.2, 0.04, 0.008), 0.75
# Grammars are averaged from this size up. N-grams join if they leave this share of the loss.
AVERAGED_SIZE, DIFFUSE_LOSS = 25, 0.25
# In an average of grammars: the most of their constraints, and the share of variance they keep;
# and the most segment n-grams, the variance of their prior, and the rounds of finding them.
MOST_AVERAGED, CLASS_SHARE = 120, 0.6
MOST_NGRAMS, NGRAM_VARIANCE, NGRAM_ROUNDS = 200, 0.7, 4
# Limits on time: the words that the path, and the last revisions, run on. All fit the weights.
WORDS_ON_PATH, WORDS_AT_END = 25_000, 40_000
