"""Results that show themselves at the prompt and in a notebook."""

from collections.abc import Callable
from typing import ClassVar


class Presentable:
    """The package's front door supplies `render`, so that no result depends on how it is shown."""

    _render: ClassVar[Callable[["Presentable", bool], str]]

    def __str__(self) -> str:
        return Presentable._render(self, False)

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return Presentable._render(self, True)
