"""Which words were typed with their stress."""

import numpy as np

from phonotax.arrays import Bools
from phonotax.formats.reading import Transcriptions
from phonotax.formats.tables import form_column
from phonotax.formats.words import ReadWords
from phonotax.phonology.notations import to_ipa


def marks_stress(words: ReadWords, reading: Transcriptions) -> Bools:
    """For each readable word. Reading may take the marks off, or supply them."""
    typed = to_ipa(words.table.text(form_column(words.table, reading.form)), reading.notation)
    marked = typed.str.contains("[ˈˌ'’‘]|[A-Za-z][012]").to_numpy()
    return np.asarray(marked[words.readable] & ~are_spelled(words))


def are_spelled(words: ReadWords) -> Bools:
    return np.isin(
        np.flatnonzero(words.readable), [r for r, text in words.spellings.items() if text]
    )
