"""Each view of the page: a verb, with the labels and the order of its main fields."""

from dataclasses import replace

from phonotax.analysis import measures
from phonotax.analysis.orthography import ORTHOGRAPHIC
from phonotax.analysis.pattern_sets import WORD_PARTS
from phonotax.models.kinds import DEFAULT_MODEL
from phonotax.web.fields import (
    TYPED,
    Assignments,
    Field,
    Label,
    Menu,
    NamedValues,
    RealWords,
    SavedModel,
    Sides,
    TypedWords,
    WordList,
)
from phonotax.web.forms import SHARED_LABELS, Task

_KINDS = {
    "maxent": "Maxent grammar",
    "ngram": "N-gram",
    "positional": "Positional probability",
    "class-bigram": "Bigrams of natural classes",
    "constituent": "Onsets and rhymes",
    "neighbors": "Neighbours",
    "gnm": "Generalized neighbourhood",
    "wordlikeness": "Wordlikeness, from 1 to 7",
    "spelling": "Reading and spelling",
}
_LEXICON = Label(
    "lexicon",
    "Word list",
    field=WordList,
    filled="english",
    needed=True,
    hint="",
)
_REAL_WHERE = Label("where", "Only real words with", hint="Narrows the list of real words.")
_MODEL = Label("model", "Model", field=SavedModel, filled=DEFAULT_MODEL, needed=True, hint="")
_MODELS = replace(_MODEL, label="Models")
_MAKERS = replace(_MODELS, hint="With several, each must accept the words.")
_CONSTRAINTS = Label("constraints", "Your own constraints", typed=True, ipa=True)
_SIZE = Label(
    "max_constraints",
    "Constraints to learn",
    hint="A number, or auto for as many as help on held-out words. "
    "Empty means auto, or none if you give your own.",
)
_WORDS = Label(
    "words",
    "Words",
    field=TypedWords,
    filled=TYPED,
    typed=True,
    needed=True,
    ipa=True,
    hint="One on each line, or a table with a header.",
)
_NONCE_WORDS = (("From blick to lbick", {"words.text": "blɪk\nbwɪk\nbnɪk\nbdɪk\nlbɪk"}),)
# Model-written, to show the layout of a file. No speaker gave them.
_MADE_UP_RATINGS = (
    "form,rating blɪk,5.8 stɪn,5.9 ɡɹɛl,5.6 fɹæp,5.7 plʌŋ,4.9 snɔɪk,4.1 θwæk,4.3 ʃlʌm,3.9 bwɪk,3.1 "
    "sfɪn,3.6 vlæk,3.4 pwʌdz,2.6 bnɪk,2.3 dlɛp,2.5 fnɑs,2.4 bzæk,1.8 lbɪk,1.3 ɹtʌf,1.4"
).replace(" ", "\n")
# Model-written: a final cluster is mostly simplified, and sometimes broken by a vowel.
_TABLEAUX = """\
input\tcandidate\tfrequency\t*Complex\tMax\tDep
pat\tpat\t38\t0\t0\t0
\tpa\t2\t0\t1\t0
pant\tpant\t4\t1\t0\t0
\tpan\t27\t0\t1\t0
\tpanit\t9\t0\t0\t1
"""

