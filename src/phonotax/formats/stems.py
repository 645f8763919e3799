"""Which part of each word is its stem: by a labelling rule, a list of affixes, or a column."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from phonotax.arrays import Ints
from phonotax.errors import Option, PhonotaxError, quoted
from phonotax.formats.reading import Notation, WordReading
from phonotax.formats.words import read_words
from phonotax.phonology.affixes import Affixes, Sounds, spelled_sounds, usual_sounds
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern, syntax
from phonotax.phonology.symbols import prosody

# Taken from a column of stems, an affix is set aside in new words if this share of words have it.
_RAREST_AFFIX = 0.005
_WORDS_FOR_SOUNDS = 500


@dataclass(frozen=True)
class Stemming:
    """The affixes to set aside. Where they made the labels, the edge that they leave is hidden."""

    affixes: Affixes = field(default_factory=Affixes)
    shows_start: bool = True
    shows_end: bool = True


def by_rule(lexicon: Lexicon) -> Stemming:
    """The affixes that a labelling rule looks for, in spelling or in sounds at a word's edge."""
    prefixes: list[Sounds] = []
    suffixes: list[Sounds] = []
    for text in lexicon.rows.rule:
        pattern = Pattern.parse(text, lexicon.inventory, strict=False)
        marked = pattern.counts(lexicon) > 0
        for test in (clause.test for clause in pattern.clauses if clause.quantifier != "not"):
            if isinstance(test, syntax.ColumnTest) and test.relation.endswith(" with"):
                final, letters = test.relation == "ends with", lexicon.rows.text(test.column)
                if test.column.casefold() in ("spelling", "word"):
                    found = spelled_sounds(lexicon, letters, test.values, marked, final=final)
                    (suffixes if final else prefixes).extend(found)
            elif isinstance(test, syntax.Sounds) and test.tier is None:
                before, after = _at_edges(test, lexicon, np.flatnonzero(marked))
                prefixes, suffixes = prefixes + before, suffixes + after
    return Stemming(Affixes.of(prefixes, suffixes), not prefixes, not suffixes)


def _at_edges(
    test: syntax.Sounds, lexicon: Lexicon, words: Ints
) -> tuple[list[Sounds], list[Sounds]]:
    """What a pattern of plain segments matches at the start, and at the end, of these words."""
    names = [n for slot in test.slots() for n in syntax.within(slot)]
    if any(isinstance(each, syntax.Bundle) for each in names):
        return [], []
    pattern = Pattern((syntax.Clause(test),), lexicon.inventory)
    words = words[np.unique(lexicon.form_numbers[words], return_index=True)[1]]
    found: tuple[list[Sounds], list[Sounds]] = [], []
    for word in words[:: 1 + len(words) // _WORDS_FOR_SOUNDS].tolist():
        symbols = lexicon.symbols(word)
        for span in pattern.spans(lexicon, word):
            if (final := len(symbols) in span) != (-1 in span):
                found[final].append(tuple(symbols[at] for at in span if 0 <= at < len(symbols)))
    return found


def by_affixes(lexicon: Lexicon, affixes: Sequence[str], notation: Notation | None) -> Stemming:
    """Affixes such as `un-` and `-ness`: as the words are spelled, or else as they sound."""
    column = lexicon.rows.find("spelling") or lexicon.rows.find("word")
    found: dict[bool, list[Sounds]] = {False: [], True: []}
    for affix in affixes:
        final, text = affix.startswith("-"), affix.strip("-").strip()
        if final == affix.endswith("-") or not text:
            raise PhonotaxError(
                Option("affixes"),
                f" cannot tell where {quoted(affix)} goes. Write a prefix as un- and a suffix as "
                "-ness.",
            )
        sounds = []
        if column and " " not in text:
            every = np.ones(len(lexicon), dtype=bool)
            sounds = spelled_sounds(lexicon, lexicon.rows.text(column), [text], every, final=final)
        sounds = sounds or _transcribed(lexicon, text, notation, final=final)
        if not sounds:
            raise PhonotaxError(
                Option("affixes"),
                f": no word {'ends' if final else 'begins'} with {quoted(text)}, in its "
                f"{'spelling or its ' * bool(column)}transcription.",
            )
        found[final] += sounds
    return Stemming(Affixes.of(found[False], found[True], stacked=True))


def _transcribed(
    lexicon: Lexicon, text: str, notation: Notation | None, *, final: bool
) -> list[Sounds]:
    """The forms that an affix has in the lexicon, whatever its vowels' stress and tone."""
    inventory = lexicon.inventory
    read = read_words(
        [text], inventory, WordReading(read_as="sounds", notation=notation), needs_features=False
    )
    if read.faults:
        return []
    symbols = read.lexicon.symbols(0)
    words = np.flatnonzero(lexicon.lengths > len(symbols))
    starts = lexicon.offsets[1:] - len(symbols) if final else lexicon.offsets[:-1]
    for step, symbol in enumerate(symbols):
        family = inventory.family(prosody(symbol).bare)
        words = words[np.isin(lexicon.segments[starts[words] + step], family)]
    return usual_sounds(lexicon, words, np.full(len(words), len(symbols)), final=final)


def by_column(lexicon: Lexicon, column: str, notation: Notation | None) -> tuple[Stemming, Lexicon]:
    """The stems that a column transcribes, and the affixes that are commonly left around them."""
    table, texts = lexicon.rows, lexicon.rows.text(column)
    reading = WordReading(read_as="sounds", notation=notation)
    read = read_words({"form": texts.to_list()}, lexicon.inventory, reading)
    stems = read.lexicon
    novel = stems.owners[stems.segments >= len(lexicon.inventory)].tolist()
    for row in sorted(read.faults) or novel:
        raise PhonotaxError(
            f"the stem {quoted(texts[row])} is not transcribed as the words are. If the column "
            f"{quoted(column)} only names the stems, give it as ",
            Option("group"),
            ".",
            place=table.place(row),
        )
    pairs = (
        f" {form} ".partition(f" {stem} ")
        for form, stem in zip(lexicon.forms, stems.forms, strict=True)
    )
    around = [(before, after) for before, found, after in pairs if found]
    prefixes, suffixes = (
        [
            text.split()
            for text, n in Counter(each[side] for each in around).items()
            if n >= max(2, _RAREST_AFFIX * len(lexicon))
        ]
        for side in (0, 1)
    )
    own = replace(lexicon, segments=stems.segments, offsets=stems.offsets, breaks=stems.breaks)
    return Stemming(Affixes.of(prefixes, suffixes)), own
