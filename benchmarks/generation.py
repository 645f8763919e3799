"""Nonce words: exact sampling, the quality of the default words, and speed against Wuggy.

python -m benchmarks.generation [--wuggy PYTHON] [--dictionary FILE]... [--taboo FILE]

PYTHON is an interpreter that has Wuggy and its `orthographic_english` data. A dictionary has the
columns spelling and form, and the taboo file has a word on each line: lists that the screen lacks.
"""

import argparse
import itertools
import re
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import chisquare

import phonotax
from benchmarks.common import DATA, PHONOTAX, cpu_seconds, figure, process_cost, require_data

# The low end of Wuggy's 0.7 to 1.4 s for a word, without its start-up.
STATED_WUGGY = 0.7
WORDS, MATCHES, DRAWS = 100, 10, 200_000
TOY = ["p a", "t a", "p i t", "t a p a", "a p", "t i t a", "p a t i", "i", "t a t", "p i p a t"]
WUGGY = """
import sys
from wuggy import WuggyGenerator
generator = WuggyGenerator()
generator.load("orthographic_english")
words = open(sys.argv[1], encoding="utf-8").read().split()[1:]
known = [word for word in words if generator.lookup_reference_segments(word)]
print(len(known), len(generator.generate_classic(known)))
"""


def forms(*arguments, **options):
    return phonotax.generate(*arguments, **options).words["form"].to_list()


def pairs(form):
    return set(itertools.pairwise(["#", *form.split(), "#"]))


def exactness():
    strings = [" ".join(s) for n in range(1, 5) for s in itertools.product("aipt", repeat=n)]
    grammar = phonotax.learn(TOY, constraints=["*C C", "*V V", "*on V: i a", "*# V"], sigma=1.0)
    trigrams = phonotax.learn(TOY, "ngram")
    logs = {
        grammar: grammar.score(strings)["log_probability"].to_numpy(),
        trigrams: trigrams.log_probability(trigrams._read(strings).lexicon),
    }
    for model, log_probabilities in logs.items():
        exact = np.exp(log_probabilities) / np.exp(log_probabilities).sum()
        drawn = Counter(forms(model, DRAWS, exact=True, repeats=True, length="1-4"))
        counts = np.array([drawn[string] for string in strings])
        distance = np.abs(counts / DRAWS - exact).sum() / 2
        figure(
            f"{model.kind}: chi-squared p, draws against {len(strings)} exact probabilities",
            chisquare(counts, DRAWS * exact).pvalue,
            least=0.001,
            beside=f"total variation {distance:.4f}",
        )


def shona():
    folder = DATA / "hw2008_shona"
    lexicon = phonotax.read_lexicon(folder / "lexicon.tsv", features=folder / "features.tsv")
    grammar, attested = phonotax.learn(lexicon), set().union(*map(pairs, lexicon.forms))
    for name, options in (("default", {"least": 90}), ("--exact", {})):
        words = forms(grammar, 1000, exact=not options)
        share = 100 * np.mean([pairs(word) <= attested for word in words])
        figure(f"Shona, {name}: % of 1,000 words with only attested bigrams", share, **options)


def english():
    real, words = phonotax.read_lexicon("english").forms.to_list(), forms(n=1000)

    def clusters(form):
        return set(re.split(r"[AEIOU]\w[012]", f"# {form} #"))

    attested = set().union(*map(clusters, real))
    share = 100 * np.mean([clusters(word) <= attested for word in words])
    figure("English: % of 1,000 words whose every consonant cluster is attested", share)


def heard(forms):
    """Stress aside, with cot and caught alike, and with one reduced vowel."""
    read = phonotax.load("hayes2014")._read(forms.to_frame("form"))
    said = read.lexicon.forms.str.replace_all("IH0", "AH0").str.replace_all(r"\d", "")
    return said.str.replace_all(r"AO($| [^R])", "AA$1"), read.readable


