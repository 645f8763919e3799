"""The French database Lexique, whose codes look like SAMPA but are not."""

import re
from dataclasses import replace

from phonotax.phonology.table import FormColumn, Table

_CODES = r"^[aiyuoOeE°295§@13j8wpbtdkgfvszSZmnNlRxG ]*$"
# No IPA transcription has these.
_OWN = "[°§@1-9OESZNRG]"


def recognised(table: Table) -> Table:
    """Lexique is known by its columns `ortho` and `phon`, with nothing but its codes in `phon`."""
    columns = {re.sub(r"^\d+_", "", name): name for name in table.frame.columns}
    if not {"ortho", "phon"} <= columns.keys():
        return table
    cells = table.text(columns["phon"])
    if 50 * (~cells.str.contains(_CODES)).sum() > len(cells) or not cells.str.contains(_OWN).any():
        return table
    return replace(table, form=FormColumn(columns["phon"], "lexique"))
