"""Every verb through the library, the command line and the page, at three sizes, with peak memory.

    python -m benchmarks.scale [ROW ...]

A row is a verb, such as learn, or a verb with an option, such as "learn --bans-only".

The library is timed in a running process with its imports done, the command as a whole process, and
the page from submitting a form to having the result's page. Times are CPU seconds, so that other
work on the machine matters little. Settings that a row does not name are the defaults.
"""

import argparse
import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from benchmarks.common import PHONOTAX, figure, process_cost

SCALES = {"small": 0.025, "usual": 1, "tenfold": 10}
LEXICON, WORDS, MAXENT = Path("lexicon.tsv"), Path("words.tsv"), Path("maxent.json")
COMPOUNDS, TRIALS = Path("compounds.tsv"), Path("trials.tsv")
ENGLISH, SPELLER = {"model": "english"}, {"model": "english-spelling"}


@dataclass(frozen=True)
class Job:
    """`keywords` go to the library's function and to the page's form; `-n` grows with the scale.

    The command is the job's name in `JOBS`, followed by `arguments`.
    """

    arguments: str
    keywords: dict = field(default_factory=dict)
    function: str | None = None
    on_page: bool = True

    def scaled(self, scale: float) -> tuple[list[str], dict]:
        if "n" not in self.keywords:
            return self.arguments.split(), self.keywords
        n = max(1, int(self.keywords["n"] * (1 if "like" in self.keywords else scale)))
        return [*self.arguments.split(), "-n", str(n)], self.keywords | {"n": n}


JOBS = {
    "check": Job("lexicon.tsv", {"lexicon": LEXICON}),
    "search": Job(
        "#s[+nasal] --lexicon lexicon.tsv", {"pattern": "#s[+nasal]", "lexicon": LEXICON}
    ),
    "learn": Job("lexicon.tsv", {"lexicon": LEXICON}),
    "learn --bans-only": Job("lexicon.tsv", {"lexicon": LEXICON, "bans_only": True}),
    "learn --bans-only --resamples 5": Job(
        "lexicon.tsv", {"lexicon": LEXICON, "bans_only": True, "resamples": 5}
    ),
    "learn --kind spelling": Job("compounds.tsv", {"lexicon": COMPOUNDS, "kind": "spelling"}),
    "compare": Job("lexicon.tsv", {"lexicon": LEXICON}),
    "compare --stems stem": Job("compounds.tsv", {"lexicon": COMPOUNDS, "stems": "stem"}),
    "compare --confirm --max-constraints 10": Job(
        "lexicon.tsv", {"lexicon": LEXICON, "confirm": True, "max_constraints": 10}
    ),
    "strata": Job("lexicon.tsv", {"lexicon": LEXICON}),
    "transcribe": Job("--file spellings.tsv", {"words": Path("spellings.tsv")} | SPELLER),
    "spell": Job("--file words.tsv", {"words": WORDS} | SPELLER),
    "score": Job("--file words.tsv", {"words": WORDS} | ENGLISH),
    "score --read-as spelling": Job(
        "--file spellings.tsv", {"words": Path("spellings.tsv"), "read_as": "spelling"} | ENGLISH
    ),
    "explain": Job("bnɪk --model maxent.json", {"word": "bnɪk", "model": MAXENT}),
    "measures": Job("--file words.tsv", {"words": WORDS, "lexicon": "english"}),
    "ratings": Job("ratings.tsv", {"source": Path("ratings.tsv")} | ENGLISH),
    "ratings --response linear": Job(
        "trials.tsv", {"source": TRIALS, "response": "linear"} | ENGLISH
    ),
    "ratings --response ordinal": Job(
        "trials.tsv", {"source": TRIALS, "response": "ordinal"} | ENGLISH
    ),
    "tableau": Job("tableaux.tsv", {"source": Path("tableaux.tsv")}),
    "observed-expected": Job("lexicon.tsv --least 5", {"lexicon": LEXICON, "least": 5}),
    "generate": Job("", {"n": 1_000} | ENGLISH),
    "generate --pseudohomophones": Job("", {"n": 100, "pseudohomophones": True} | ENGLISH),
    "generate --match old20 --lists 2": Job(
        "--like given.tsv",
        {"like": Path("given.tsv"), "n": 1, "match": "old20", "lists": 2} | ENGLISH,
    ),
    "design": Job("#b[+nasal]", {"constraints": "#b[+nasal]", "n": 40} | ENGLISH),
    "show": Job("maxent.json", {"source": MAXENT}, "load"),
    "convert": Job(
        "ucla/grammar.txt -o imported.json",
        {"grammar": "ucla/grammar.txt"},
        "import_grammar",
        False,
    ),
    "batch": Job(
        "learn lexicon.tsv --set kind=ngram --set kind=gnm -o batch",
        {
            "verb": "learn",
            "lexicons": [LEXICON],
            "settings": {"kind": ["ngram", "gnm"]},
            "output": "batch",
        },
        on_page=False,
    ),
}
NEED_GRAMMAR = {"explain", "show", "convert", "million"}


