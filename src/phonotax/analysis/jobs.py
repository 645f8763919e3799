"""Independent tasks, run here, on several cores, or on a Dask cluster, with the same results."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from phonotax.arrays import Progress
from phonotax.errors import Option, PhonotaxError

Task = TypeVar("Task")
Result = TypeVar("Result")


def run_jobs(
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    jobs: int = 1,
    cluster: str | None = None,
    progress: Progress | None = None,
    doing: str = "Folds",
) -> list[Result]:
    """`function` of each task, in order. A task must carry its own seed."""
    results: list[Result] = []
    for result in finished_jobs(function, tasks, jobs, cluster):
        results.append(result)
        if progress:
            progress(doing, len(results), len(tasks))
    return results


def finished_jobs(
    function: Callable[[Task], Result], tasks: Iterable[Task], jobs: int, cluster: str | None
) -> Iterator[Result]:
    if jobs == 0 or jobs < -1:
        raise PhonotaxError(Option("jobs"), f" is {jobs}. Give a number of cores, or -1 for all.")
    if jobs == 1 and cluster is None:
        yield from map(function, tasks)
        return
    from joblib import Parallel, delayed, parallel_config

    with _backend(cluster) as backend, parallel_config(**backend):
        parallel = Parallel(n_jobs=-1 if cluster else jobs, return_as="generator")
        yield from parallel(delayed(function)(task) for task in tasks)


@contextmanager
def _backend(cluster: str | None) -> Iterator[dict[str, Any]]:
    if cluster is None:
        yield {"backend": "loky", "inner_max_num_threads": 1}
        return
    try:
        from distributed import Client
    except ImportError:
        raise PhonotaxError(
            Option("cluster"), ' needs Dask. Install phonotax with its "cluster" extra.'
        ) from None
    try:
        client = Client(cluster, timeout=10)
    except (OSError, ValueError) as error:
        raise PhonotaxError(f"No Dask scheduler answers at {cluster}: {error}") from None
    with client:
        yield {"backend": "dask"}
