"""Errors that point at a column of a pattern."""

from phonotax.errors import PhonotaxError


class PatternFault(Exception):
    """What is wrong at one column, counted from 0, of a pattern whose text the catcher holds."""

    def __init__(self, column: int, message: str) -> None:
        super().__init__(message)
        self.column = column

    def error(self, text: str, place: str) -> PhonotaxError:
        start = max(0, self.column - 60)
        shown = "".join(c if c.isprintable() else " " for c in text[start : self.column + 60])
        pointer = " " * (self.column - start) + "^"
        return PhonotaxError(f"{place}, column {self.column + 1}: {self}\n  {shown}\n  {pointer}")