CHECK = Task(
    "check",
    "Add a word list",
    "Bring transcriptions in IPA, ARPAbet or symbols of your own, and check how they were read.",
    "Read",
    (
        Label("lexicon", "Word list", typed=True, ipa=True, hint=""),
        *(SHARED_LABELS[name] for name in ("form", "features", "weight")),
    ),
    examples=(("English monosyllables", {"lexicon": "english", "where": "syllables = 1"}),),
)
LEARN = Task(
    "learn",
    "Learn a grammar",
    "Find which sound sequences a language avoids, and how strongly.",
    "Learn",
    (
        _LEXICON,
        Label("kind", "Kind of model", names=_KINDS, filled="maxent"),
        _SIZE,
        replace(_CONSTRAINTS, example="*[+nasal] [-voice]"),
        Label("order", "Length of an n-gram", example="usual"),
        Label(
            "smoothing",
            "Smoothing",
            names={"witten-bell": "Witten-Bell", "add-one": "Add one", "none": "None"},
        ),
    ),
    (
        Label("tier", "Tiers", example="[+syllabic]", ipa=True),
        Label("extend", "Learn more beside mine"),
        Label("sigma", "Width of the prior"),
        Label(
            "selection",
            "Choose constraints by",
            names={"gain": "Gain", "2008": "Accuracy, as Hayes and Wilson"},
        ),
        Label("projections", "File of tiers"),
        Label("choice", "Chance within a class", names={"uniform": "Equal", "corpus": "By count"}),
        Label("sensitivity", "Sensitivity to distance"),
        Label("indel_cost", "Cost of a gap"),
    ),
    (("Twenty constraints of English", {"max_constraints": "20"}),),
    makes="maxent",
    refers=(CHECK,),
)
EXPLAIN = Task(
    "explain",
    "Try a word",
    "Type a word, real or invented, and see how a model scores it and why.",
    "",
    (Label("word", "Word", field=Field, filled="bnɪk", ipa=True), _MODEL),
    (
        Label(
            "column",
            "Other facts of the word",
            field=NamedValues,
            example="frequency=12",
            hint="For a model that was fitted to columns of yours: a column's name and value.",
        ),
    ),
    examples=(
        *((word, {"word": word}) for word in ("blɪk", "bnɪk", "splɔɪθ", "S F IH1 N T")),
        ("frustration", {"word": "frustration", "model": "hayes2014"}),
    ),
    without=("form", "encoding", "sheet"),
    refers=(CHECK, LEARN),
)
SCORE = Task(
    "score",
    "Score a list",
    "Score many words at once, with one model or several side by side.",
    "Score",
    (_WORDS, _MODELS),
    examples=_NONCE_WORDS,
    refers=(CHECK, LEARN),
)
_SPELLER = replace(_MODEL, filled="english-spelling", hint=None)
TRANSCRIBE = Task(
    "transcribe",
    "Transcribe",
    "Turn spellings into sounds: from the dictionary, or else by a guess.",
    "Transcribe",
    (replace(_WORDS, label="Spellings", ipa=False), _SPELLER),
    (Label("column", "Column of spellings", example="found by its name"),),
    (("Real and invented", {"words.text": "children\nread\nglump\nbnick"}),),
    refers=(LEARN, CHECK),
)
SPELL = Task(
    "spell",
    "Spell",
    "Turn sounds into spellings, for real words or invented ones.",
    "Spell",
    (replace(_WORDS, label="Transcriptions"), _SPELLER),
    examples=_NONCE_WORDS,
    refers=(LEARN, CHECK),
)
MEASURES = Task(
    "measures",
    "Get measures",
    "Get neighbours, n-gram probabilities and the other standard measures in one table.",
    "Measure",
    (_WORDS, replace(_LEXICON, label="Real words", field=RealWords)),
    (
        Label(
            "only",
            "Only these",
            hint="With none ticked, you get all.",
            field=Menu,
            names={name: name for name in measures.MEASURES},
        ),
        _REAL_WHERE,
    ),
    _NONCE_WORDS,
    refers=(CHECK,),
)
COMPARE = Task(
    "compare",
    "Compare groups",
    "Learn what tells groups of words apart: loans from native words, nouns from verbs.",
    "Compare",
    (
        replace(_LEXICON, filled="english-latinate"),
        Label(
            "label",
            "Column of groups",
            example="label",
            hint="The column that says which group each word is in.",
        ),
        _SIZE,
        replace(
            _CONSTRAINTS,
            example="prefer Native if # s [+nasal]",
            hint="Constraints to weight. With none, they are learned.",
        ),
    ),
    (
        Label(
            "folds",
            "Folds of unseen words",
            example="none; try 5",
            hint="To test on held-out words: a number of folds, or the column that has them.",
        ),
        Label("versus", "A second word list", hint="Each list is then a group."),
        Label("confirm", "Test learned constraints on half"),
        Label("group", "Column of word families", example="found by their forms"),
        Label("affixes", "Affixes to set aside", field=Field, example="un-,-ness"),
        Label("stems", "Column of stems"),
        Label("whole_words", "Learn from whole words"),
        Label("unlabelled", "Group that means unknown"),
        Label("counts", "Columns of counts", field=Field, example="back,front"),
        Label(
            "method", "Method", names={"direct": "One grammar", "absolute": "One for each group"}
        ),
        Label(
            "kind",
            "Each group's model",
            names={"": "Maxent grammar"} | _KINDS,
            hint="With the method “One for each group”.",
        ),
        Label(
            "sides",
            "Another model for a group",
            field=Sides,
            example="Native=gnm",
            hint="A group, and a kind of model or the name of one of yours.",
        ),
        Label("sigma", "Shrink my weights"),
        Label(
            "prior",
            "Groups are expected",
            names={"equal": "Equally often", "size": "By their sizes"},
            hint="With the method “One for each group”.",
        ),
    ),
    (
        ("Hayes's Latinate grammar", {"constraints": "hayes2014"}),
        ("Learn twelve constraints", {"max_constraints": "12"}),
    ),
    makes="comparison",
    refers=(CHECK, LEARN),
)
STRATA = Task(
    "strata",
    "Find strata",
    "Find the layers of a vocabulary, such as native words and loans, with no labels or a few.",
    "Find strata",
    (
        _LEXICON,
        Label("strata", "Number of strata", example="automatic"),
        Label("label", "Column of known strata", example="blank where unknown"),
    ),
    (
        Label("min_gain", "Least gain for a stratum, in %"),
        Label("max_constraints", "Constraints to explain them"),
        Label("group", "Column of word families", example="found by their forms"),
    ),
    (("The strata of English", {"lexicon": "english"}),),
    makes="strata",
    refers=(CHECK, COMPARE),
)
SHOW = Task(
    "show",
    "Open a model",
    "Open a model that you downloaded earlier, or look inside a bundled one.",
    "Open",
    (Label("source", "Model", hint=""),),
    examples=(
        ("English", {"source": "english"}),
        ("Hayes's Latinate grammar", {"source": "hayes2014"}),
    ),
    refers=(COMPARE, LEARN, STRATA, CHECK),
)
_HOW_MANY = Label("n", "How many", filled="20", hint="In all, or for each word to match.")
_SYLLABLES = Label("syllables", "Syllables", example="any, or 2, or 1-3", hint="")
_MEASURES = {name: name for name in ("score", *measures.LEXICAL, "uci", *ORTHOGRAPHIC)}
_CHOOSING = (
    Label("length", "Segments", example="any, or 5, or 4-6", hint=""),
    Label("require", "Must have", example="# s", ipa=True),
    Label("ban", "Must not have", example="V V", ipa=True),
    Label("min_score", "Lowest score", hint=""),
    Label("max_score", "Highest score", hint=""),
    Label("sounds", "Sounds like the group", example="Latinate"),
    Label("spelling", "No spellings", hint="Give the sounds alone."),
    Label("avoid", "Words to leave out", field=TypedWords, typed=True, ipa=True),
    Label("lexicon", "Real words"),
    _REAL_WHERE,
    Label("lists", "Deal into lists", example="2"),
    Label(
        "confidence", "Least probability", hint="How surely each word must sound like the group."
    ),
)
GENERATE = Task(
    "generate",
    "Make words",
    "Make words that could exist and don't, to order or matched to words of yours.",
    "Make words",
    (
        _HOW_MANY,
        _SYLLABLES,
        Label("like", "Words to match", field=TypedWords, typed=True, ipa=True),
        _MAKERS,
    ),
    (
        *_CHOOSING,
        Label("match", "Match in", field=Menu, names=_MEASURES),
        Label("within", "Farthest match, in SDs", example="1"),
        Label("exact", "Include poor words", models=("maxent", "ngram")),
        Label("repeats", "Allow repeats and real words"),
        Label("pseudohomophones", "Respell real words, as brane"),
    ),
    (
        ("Monosyllables", {"syllables": "1"}),
        ("Like table and window", {"n": "5", "like": TYPED, "like.text": "table\nwindow"}),
        ("Latinate", {"model": ["english", "hayes2014"], "sounds": "Latinate"}),
    ),
    refers=(CHECK, LEARN),
)
DESIGN = Task(
    "design",
    "Design stimuli",
    "Make pairs that differ in one constraint, or sets of four: neither of two, either, and both.",
    "Design",
    (
        Label(
            "constraints",
            "Constraints",
            example="# b n",
            ipa=True,
            hint="One pattern for pairs, or two for sets of four.",
        ),
        replace(_HOW_MANY, filled="10", hint="Pairs, or sets."),
        _SYLLABLES,
        _MAKERS,
    ),
    (*_CHOOSING, Label("measure", "Also report", field=Menu, names=_MEASURES)),
    (
        ("Pairs with initial bn", {"constraints": "# b n"}),
        ("Two by two", {"constraints": "# b w\nl b #", "syllables": "1"}),
    ),
    refers=(CHECK, LEARN),
)
RATINGS = Task(
    "ratings",
    "Fit ratings",
    "Find which models and constraints explain what speakers thought of your words.",
    "Fit",
    (
        Label("source", "Ratings", typed=True, ipa=True),
        Label("rating", "Column of ratings", example="found by its name"),
        replace(_CONSTRAINTS, label="Constraints", hint="Each is a predictor."),
        Label("predictor", "Columns to predict from"),
        replace(_MODELS, needed=False),
    ),
    (
        Label("participant", "Column of participants"),
        Label("item", "Columns of items"),
        Label("versus", "Column of second forms"),
        Label(
            "response",
            "Kind of mixed model",
            names={
                "": "Automatic",
                "linear": "Linear",
                "binary": "Yes or no",
                "ordinal": "Ordinal",
            },
        ),
        Label("slopes", "Random slopes", names={"all": "All", "none": "None"}),
        Label("folds", "Folds to cross-validate"),
        Label("group", "Columns of groups"),
        Label("z_scores", "Standardise each participant"),
    ),
    (("Made-up ratings", {"source": TYPED, "source.text": _MADE_UP_RATINGS}),),
    makes="regression",
    refers=(CHECK, LEARN),
)
SEARCH = Task(
    "search",
    "Search by pattern",
    "Find the words that match a pattern, and how common they are in each group.",
    "Search",
    (
        Label("pattern", "Pattern", example="# s [+nasal]", ipa=True, hint=""),
        _LEXICON,
        Label("by", "Count by column", example="label", hint="A column of groups, to count apart."),
    ),
    examples=(
        ("# s [+nasal]", {"pattern": "# s [+nasal]", "lexicon": "english-latinate"}),
        ("Three final consonants", {"pattern": "C C C #"}),
    ),
    refers=(CHECK,),
)
_WORD_PARTS = {part: part.title() for part in WORD_PARTS}
_ROWS = Label(
    "rows",
    "Rows",
    names={"": "Onsets, or the tier's segments"} | _WORD_PARTS,
    hint="An onset begins a word, and a nucleus, coda or rhyme is of its last syllable.",
    typed=True,
    example="a pattern on each line",
    ipa=True,
)
OBSERVED_EXPECTED = Task(
    "observed-expected",
    "Observed/expected",
    "See which sounds occur together more often than chance would have it, and which less.",
    "Count",
    (
        _LEXICON,
        Label("tier", "Tier", ipa=True),
        _ROWS,
        replace(
            _ROWS,
            name="columns",
            label="Columns",
            names={"": "Codas, or on a tier the rows"} | _WORD_PARTS,
            hint="Nuclei by nuclei counts successive vowels.",
        ),
    ),
    (
        Label("least", "Fewest matches"),
        Label(
            "among",
            "Reckon chance among",
            names={"table": "What is in the table", "all": "Everything"},
            hint="",
        ),
        Label(
            "correction",
            "Correct p-values by",
            names={
                "holm": "Holm",
                "bonferroni": "Bonferroni",
                "fdr": "False discovery rate",
                "none": "Nothing",
            },
        ),
        Label("confidence", "Level of the intervals", example="0.95"),
    ),
    (
        (
            "Consonants that share a place",
            {
                "tier": "C",
                "rows": TYPED,
                "rows.text": "labial: {p,b,f,v,m}\ncoronal: {t,d,θ,ð,s,z,n}\nvelar: {k,ɡ,ŋ}",
            },
        ),
    ),
    refers=(CHECK,),
)
TABLEAU = Task(
    "tableau",
    "Tableaux",
    "Learn weights or a ranking from tableaux, or see what a grammar of yours predicts.",
    "Analyse",
    (
        Label("source", "Tableaux", typed=True, ipa=True),
        Label(
            "theory",
            "Theory",
            names={
                "": "Automatic",
                "maxent": "Maxent",
                "hg": "Harmonic grammar",
                "ot": "Strict ranking",
                "all": "All, side by side",
            },
            hint="By default maxent, or a strict ranking if you type one.",
        ),
        Label(
            "weights",
            "Your weights",
            field=Assignments,
            example="Max=3, Dep=4",
            hint="Evaluate under these, in place of learning any.",
        ),
        Label(
            "ranking",
            "Your ranking",
            example="*Complex >> Dep, Max",
            hint="Or the word columns, to rank them from left to right.",
        ),
    ),
    (
        replace(_CONSTRAINTS, label="Patterns to count"),
        Label("predict", "Other tableaux to predict"),
        Label("mu", "Mean of a Gaussian prior"),
        Label(
            "sigma",
            "Width of a Gaussian prior",
            hint="Its standard deviation: one for all, or as weights.",
        ),
        Label("prior", "Table of priors"),
        Label("faithfulness", "Faithfulness constraints", example="Max, Dep"),
        Label(
            "without",
            "Compare with a fit without",
            example="Max, Dep",
            hint="The constraints that a smaller fit lacks.",
        ),
        Label("simulations", "Simulations, for intervals"),
        Label("hold_out", "Hold out", names={"responses": "Responses", "inputs": "Whole inputs"}),
        Label("try_mu", "Means to try", hint="A mean of the prior, to cross-validate."),
        Label("try_sigma", "Widths to try", hint="A width of the prior, to cross-validate."),
        Label("folds", "Folds to cross-validate"),
        Label("negative_weights", "Allow negative weights"),
    ),
    (("A final cluster", {"source": TYPED, "source.text": _TABLEAUX}),),
)

MENU = {
    "Words": (EXPLAIN, SCORE, MEASURES, TRANSCRIBE, SPELL),
    "Grammars": (CHECK, LEARN, COMPARE, STRATA, SHOW),
    "Experiments": (GENERATE, DESIGN, RATINGS),
    "Patterns": (SEARCH, OBSERVED_EXPECTED, TABLEAU),
}
# A typed word is answered at once, so it is no job.
TASKS = {task.verb: task for tasks in MENU.values() for task in tasks if task is not EXPLAIN}
