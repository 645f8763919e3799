"""Which tiers to search for tendencies, and in which round."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from phonotax.arrays import Floats
from phonotax.automata.terms import Term
from phonotax.automata.windows import trigram_counts
from phonotax.learning.maxent import constants
from phonotax.learning.maxent.gaps import Ban, Survey, TierGaps
from phonotax.learning.maxent.projection import Projection, Window
from phonotax.learning.maxent.selection import gain
from phonotax.learning.maxent.shapes import Anchor, Disagreements, Shape, TwoSlots, cheap, relations
from phonotax.learning.maxent.shortlist import Shortlist
from phonotax.learning.search.slots import ANY
from phonotax.phonology.lexicon import Lexicon


@dataclass(eq=False)
class CandidateTier:
    """A tier under search."""

    tier: Projection
    observed: Floats
    found: bool  # by the learner, rather than given
    shapes: list[Shape]
    # Whether any window of three slots may be chosen, beside the shapes.
    triples: bool
    # Whether it must leave most of the states to another tier.
    yields: bool

    # An upper bound on its value, from its last search. It is skipped until that could be chosen.
    last_value: float = np.inf
    taken: set[Window] = field(default_factory=set)
    terms: dict[Window, Term] = field(default_factory=dict)


@dataclass(frozen=True)
class TiersToSearch:
    """If just one of the vowels and the consonants has bans, the other is `yielding` in states."""

    all: Sequence[Projection]
    yielding: Projection | None


class TierSearch:
    """The segments first, and then the tiers."""

    def __init__(
        self,
        words: Lexicon,
        tiers: TiersToSearch,
        given: Collection[Projection],
        *,
        related: bool,
    ) -> None:
        self.all: list[CandidateTier] = []
        for tier in tiers.all:
            found = bool(tier.name) and tier not in given
            yields = found and tier is tiers.yielding
            shapes = relations(tier) if related else []
            # Triples multiply a tier's states, and but for stress they are seldom laws.
            triples = not (found and related) or np.array_equal(
                tier.members, tier.alphabet.inventory.vowels
            )
            if not triples:
                rows = cheap(tier, constants.DEAREST_BANNED)
                shapes += [
                    TwoSlots(tier, Anchor.ANYWHERE, rows, edges=True),
                    TwoSlots(tier, Anchor.START, rows, edges=False),
                ]
            observed = trigram_counts(words, tier.visible)
            self.all.append(CandidateTier(tier, observed, found, shapes, triples, yields))

    def shortlists(
        self,
        search: Callable[[CandidateTier], Shortlist],
        used: Collection[CandidateTier],
        share: float,
    ) -> list[tuple[CandidateTier, Shortlist]]:
        """The tiers that were searched and have something to offer, the best first."""
        offers, best = [], -np.inf
        for each in sorted(self.all, key=lambda each: -each.last_value):
            if each.last_value >= share * best:
                shortlist = search(each)
                each.last_value = shortlist.upper_bound if each.found else np.inf
                bar = constants.NEW_TIER_NATS if each.found and each not in used else -np.inf
                if shortlist.best > bar:
                    offers.append((each, shortlist))
                # What a found tier offers may yet be refused, so it holds no other back.
                best = best if each.found else max(best, shortlist.best)
        return sorted(offers, key=lambda offer: -offer[1].best)

    def reset(self) -> None:
        """Has every tier searched again, since old values do not hold under a relaxed rule."""
        for candidate in self.all:
            candidate.last_value = np.inf


def harmonies(survey: Survey, bans: Sequence[Ban]) -> list[Ban]:
    """Agreement across a minor tier that has too many exceptions for a ban, the strongest first.

    It is put into the grammar at once, before commoner patterns have taken up the states.
    """
    tiers = survey.tiers
    found: list[Ban] = []
    best = [_best(survey.gaps[tier], harmony=True) for tier in (*tiers.harmonic, *tiers.minor)]
    for _, each in sorted(filter(None, best), key=lambda pair: -pair[0]):
        others = [b.tier for b in (*bans, *found) if b.tier.name and b.pattern.has_variables]
        if not any((each.tier.members & other.members).any() for other in others):
            found.append(each)
    return found[: constants.MOST_HARMONIES]


def promising_tiers(survey: Survey, bans: Sequence[Ban], seeds: Sequence[Ban]) -> TiersToSearch:
    """The major tiers, those in use, and the consonants on which a rare pair stands out most."""
    inventory = survey.tiers.segments.alphabet.inventory
    chosen = [*survey.tiers.major, *(each.tier for each in (*bans, *seeds))]
    consonantal = [t for t in survey.tiers.all[1:] if not inventory.vowels[t.members].any()]
    best = filter(None, (_best(survey.gaps[tier], harmony=False) for tier in consonantal))
    leader = max(best, key=lambda pair: pair[0], default=None)
    tiers = list(dict.fromkeys([*chosen, *([leader[1].tier] if leader else [])]))
    classes = inventory.vowels, inventory._consonants
    major = [t for t in tiers if any(np.array_equal(t.members, each) for each in classes)]
    bare = [t for t in major if all(ban.tier is not t for ban in bans)]
    return TiersToSearch(tiers, bare[0] if len(major) > 1 and len(bare) == 1 else None)


def _best(gaps: TierGaps, *, harmony: bool) -> tuple[float, Ban] | None:
    """The disagreement, or else the pair of classes, that gains most, if it is markedly rare."""
    tier, anywhere = gaps.tier, Anchor.ANYWHERE
    shape: Shape = Disagreements(tier, anywhere, np.array([ANY]))
    if not harmony:
        shape = TwoSlots(tier, anywhere, cheap(tier, constants.DEAREST_ON_MINOR), edges=False)
    table = shape.table(gaps.observed)
    observed, expected = (
        shape.sums(table),
        np.minimum(gaps.unexplained(shape), shape.ceiling(table)),
    )
    gains = gain(observed, expected) * (observed < constants.MOST_TIER_RATIO * expected)
    if gains.max(initial=0) <= constants.LEAST_TIER_GAIN:
        return None
    place = int(gains.argmax())
    ban = Ban(tier, tier.pattern(shape.window(place)), float(expected.flat[place]))
    return float(gains.flat[place]), ban
