"""What every benchmark needs: the research data, clocks, and a line for each figure."""

import argparse
import os
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

DATA = Path(os.environ.get("PHONOTAX_DATA", Path(__file__).parents[2] / "shared" / "data"))
PHONOTAX = (sys.executable, "-m", "phonotax")
Result = TypeVar("Result")


def require_data() -> None:
    if not DATA.is_dir():
        print(f"Skipped: there is no research data in {DATA}. Set PHONOTAX_DATA to its folder.")
        sys.exit(0)


def run_parts(description: str | None, option: str, meaning: str, *parts: Callable) -> None:
    """Runs each part, or the one that --only names, with the path that `option` gives, if any."""
    from phonotax import PhonotaxWarning

    named = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(option, dest="path", help=meaning)
    parser.add_argument("--only", choices=named)
    arguments = parser.parse_args()
    require_data()
    warnings.simplefilter("ignore", PhonotaxWarning)
    for name in [arguments.only] if arguments.only else named:
        named[name](arguments.path)


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    megabytes: float


def process_cost(
    command: Sequence[object], repeats: int = 1, status: int | Container[int] = 0, **options: object
) -> Cost:
    """The whole cost of a command, start-up included: the best of `repeats` runs. Needs Unix."""
    costs = []
    for _ in range(repeats):
        start = time.perf_counter()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen([str(part) for part in command], **(quiet | options))
        _, ending, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(ending)
        if process.returncode not in ([status] if isinstance(status, int) else status):
            raise subprocess.CalledProcessError(process.returncode, process.args)
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        costs.append(Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, megabytes))
    return min(costs, key=lambda cost: cost.cpu)


def cpu_seconds(job: Callable[[], Result]) -> tuple[Result, float]:
    start = time.process_time()
    result = job()
    return result, time.process_time() - start


def auc(scores: Sequence[float], positive: Sequence[bool]) -> float:
    """The chance that a positive case outscores a negative one."""
    from scipy.stats import mannwhitneyu

    first, second = (
        [s for s, p in zip(scores, positive, strict=True) if p == each] for each in (1, 0)
    )
    return mannwhitneyu(first, second).statistic / len(first) / len(second)


def figure(
    name: str,
    value: float,
    *,
    least: float | None = None,
    most: float | None = None,
    beside: str = "",
) -> None:
    """Print one measured figure, with its target and whether it is met."""
    bounds = [
        f"{word} {bound:g}" for word, bound in ((">=", least), ("<=", most)) if bound is not None
    ]
    met = (least is None or value >= least) and (most is None or value <= most)
    target = f"{'met' if met else 'MISSED'}: {', '.join(bounds)}" if bounds else ""
    print(f"{name:<66} {value:>10.5g}  {target}  {beside}".rstrip(), flush=True)
