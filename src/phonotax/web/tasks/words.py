"""Tasks that judge words."""

from dataclasses import replace

from phonotax.analysis import measures
from phonotax.web.calls import POSITIONAL
from phonotax.web.fields import TYPED, Menu, Text, Words
from phonotax.web.forms import Task
from phonotax.web.tasks.shared import FILE_OPTIONS, FORM, LEXICON, MODEL, NOTATION, READ_AS

_WORDS = Words(
    "words",
    "Words",
    "One on each line, or a table with a header. Its other columns are kept.",
    default=TYPED,
    typed_as="words.txt",
    required=True,
    ipa=True,
)
_READING = (replace(FORM, more=True, column_of="words"), READ_AS, NOTATION, *FILE_OPTIONS)
_PARTS = (
    Menu("combine", "Score by", labels={"": "All parts", "worst": "The worst part"}, more=True),
    Menu(
        "over",
        "Score only",
        labels={"": "The whole word", "onset": "The onset", "rhyme": "The rhyme"},
        more=True,
    ),
)
_NONCE_WORDS = {"words.text": "blɪk\nbwɪk\nbnɪk\nbdɪk\nlbɪk"}

EXPLAIN = Task(
    "explain",
    "Try a word",
    "Type a word, real or invented, and see how a model scores it and why.",
    "",
    (
        Text("word", "Word", option=POSITIONAL, default="bnɪk", ipa=True),
        MODEL,
        READ_AS,
        *_PARTS,
    ),
    examples=(
        *((word, {"word": word}) for word in ("blɪk", "bnɪk", "splɔɪθ", "S F IH1 N T")),
        ("frustration", {"word": "frustration", "model": "hayes2014"}),
    ),
)
SCORE = Task(
    "score",
    "Score a list",
    "Score many words at once, with one model or several side by side.",
    "Score",
    (_WORDS, replace(MODEL, label="Models", several=True), *_READING, *_PARTS),
    examples=(("From blick to lbick", _NONCE_WORDS),),
)
MEASURES = Task(
    "measures",
    "Measure wordlikeness",
    "Get neighbours, n-gram probabilities and the other standard measures in one table.",
    "Measure",
    (
        _WORDS,
        replace(
            LEXICON,
            label="Real words",
            option=None,
            prefixed=("form", "notation", "encoding", "sheet"),
        ),
        Menu(
            "only",
            "Only these",
            labels={name: name for name in measures.MEASURES},
            several=True,
            more=True,
        ),
        *_READING,
    ),
    examples=(("From blick to lbick", _NONCE_WORDS),),
)
