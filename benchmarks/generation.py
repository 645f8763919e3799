"""Nonce words: exact sampling, the quality of the default words, and speed against Wuggy.

python -m benchmarks.generation [--wuggy PYTHON]

PYTHON is an interpreter that has Wuggy and its `orthographic_english` data.
"""

import argparse
import itertools
import re
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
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


def matching(folder, wuggy):
    spellings = phonotax.read_lexicon("english").table["spelling"]
    chosen = spellings.gather(np.random.default_rng(0).choice(len(spellings), WORDS, replace=False))
    path = Path(folder, "words.txt")
    path.write_text("\n".join(["form", *chosen]), encoding="utf-8")
    stimuli = phonotax.generate(like=chosen.to_list(), n=MATCHES)
    gap = stimuli.balance.filter(measure="score", group="new")["difference"][0]
    figure("Matches less given words in score, in standard deviations", gap)
    ours = process_cost([*PHONOTAX, "generate", "--like", path, "-n", MATCHES], repeats=3)
    figure(f"CPU s for {MATCHES} matches of each of {WORDS} words, whole process", ours.cpu)
    theirs, how = STATED_WUGGY * WORDS, "stated baseline, not measured here"
    if wuggy:
        with tempfile.TemporaryFile("w+", encoding="utf-8") as printed:
            theirs = process_cost([wuggy, "-c", WUGGY, path], stdout=printed).cpu
            printed.seek(0)
            how = "it knew {} of the words, and found {} matches".format(*printed.read().split())
    figure("Times faster than Wuggy", theirs / ours.cpu, least=20, beside=f"{theirs:.1f} s; {how}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wuggy", metavar="PYTHON")
    wuggy = parser.parse_args().wuggy
    warnings.simplefilter("ignore", phonotax.PhonotaxWarning)
    exactness()
    english()
    refusals()
    with tempfile.TemporaryDirectory() as folder:
        matching(folder, wuggy)
    require_data()
    shona()


if __name__ == "__main__":
    main()
