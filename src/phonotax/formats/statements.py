"""The lines of a constraints file or a labelling rule: comments, class definitions, directives."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from phonotax.errors import PhonotaxError, Place
from phonotax.formats.sources import FILE_TYPES, Statements, Upload, read_file
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.patterns import Pattern, syntax

_QUOTED = r'"[^"]*"'
_DEFINITION = re.compile(r"(?:class\s+)?([^\W\d]\w*)\s*=\s*([\[{\"].*|[^\d\s]\S*)")


@dataclass
class Scope:
    """What the lines so far have declared."""

    inventory: Inventory
    classes: dict[str, syntax.Slot] = field(default_factory=dict)
    once: bool = False
    portable: bool = False

    def pattern(self, text: str, line: str, place: Place) -> Pattern:
        """`text` is part of `line`, and an error points at its column there."""
        padded = " " * line.rfind(text) + text
        pattern = Pattern.parse(
            padded, self.inventory, self.classes, strict=not self.portable, place=place
        )
        return pattern.once() if self.once else pattern

    def declares(self, line: str, place: Place) -> bool:
        """Take in a line if it is a directive or a class definition."""
        directive = " ".join(line.casefold().split())
        if directive in ("count once", "count all"):
            self.once = directive == "count once"
        elif directive == "portable":
            self.portable = True
        elif definition := _DEFINITION.fullmatch(line.strip()):
            test = self.pattern(definition[2], line, place).clauses[0].test
            if not isinstance(test, syntax.Sounds) or not isinstance(test.body, syntax.Slot):
                raise PhonotaxError(
                    "a class is one set, as in {p,t,k}, or one bundle.", place=place
                )
            self.classes[definition[1]] = test.body
        else:
            return False
        return True


def statements_file(source: Statements, kind: str) -> Upload:
    if isinstance(source, FILE_TYPES):
        return read_file(source, kind)
    # The byte-order mark keeps these lines from being read in a file's encoding.
    return Upload(f"the {kind}", "\n".join(map(str, source)).encode("utf-8-sig", "replace"))


def statements(name: str, text: str, scope: Scope) -> Iterator[tuple[str, Place]]:
    """Each line that states something, with its place. A set in braces may run over lines."""
    held, start = "", 0
    for number, line in enumerate(text.splitlines(), start=1):
        line = re.sub(f"({_QUOTED})|//.*", lambda found: found[1] or "", line).rstrip()
        held, start = (f"{held} {line.strip()}", start) if held else (line, number)
        bare = re.sub(_QUOTED, "", held)
        if bare.count("{") > bare.count("}") and bare.rstrip().endswith((",", "{")):
            continue
        place = Place(name, "line", start)
        if held.strip() and not scope.declares(held, place):
            yield held, place
        held = ""
    if held:
        yield held, Place(name, "line", start)
