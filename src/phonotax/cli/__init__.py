"""The command line: arguments in, one library call, a view out."""

import gc
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from phonotax.cli.messages import say, typed
from phonotax.commands import VERBS
from phonotax.errors import PhonotaxError, PhonotaxWarning, listing, quoted
from phonotax.version import __version__

if TYPE_CHECKING:
    from cyclopts import App, CycloptsError


def application() -> "App":
    from cyclopts import App, Parameter

    app = App(
        name="phonotax",
        help="A workbench for phonotactics.",
        version=__version__,
        help_format="plaintext",
        default_parameter=Parameter(negative=()),
        error_formatter=_usage_error,
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    for order, (name, verb) in enumerate(VERBS.items()):
        command = f"phonotax.cli.commands:{name.replace('-', '_')}"
        app.command(command, name=name, help=verb.summary, sort_key=order)
    return app


def _usage_error(error: "CycloptsError") -> Any:
    from cyclopts import CycloptsPanel, UnusedCliTokensError

    if not isinstance(error, UnusedCliTokensError):
        return CycloptsPanel(error)
    stray = listing([quoted(each) for each in error.unused_tokens or ()])
    return CycloptsPanel(
        f"This command has no place for {stray}. Repeat an option for each of its values, and put "
        "quotes around a value that has spaces. For several word lists, use phonotax batch."
    )


def run(arguments: Sequence[str]) -> int:
    """Run one command, and give its exit status."""
    typed.set(tuple(arguments))
    with warnings.catch_warnings():
        warnings.simplefilter("default", PhonotaxWarning)
        warnings.showwarning = lambda note, *_, **__: say(
            "Note: ", getattr(note, "message", str(note))
        )
        try:
            return int(application()(list(arguments)) or 0)
        except PhonotaxError as error:
            say("Error: ", error.message)
            return 2
        except MemoryError:
            say("Error: this needs more memory than there is. Use fewer words or a smaller chart.")
            return 2
        except KeyboardInterrupt:
            return 130


def main() -> None:
    # The matrices here are small: more threads cost time, and make the last digits vary.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(400_000)  # Above what the imports make, so a quick command never collects.
    bytes(1 << 24)  # Once glibc has freed a large block, it reuses memory rather than return it.
    streams: tuple[Any, ...] = (sys.stdout, sys.stderr)
    for stream in streams:
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    # As an exception, it lets a half-written file be removed and workers be stopped.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        try:
            status = run(sys.argv[1:])
        finally:
            sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A broken pipe is no fault: the reader, such as `head`, has had enough.
        status = 0 if isinstance(error, BrokenPipeError) else 2
        if status:
            name = error.filename or "The output"
            print(f"Error: {name} cannot be written: {error.strerror or error}.", file=sys.stderr)
    if "multiprocessing" in sys.modules:  # Worker processes need their orderly shutdown.
        sys.exit(status)
    # Every file is closed by now, and unloading the libraries is a twentieth of a quick command.
    sys.stderr.flush()
    os._exit(status)
