"""Constraints files: lines of `name: prefer Population if PATTERN weight 1.5 (learned)`."""

import math
import re

from phonotax.errors import PhonotaxError, Place
from phonotax.formats.java_grammars import java_layout, read_java_grammar
from phonotax.formats.sources import FILE_TYPES, File, Statements, bundled, names_a_file
from phonotax.formats.statements import Scope, statements, statements_file
from phonotax.numerals import read_number
from phonotax.phonology.constraint import Constraint
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.patterns.syntax import word_text

_NAME = re.compile(r'\s*(?:"((?:[^"]|"")+)"|(?!\*?\s*on\s|prefer\s)([^:"]+?)):\s+', re.IGNORECASE)
_WEIGHT = re.compile(r"[\s,]\s*weight(?:\s*[=:]\s*|\s+)(\S+)$", re.IGNORECASE)
_LEARNED = re.compile(r"\s\(\s*learned(\s+ban)?\s*\)", re.IGNORECASE)
_PREFERENCE = re.compile(r"prefer\s+(.+?)(?:\s+if(?:\s+(.*))?|\s+by default)?", re.IGNORECASE)


def read_constraints(
    source: Statements, inventory: Inventory, encoding: str | None = None
) -> list[Constraint]:
    """Constraints from a file, a bundled name or a list of lines; or from a list of files."""
    if not isinstance(source, FILE_TYPES) and source and all(map(_names_a_file, source)):
        return [each for file in source for each in read_constraints(file, inventory, encoding)]
    file, scope = statements_file(source, "constraints"), Scope(inventory)
    if java_layout(text := file.text(encoding)):
        return read_java_grammar(file.name, text, inventory, {})
    lines = statements(file.name, text, scope)
    constraints = [_constraint(line, place, scope) for line, place in lines]
    if not constraints:
        raise PhonotaxError(f"{file.name} states no constraint. Write one on each line.")
    return constraints


def _names_a_file(item: File) -> bool:
    return names_a_file(item) or item in bundled("constraints")


def constraint_line(constraint: Constraint) -> str:
    """The line that reads back as this constraint."""
    name = f"{word_text(constraint.name, exact=True)}: " if constraint.name else ""
    if constraint.prefers is None:
        statement = f"*{constraint.pattern}"
    else:
        condition = f" if {constraint.pattern}" if constraint.pattern else ""
        statement = f"prefer {constraint.prefers}{condition}"
    weight = "" if constraint.weight is None else f"   weight {constraint.weight!r}"
    mark = f"   (learned{' ban' * constraint.ban})" * constraint.learned
    return name + statement + weight + mark


def _constraint(line: str, place: Place, scope: Scope) -> Constraint:
    rest, name, weight = line.strip(), "", None
    named = _NAME.match(rest)
    # In `t a: k` the colon marks a long vowel.
    stated = named and (named[1] or rest[named.end() :].casefold().startswith(("prefer ", "*")))
    if named and (
        stated or scope.inventory.number(re.split(r"[\s*#(|]", named[0].strip())[-1]) is None
    ):
        name, rest = named[2] or named[1].replace('""', '"'), rest[named.end() :]
    mark, rest = _LEARNED.search(rest), _LEARNED.sub("", rest).rstrip()
    learned = mark is not None
    if weighted := _WEIGHT.search(rest):
        weight, rest = _weight(weighted[1], place), rest[: weighted.start()].rstrip(" \t,")
    preference = _PREFERENCE.fullmatch(rest)
    if not preference:
        avoided = scope.pattern(rest.removeprefix("*"), line, place)
        return Constraint(avoided, name, None, weight, place, learned, bool(mark and mark[1]))
    if not preference[2] and rest.casefold().endswith(" if"):
        raise PhonotaxError('a pattern must follow "if".', place=place)
    pattern = scope.pattern(preference[2], line, place) if preference[2] else None
    return Constraint(pattern, name, preference[1], weight, place, learned)


def _weight(text: str, place: Place) -> float:
    weight = read_number(text, place)
    if math.isinf(weight):
        raise PhonotaxError("a weight must be finite.", place=place)
    return weight
