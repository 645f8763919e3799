"""The answers that cannot wait for a worker: a typed word's, and the columns of an upload."""

import threading
import warnings
from dataclasses import replace
from functools import lru_cache

from phonotax.errors import PhonotaxError
from phonotax.formats.sources import Upload
from phonotax.formats.tables import read_table
from phonotax.formats.workbooks import is_workbook
from phonotax.models.kinds import DEFAULT_MODEL, load
from phonotax.web.calls import Call
from phonotax.web.outcomes import Outcome, outcome_of

_opened = lru_cache(maxsize=8)(load)
_LONG_WORD = "ɪnstɹəmɛntælɪti"
_PEEK_BYTES = 2_000_000


class Prompt:
    """One thread at a time, because Python catches warnings for the whole process."""

    def __init__(self) -> None:
        self.turn = threading.Lock()

    def answer(self, call: Call) -> tuple[Outcome, list[str]]:
        """The outcome of `explain`, and the model's own segments, to offer as keys."""
        with self.turn:
            model = _opened(call.keywords["model"])
            inventory = model.inventory
            keys = [symbol for symbol in inventory.segments if symbol not in inventory.unattested]
            opened = replace(call, keywords={**call.keywords, "model": model})
            outcome = outcome_of(opened) if "word" in call.keywords else Outcome()
        return outcome, [] if inventory.is_arpabet else keys

    def warm_up(self) -> None:
        """Real spellings, guessed ones and each length of word need data of their own."""
        for word in ("word", "blick", *(_LONG_WORD[:end] for end in range(1, len(_LONG_WORD)))):
            self.answer(Call("explain", {"word": word, "model": DEFAULT_MODEL}))

    def kind(self, model: Upload | str) -> str:
        with self.turn, warnings.catch_warnings(action="ignore"):
            return _opened(model).kind

    def columns(self, content: bytes, sheet: str | None = None) -> tuple[str, ...]:
        """Names to suggest in a form. Faults in the file are for the task that reads it to tell."""
        if len(content) > _PEEK_BYTES and is_workbook(Upload("upload", content)):
            return ()
        if len(content) > _PEEK_BYTES:
            content = content[:_PEEK_BYTES].rpartition(b"\n")[0]
        with self.turn, warnings.catch_warnings(action="ignore"):
            try:
                return tuple(read_table(Upload("upload", content), sheet=sheet).frame.columns[:200])
            except PhonotaxError:
                return ()
