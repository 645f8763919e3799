"""Calls run in worker processes, so that the page keeps answering and Cancel really stops them."""

import multiprocessing
import signal
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from multiprocessing.connection import Connection

from phonotax.web.calls import Call
from phonotax.web.outcomes import Outcome, outcome_of

AT_ONCE = 4
CANCELLED = Outcome(error="Cancelled. Nothing was kept of this run.")
INTERRUPTED = Outcome(error="phonotax was stopped before this ended. Submit the form again.")
_LOST = Outcome(error="The work stopped early, perhaps for want of memory. Try fewer words.")


@dataclass(eq=False)
class Job:
    call: Call
    # Stores the outcome, and gives it as it is to be shown.
    keep: Callable[[Outcome], Outcome]
    # What is being done, the steps finished, and the total if known.
    progress: tuple[str, int, int | None] = ("Waiting for other work to end", 0, None)
    outcome: Outcome | None = None
    began: float = field(default_factory=time.monotonic)
    ended: threading.Event = field(default_factory=threading.Event)
    _ending: threading.Lock = field(default_factory=threading.Lock)

    def end(self, outcome: Outcome) -> None:
        """Only the first ending counts."""
        with self._ending:
            if not self.outcome:
                try:
                    self.outcome = self.keep(outcome)
                except Exception as fault:
                    self.outcome = _bug(fault)
                self.ended.set()


class _Worker:
    def __init__(self) -> None:
        # A forked copy of a process that has threads can deadlock.
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_work, args=(far_end,), daemon=True)
        self.process.start()
        far_end.close()

    def do(self, job: Job) -> Outcome:
        try:
            self.pipe.send(job.call)
            while not isinstance(message := self.pipe.recv(), Outcome):
                job.progress = message
        except (EOFError, OSError):
            return _LOST
        return message

    def stop(self) -> None:
        self.process.kill()
        self.process.join()


class Workers:
    """Idle workers are kept, with their imports and compiled kernels, for the next job."""

    def __init__(self) -> None:
        self._idle = [_Worker()]
        self._busy: dict[Job, _Worker] = {}
        self._lock = threading.Lock()
        self._threads = ThreadPoolExecutor(AT_ONCE)

    def start(self, job: Job) -> None:
        self._threads.submit(self._attend, job)

    def cancel(self, job: Job, outcome: Outcome = CANCELLED) -> None:
        job.end(outcome)
        with self._lock:
            if worker := self._busy.pop(job, None):
                worker.stop()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for job in list(self._busy):
            self.cancel(job, INTERRUPTED)
        with self._lock:
            for worker in (*self._idle, *self._busy.values()):
                worker.stop()

    def _attend(self, job: Job) -> None:
        with self._lock:
            if job.outcome:
                return
            job.progress = ("Working", 0, None)
            self._idle = [worker for worker in self._idle if worker.process.is_alive()]
            worker = self._busy[job] = self._idle.pop() if self._idle else _Worker()
        outcome = worker.do(job)
        with self._lock:
            if self._busy.pop(job, None):
                self._idle.append(worker)
        job.end(outcome)


def _work(pipe: Connection) -> None:
    """A worker's life, which ends with the server's. Ctrl-C is the server's to handle."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        while True:
            pipe.send(_attempt(pipe.recv(), pipe))
    except (EOFError, OSError):
        return


def _attempt(call: Call, pipe: Connection) -> Outcome:
    try:
        return outcome_of(call, lambda *progress: pipe.send(progress))
    except BrokenPipeError:
        raise
    except Exception as fault:
        return _bug(fault)


def _bug(fault: Exception) -> Outcome:
    traceback.print_exception(fault)
    return Outcome(
        error=f"phonotax has a bug here ({type(fault).__name__}: {fault}). "
        "The window where it was started has the details, for a report."
    )
