"""A pattern as a reader is shown it: in plain English, and with English sounds in IPA."""

from dataclasses import replace
from itertools import groupby

from phonotax.errors import counted
from phonotax.phonology.chart import standard_name
from phonotax.phonology.english import ipa_symbols
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.patterns import syntax
from phonotax.phonology.patterns.names import members
from phonotax.phonology.patterns.nouns import Noun, noun
from phonotax.phonology.patterns.pattern import Pattern

_NUMBERS = ("", "one", "two", "three", "four", "five", "six")
_PLACES = ("first", "second", "third", "fourth", "fifth", "sixth")
_LIKENESS = {"agree": "identical", "disagree": "different"}
_REPEATS = {"*": "any number of", "+": "one or more"}
_AMOUNTS = {
    "=": "just {}",
    "!=": "more or fewer than {}",
    "<": "fewer than {}",
    "<=": "at most {}",
    ">": "more than {}",
    ">=": "at least {}",
}
_DIMENSIONS = {
    "back": "backness",
    "front": "frontness",
    "round": "rounding",
    "high": "height",
    "labial": "labiality",
    "coronal": "coronality",
    "dorsal": "dorsality",
    "distributed": "laminality",
    "voice": "voicing",
    "anterior": "anteriority",
    "nasal": "nasality",
    "tense": "tenseness",
    "long": "length",
    "stress": "stress",
    "continuant": "continuancy",
    "strident": "stridency",
    "lateral": "laterality",
    "spread_glottis": "aspiration",
    "constricted_glottis": "glottalization",
    "palatalized": "palatalization",
    "high_tone": "tone",
    "low_tone": "tone",
}


def gloss(pattern: Pattern) -> str:
    """What the pattern matches, as a phrase: "a voiced obstruent at the end of a word"."""
    first, *rest = (_clause(clause, pattern.inventory) for clause in pattern.clauses)
    return ", in ".join(
        [first, *(w if w.startswith("a word") else f"a word with {w}" for w in rest)]
    )


def prohibition(pattern: Pattern) -> str:
    """The pattern as a ban: "no voiced obstruent at the end of a word"."""
    return "no " + gloss(pattern).removeprefix("a ").removeprefix("an ")


def shown(pattern: Pattern) -> str:
    """The pattern's text, with ARPAbet as IPA. It parses back to the same matches."""
    inventory = pattern.inventory
    if not inventory.is_arpabet:
        return str(pattern)

    def respelled(slot: syntax.Slot) -> syntax.Slot:
        if slot == syntax.Bundle((("+", "syllabic"),)):
            return syntax.Name("V")
        if isinstance(slot, syntax.Indexed):
            return replace(slot, slot=respelled(slot.slot))
        if not isinstance(slot, syntax.OneOf | syntax.Name):
            return slot
        listed = slot if isinstance(slot, syntax.OneOf) else syntax.OneOf((slot,))
        symbols = [item.text for item in listed.items if isinstance(item, syntax.Name)]
        items = [respelled(item) for item in listed.items if not isinstance(item, syntax.Name)]
        items += map(syntax.Name, ipa_symbols(symbols, stressed=inventory.has_stress))
        return (
            items[0]
            if listed is not slot and not items[1:]
            else replace(listed, items=tuple(items))
        )

    def sounds(test: syntax.Sounds) -> syntax.Sounds:
        after, before = (
            c and syntax.mapped(c, respelled) for c in (test.not_after, test.not_before)
        )
        tier = test.tier and respelled(test.tier)
        return syntax.Sounds(syntax.mapped(test.body, respelled), tier, after, before)

    return " and ".join(
        str(replace(c, test=sounds(c.test)) if isinstance(c.test, syntax.Sounds) else c)
        for c in pattern.clauses
    )


def _clause(clause: syntax.Clause, inventory: Inventory) -> str:
    test, negated = clause.test, clause.quantifier == "not"
    if isinstance(test, syntax.Sounds):
        return "a word without " * negated + _Phrases(test, inventory).whole()
    if isinstance(test, syntax.ColumnTest):
        values = " or ".join(f'"{value}"' for value in test.values)
        return f"a word {'except one ' * negated}whose {test.column} {test.relation} {values}"
    amount = _AMOUNTS[test.comparison].format(f"{test.number:g}")
    if test.of_sounds or test.letters:
        unit = "letters" if test.letters else test.subject
        unit = unit.removesuffix("s") if test.number == 1 else unit
        return f"a word {'not ' * negated}of {amount} {unit}"
    return f"a word whose {test.subject} is {'not ' * negated}{amount.replace('fewer', 'less')}"


