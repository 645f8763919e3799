"""Reading the grammars and projections of the UCLA Phonotactic Learner and of Wilson's learner.

Both write a constraint as bundles with no spaces, where `[]` also matches a word edge, and
`[+word_boundary]` or `[+wb]` matches only that.
"""

import re
from collections.abc import Mapping

from phonotax.errors import Option, PhonotaxError, Place, quoted
from phonotax.formats.charts import EDGE_FEATURES
from phonotax.formats.sources import Upload
from phonotax.phonology.constraint import Constraint
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.patterns import Pattern

DEFAULT_TIER = "default"
_BUNDLES = r"(?:\[[^\[\]]*\])+"
_NUMBER = r"(?P<weight>-?\d[\d,]*(?:\.\d*)?(?:[Ee][+-]?\d+)?)(?:\s.*)?"
# The first line of each layout, and its other lines. The last is a plain table of bundles, as
# papers print them, in which `[]` is a segment.
_LAYOUTS = {
    "ucla": (
        r"\*\[.*\(tier=",
        rf"\*(?P<bundles>{_BUNDLES})\s+\(tier=(?P<tier>[^)]+)\)\s+{_NUMBER}",
    ),
    "wilson": (
        r"projection\tconstraint\tweight",
        rf"(?P<tier>[^\t]+)\t(?P<bundles>{_BUNDLES})\t{_NUMBER}",
    ),
    "table": (r"constraint\tweight", rf"(?P<tier>)\*?(?P<bundles>{_BUNDLES})\t{_NUMBER}"),
}
_SELECTION = r"[+-]\w+(?:,? ?[+-]\w+)*"
_PROJECTION = re.compile(rf"(\S+)\s+\[?(any|{_SELECTION})\]?\s*(?:[:\t].*)?")


def java_layout(text: str) -> str | None:
    return next(
        (name for name, (first, _) in _LAYOUTS.items() if re.match(first, text.lstrip())), None
    )


def read_projections(file: Upload) -> dict[str, str]:
    """Each projection's name, and the class of segments that it keeps."""
    tiers = {}
    for number, line in enumerate(file.text().splitlines(), start=1):
        if not line.strip() or line.startswith("name\t"):
            continue
        projection = _PROJECTION.fullmatch(line.strip())
        if not projection:
            raise PhonotaxError(
                f"{quoted(line)} is no projection. It needs a name and "
                "the features that select its segments, as in: Vowel +syllabic : high, back",
                place=Place(file.name, "line", number),
            )
        if projection[2] != "any":
            tiers[projection[1]] = _selected(projection[2])
    return tiers


def read_java_grammar(
    name: str, text: str, inventory: Inventory, tiers: Mapping[str, str]
) -> list[Constraint]:
    layout = java_layout(text)
    if layout is None:
        raise PhonotaxError(f"{name} is not the grammar.txt of the UCLA learner or of Wilson's.")
    lines = [(n, line.strip()) for n, line in enumerate(text.splitlines(), start=1) if line.strip()]
    constraints = []
    for number, line in lines[layout != "ucla" :]:
        place = Place(name, "line", number)
        row = re.fullmatch(_LAYOUTS[layout][1], line)
        if not row:
            raise PhonotaxError(f"{quoted(line)} is not a constraint with its weight.", place=place)
        slots = [_slot(bundle, layout) for bundle in re.findall(r"\[(.*?)\]", row["bundles"])]
        pattern = Pattern.parse(
            _tier(row["tier"], tiers, place) + " ".join(slots), inventory, place=place
        )
        constraints.append(Constraint(pattern, weight=_weight(row["weight"], place), place=place))
    if not constraints:
        raise PhonotaxError(f"{name} has no constraints.")
    return constraints


def _weight(text: str, place: Place) -> float:
    if not re.fullmatch(r"-?(\d+|[1-9]\d{0,2}(,\d{3})+(?=\.))(\.\d*)?([Ee][+-]?\d{1,2})?", text):
        raise PhonotaxError(f"write the weight {quoted(text)} with a decimal point.", place=place)
    return float(text.replace(",", ""))


def _selected(features: str) -> str:
    return "[" + ",".join(re.findall(r"[+-]\w+", features)) + "]"


def _tier(name: str, tiers: Mapping[str, str], place: Place) -> str:
    if name in ("", DEFAULT_TIER):
        return ""
    if name not in tiers and not re.fullmatch(_SELECTION, name):
        raise PhonotaxError(
            f"the tier {quoted(name)} is not defined. Import the grammar with phonotax convert, "
            "and give its ",
            Option("projections"),
            ".",
            place=place,
        )
    return f"on {tiers.get(name) or _selected(name)}: "


def _slot(bundle: str, layout: str) -> str:
    complement = bundle.startswith("^")
    values = [value.strip() for value in bundle.removeprefix("^").split(",") if value.strip()]
    edge = next((value[0] for value in values if value[1:] in EDGE_FEATURES), None)
    features = ",".join(value for value in values if value[1:] not in EDGE_FEATURES)
    if edge == "+":
        return "[]" if complement else "#"
    return "{#,[]}" if not values and layout != "table" else f"[{'^' * complement}{features}]"
