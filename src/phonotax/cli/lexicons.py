"""phonotax check, search and observed-expected"""

from typing import Annotated

from cyclopts import Parameter

import phonotax
from phonotax.arrays import Json
from phonotax.cli.messages import say
from phonotax.cli.output import PLAIN, Output, TableFile
from phonotax.formats.writing import write_table
from phonotax.phonology.table import Fault
from phonotax.report.checking import checked_view
from phonotax.report.cooccurrence import cooccurrence_view
from phonotax.report.searching import matches_view, summary_view


def check(
    keywords: Json,
    *,
    save_chart: Annotated[
        str | None, Parameter(help="Save the feature chart in use: .tsv, .csv or .xlsx.")
    ] = None,
    output: TableFile = None,
    view: Output = PLAIN,
) -> None:
    view.check(output, save_chart)
    checked = phonotax.check(**keywords)
    if save_chart:
        write_table(save_chart, checked.chart, "Features")
        say(f"Wrote the chart to {save_chart}.")
    if view.is_piped or output:  # The table has only the words.
        for fault in checked.unreadable.rows():
            say(f"{checked.lexicon.rows.unit.title()} {fault[0]}: {Fault(*fault)}.")
    view.show(checked_view(checked), output)


def search(
    keywords: Json,
    *,
    summary: Annotated[bool, Parameter(help="Give only the counts and shares.")] = False,
    output: TableFile = None,
    view: Output = PLAIN,
) -> None:
    view.check(output)
    matches = phonotax.search(**keywords)
    for name, members in matches.classes.items() if view.is_piped or output else ():
        say(f"{name} is {members}.")
    view.show((summary_view if summary else matches_view)(matches), output)


def observed_expected(keywords: Json, *, output: TableFile = None, view: Output = PLAIN) -> None:
    view.check(output)
    view.show(cooccurrence_view(phonotax.observed_expected(**keywords)), output)
