"""Are the rules of invented languages found as bans? `python -m benchmarks.invented`

Words are drawn at random, and kept if they obey their language's rules. No research data is needed.
"""

import warnings
from pathlib import Path

from benchmarks.common import figure

# isort: split
import numpy as np

import phonotax

SEEDS, DRAWN, TRAINING, TESTED = range(5), 60_000, 2_000, 300


def random_words(consonants, vowels, rng):
    """One to four syllables, with up to two consonants on either side, and uneven frequencies."""
    syllables = rng.choice([1, 2, 3, 4], DRAWN, p=[0.02, 0.18, 0.4, 0.4])
    onsets, codas = (
        rng.choice(3, syllables.sum(), p=p) for p in ([0.12, 0.78, 0.1], [0.7, 0.27, 0.03])
    )
    sizes = np.column_stack([onsets, np.ones_like(onsets), codas])
    is_vowel = np.repeat(np.tile([False, True, False], len(sizes)), sizes.ravel())

    def segments(symbols):
        shares = rng.permutation(np.arange(2, len(symbols) + 2) ** -0.7)
        return rng.choice(symbols, len(is_vowel), p=shares / shares.sum())

    symbols = np.where(is_vowel, segments(vowels), segments(consonants))
    ends = sizes.sum(axis=1).cumsum()[syllables.cumsum() - 1]
    return phonotax.read_lexicon([*dict.fromkeys(map(" ".join, np.split(symbols, ends[:-1])))])


def trial(consonants, vowels, rules, seed):
    """The bans, the share of new legal words that break one, and the share of rules found.

    A rule is found if 95% of the words that break it alone break a ban.
    """
    words = random_words(consonants, vowels, np.random.default_rng(seed))
    broken = np.array([phonotax.Pattern.parse(r, words.inventory).counts(words) > 0 for r in rules])
    legal = words.forms.filter(~broken.any(axis=0)).to_list()
    grammar = phonotax.learn(legal[TESTED:][:TRAINING], bans_only=True)

    def banned(forms):
        return (grammar.score(forms[:TESTED])["bans_broken"] > 0).mean()

    alone = [words.forms.filter(row).to_list() for row in broken & (broken.sum(axis=0) == 1)]
    found = np.mean([banned(forms) >= 0.95 for forms in alone if forms])
    return len(grammar.rules), len(rules), banned(legal), found


def main():
    warnings.simplefilter("ignore", phonotax.PhonotaxWarning)
    results = []
    for language in Path(__file__).with_suffix(".txt").read_text("utf-8").split("\n\n")[1:]:
        name, consonants, vowels, *rules = language.splitlines()
        rules = [rule.removeprefix("*") for rule in rules]
        trials = [trial(consonants.split(), vowels.split(), rules, seed) for seed in SEEDS]
        results.append(np.mean(trials, axis=0))
        bans, _, false, found = results[-1]
        beside = f"{bans:.1f} bans for {len(rules)} rules; {false:.1%} of legal words break one"
        figure(f"{name}: share of rules found", found, beside=beside)
    titles = "bans", "rules", "share of legal words that break a ban", "share of rules found"
    for title, mean in zip(titles, np.mean(results, axis=0), strict=True):
        figure(f"Mean of {len(results)} languages: {title}", mean)


if __name__ == "__main__":
    main()
