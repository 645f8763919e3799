"""phonotax check, search and observed-expected"""

from typing import Annotated

from cyclopts import Parameter

import phonotax
from phonotax.arrays import Json
from phonotax.cli.output import PLAIN, Output, TableFile
from phonotax.report.checking import checked_view
from phonotax.report.cooccurrence import cooccurrence_view
from phonotax.report.searching import matches_view, summary_view


def check(keywords: Json, *, output: TableFile = None, view: Output = PLAIN) -> None:
    view.check(output)
    view.show(checked_view(phonotax.check(**keywords)), output)


def search(
    keywords: Json,
    *,
    summary: Annotated[bool, Parameter(help="Give only the counts and shares.")] = False,
    output: TableFile = None,
    view: Output = PLAIN,
) -> None:
    view.check(output)
    view.show((summary_view if summary else matches_view)(phonotax.search(**keywords)), output)


def observed_expected(keywords: Json, *, output: TableFile = None, view: Output = PLAIN) -> None:
    view.check(output)
    view.show(cooccurrence_view(phonotax.observed_expected(**keywords)), output)