def _three(first: Noun, middle: Noun, last: Noun) -> str:
    if first == last and last.countable:
        return f"{middle.one} between two {last.many}"
    if middle == last and last.countable:
        return f"{first.one} before two {last.many}"
    if first == middle and first.countable:
        return f"{last.one} after two {first.many}"
    return f"{middle.one} between {first.one} and {last.one}"


class _Phrases:
    """The wording of one sequence of sounds."""

    def __init__(self, sounds: syntax.Sounds, inventory: Inventory) -> None:
        self.sounds, self.inventory = sounds, inventory
        self.tier = members(sounds.tier, inventory)[:-1] if sounds.tier else None
        self.among = inventory.attested & (True if self.tier is None else self.tier)
        self.unit = noun(sounds.tier, inventory) if sounds.tier else Noun("segment")
        self.by_syllable = self.unit == Noun("vowel")

    def whole(self) -> str:
        sounds = self.sounds
        items = list(syntax.items(sounds.body))
        start, end = self._edge(items, 0), self._edge(items, -1)
        slots = [item for item in items if isinstance(item, syntax.Slot)]
        if len(slots) < len(items):
            text = self._expression(syntax.Chain(tuple(items)))
            text = self._on_tier(self._placed(text, start, end), set())
        else:
            text = self._ranked(slots, start, end) or self._padded(slots, start, end)
        for side, context in (("after", sounds.not_after), ("before", sounds.not_before)):
            text += f", unless {side} {self._expression(context)}" if context else ""
        return text

    @staticmethod
    def _edge(items: list[syntax.Expression], place: int) -> str:
        """Takes an edge off one end, and says of what."""
        if not items or not isinstance(items[place], syntax.Edge | syntax.SyllableEdge):
            return ""
        return "word" if isinstance(items.pop(place), syntax.Edge) else "syllable"

    def _noun(self, slot: syntax.Slot) -> Noun:
        return self.unit if self._covers(slot) else noun(slot, self.inventory, self.sounds.tier)

    def _covers(self, slot: syntax.Slot) -> bool:
        matched = members(slot, self.inventory)
        return not matched[-1] and bool(matched[:-1][self.among].all())

    def _is_open(self, slot: syntax.Slot) -> bool:
        return self._covers(slot) and not any(syntax.occurrences(slot))

    def _ranked(self, slots: list[syntax.Slot], start: str, end: str) -> str | None:
        """One class whose place is counted from an edge, or that keeps away from one."""
        if not slots:
            domain = start or end
            return f"a word without {self.unit.one}" if start and end else f"a {domain} edge"
        if start == end == "word" and self.by_syllable and all(map(self._is_open, slots)):
            return f"a word of just {counted(len(slots), 'syllable')}"
        if start == end == "word" and self.by_syllable and len(slots) == 1:
            return f"a monosyllable with {self._noun(slots[0]).one}"
        filled = [place for place, slot in enumerate(slots) if not self._is_open(slot)]
        if len(filled) != 1 or len(slots) > len(_PLACES) or (start and end):
            return None
        place, last, one = filled[0], len(slots) - 1, self._noun(slots[filled[0]]).one
        unit = str(self.unit) if self.unit.countable else self.unit.many
        role, unit = ("in", "syllable") if self.by_syllable else ("as", unit)
        if not last and (self.tier is None or not (start or end)):
            return None if start or end else one
        if start and place == last:
            return f"{one} {role} the {_PLACES[place]} {unit} of a {start}"
        if end and not place:
            rank = "last" if not last else f"{_PLACES[last]}-to-last"
            return f"{one} {role} the {rank} {unit} of a {end}"
        if last == 1 and not (start or end):
            if self.tier is None:
                return f"{one} anywhere but at the {'start' if place else 'end'} of a word"
            return f"{one} except {role} the {'first' if place else 'last'} {unit} of a word"
        if place in (0, last) and last and not (start or end):
            side = "after the first" if place else "before the last"
            units = "syllables" if self.by_syllable else self.unit.many
            return f"{one} anywhere {side} {_NUMBERS[last]} {units} of a word"
        return None

    def _padded(self, slots: list[syntax.Slot], start: str, end: str) -> str:
        """Open slots at either end only keep the rest away from that edge of the word."""
        filled = [place for place, slot in enumerate(slots) if not self._is_open(slot)]
        if self.tier is not None or not filled or len(slots) > len(_NUMBERS):
            return self._sequence(slots, start, end)
        before, after = filled[0] * (not start), (len(slots) - 1 - filled[-1]) * (not end)
        text = self._sequence(slots[before : len(slots) - after], start, end)
        if edges := [side for side, room in (("start", before), ("end", after)) if room == 1]:
            text += f", except at the {' or '.join(edges)} of a word"
        for side, room in (("after", before), ("before", after)):
            text += f", {side} {_NUMBERS[room]} or more segments" * (room > 1)
        return text

    def _sequence(self, slots: list[syntax.Slot], start: str, end: str) -> str:
        nouns = [self._noun(slot) for slot in slots]
        relations = self._relations(slots)
        if len(set(nouns)) == 1 and 1 < len(nouns) < len(_NUMBERS):
            likeness = [r.removeprefix("are ") for r in relations if r.startswith("are ")]
            likeness = likeness if nouns[0].countable and len(relations) == 1 else []
            text = " ".join([_NUMBERS[len(nouns)], *likeness, nouns[0].many])
            text += " in a row" * (not self.by_syllable)
            relations = [] if likeness else relations
            text += "".join(f" that {each}" for each in relations if len(nouns) == 2)
            relations = relations if len(nouns) > 2 else []
        elif len(nouns) == 3 and self._is_open(slots[1]) and self.tier is None:
            text = f"{nouns[0].one} two segments before {nouns[2].one}"
        elif len(nouns) == 3:
            text = _three(*nouns)
        else:
            text = (" before " if len(nouns) == 2 else ", then ").join(n.one for n in nouns)
        where = ", where the two " if len(nouns) == 2 else ", where "
        tail = "".join(where + each for each in relations)
        if self.by_syllable and len(nouns) > 1:
            return self._placed(f"{text} in successive syllables", start, end) + tail
        return self._on_tier(self._placed(text, start, end), set(nouns)) + tail

    @staticmethod
    def _placed(text: str, start: str, end: str) -> str:
        if start and start == end:
            return f"a {start} made of just {text}"
        sides = [f"at the {side} of a {of}" for side, of in (("start", start), ("end", end)) if of]
        return " ".join([text, " and ".join(sides)]).rstrip()

    def _on_tier(self, text: str, named: set[Noun]) -> str:
        if self.tier is None:
            return text
        if named == {self.unit}:
            return f"{text}, whatever else comes between"
        return f"{text}, counting only {self.unit.many.removeprefix('of ')}"

    def _relations(self, slots: list[syntax.Slot]) -> list[str]:
        """What each variable says of the slots that share it."""
        uses: list[tuple[str, int, str, str]] = []
        for place, slot in enumerate(slots):
            for name, holder in syntax.occurrences(slot):
                if isinstance(holder, syntax.Indexed):
                    uses.append((str(name), place, str(holder.index), ""))
                else:
                    uses += [(str(name), place, s, f) for s, f in holder.values if s[-1] == name]
        relations = []
        for _, group in groupby(sorted(uses), key=lambda use: use[0]):
            _, places, signs, features = zip(*group, strict=True)
            names = dict.fromkeys(_DIMENSIONS.get(standard_name(f), f"being {f}") for f in features)
            verb = "agree" if len(set(signs)) == 1 else "disagree"
            text = f"{verb} in {' and '.join(names)}" if features[0] else f"are {_LIKENESS[verb]}"
            ranks = " and ".join(_PLACES[p] if p < len(_PLACES) else f"{p + 1}th" for p in places)
            relations.append(text if len(slots) == 2 else f"the {ranks} {text}")
        return relations

    def _expression(self, node: syntax.Expression) -> str:
        if isinstance(node, syntax.Chain):
            return ", then ".join(map(self._expression, node.items))
        if isinstance(node, syntax.Choice):
            return "either " + " or ".join(map(self._expression, node.items))
        if not isinstance(node, syntax.Repeat):
            index = syntax.subscript(node.index) if isinstance(node, syntax.Indexed) else ""
            return self._noun(node).one + index
        if node.operator == "?":
            return f"perhaps {self._expression(node.item)}"
        if isinstance(node.item, syntax.Slot):
            return f"{_REPEATS[node.operator]} {self._noun(node.item).many.removeprefix('of ')}"
        return f"{_REPEATS[node.operator]} runs of ({self._expression(node.item)})"
