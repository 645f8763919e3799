"""Tasks that count patterns and weigh tableaux."""

from dataclasses import replace

from phonotax.analysis.pattern_sets import WORD_PARTS
from phonotax.web.calls import POSITIONAL
from phonotax.web.fields import TYPED, Assignments, File, Flag, Menu, Number, Text
from phonotax.web.forms import Task
from phonotax.web.tasks.shared import FILE_OPTIONS, LEXICON, SEED

# Model-written: a final cluster is mostly simplified, and sometimes broken by a vowel.
_TABLEAUX = """\
input\tcandidate\tfrequency\t*Complex\tMax\tDep
pat\tpat\t38\t0\t0\t0
\tpa\t2\t0\t1\t0
pant\tpant\t4\t1\t0\t0
\tpan\t27\t0\t1\t0
\tpanit\t9\t0\t0\t1
"""
_PATTERNS = File(
    "rows",
    "Rows",
    "By default, onsets.",
    labels={part: part.title() for part in WORD_PARTS},
    typed_as="rows.txt",
    example="a pattern on each line",
    ipa=True,
)

SEARCH = Task(
    "search",
    "Search by pattern",
    "Find the words that match a pattern, and how common they are in each group.",
    "Search",
    (
        Text("pattern", "Pattern", option=POSITIONAL, required=True, ipa=True),
        replace(LEXICON, option=None),
        Text("by", "Count by column", example="label, if there is one", column_of="lexicon"),
    ),
    examples=(
        ("# s [+nasal]", {"pattern": "# s [+nasal]", "lexicon": "english-latinate"}),
        ("Three final consonants", {"pattern": "C C C #"}),
    ),
)
OBSERVED_EXPECTED = Task(
    "observed-expected",
    "Observed/expected",
    "See which sounds occur together more often than chance would have it, and which less.",
    "Count",
    (
        LEXICON,
        Text("tier", "Tier", "With C, pairs of successive consonants are counted.", ipa=True),
        _PATTERNS,
        replace(
            _PATTERNS,
            name="columns",
            label="Columns",
            hint="By default, codas.",
            typed_as="columns.txt",
        ),
        Number("least", "Fewest matches", "Rarer rows and columns are left out.", more=True),
        Menu(
            "among",
            "Reckon chance among",
            labels={"": "What is in the table", "all": "Everything"},
            more=True,
        ),
    ),
    examples=(
        (
            "Consonants that share a place",
            {
                "tier": "C",
                "rows": TYPED,
                "rows.text": "labial: {p,b,f,v,m}\ncoronal: {t,d,θ,ð,s,z,n}\nvelar: {k,ɡ,ŋ}",
            },
        ),
    ),
)
TABLEAU = Task(
    "tableau",
    "Tableaux",
    "Learn weights or a ranking from tableaux, or see what a grammar of yours predicts.",
    "Analyse",
    (
        File(
            "source",
            "Tableaux",
            "OTSoft, CSV or Excel: input, candidate, frequency, then violations.",
            option=POSITIONAL,
            typed_as="tableaux.txt",
            required=True,
            ipa=True,
        ),
        Menu(
            "theory",
            "Theory",
            labels={
                "": "Maxent",
                "hg": "Harmonic grammar",
                "ot": "Strict ranking",
                "all": "All, side by side",
            },
        ),
        Assignments(
            "weights",
            "Your weights",
            "With none, they are learned.",
            example="*Complex=5, Max=3, Dep=4",
        ),
        Text(
            "ranking",
            "Your ranking",
            example="*Complex >> Dep >> Max",
        ),
        File("constraints", "Patterns to count", typed_as="constraints.txt", ipa=True, more=True),
        File("predict", "Other tableaux to predict", more=True),
        Number("sigma", "Width of a Gaussian prior", whole=False, more=True),
        Number("folds", "Folds to cross-validate", more=True),
        SEED,
        *FILE_OPTIONS,
        Flag("negative_weights", "Allow negative weights", more=True),
    ),
    examples=(("A final cluster", {"source": TYPED, "source.text": _TABLEAUX}),),
)
