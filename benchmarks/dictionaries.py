"""Published dictionaries as they are: how many give a grammar, and how many rows they keep.

    python -m benchmarks.dictionaries FOLDER... [--segments TABLE] [--baseline PYTHON]

Each folder has one kind of list: WikiPron's, ipa-dict's, an aligner's dictionaries or CLDF forms.
Every file of over 20 kB is learned from with default reading. The grammar is a very small one, and
of a CLDF table with several languages it is the first language's. `--segments` is a table with a
segment first on each line below its header, such as PHOIBLE's. `--baseline` times reading
beside an earlier release.
"""

import argparse
import os
import subprocess
import sys
import time
import warnings
from pathlib import Path

import phonotax
from phonotax import limits
from phonotax.automata.alphabet import MAX_SEGMENTS
from phonotax.formats.lexicons import lexicon_from
from phonotax.formats.reading import LexiconReading
from phonotax.formats.tables import read_table
from phonotax.phonology.omissions import only_used, without_rare_segments
from phonotax.phonology.symbols import TONES

SMALLEST = 20_000
KEPT = 0.97
TIMED = """
import sys, time, warnings, phonotax
warnings.simplefilter("ignore")
phonotax.read_lexicon(["pa"])
for path in sys.argv[1:]:
    start = time.process_time()
    try:
        phonotax.read_lexicon(path)
        print(time.process_time() - start)
    except phonotax.PhonotaxError:
        print("nan")
"""


def share_kept(path, constraints):
    """The share of the file's rows that reach the learner. With no constraints, it is not run."""
    table, where = read_table(path, overfull=True), None
    rows = sum(bool(line.strip()) for line in path.read_bytes().splitlines())
    if "Language_ID" in table.frame.columns:
        languages = table.text("Language_ID")
        where, rows = f'Language_ID is "{languages[0]}"', (languages == languages[0]).sum()
    words = lexicon_from(path, LexiconReading(where=where), features="needed")
    words = without_rare_segments(only_used(words), MAX_SEGMENTS, limits.NATURAL_CLASSES)
    if constraints:
        grammar = phonotax.learn(path, where=where, max_constraints=constraints, tier="none")
        assert grammar.inventory.segments == words.inventory.segments
    elif len(words.inventory) > MAX_SEGMENTS:
        raise phonotax.PhonotaxError(f"{len(words.inventory)} segments")
    return len(set(words.rows.lines)) / rows


def dictionaries(folder, constraints):
    paths = [path for path in sorted(folder.iterdir()) if path.stat().st_size > SMALLEST]
    shares, start = {}, time.process_time()
    for path in paths:
        try:
            shares[path] = share_kept(path, constraints)
        except phonotax.PhonotaxError as error:
            print(f"  {path.name} is refused: {str(error).splitlines()[-1][:200]}", flush=True)
        if shares.get(path, 1) < KEPT:
            print(f"  {path.name} keeps {shares[path]:.1%}", flush=True)
    enough = sum(share >= KEPT for share in shares.values())
    print(
        f"{folder.name}: of {len(paths)} lists, {len(shares)} "
        f"{'give a grammar' if constraints else 'are read'}, and {enough} "
        f"({enough / len(paths):.1%}) also keep {KEPT:.0%} of their rows "
        f"({time.process_time() - start:.0f} s)"
    )
    return paths


def segments(path):
    """Each segment is read alone after a vowel, which bears it if it is a tone."""
    symbols = [line.split("\t")[0] for line in path.read_text(encoding="utf-8").splitlines()[1:]]
    lacking = []
    for symbol in symbols:
        try:
            words = phonotax.read_lexicon([f"t a {symbol}"], strict=True)
            words.require_features()
            whole = words.lengths[0] == (2 if symbol[0] in TONES else 3)
        except phonotax.PhonotaxError:
            whole = False
        lacking += [] if whole else [symbol]
    print(f"{path.name}: {1 - len(lacking) / len(symbols):.1%} of {len(symbols):,} segments")
    print(f"  have features, all but {' '.join(lacking)}")


def speed(paths, baseline):
    """On the lists that both releases read."""

    def seconds(python, environment):
        command = [python, "-c", TIMED, *map(str, paths)]
        printed = subprocess.run(command, env=environment, capture_output=True, check=True).stdout
        return map(float, printed.split())

    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    both = zip(seconds(sys.executable, os.environ), seconds(baseline, clean), strict=True)
    pairs = [pair for pair in both if sum(pair) >= 0]
    ours, theirs = (sum(pair[side] for pair in pairs) for side in (0, 1))
    print(
        f"  reading {len(pairs)} of them: {ours:.1f} s of CPU, and {theirs:.1f} s in the baseline"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--constraints", type=int, default=1, help="0 only reads the lists")
    parser.add_argument("--segments", type=Path)
    parser.add_argument("--baseline")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", phonotax.PhonotaxWarning)
    for folder in arguments.folders:
        paths = dictionaries(folder, arguments.constraints)
        if arguments.baseline:
            speed(paths, arguments.baseline)
    if arguments.segments:
        segments(arguments.segments)


if __name__ == "__main__":
    main()
