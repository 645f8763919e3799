"""Stress and tone that a lexicon marks, and that words to be compared with it do not."""

from collections.abc import Sequence

import numpy as np

from phonotax.arrays import Bools
from phonotax.errors import counted, remark
from phonotax.formats.reading import Marks, Transcriptions
from phonotax.formats.stress_marks import are_spelled, marks_stress
from phonotax.formats.words import ReadWords
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.symbols import prosody, without


def unmarked_prosody(
    words: ReadWords, real: Lexicon, reading: Transcriptions, ignored: Sequence[Marks]
) -> list[Marks]:
    """All the marks to leave off, if some word lacks one that nearly all real words like it have.

    Dictionaries often leave monosyllables unmarked, so those are compared with each other.
    """
    lacking: list[Marks] = []
    for kind in (kind for kind in _kinds(real) if kind not in ignored):
        marked = _marked(words.lexicon, kind)
        if kind == "stress":
            # Reading English gives stress to a word that was typed without it.
            marked &= marks_stress(words, reading) | are_spelled(words)
        short, usual = real.syllable_counts < 2, _marked(real, kind)
        expected = np.array([usual[some].sum() > 0.9 * some.sum() for some in (short, ~short)])
        syllables = words.lexicon.syllable_counts
        if bare := int(np.sum(~marked & (syllables > 0) & expected[(syllables > 1) * 1])):
            remark(
                f"The lexicon marks {kind}, which is missing from {counted(bare, 'word')} to be "
                f"measured. So all are measured without {kind}."
            )
            lacking.append(kind)
    return lacking and [*ignored, *lacking]


def _kinds(real: Lexicon) -> list[Marks]:
    has: dict[Marks, bool] = {"stress": real.inventory.has_stress, "tone": real.inventory.has_tone}
    return [kind for kind in has if has[kind]]


def _marked(words: Lexicon, kind: Marks) -> Bools:
    marks = [
        prosody(s).stress is not None
        if kind == "stress"
        else s != without(s, stress=False, tone=True)
        for s in words.inventory.segments
    ]
    return words.count(np.array(marks)) > 0
