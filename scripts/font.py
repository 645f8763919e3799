"""Cut the page's typeface down from Charis SIL: `python -m scripts.font CharisSIL-Regular.ttf`.

It needs `fonttools[woff]`. The Open Font License reserves the original's name, so the cut has
another.
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

STATIC = Path(__file__).parents[1] / "src" / "phonotax" / "web" / "static"
# Latin, the IPA with its modifiers and diacritics, Greek letters that it borrows, and punctuation.
CHARACTERS = (
    "20-17F,1C0-1C3,1CD-1DC,250-36F,3B2,3B8,3C3,3C7,1D00-1DCF,1E00-1EFF,2010-2027,2070-209F,"
    "2191,2193,2197,2198,2205,2212,2264,2265,25CC,2C71,A71B,A71C"
)
NAMES = {1: "Phonotax IPA", 3: "Phonotax IPA", 4: "Phonotax IPA", 6: "PhonotaxIPA"}
COPYRIGHT, STYLE, LICENCE = 0, 2, 13


def _balance_signs(font: TTFont) -> None:
    """In [^+voice,-nasal] the signs carry the meaning, and a text face makes them unequal."""
    names, em = font.getBestCmap(), font["head"].unitsPerEm
    # How much to widen and heighten each, and how far to raise it, in ems.
    changes = {"-": (1.45, 1, 0), "^": (1.25, 1.9, -0.62)} | dict.fromkeys("+<=>", (1, 1, 0))
    for sign, (wider, taller, rise) in changes.items():
        name = names[ord(sign)]
        pen = TTGlyphPen(None)
        drawn = DecomposingRecordingPen(font.getGlyphSet())
        font.getGlyphSet()[name].draw(drawn)
        old, margin = font["glyf"][name], round(0.045 * em)
        drawn.replay(TransformPen(pen, (wider, 0, 0, taller, margin - wider * old.xMin, rise * em)))
        font["glyf"][name] = pen.glyph()
        font["hmtx"][name] = (round(wider * (old.xMax - old.xMin)) + 2 * margin, margin)


def main(original: str) -> None:
    font = TTFont(original, recalcTimestamp=False)
    notice = "\n\n".join(font["name"].getDebugName(each) for each in (COPYRIGHT, LICENCE))
    options = subset.Options(hinting=False, name_IDs=[COPYRIGHT, STYLE, LICENCE, *NAMES])
    cutter = subset.Subsetter(options)
    cutter.populate(unicodes=subset.parse_unicodes(CHARACTERS))
    cutter.subset(font)
    _balance_signs(font)
    for record in font["name"].names:
        record.string = NAMES.get(record.nameID, record.string)
    font.flavor = "woff2"
    font.save(STATIC / "ipa.woff2")
    preface = "ipa.woff2 is a renamed and altered subset of Charis SIL. Its notice follows.\n\n"
    lines = (preface + notice).splitlines()
    (STATIC / "LICENSE-font.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1])
