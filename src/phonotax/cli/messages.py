"""What a command says to the person. This imports little, so that help comes at once."""

import sys
from collections.abc import Sequence
from contextvars import ContextVar

from phonotax.commands import as_flag
from phonotax.errors import Message, printable, worded

# The arguments of the running command.
typed: ContextVar[tuple[str, ...]] = ContextVar("typed", default=())


def say(*parts: str) -> None:
    """A remark for the person, apart from the result."""
    print(printable(worded(Message(*parts), as_flag)), file=sys.stderr)


def caution(cautions: Sequence[str]) -> None:
    for each in cautions:
        say("Note: ", each)


def status(reasons: Sequence[str]) -> int:
    """Say why rows are empty, and give the exit status."""
    for reason in reasons[:5]:
        say("Error: ", reason, ".")
    if len(reasons) > 5:
        say(f"There are {len(reasons):,} in all; the note column gives each reason.")
    return int(bool(reasons))
