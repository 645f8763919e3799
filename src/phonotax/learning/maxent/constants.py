"""The maxent learner's tuned numbers, by origin. They are the same for every lexicon."""

from typing import NamedTuple

# The accuracy schedule of Hayes and Wilson (2008), and the normal quantile of a 95% interval.

ACCURACY_SCHEDULE = (0.001, 0.01, 0.1, 0.2, 0.3)
CONFIDENCE_Z = 1.96

# Set by comparing held-out likelihood and the fit to ratings, across the English, Polish, Quechua,
# Shona and Turkish data of the benchmarks. A constraint's value is gain - penalty * cost.

SLOT_NATS, FEATURE_NATS = 11, 3  # a slot costs this much, and this for each feature of its class
PENALTY_SHARE = 0.005  # the penalty, as a share of the last constraint's gain
LEAST_PENALTY = 0.2

# The rest are heuristics. No comparison with other values is on record.

# A round, in shares of the value of its best constraint.
BATCH_SHARE = 0.5  # it adds constraints down to this share,
DROP_SHARE = 0.3  # drops those worth less than this share,
FIT_SHARE = 0.1  # and fits the weights to within this share
BATCH_GROWTH, SMALLEST_BATCH = 0.25, 6  # most additions: a share of the grammar, or this many
REFUSED_DELAY = 3
MOST_REFUSALS = 10  # candidates that a round may turn down
LEAST_VALUE = 0.01  # nats
WAIVED_PENALTY = 1e-3  # only breaks ties

# Stopping.
MOST_BY_DEFAULT = 500  # constraints
LEAST_SAVING = 1.2e-4  # the share of the held-out words' cost that each constraint must save
PATIENCE = 3  # rounds with no new best
HELD_OUT_SHARE, SMALL_HELD_OUT_SHARE, SMALL_LEXICON = 0.1, 0.2, 5000
FEWEST_HELD_OUT = 10

# How near to their optimum the weights are fitted, in nats.
FIRST_TOLERANCE, ACCURACY_TOLERANCE, FINAL_TOLERANCE = 0.5, 0.05, 1e-6

# Finding tiers.
MOST_HARMONIES, PROMISE, PROMISING_RATIO = 2, 15, 0.7
NEW_TIER_NATS = (
    8  # what its first constraint must be worth: among dozens of tiers, chance offers a few
)

# Limits on time. Work is the multiplications in a forward pass.
EXHAUSTIVE_CLASSES, EXHAUSTIVE_BY_ACCURACY = (
    150,
    450,
)  # complements included; the search grows with the cube of this
CLIMB_SEEDS = 150  # windows from which hill climbing starts, among the other classes
EXACT_SYMBOLS, EXACT_WORK = 9, 2e8  # beyond either, a tier's expected trigrams are sampled
SAMPLE_NATS, SAMPLED_TIMES, SAMPLED_SEGMENTS = 50, (0.25, 8), (15_000, 400_000)
SEARCHED_LENGTHS = 0.99
FOUND_TIER_ROOM, GIVEN_TIER_WORK = (
    (200, 6e7),
    6e8,
)  # the most states and work that tiers may lead to
FEWEST_STATES, WORDS_A_STATE = 20, 20
FREE_STATES = 12  # allowed whatever the work

# Bans.
MOST_BANS = 40


class Exceptions(NamedTuple):
    ratio: float
    share: float


PLAIN, SKELETAL = Exceptions(0.06, 0.01), Exceptions(0.1, 0.04)
RELATED, HARMONY = Exceptions(0.12, 0.004), Exceptions(0.25, 0.1)
FREE_EXCEPTIONS = 3
MOST_BROKEN = 0.12
LEAST_BAN, LEAST_BAN_PER_FEATURE, LEAST_BAN_SHARE = 6.0, 2.5, 0.002
ORDER_DISCOUNT, WIDENING_DISCOUNT = 0.6, 0.2
LOCAL_WORDS, FEWEST_LEFT, IMPLIED = (8, 8000), 5, 0.95
LOCAL_ALLOWANCE = 2.0
TIER_COSTS = (0.2, 1.5)
ANY_COST, ANCHOR_COST, THIRD_COST, RELATION_COST = 0.3, 0.3, 0.8, 0.5
DEAREST_BANNED, DEAREST_ANCHORED, DEAREST_ON_MINOR, DEAREST_RELATED = 4.0, 4.0, 2.2, 1.45
DEAREST_OF_THREE, MOST_OF_THREE = 1.65, 80

LEAST_HALF = 0.15
DEAREST_TIER, LARGEST_TIER = 1.55, 0.75
HARMONY_TIER_RATIO, FEW_NEUTRAL = 0.35, 3

BAN_LATITUDE = 10
HEAVIEST_START = 20
LEAST_BAN_WEIGHT, BACKGROUND_SIGMA = 1.0, 1.0
SHUFFLED_WORDS, SAME_MATCHES = 20_000, 0.8
