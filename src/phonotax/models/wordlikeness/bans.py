"""The bans that the maxent learner finds, as sets of segments, which need no parser to match."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from phonotax.arrays import Bools, Ints, Json
from phonotax.automata.windows import windows
from phonotax.errors import remark
from phonotax.models.counts import distinct_rows
from phonotax.models.explanation import Part
from phonotax.models.parts import Parts
from phonotax.phonology.lexicon import Lexicon


@dataclass(frozen=True, eq=False)
class WeightedBan:
    """Masks run over the segments and then the word edge."""

    pattern: str
    # The pattern as a reader is shown it, with English in IPA.
    shown: str
    gloss: str
    weight: float
    tier: Bools
    # [alternatives, 3, symbols]. A shorter ban leaves its first slots open to every symbol.
    boxes: Bools

    @cached_property
    def _open(self) -> Bools:
        return np.asarray(self.boxes.all(axis=(0, 2)))

    def matches(self, trigrams: Ints) -> Bools:
        """A segment that is new to the model, numbered after the edge, fits only an open slot."""
        new = np.broadcast_to(self._open[:, None], (len(self.boxes), 3, 1))
        first, middle, last = np.packbits(np.dstack([self.boxes, new]), axis=0).transpose(1, 2, 0)
        found = first[trigrams[:, 0]] & middle[trigrams[:, 1]] & last[trigrams[:, 2]]
        return np.asarray(found.any(axis=1))

    def to_json(self) -> Json:
        return {
            **{name: getattr(self, name) for name in ("pattern", "shown", "gloss", "weight")},
            "tier": mask_text(self.tier),
            "boxes": [[mask_text(slot) for slot in box] for box in self.boxes],
        }

    @classmethod
    def from_json(cls, saved: Json, size: int) -> Self:
        boxes = np.array([[mask(slot, size) for slot in box] for box in saved["boxes"]])
        names = str(saved["pattern"]), str(saved["shown"]), str(saved["gloss"])
        tier, boxes = mask(saved["tier"], size), boxes.reshape(len(boxes) or 1, 3, size)
        return cls(*names, float(saved["weight"]), tier, boxes)


def mask_text(members: Bools) -> str:
    return "".join("01"[each] for each in members.tolist())


def mask(text: str, size: int) -> Bools:
    return np.asarray(np.frombuffer(text.encode(), np.uint8).reshape(size) == ord("1"))


def learn_bans(words: Lexicon) -> tuple[list[WeightedBan], dict[str, Bools]]:
    """The bans, and the segments of each tier that the learner found a use for."""
    from phonotax.automata.alphabet import MAX_SEGMENTS, Alphabet
    from phonotax.models.maxent.fit import fit_grammar
    from phonotax.models.settings import MaxentSettings
    from phonotax.phonology.patterns.gloss import shown

    if (used := len(np.unique(words.segments))) > MAX_SEGMENTS:
        remark(f"No bans are learned, since the words have {used} segments, over {MAX_SEGMENTS}.")
        return [], {}
    # No tendencies follow to grade the bans, so they get their full weight.
    grammar = fit_grammar(words, MaxentSettings(bans_only=True, sigma=100), pairs=False)
    alphabet = Alphabet(words.inventory, np.ones(len(words.inventory), bool))
    bans, tiers = [], {}
    for rule, pattern in zip(grammar.rules, grammar.patterns, strict=True):
        tier, boxes = alphabet.visible(pattern.tier), alphabet.boxes(pattern)
        assert boxes is not None, "the learner's constraints have at most three slots"
        bans.append(WeightedBan(rule.pattern, shown(pattern), rule.gloss, rule.weight, tier, boxes))
        if not tier.all():
            tiers[rule.pattern.removeprefix("on ").partition(": ")[0]] = tier[:-1]
    return bans, tiers


def broken(bans: Sequence[WeightedBan], lexicon: Lexicon) -> Parts:
    """Each violation is a part, worth minus the ban's weight."""
    by_tier: dict[bytes, list[WeightedBan]] = {}
    for ban in bans:
        by_tier.setdefault(ban.tier.tobytes(), []).append(ban)
    found = [parts for some in by_tier.values() for parts in _on_tier(some, lexicon)]
    return Parts.joined([*found, _foreign(bans, lexicon)] if bans else [])


def _foreign(bans: Sequence[WeightedBan], lexicon: Lexicon) -> Parts:
    """A segment that the language lacks counts as a ban of the mean weight."""
    places = np.flatnonzero(~lexicon.inventory.attested[lexicon.segments])
    value, at = -float(np.mean([ban.weight for ban in bans])), lexicon.positions[places]

    def describe(index: int) -> Part:
        symbol = lexicon.inventory.segments[lexicon.segments[places[index]]]
        return Part(f"*{symbol}", value, [[int(at[index])]], "no training word has it")

    return Parts(lexicon.owners[places], at, np.full(len(places), value), describe)


def _on_tier(bans: Sequence[WeightedBan], lexicon: Lexicon) -> list[Parts]:
    tier, edge = bans[0].tier, len(bans[0].tier) - 1
    # A new segment is on the tier only if every other is.
    members = np.append(tier[:-1], np.full(len(lexicon.inventory) - edge, tier.all()))
    visible = lexicon.on_tier(members)
    grams, words, steps = windows(visible, 3, edge)
    distinct, numbers = distinct_rows(grams, edge + 2)
    places = lexicon.positions[members[lexicon.segments]]
    ends = np.insert(places, visible.offsets[1:], lexicon.lengths)

    def violations(ban: WeightedBan) -> Parts:
        found = np.flatnonzero(ban.matches(distinct)[numbers])
        part = Part(f"*{ban.pattern}", -ban.weight, remark=ban.gloss, label=f"*{ban.shown}")
        back = 2 - ban._open.argmin()

        def describe(index: int) -> Part:
            last = found[index]
            span = ends[last - min(back, steps[last]) : last + 1].tolist()
            return replace(part, spans=[[-1] * int(steps[last] < back) + span])

        return Parts(words[found], ends[found], np.full(len(found), -ban.weight), describe)

    return [violations(ban) for ban in bans]
