"""Tasks that make nonce words."""

from dataclasses import replace

from phonotax.analysis.measures import LEXICAL
from phonotax.web.calls import POSITIONAL
from phonotax.web.fields import TYPED, Flag, Lines, Menu, Number, Text, Words
from phonotax.web.forms import Task
from phonotax.web.tasks.shared import FILE_OPTIONS, FORM, MODEL, NOTATION, READ_AS, SEED

_MODELS = replace(
    MODEL, label="Models", hint="With several, each must accept the words.", several=True
)
_HOW_MANY = Number("n", "How many", option="-n", default="20")
_SYLLABLES = Text("syllables", "Syllables", example="any, or 2, or 1-3")
_MEASURES = {name: name for name in ("score", *LEXICAL)}
_CHOOSING = (
    Text("length", "Segments", example="any, or 5, or 4-6", more=True),
    Lines("require", "Must have", "A pattern on each line.", example="# s", ipa=True, more=True),
    Lines("ban", "Must not have", "A pattern on each line.", example="V V", ipa=True, more=True),
    Number("min_score", "Lowest score", whole=False, more=True),
    Number("max_score", "Highest score", whole=False, more=True),
    Text(
        "sounds",
        "Sounds like the group",
        "Tick a comparative model too.",
        example="Latinate",
        more=True,
    ),
    Words(
        "avoid", "Words to leave out", option="--avoid", typed_as="avoid.txt", ipa=True, more=True
    ),
    SEED,
)

GENERATE = Task(
    "generate",
    "Make words",
    "Make words that could exist and don't, to order or matched to words of yours.",
    "Make words",
    (
        _HOW_MANY,
        _SYLLABLES,
        Words(
            "like",
            "Words to match",
            "Each gets that many matches.",
            option="--like",
            typed_as="like.txt",
            ipa=True,
        ),
        _MODELS,
        *_CHOOSING,
        Menu(
            "match", "Match in", "By default, the score.", labels=_MEASURES, several=True, more=True
        ),
        Flag("exact", "Include poor words", "As often as the model draws them.", more=True),
        replace(FORM, more=True),
        READ_AS,
        NOTATION,
        *FILE_OPTIONS,
    ),
    examples=(
        ("Monosyllables", {"syllables": "1"}),
        ("Like table and window", {"n": "5", "like": TYPED, "like.text": "table\nwindow"}),
        ("Latinate", {"model": ["english", "hayes2014"], "sounds": "Latinate"}),
    ),
)
DESIGN = Task(
    "design",
    "Design stimuli",
    "Make pairs that differ in one constraint, or sets of four: neither of two, either, and both.",
    "Design",
    (
        Lines(
            "constraints",
            "Constraints",
            "One pattern for pairs, or two, each on its own line.",
            option=POSITIONAL,
            required=True,
            ipa=True,
        ),
        replace(_HOW_MANY, default="10"),
        _SYLLABLES,
        _MODELS,
        *_CHOOSING,
        Menu("measure", "Also report", labels=_MEASURES, several=True, more=True),
    ),
    examples=(
        ("Pairs with initial bn", {"constraints": "# b n"}),
        ("Two by two", {"constraints": "# b w\nl b #", "syllables": "1"}),
    ),
)
