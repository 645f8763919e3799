"""Tasks that judge words."""

from dataclasses import replace

from phonotax.analysis import measures
from phonotax.web.calls import POSITIONAL
from phonotax.web.fields import TYPED, File, Flag, Menu, Text, Words
from phonotax.web.forms import Task
from phonotax.web.tasks.shared import FILE_OPTIONS, FORM, LEXICON, MODEL, NOTATION, READ_AS, SEED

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
# Model-written, to show the layout of a file. No speaker gave them.
_MADE_UP_RATINGS = (
    "form,rating blɪk,5.8 stɪn,5.9 ɡɹɛl,5.6 fɹæp,5.7 plʌŋ,4.9 snɔɪk,4.1 θwæk,4.3 ʃlʌm,3.9 bwɪk,3.1 "
    "sfɪn,3.6 vlæk,3.4 pwʌdz,2.6 bnɪk,2.3 dlɛp,2.5 fnɑs,2.4 bzæk,1.8 lbɪk,1.3 ɹtʌf,1.4"
).replace(" ", "\n")

EXPLAIN = Task(
    "explain",
    "Try a word",
    "Type a word, real or invented, and see how a model scores it and why.",
    "",
    (
        Text("word", "Word", option=POSITIONAL, default="bnɪk", ipa=True),
        MODEL,
        READ_AS,
        NOTATION,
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
    "Get measures",
    "Get neighbours, n-gram probabilities and the other standard measures in one table.",
    "Measure",
    (
        _WORDS,
        replace(
            LEXICON,
            label="Real words",
            option=None,
            prefixed=("form", "notation", "encoding", "sheet"),
            refused=("where", "label_rule"),
        ),
        *_READING,
        Menu(
            "only",
            "Only these",
            labels={name: name for name in measures.MEASURES},
            several=True,
            more=True,
        ),
    ),
    examples=(("From blick to lbick", _NONCE_WORDS),),
)
RATINGS = Task(
    "ratings",
    "Fit ratings",
    "Find which models and constraints explain what speakers thought of your words.",
    "Fit",
    (
        File(
            "source",
            "Ratings",
            "A row for each word, or for each trial.",
            option=POSITIONAL,
            typed_as="ratings.txt",
            required=True,
            ipa=True,
        ),
        Text("rating", "Column of ratings", example="found by its name", column_of="source"),
        File(
            "constraints",
            "Constraints",
            "Each is one more predictor.",
            bundled="constraints",
            typed_as="constraints.txt",
            ipa=True,
        ),
        replace(MODEL, label="Models", several=True, required=False),
        replace(FORM, more=True, column_of="source"),
        Text("participant", "Column of participants", column_of="source", more=True),
        Text("predictor", "Column to predict from", column_of="source", more=True),
        Text("group", "Column of groups", column_of="source", more=True),
        Text("where", "Only words with", example="syllables = 1", ipa=True, more=True),
        File("features", "Feature chart", "For the constraints.", more=True),
        *_PARTS,
        READ_AS,
        NOTATION,
        *FILE_OPTIONS,
        SEED,
        Flag("z_scores", "Standardise each participant", more=True),
    ),
    examples=(("Made-up ratings", {"source": TYPED, "source.text": _MADE_UP_RATINGS}),),
    makes="regression",
)
