"""Labelling words by rule: lines of `Label if PATTERN`, and last, `Label otherwise`."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from phonotax.errors import PhonotaxError, quoted
from phonotax.formats.sources import Statements
from phonotax.formats.statements import Scope, statements, statements_file
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns.membership import remark_on_classes

_RULE = re.compile(r"\s*(.+?)\s+(?:if\s+(.+)|otherwise(\s*\(unlabell?ed\))?)", re.IGNORECASE)


def labelled(lexicon: Lexicon, rule: Statements, encoding: str | None = None) -> Lexicon:
    """The lexicon with a `label` column from the first line that each word meets.

    A `label` column that it already has is kept as `given_label`. The last line may end in
    `(unlabelled)`, if its words may belong to any population.
    """
    file, scope = statements_file(rule, "rules"), Scope(lexicon.inventory)
    labels = np.full(len(lexicon), "", dtype=object)
    patterns, unlabelled = [], None
    for line, place in statements(file.name, file.text(encoding), scope):
        stated = _RULE.fullmatch(line)
        if not stated:
            raise PhonotaxError('write "Label if PATTERN" or "Label otherwise".', place=place)
        pattern = scope.pattern(stated[2], line, place) if stated[2] else None
        remark_on_classes([pattern], lexicon.inventory, place)
        meets = pattern.counts(lexicon) > 0 if pattern else True
        patterns += [pattern] if pattern else []
        unlabelled = stated[1] if stated[3] else unlabelled
        labels[meets & (labels == "")] = stated[1]
    if (labels == "").any():
        row = int(np.argmax(labels == ""))
        raise PhonotaxError(
            f"no line of {file.name} labels {quoted(lexicon.names[row])}. End the rule with a "
            'line such as "Other otherwise".',
            place=lexicon.rows.place(row),
        )
    given = lexicon.rows.find("label")
    frame = lexicon.table.rename({given: "given_label"} if given else {})
    frame = frame.with_columns(label=pl.Series(labels.tolist(), dtype=pl.String))
    rows = replace(lexicon.rows, frame=frame, rule=tuple(map(str, patterns)), unlabelled=unlabelled)
    return replace(lexicon, rows=rows)
