"""The maxent learner's tuned numbers, by origin. They are the same for every lexicon."""

# The accuracy schedule of Hayes and Wilson (2008), and the normal quantile of a 95% interval.

ACCURACY_SCHEDULE = (0.001, 0.01, 0.1, 0.2, 0.3)
CONFIDENCE_Z = 1.96

# Set by comparing held-out likelihood and the fit to ratings, across the English, Polish, Quechua,
# Shona and Turkish data of the benchmarks. A constraint's value is gain - penalty * cost.

SLOT_COST = 10  # nats beside its class's own, so that shorter windows come first
PENALTY_SHARE = 0.005  # the penalty, as a share of the last constraint's gain
LEAST_PENALTY = 0.2

# The rest are heuristics. No comparison with other values is on record.

# A round, in shares of the value of its best constraint.
BATCH_SHARE = 0.5  # it adds constraints down to this share,
DROP_SHARE = 0.3  # drops those worth less than this share,
FIT_SHARE = 0.1  # and fits the weights to within this share
BATCH_GROWTH, SMALLEST_BATCH = 0.25, 6  # most additions: a share of the grammar, or this many
MOST_REFUSALS = 20  # candidates that a round may turn down
LEAST_VALUE = 0.01  # nats
WAIVED_PENALTY = 1e-3  # only breaks ties

# Stopping.
MOST_BY_DEFAULT = 500  # constraints
LEAST_SAVING = 2e-4  # the share of the held-out words' cost that each constraint must save
PATIENCE = 3  # rounds with no new best
HELD_OUT_SHARE, SMALL_HELD_OUT_SHARE, SMALL_LEXICON = 0.1, 0.2, 5000
FEWEST_HELD_OUT = 10

# How near to their optimum the weights are fitted, in nats.
FIRST_TOLERANCE, ACCURACY_TOLERANCE, FINAL_TOLERANCE = 0.01, 0.05, 1e-6

# Finding tiers.
MAX_FOUND_TIERS = 4
NEW_TIERS_AT_ONCE = 2
NEW_TIER_LEAD = 1.5  # how far a new tier's first constraint must outdo every other
NEW_TIER_NATS = 8  # and what it must be worth: among dozens of tiers, chance offers a few nats
SIMPLEST_TIERS = 24  # classes that are always ranked as tiers
SIMPLEST_CLASSES = 300  # classes in the two-slot constraints that tiers are ranked by
SKIP_PAIRS = 30  # rare patterns X [] Y that suggest a tier
REFINED_TIERS, SIMILAR_TIERS = 3, 6  # for the best few tiers, so many similar ones are ranked too

# Limits on time. Work is the multiplications in a forward pass.
EXHAUSTIVE_CLASSES = 450  # complements included; the search grows with the cube of this
CLIMB_SEEDS = 150  # windows from which hill climbing starts, among the other classes
EXACT_SYMBOLS, EXACT_WORK = 9, 2e8  # beyond either, a tier's expected trigrams are sampled
SAMPLED_SEGMENTS = 400_000
FOUND_TIER_WORK, GIVEN_TIER_WORK = 1e8, 6e8  # the most that a tier's constraints may lead to
FREE_STATES = 12  # allowed whatever the work
