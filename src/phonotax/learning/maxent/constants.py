"""The maxent learner's tuned numbers, by origin. They are the same for every lexicon."""

from typing import NamedTuple

# The accuracy schedule of Hayes and Wilson (2008), and the normal quantile of a 95% interval.

ACCURACY_SCHEDULE = (0.001, 0.01, 0.1, 0.2, 0.3)
CONFIDENCE_Z = 1.96

# Bans. These were set by reading the bans of English, Arabic, Finnish, Hawaiian, Navajo, Parupa,
# Malarky and a dozen other lexicons, and by how many recurred without a tenth of the words.
# A cost is in features, as in `search.readable`, and a share is of the lexicon's words.


class Exceptions(NamedTuple):
    ratio: float  # the O/E at which a ban is worth nothing
    share: float  # the most exceptions, for each word


PLAIN = Exceptions(0.06, 0.01)
SKELETAL = Exceptions(0.1, 0.04)  # a sequence of just C, V and edges
RELATED = Exceptions(0.12, 0.004)  # agreement or identity within a class, on a tier
HARMONY = Exceptions(0.25, 0.1)  # agreement of a whole tier, which compounds and loans break
WIDENED = Exceptions(0.15, 0.04)  # a plain ban with wider classes,
COMMON_SHARE = 0.005  # so long as no one sequence that it matches is this common
FREE_EXCEPTIONS = 3  # within any share
MOST_BANS, MOST_BROKEN = 40, 0.12  # the share of words that may break any ban

# A ban is worth E - O / ratio. Chance might give less than this, and this for each feature.
LEAST_BAN, LEAST_BAN_PER_FEATURE = 6.0, 2.5
ORDER_DISCOUNT = 0.6  # bans come in order of worth * exp(-this * cost),
LEAST_BAN_SHARE = 0.002  # down to this share
WIDENING_DISCOUNT = 0.1  # the same, among a ban's wider forms
IMPLIED = 0.95  # a ban goes if a later one matches this share of what it does

ANY_COST, ANCHOR_COST, THIRD_COST, RELATION_COST = 0.3, 0.3, 0.8, 0.5
TIER_COSTS = (0.2, 1.5)  # major and minor
# The dearest class in a slot: of a pair, on a minor tier, with a variable, and of three.
DEAREST_BANNED, DEAREST_ON_MINOR, DEAREST_RELATED, DEAREST_OF_THREE = 4.0, 2.2, 1.45, 1.65
MOST_OF_TWO, MOST_OF_THREE = 800, 80  # classes
LEAST_HALF = 0.15  # of a disagreement's expected count, in each of its two orders

# A minor tier is no dearer than this, and has at most this share of the consonants.
DEAREST_TIER, LARGEST_TIER = 1.55, 0.75
HARMONY_TIER_RATIO = 0.35  # the O/E of disagreement below which neutral vowels are worth skipping
FEW_NEUTRAL = 3  # more neutral vowels must be a class

# Words that obey only neighbouring segments: so many for each real one, up to so many.
LOCAL_WORDS = (8, 8000)
LOCAL_ALLOWANCE = 2.0  # a tier's expected count is at most this many times theirs
FEWEST_LEFT = 5  # with fewer of one length that obey the bans, that length counts for less

SHUFFLED_WORDS, SAME_MATCHES = 20_000, 0.8  # for stability: the Jaccard index of two bans

# Priors. The widths of bans are in units of sigma, on the segments and on a tier. The first was set
# by the fit to English and Polish ratings, and the second by Quechua nonce words.
BAN_WIDTHS = (0.1, 10)
LEAST_BAN_WEIGHT, BACKGROUND_SIGMA = 1.0, 1.0
HEAVIEST_START = 20  # of a stated weight that is refitted

# Tendencies. These were set by comparing held-out likelihood and the fit to ratings, across the
# English, Polish, Quechua, Shona and Turkish data of the benchmarks. Value is gain less a penalty.

SLOT_NATS, FEATURE_NATS = 11, 3  # for each slot, and for each feature of its class
PENALTY_SHARE = 0.005  # the penalty, as a share of the last constraint's gain
LEAST_PENALTY = 0.2
LEAST_SAVING = 1.2e-4  # the share of the held-out words' cost that each constraint must save

# The rest are heuristics. No comparison with other values is on record.

# A round, in shares of the value of its best constraint.
BATCH_SHARE = 0.5  # it adds constraints down to this share,
DROP_SHARE = 0.3  # drops those worth less than this share,
FIT_SHARE = 0.1  # and fits the weights to within this share
BATCH_GROWTH, SMALLEST_BATCH = 0.25, 6  # most additions: a share of the grammar, or this many
MOST_REFUSALS = 10  # candidates that a round may turn down on one tier,
REFUSED_DELAY = 3  # which then waits until values have fallen by this factor
LEAST_VALUE = 0.01  # nats
WAIVED_PENALTY = 1e-3  # only breaks ties

# Stopping.
MOST_BY_DEFAULT = 500  # constraints
PATIENCE = 3  # rounds with no new best
HELD_OUT_SHARE, SMALL_HELD_OUT_SHARE, SMALL_LEXICON = 0.1, 0.2, 5000
FEWEST_HELD_OUT = 10

# How near to their optimum the weights are fitted, in nats.
FIRST_TOLERANCE, ACCURACY_TOLERANCE, FINAL_TOLERANCE = 0.5, 0.05, 1e-6

# A minor tier is searched for tendencies if a pair on it gains so many nats, at so low an O/E.
LEAST_TIER_GAIN, MOST_TIER_RATIO, MOST_HARMONIES = 15, 0.7, 2
NEW_TIER_NATS = 8  # what a tier's first tendency must be worth: chance offers a few nats

# Limits on time. Work is the multiplications in a forward pass.
EXHAUSTIVE_CLASSES = 110  # the search grows with the cube of this
EXHAUSTIVE_BY_ACCURACY = 450
CLIMB_SEEDS = 150  # windows from which hill climbing starts, among the other classes
SEARCHED_LENGTHS = 0.99  # the share of words, shortest first, that tendencies are chosen on
EXACT_SYMBOLS, EXACT_WORK = 9, 2e8  # beyond either, a tier's expected trigrams are sampled
# A sample is this over the best value, as a multiple of the lexicon, within both of these ranges.
SAMPLE_NATS, SAMPLED_TIMES, SAMPLED_SEGMENTS = 50, (0.25, 8), (15_000, 400_000)
FOUND_TIER_ROOM, GIVEN_TIER_WORK = (200, 6e7), 6e8  # the states and work that tiers may lead to
MOST_REFITTED, REFIT_WORK, REFIT_TOLERANCE = 60, 1e9, 1e-3  # for what stated constraints add
FEWEST_STATES, WORDS_A_STATE = 20, 20  # a small lexicon gets fewer states
YIELDED_STATES = 25  # the most that a tier may lead to, if another has first claim
FREE_STATES = 12  # allowed whatever the work
