"""The first layer of a grammar: a few general constraints that hardly any word breaks.

This is a greedy set cover. A ban is worth the sequences that chance would give and no earlier ban
covers, less a charge for each exception. Nothing is fitted or held out, so the same words always
give the same bans.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from phonotax.arrays import Bools, Ints
from phonotax.automata.machines import Machine
from phonotax.automata.terms import Terms
from phonotax.learning.maxent import constants
from phonotax.learning.maxent.constants import Exceptions
from phonotax.learning.maxent.gaps import Ban, LocalWords, Survey, TierGaps
from phonotax.learning.maxent.projection import Projection
from phonotax.learning.maxent.shapes import (
    Anchor,
    Disagreements,
    Shape,
    ThreeSlots,
    TwoSlots,
    cheap,
    relations,
)
from phonotax.learning.maxent.states import affordable
from phonotax.learning.maxent.tiers_tried import TriedTiers
from phonotax.learning.search.climb import Sums
from phonotax.learning.search.slots import ANY
from phonotax.phonology.patterns import Pattern
from phonotax.phonology.patterns.syntax import BUILT_IN_CLASSES
from phonotax.phonology.patterns.variables import copies

_TWO_FEATURES = r"\{\[\+\w+\],\[\+\w+\]\}"  # as in {[+labial],[+dorsal]}


class _Candidates:
    """The constraints of one shape on one tier, and the best of them."""

    def __init__(
        self, shape: Shape, exceptions: Exceptions, gaps: TierGaps, total: float, tier_cost: float
    ) -> None:
        self.shape, self.gaps, self._skeletal = shape, gaps, exceptions is constants.SKELETAL
        ratio, share = exceptions
        table, costs = shape.table(gaps.observed), shape.costs + tier_cost
        observed, self._ceiling = shape.sums(table), shape.ceiling(table)
        self._charge = observed / np.float32(ratio)
        self._charge[observed > max(share * total, constants.FREE_EXCEPTIONS)] = np.inf
        least = constants.LEAST_BAN + constants.LEAST_BAN_PER_FEATURE * costs
        self._discount = np.exp(-constants.ORDER_DISCOUNT * costs)
        self._least, self._bar = least, constants.LEAST_BAN_SHARE * total
        self.value, self.fresh = np.inf, False

    def rate(self) -> None:
        worth = (
            np.minimum(self.gaps.expected(self.shape, skeletal=self._skeletal), self._ceiling)
            - self._charge
        )
        self._worth: Sums = np.where(worth >= self._least, worth, 0)
        values = self._worth * self._discount
        self._place = int(values.argmax())
        self.value, self.fresh = float(values.flat[self._place]) - self._bar, True

    def take(self) -> Ban:
        """The best one, widened if a class that is not much dearer covers more."""
        wider = self.shape.wider(self._place)
        discount = np.exp(-constants.WIDENING_DISCOUNT * self.shape.costs.flat[wider])
        place = int(wider[(self._worth.flat[wider] * discount).argmax()])
        expected = float(self._worth.flat[place] + self._charge.flat[place])
        self._charge.flat[place], self.fresh = np.inf, False
        return Ban(self.shape.tier, self.shape.tier.pattern(self.shape.window(place)), expected)


def find_bans(survey: Survey, stated: Sequence[Ban], most: int) -> list[Ban]:
    """The bans, best first, that are needed beside the `stated` constraints."""
    words, tiers, gaps, local = survey.words, survey.tiers, survey.gaps, survey.local
    total = float(words.weights.sum())
    pool = [
        c for each in gaps.values() for c in _candidates(each, tiers, total) if c.shape.costs.size
    ]
    symbols, broken = len(words.inventory) + 1, np.zeros(len(words), dtype=bool)
    bans: list[Ban] = []
    obeyed: list[Ban] = []

    def enforce(ban: Ban) -> None:
        local.obey([*obeyed, *bans])
        for each in gaps.values():
            each.cover(ban)
        for candidates in pool:
            candidates.fresh = False

    for ban in stated:
        if words.weights[ban.term.violations(words) > 0].sum() <= constants.HARMONY.share * total:
            obeyed.append(ban)
            enforce(ban)
    bans += _unattested(gaps[tiers.segments], stated)
    while len(bans) < most and (best := _best(pool)):
        ban = best.take()
        breakers, counter = broken | (ban.term.violations(words) > 0), ban.term.counter
        if isinstance(counter, Machine):
            machine = Terms([each.term for each in (*stated, *bans)], symbols).machine
            if not affordable(
                machine, machine.arcs_with(counter), words, given=ban.tier in tiers.given
            ):
                continue
        if words.weights[breakers].sum() <= constants.MOST_BROKEN * total:
            bans, broken = _joined(bans, ban, gaps[tiers.segments], local), breakers
            enforce(ban)
    return bans[:most]


def _best(pool: Sequence[_Candidates]) -> _Candidates | None:
    """Values only fall, by and large, so only the highest need rating again."""
    while True:
        best = max(pool, key=lambda each: each.value)
        stale = [each for each in ([best] if best.value > 0 else pool) if not each.fresh]
        if not stale:
            return best if best.value > 0 else None
        for each in stale:
            each.rate()


def _candidates(gaps: TierGaps, tiers: TriedTiers, total: float) -> Iterator[_Candidates]:
    """Clusters and stress patterns are about word edges; harmony is not."""
    tier, major = gaps.tier, gaps.tier in tiers.major
    cost = constants.TIER_COSTS[not major] if tier.name else 0.0
    of = partial(_Candidates, gaps=gaps, total=total, tier_cost=cost)
    if tier.name:
        yield of(Disagreements(tier, Anchor.ANYWHERE, np.array([ANY])), constants.HARMONY)
    if tier in tiers.harmonic:
        return
    for shape in relations(tier) if major else ():
        yield of(shape, constants.RELATED if tier.name else constants.PLAIN)
    edges = not tier.name or bool(tier.alphabet.inventory.vowels[tier.members].all())

    def sequences(rows: Ints) -> Iterator[Shape]:
        yield TwoSlots(tier, Anchor.ANYWHERE, rows, edges=edges)
        if major:
            yield TwoSlots(tier, Anchor.START, rows, edges=edges)
        if major and edges:
            yield TwoSlots(tier, Anchor.END, rows, edges=False)
            simple = rows[tier.classes.costs[rows] <= constants.DEAREST_OF_THREE]
            simple = simple if tier.name else simple[~_is_prosodic(tier, simple)]
            yield ThreeSlots(tier, simple[: constants.MOST_OF_THREE])

    rows = cheap(tier, constants.DEAREST_BANNED if major else constants.DEAREST_ON_MINOR)
    yield from (of(shape, constants.PLAIN) for shape in sequences(rows))
    if not tier.name:
        whole = (tier.classes.members[rows, :, None] == gaps.blocks).all(axis=1).any(axis=1)
        skeleton = rows[whole | (rows == ANY)]
        yield from (of(shape, constants.SKELETAL) for shape in sequences(skeleton))


def _is_prosodic(tier: Projection, rows: Ints) -> Bools:
    """Whether each class goes by stress or tone, which on the segments stand in for places."""
    kinds, members = tier.own(copies(tier.alphabet.inventory) + 1), tier.classes.members[rows]
    return np.asarray((members @ (kinds[:, None] == kinds) & ~members).any(axis=1))


def _unattested(segments: TierGaps, stated: Sequence[Ban]) -> Iterator[Ban]:
    """One ban on the segments of the alphabet that no word has."""
    tier, alphabet = segments.tier, segments.tier.alphabet
    banned = np.any([ban.cells.all(axis=(0, 1)) for ban in stated], axis=0)
    absent = np.zeros_like(alphabet.included)
    absent[alphabet.included] = ((segments.observed.sum(axis=(0, 1)) == 0) & ~banned)[:-1]
    if absent.any():
        text = tier.readable.listed(absent, alphabet.included)
        yield Ban(tier, Pattern.parse(text, alphabet.inventory))


def _joined(bans: list[Ban], new: Ban, segments: TierGaps, local: LocalWords) -> list[Ban]:
    """The bans with a new one, which takes the place of any that it implies or can merge with."""
    gone, expected = [], new.expected

    for old in bans:
        if _implies(new, old, segments, local):
            gone.append(old)
        elif merged := _merged(old, new):
            new = merged
            gone.append(old)
    new = replace(new, expected=expected + sum(old.expected for old in gone)) if gone else new
    place = bans.index(gone[0]) if gone else len(bans)
    return [*bans[:place], new, *(ban for ban in bans[place:] if ban not in gone)]


def _implies(new: Ban, old: Ban, segments: TierGaps, local: LocalWords) -> bool:
    """Whether next to nothing breaks the old ban and not the new one."""
    if old.tier.name:
        both, alone = local.breakers(old) & local.breakers(new), local.breakers(old)
        return bool(new.tier.name) and both.sum() > constants.IMPLIED * alone.sum()
    return bool(new.cells.flat[segments.typical(old)].mean() > constants.IMPLIED)


def _merged(old: Ban, new: Ban) -> Ban | None:
    """One ban for two that differ in one slot, if its two classes make one that is easy to name."""
    tier, first, second = old.tier, old.pattern.window, new.pattern.window
    if new.tier is not tier or first is None or second is None or first.shape != second.shape:
        return None
    differing = np.flatnonzero((first != second)[:, tier.alphabet.columns].any(axis=1))
    if len(differing) != 1 or (union := (first | second)[differing[0]])[-1]:
        return None
    slots, others = ([*map(str, ban.pattern.slots or ())] for ban in (old, new))
    place = int(differing[0])
    vowels = tier.alphabet.inventory.vowels[union[:-1]]
    if {slots[place], others[place]} & {*BUILT_IN_CLASSES} or vowels.any() != vowels.all():
        return None
    pair = f"{{{slots[place]},{others[place]}}}"
    slots[place] = tier.class_name(union[:-1]) or pair
    if slots[place] == pair and not re.fullmatch(_TWO_FEATURES, pair):
        return None
    return Ban(tier, tier.parsed(" ".join(slots)))