def watched(pid: int, work: Callable[[], object]) -> tuple[float, float]:
    """The CPU seconds of a process and its children during `work`, and their peak memory in MB."""
    process, done = psutil.Process(pid), threading.Event()
    peak, seconds = [0], {}

    def sample() -> None:
        with contextlib.suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            seconds.update({each.pid: sum(each.cpu_times()[:2]) for each in family})
            peak.append(sum(each.memory_info().rss for each in family))

    def watch() -> None:
        while not done.wait(0.05):
            sample()

    sample()
    before = sum(seconds.values())
    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        work()
    finally:
        done.set()
        watcher.join()
    sample()
    return sum(seconds.values()) - before, max(peak) / 2**20


def in_library(name: str, scale: float, folder: str) -> None:
    """Runs in a process of its own, so that its memory is its own."""
    import resource

    import phonotax

    os.chdir(folder)
    warnings.simplefilter("ignore")
    function = getattr(phonotax, JOBS[name].function or name.split()[0].replace("-", "_"))
    start = time.process_time()
    function(**JOBS[name].scaled(scale)[1])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )
    print(json.dumps([time.process_time() - start, peak]))


def on_page(name: str, scale: float, folder: Path) -> tuple[float, float]:
    from benchmarks.page_client import serving

    verb, keywords = name.split()[0], JOBS[name].scaled(scale)[1]
    fields = {key: folder / v if isinstance(v, Path) else v for key, v in keywords.items()}
    with serving() as page:
        page.run("search", pattern="ʒ #", lexicon="english")
        if isinstance(fields.get("lexicon"), Path) and verb != "check":
            fields["lexicon"] = page.word_list(fields["lexicon"])
        if verb != "explain":
            return watched(page.process.pid, lambda: page.run(verb, **fields))
        model = page.run("show", source=fields["model"])
        return watched(page.process.pid, lambda: page.explain(fields["word"], model))


def row(name: str, scale: float, folder: Path) -> list[str]:
    code = f"from benchmarks.scale import *; in_library({name!r}, {scale}, {str(folder)!r})"
    library = json.loads(subprocess.check_output([sys.executable, "-c", code]))
    shutil.rmtree(folder / "batch", ignore_errors=True)
    command = [*PHONOTAX, *name.split(), *JOBS[name].scaled(scale)[0]]
    # Among many given words, a few have no match, which makes the exit status 1.
    cost = process_cost(command, status=(0, 1) if "like" in JOBS[name].keywords else 0, cwd=folder)
    page = [on_page(name, scale, folder)] if JOBS[name].on_page else []
    costs = library, (cost.cpu, cost.megabytes), *page
    return [cell for seconds, mb in costs for cell in (f"{seconds:.2f}", f"{mb:.0f}")]


def million(folder: Path) -> None:
    cost = process_cost(
        [*PHONOTAX, "score", "--model", MAXENT, "--file", "million.tsv"], cwd=folder
    )
    figure("A million words, 100 maxent constraints: CPU seconds", cost.cpu, most=10)
    figure("A million words: peak MB", cost.megabytes, most=1000)


def prepare(code: str) -> None:
    """In another process, since a child's peak memory starts from its parent's."""
    subprocess.run(
        [sys.executable, "-W", "ignore", "-c", f"from benchmarks.scale_inputs import *; {code}"],
        check=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join([*JOBS, "million"]))
    names = parser.parse_args().rows or [*JOBS, "million"]
    if unknown := set(names) - {*JOBS, "million"}:
        parser.error(f"no such row: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as scratch:
        folders = {size: Path(scratch, size) for size in SCALES}
        for size, folder in folders.items():
            folder.mkdir()
            prepare(f"write_inputs(Path({str(folder)!r}), {SCALES[size]})")
            if NEED_GRAMMAR.intersection(names):
                prepare(f"write_grammar(Path({str(folder)!r}))")
        print("| Job | Input | Library, s | MB | Command, s | MB | Page, s | MB |")
        print("|---|---|--:|--:|--:|--:|--:|--:|")
        for name in (name for name in names if name in JOBS):
            for size, folder in folders.items():
                cells = [*row(name, SCALES[size], folder), "", ""][:6]
                print(f"| `{name}` | {size} | {' | '.join(cells)} |", flush=True)
        if "million" in names:
            words = str(folders["usual"] / "million.tsv")
            prepare(f"spliced(10**6, 3).select('form').write_csv({words!r})")
            million(folders["usual"])


if __name__ == "__main__":
    main()
