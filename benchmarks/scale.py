"""Every verb through the library, the command line and the page, at three sizes, with peak memory.

    python -m benchmarks.scale [VERB ...]

The library is timed in a running process with its imports done, the command as a whole process, and
the page from submitting a form to having the result's page. Each has default settings.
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
ENGLISH = {"model": "english"}


@dataclass(frozen=True)
class Job:
    """`keywords` go to the library's function and to the page's form; `-n` grows with the scale."""

    arguments: str
    keywords: dict = field(default_factory=dict)
    function: str | None = None
    on_page: bool = True

    def scaled(self, scale: float) -> tuple[list[str], dict]:
        if "n" not in self.keywords:
            return self.arguments.split(), self.keywords
        n = max(1, int(self.keywords["n"] * scale))
        return [*self.arguments.split(), "-n", str(n)], self.keywords | {"n": n}


JOBS = {
    "check": Job("lexicon.tsv", {"lexicon": LEXICON}),
    "search": Job(
        "#s[+nasal] --lexicon lexicon.tsv", {"pattern": "#s[+nasal]", "lexicon": LEXICON}
    ),
    "learn": Job("lexicon.tsv", {"lexicon": LEXICON}),
    "compare": Job("lexicon.tsv", {"lexicon": LEXICON}),
    "score": Job("--file words.tsv", {"words": WORDS} | ENGLISH),
    "explain": Job("bnɪk --model maxent.json", {"word": "bnɪk", "model": MAXENT}),
    "measures": Job("--file words.tsv", {"words": WORDS, "lexicon": "english"}),
    "ratings": Job("ratings.tsv", {"source": Path("ratings.tsv")} | ENGLISH),
    "tableau": Job("tableaux.tsv", {"source": Path("tableaux.tsv")}),
    "observed-expected": Job("lexicon.tsv --least 5", {"lexicon": LEXICON, "least": 5}),
    "generate": Job("", {"n": 1_000} | ENGLISH),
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


def watched(pid: int, work: Callable[[], object]) -> tuple[float, float]:
    """Seconds, and the most memory that a process and its children held together, in MB."""
    peak, done = [0], threading.Event()

    def watch() -> None:
        process = psutil.Process(pid)
        while True:
            with contextlib.suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak.append(sum(each.memory_info().rss for each in family))
            if done.wait(0.05):
                return

    watcher = threading.Thread(target=watch)
    watcher.start()
    start = time.perf_counter()
    try:
        work()
    finally:
        seconds = time.perf_counter() - start
        done.set()
        watcher.join()
    return seconds, max(peak) / 2**20


def in_library(verb: str, scale: float, folder: str) -> None:
    """Runs in a process of its own, so that its memory is its own."""
    import resource

    import phonotax

    os.chdir(folder)
    warnings.simplefilter("ignore")
    function = getattr(phonotax, JOBS[verb].function or verb.replace("-", "_"))
    start = time.perf_counter()
    function(**JOBS[verb].scaled(scale)[1])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )
    print(json.dumps([time.perf_counter() - start, peak]))


def on_page(verb: str, scale: float, folder: Path) -> tuple[float, float]:
    from benchmarks.page_client import serving

    keywords = JOBS[verb].scaled(scale)[1]
    fields = {name: folder / v if isinstance(v, Path) else v for name, v in keywords.items()}
    with serving() as page:
        page.run("search", pattern="ʒ #", lexicon="english")
        if isinstance(fields.get("lexicon"), Path) and verb != "check":
            fields["lexicon"] = page.word_list(fields["lexicon"])
        if verb != "explain":
            return watched(page.process.pid, lambda: page.run(verb, **fields))
        model = page.run("show", source=fields["model"])
        return watched(page.process.pid, lambda: page.explain(fields["word"], model))


def row(verb: str, scale: float, folder: Path) -> list[str]:
    code = f"from benchmarks.scale import *; in_library({verb!r}, {scale}, {str(folder)!r})"
    library = json.loads(subprocess.check_output([sys.executable, "-c", code]))
    shutil.rmtree(folder / "batch", ignore_errors=True)
    cost = process_cost([*PHONOTAX, verb, *JOBS[verb].scaled(scale)[0]], cwd=folder)
    page = [on_page(verb, scale, folder)] if JOBS[verb].on_page else []
    return [f"{s:.2f} s, {mb:.0f} MB" for s, mb in (library, (cost.wall, cost.megabytes), *page)]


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
    parser.add_argument("verbs", nargs="*", metavar="VERB", help=", ".join([*JOBS, "million"]))
    verbs = parser.parse_args().verbs or [*JOBS, "million"]
    with tempfile.TemporaryDirectory() as scratch:
        folders = {size: Path(scratch, size) for size in SCALES}
        for size, folder in folders.items():
            folder.mkdir()
            prepare(f"write_inputs(Path({str(folder)!r}), {SCALES[size]})")
        print("| Verb | Input | Library | Command | Page |\n|---|---|--:|--:|--:|")
        for verb in (verb for verb in JOBS if verb in verbs):
            for size, folder in folders.items():
                cells = [*row(verb, SCALES[size], folder), ""][:3]
                print(f"| `{verb}` | {size} | {' | '.join(cells)} |", flush=True)
        if "million" in verbs:
            words = str(folders["usual"] / "million.tsv")
            prepare(f"spliced(10**6, 3).select('form').write_csv({words!r})")
            million(folders["usual"])


if __name__ == "__main__":
    main()
