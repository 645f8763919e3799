"""The mark of a result that can be shown."""

from importlib import import_module
from typing import ClassVar


class Presentable:
    """A result whose `view` names the function, in `phonotax.report`, that makes its document.

    The name is text, so that computing a result imports nothing of how it is shown.
    """

    view: ClassVar[str]

    def __str__(self) -> str:
        return str(import_module("phonotax.report.terminal").as_text(self))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return str(import_module("phonotax.report.html").notebook_cell(self))
