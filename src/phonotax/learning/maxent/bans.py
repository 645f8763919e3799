"""The first layer of a grammar: a few general constraints that hardly any word breaks.

This is a greedy set cover. A ban is worth the sequences that chance would give and no earlier ban
covers, less a charge for each exception. Nothing is fitted or held out, so the same words always
give the same bans.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from phonotax.automata.machines import Machine
from phonotax.automata.terms import Terms
from phonotax.learning.maxent import constants
from phonotax.learning.maxent.candidates import BanCandidates, candidates
from phonotax.learning.maxent.gaps import Ban, Survey, TierGaps
from phonotax.learning.maxent.merging import joined
from phonotax.learning.maxent.states import affordable
from phonotax.phonology.patterns import Pattern


def find_bans(survey: Survey, stated: Sequence[Ban], most: int) -> list[Ban]:
    """The bans, best first, that are needed beside the `stated` constraints."""
    words, tiers, gaps, local = survey.words, survey.tiers, survey.gaps, survey.local
    total = float(words.weights.sum())
    pool = [
        c for each in gaps.values() for c in candidates(each, tiers, total) if c.shape.costs.size
    ]
    symbols, broken = len(words.inventory) + 1, np.zeros(len(words), dtype=bool)
    bans: list[Ban] = []
    obeyed: list[Ban] = []

    def enforce(ban: Ban) -> None:
        local.obey([*obeyed, *bans])
        for each in gaps.values():
            each.cover(ban)
        for rated in pool:
            rated.fresh = False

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
            bans, broken = joined(bans, ban, gaps[tiers.segments], local), breakers
            enforce(ban)
    return bans[:most]


def _best(pool: Sequence[BanCandidates]) -> BanCandidates | None:
    """Values only fall, by and large, so only the highest need rating again."""
    while True:
        best = max(pool, key=lambda each: each.value)
        stale = [each for each in ([best] if best.value > 0 else pool) if not each.fresh]
        if not stale:
            return best if best.value > 0 else None
        for each in stale:
            each.rate()


def _unattested(segments: TierGaps, stated: Sequence[Ban]) -> Iterator[Ban]:
    """One ban on the segments of the alphabet that no word has."""
    tier, alphabet = segments.tier, segments.tier.alphabet
    banned = np.any([ban.cells.all(axis=(0, 1)) for ban in stated], axis=0)
    absent = np.zeros_like(alphabet.included)
    absent[alphabet.included] = ((segments.observed.sum(axis=(0, 1)) == 0) & ~banned)[:-1]
    if absent.any():
        text = tier.readable.listed(absent, alphabet.included)
        yield Ban(tier, Pattern.parse(text, alphabet.inventory))
