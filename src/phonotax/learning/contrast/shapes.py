"""The frames in which comparative constraints are sought, and a lexicon's cells in each."""

from collections.abc import Iterator

import numpy as np

from phonotax.arrays import Ints
from phonotax.learning.search.cells import Cells
from phonotax.learning.search.frames import Frame
from phonotax.learning.search.slots import SlotClasses, built_in_class, slot_classes
from phonotax.phonology.lexicon import Lexicon

# A frame's price in nats. One that needs a tier or a gap is a little harder to state.
PLAIN, MARKED = 1.0, 3.0
SG=2;AN=2;CV=2;FC=(0,0,0);MF=3;MC=1;SL=1;CC=0


def all_cells(lexicon: Lexicon) -> list[Cells]:
    """Windows on the segments and on the vowel and consonant tiers, and gaps up to a vowel."""
    inventory = lexicon.inventory
    classes = _readable(inventory, None)
    found = list(_windows(lexicon, classes, "", (5, 5, 4)))
    vowels = inventory.vowels
    if (vowels & inventory.attested).any() and (~vowels & inventory.attested).any():
        for name, tier, widths in (("V", vowels, (3, 4, 3)), ("C", ~vowels, (3, 3, 2))):
            on_tier = _readable(inventory, tier)
            prefix = f"on {built_in_class(name, inventory)}:"
            found += _windows(lexicon.on_tier(tier), on_tier, prefix, widths)
        found += _gapped(lexicon, classes)
    return found


def _windows(
    lexicon: Lexicon, classes: SlotClasses, tier: str, widths: tuple[int, int, int]
) -> Iterator[Cells]:
    """Windows that slide along the word, that end it, and that begin it."""
    sliding, final, initial = widths
    margin, words = max(widths), np.arange(len(lexicon))
    tokens, offsets = lexicon.padded(margin, margin)
    cost = MARKED if tier else PLAIN

    def cells(width: int, pivot: int, at: Ints, owners: Ints, before: str, after: str) -> Cells:
        frame = Frame((classes,) * width, pivot, before.strip(), after, cost=cost+SL*(not after and '#' not in before))
        return Cells(frame, tokens[at + np.arange(width)[:, None] - pivot], owners, len(lexicon))

    segments = np.flatnonzero(tokens < len(lexicon.inventory))
    yield cells(sliding, sliding // 2, segments, lexicon.owners, tier, "")
    yield cells(final, final - 1, offsets[1:] - margin - 1, words, tier, "#")
    yield cells(initial, 0, offsets[:-1] + margin, words, f"{tier} #", "")


def _gapped(lexicon: Lexicon, classes: SlotClasses) -> Iterator[Cells]:
    """The last one or two segments with the vowels before them, as in `V C* V C* k #`."""
    inventory, words = lexicon.inventory, np.arange(len(lexicon))
    tokens, offsets = lexicon.padded(6, 1)
    stops = np.append(inventory.vowels, True)[tokens]
    latest = np.maximum.accumulate(np.where(stops, np.arange(len(tokens)), 0))
    vowel, gap = classes.inside(inventory.vowels), f"{built_in_class('C', inventory)}*"
    for adjacent in (1, 2):
        places = [offsets[1:] - 1 - back for back in range(adjacent, 0, -1)]
        for _ in range(3):
            places.insert(0, latest[places[0] - 1])
        slots, gaps = (vowel,) * 3 + (classes,) * adjacent, (gap,) * 3 + ("",) * adjacent
        frame = Frame(slots, len(slots) - 1, after="#", gaps=gaps, cost=MARKED)
        yield Cells(frame, tokens[np.array(places)], words, len(lexicon))


def _readable(inventory, tier):
    from dataclasses import replace
    x=slot_classes(inventory,tier,complements=True)
    names=[x.name(i) for i in range(len(x))]
    nf=np.array([n.count(',')+1 for n in names])
    c=x.costs+np.array(FC+(0,)*20)[nf-1]+CC*x.complement
    c=np.where(x.members.sum(1)==1,SG,c); c[0]=0;c[1]=1;c[2]=AN
    if CV:
        for m in (inventory.vowels,~inventory.vowels):
            i=((x.members[:,:-1]==m)|~inventory.attested).all(1); i[:3]=False; c[i]=CV
    return replace(x,costs=c).take(np.flatnonzero((nf<=MF)&(~x.complement|(nf<=MC))))