def nonwords(dictionaries, taboo):
    """The worst of three seeds."""
    sets = [phonotax.generate(n=1000, syllables="1-2", seed=seed).words for seed in range(3)]
    for path in dictionaries:
        real = pl.read_csv(path, separator="\t", infer_schema=False, quote_char=None)
        forms, readable = heard(real["form"])
        names = dict(zip(forms, real["spelling"].filter(readable), strict=True))
        found = [[names[form] for form in heard(w["form"])[0] if form in names] for w in sets]
        name = f"Of 1,000 nonwords, those that sound like a word of {'/'.join(path.parts[-2:])}"
        figure(name, max(map(len, found)), most=3, beside=" | ".join(map(" ".join, found)))
        new = [(~words["spelling"].is_in(real["spelling"].implode())).sum() for words in sets]
        figure("Those with a spelling that it lacks", min(new), least=990)
    if taboo:
        listed = taboo.read_text(encoding="utf-8").lower().split("\n")
        parts = [word for word in listed if len(word) > 3]
        whole = [words["spelling"].is_in(listed).sum() for words in sets]
        inside = [words["spelling"].str.contains_any(parts).sum() for words in sets]
        beside = f"{max(inside)} have one of 4 letters or more inside them"
        figure("Of 1,000 nonwords, those in the taboo list", max(whole), most=0, beside=beside)


def controls():
    def clusters(form):
        return set(re.split(r"[AEIOU]\w[012]", f"# {form} #"))

    attested = set().union(*map(clusters, phonotax.read_lexicon("english").forms))
    words = phonotax.design(["# d l", "m k #"], syllables=1, n=20).words
    own = words.filter(group="neither")
    faulty = sum(not clusters(form) <= attested for form in own["form"])
    figure(
        f"Of {len(own)} controls for # d l and m k #, those with an unseen cluster", faulty, most=0
    )
    best = words.group_by("item", maintain_order=True).agg(pl.col("score").max())["score"]
    figure("Those that score below one of their violations", (own["score"] < best).sum(), most=0)


def refusals():
    requests = {
        "3 syllables in 2 segments": {"length": 2, "syllables": 3},
        "5,000 words of 2 segments": {"length": 2, "n": 5000},
        "a score that no word has": {"min_score": 7.5},
    }

    def refused(options):
        try:
            phonotax.generate(**options)
        except phonotax.PhonotaxError:
            return
        raise AssertionError(f"{options} was not refused")

    for name, options in requests.items():
        figure(f"CPU s to refuse {name}", cpu_seconds(lambda o=options: refused(o))[1])


def given_words(folder, number):
    spellings = phonotax.read_lexicon("english").table["spelling"]
    chosen = spellings.gather(
        np.random.default_rng(0).choice(len(spellings), number, replace=False)
    )
    path = Path(folder, f"{number}.txt")
    path.write_text("\n".join(["spelling", *chosen]), encoding="utf-8")
    return path


def matching(folder, wuggy):
    path = given_words(folder, 120)
    close = phonotax.generate(like=path, within=0.25)
    command = [*PHONOTAX, "generate", "--like", path, "--within", 0.25]
    cost = process_cost(command, repeats=2, status=int(bool(close.unmatched)))
    beside = f"{len(close):,} matches; {len(close.unmatched)} words have fewer than {MATCHES}"
    figure("CPU s for --within 0.25 of 120 words, whole process", cost.cpu, most=5, beside=beside)
    path = given_words(folder, WORDS)
    stimuli = phonotax.generate(like=path, n=MATCHES)
    gap = stimuli.balance.filter(measure="score", group="new")["difference"][0]
    figure("Matches less given words in score, in standard deviations", gap)
    command = [*PHONOTAX, "generate", "--like", path, "-n", MATCHES]
    ours = process_cost(command, repeats=3, status=int(bool(stimuli.unmatched)))
    name = f"CPU s for {MATCHES} matches of each of {WORDS} words, whole process"
    figure(name, ours.cpu, beside=f"{stimuli.words['spelling'].count():,} matches with spellings")
    theirs, how = STATED_WUGGY * WORDS, "stated baseline, not measured here"
    if wuggy:
        with tempfile.TemporaryFile("w+", encoding="utf-8") as printed:
            theirs = process_cost([wuggy, "-c", WUGGY, path], stdout=printed).cpu
            printed.seek(0)
            how = "it knew {} of the words, and found {} matches".format(*printed.read().split())
    figure("Times faster than Wuggy", theirs / ours.cpu, least=30, beside=f"{theirs:.1f} s; {how}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wuggy", metavar="PYTHON")
    parser.add_argument("--dictionary", metavar="FILE", type=Path, action="append", default=[])
    parser.add_argument("--taboo", metavar="FILE", type=Path)
    options = parser.parse_args()
    warnings.simplefilter("ignore", phonotax.PhonotaxWarning)
    exactness()
    english()
    controls()
    refusals()
    with tempfile.TemporaryDirectory() as folder:
        matching(folder, options.wuggy)
    require_data()
    nonwords([DATA / "en_needle" / "lexicon.tsv", *options.dictionary], options.taboo)
    shona()


if __name__ == "__main__":
    main()
