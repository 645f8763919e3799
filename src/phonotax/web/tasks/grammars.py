"""Tasks that lead from a word list to a model."""

from dataclasses import replace

from phonotax.models.kinds import LEARNED
from phonotax.web.calls import POSITIONAL
from phonotax.web.fields import File, Flag, Lines, Menu, Number, Text
from phonotax.web.forms import Task
from phonotax.web.tasks.shared import FILE_OPTIONS, FORM, LEXICON, NOTATION, SEED

_KINDS = {
    "maxent": "Maxent grammar",
    "ngram": "N-gram",
    "positional": "Positional probability",
    "class-bigram": "Bigrams of natural classes",
    "constituent": "Onsets and rhymes",
    "neighbors": "Neighbours",
    "gnm": "Generalized neighbourhood",
    "wordlikeness": "Wordlikeness, from 1 to 7",
}
_CONSTRAINTS = File(
    "constraints",
    "Your own constraints",
    "With none, they are learned.",
    bundled="constraints",
    typed_as="constraints.txt",
    ipa=True,
)
_SIZE = Number("max_constraints", "Constraints to learn", example="automatic")
_KEEP_WEIGHTS = Flag("keep_weights", "Keep my weights", more=True)

CHECK = Task(
    "check",
    "Add a word list",
    "Bring transcriptions in IPA, ARPAbet or symbols of your own, and check how they were read.",
    "Read",
    (
        File(
            "lexicon",
            "Word list",
            option=POSITIONAL,
            bundled="lexicons",
            typed_as="lexicon.txt",
            required=True,
            ipa=True,
        ),
        replace(FORM, column_of="lexicon"),
        File("features", "Feature chart", "IPA and ARPAbet need none."),
        Text("weight", "Column of frequencies", example="each word once", column_of="lexicon"),
        *FILE_OPTIONS,
        Menu(
            "distinct",
            "Count",
            labels={"": "Every row", "entries": "Identical rows once", "forms": "Homophones once"},
            more=True,
        ),
        NOTATION,
        Text("where", "Only words with", example="syllables = 1", ipa=True, more=True),
        File("label_rule", "Label by a rule", bundled="rules", typed_as="rule.txt", more=True),
        Flag("log_weight", "Use ln(1 + frequency)", more=True),
        Menu(
            "ignore",
            "Leave off",
            labels={"stress": "Stress", "tone": "Tone"},
            several=True,
            more=True,
        ),
    ),
    examples=(("English monosyllables", {"lexicon": "english", "where": "syllables = 1"}),),
)
_MAXENT = (
    _SIZE,
    replace(_CONSTRAINTS, example="*[+nasal] [-voice]"),
    Lines("tier", "Tiers", "auto, none, or a class on each line.", example="auto", more=True),
    SEED,
    _KEEP_WEIGHTS,
    Flag("extend", "Learn more beside mine", more=True),
)
LEARN = Task(
    "learn",
    "Learn a grammar",
    "Find which sound sequences a language avoids, and how strongly.",
    "Learn",
    (
        LEXICON,
        Menu(
            "kind", "Kind of model", labels={k: _KINDS.get(k, k) for k in LEARNED}, default="maxent"
        ),
        *(replace(field, when=("kind", "maxent")) for field in _MAXENT),
        Number(
            "order", "Length of an n-gram", example="usual", when=("kind", "ngram", "positional")
        ),
        Menu(
            "smoothing",
            "Smoothing",
            labels={
                "": "The usual",
                "witten-bell": "Witten-Bell",
                "add-one": "Add one",
                "none": "None",
            },
            when=("kind", "ngram", "positional", "constituent"),
        ),
    ),
    examples=(("Twenty constraints of English", {"max_constraints": "20"}),),
    makes="maxent",
)
COMPARE = Task(
    "compare",
    "Compare groups",
    "Learn what tells groups of words apart: loans from native words, nouns from verbs.",
    "Compare",
    (
        replace(LEXICON, default="english-latinate"),
        Text("label", "Column of groups", example="label", column_of="lexicon"),
        replace(_SIZE, word="auto"),
        replace(_CONSTRAINTS, example="prefer Native if # s [+nasal]"),
        Text(
            "folds",
            "Test on unseen words",
            "A number of folds, such as 5, or their column.",
            column_of="lexicon",
            more=True,
        ),
        Text(
            "counts",
            "Columns of counts",
            "In place of a column of groups.",
            example="back,front",
            more=True,
        ),
        Menu(
            "method",
            "Method",
            labels={"": "One comparative grammar", "absolute": "A grammar for each group"},
            more=True,
        ),
        Number(
            "sigma", "Shrink my weights", "The width of a Gaussian prior.", whole=False, more=True
        ),
        SEED,
        _KEEP_WEIGHTS,
    ),
    examples=(
        ("Hayes's Latinate grammar", {"constraints": "hayes2014"}),
        ("Learn twelve constraints", {"max_constraints": "12"}),
    ),
    makes="comparison",
)
SHOW = Task(
    "show",
    "Open a model",
    "Open a model that you downloaded earlier, or look inside a bundled one.",
    "Open",
    (File("source", "Model", option=POSITIONAL, bundled="models", required=True),),
    examples=(
        ("English", {"source": "english"}),
        ("Hayes's Latinate grammar", {"source": "hayes2014"}),
    ),
)
