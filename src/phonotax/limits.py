"""Limits on input, each far above real use. Past one, the refusal is quick."""

WORD_SEGMENTS = 200
INVENTORY = 1_000
# Before the words with the rarest are left out.
SYMBOLS = 10_000
# The unused rows of a chart count as segments of the language only if it is no longer.
SHORT_CHART = 160
CLASS_BIGRAM_INVENTORY = 400
CLASS_BIGRAM_CLASSES = 10_000
FEATURES = 500
NATURAL_CLASSES = 50_000
PATTERN_BINDINGS = 5_000
PATTERN_CHARACTERS = 10_000
PATTERN_NESTING = 20
PATTERN_SLOTS = 500
POPULATIONS = 50
WEIGHT = 1e15
TABLE_BYTES = 500_000_000
TABLE_COLUMNS = 16_384
TABLE_CELLS = 100_000_000
MODEL_BYTES = 200_000_000
UPLOAD_BYTES = 50_000_000
