"""Independent tasks, run here, on several cores, or on a Dask cluster, with the same results."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from phonotax.arrays import Progress
from phonotax.errors import Option, PhonotaxError, remark

Task = TypeVar("Task")
Result = TypeVar("Result")
WORKERS_AWAITED = 30  # seconds
_KILLED = "the worker was killed, even when it ran alone. The usual cause is too little memory."


class WorkerLost(PhonotaxError):
    """A task ended the process that ran it."""


def run_jobs(
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    jobs: int = 1,
    cluster: str | None = None,
    progress: Progress | None = None,
    doing: str = "Folds",
) -> list[Result]:
    """`function` of each task, in order. A task must carry its own seed."""
    results: dict[int, Result] = {}
    for number, result in finished_jobs(function, tasks, jobs, cluster):
        if isinstance(result, WorkerLost):
            raise result
        results[number] = result
        if progress:
            progress(doing, len(results), len(tasks))
    return [results[number] for number in range(len(tasks))]


def finished_jobs(
    function: Callable[[Task], Result], tasks: Sequence[Task], jobs: int, cluster: str | None
) -> Iterator[tuple[int, Result | WorkerLost]]:
    """Each task's number and result, as soon as it ends.

    A worker that dies takes all the running tasks with it. Each of those is tried again alone.
    """
    if jobs == 0 or jobs < -1:
        raise PhonotaxError(Option("jobs"), f" is {jobs}. Give a number of cores, or -1 for all.")
    if not tasks or (jobs == 1 and cluster is None):
        yield from enumerate(map(function, tasks))
        return
    from joblib import Parallel, delayed, effective_n_jobs, parallel_config

    waiting, alone = dict(enumerate(tasks)), 0
    with _backend(cluster) as (backend, death), parallel_config(**backend):
        cores = -1 if cluster else jobs
        while waiting:
            some = list(waiting.items())[: 1 if alone else None]
            parallel = Parallel(n_jobs=cores, return_as="generator_unordered", batch_size=1)
            try:
                for number, result in parallel(delayed(_numbered)(function, *t) for t in some):
                    del waiting[number]
                    yield number, result
            except death:
                if not alone:
                    remark("a worker was killed, so the runs that were under way start again.")
                    alone = effective_n_jobs(cores)
                    continue
                del waiting[some[0][0]]
                yield some[0][0], WorkerLost(_KILLED)
            alone = max(alone - 1, 0)


def _numbered(function: Callable[[Task], Result], number: int, task: Task) -> tuple[int, Result]:
    return number, function(task)


@contextmanager
def _backend(cluster: str | None) -> Iterator[tuple[dict[str, Any], type[Exception]]]:
    """joblib's configuration, and what it raises when a worker dies."""
    if cluster is None:
        yield {"backend": "loky", "inner_max_num_threads": 1}, BrokenExecutor
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise PhonotaxError(
            Option("cluster"), ' needs Dask. Install phonotax with its "cluster" extra.'
        ) from None
    try:
        client = Client(cluster, timeout=10)
    except (OSError, ValueError) as error:
        raise PhonotaxError(f"No Dask scheduler answers at {cluster}: {error}") from None
    with client:
        if not client.nthreads():
            remark(f"the cluster has no workers yet. Waiting {WORKERS_AWAITED} seconds for one.")
        try:
            client.wait_for_workers(1, timeout=WORKERS_AWAITED)
        except TimeoutError:
            raise PhonotaxError(
                f"The cluster at {cluster} has no workers. Start some, as with "
                f"`dask worker {cluster}`, and run this again."
            ) from None
        yield {"backend": "dask"}, KilledWorker
