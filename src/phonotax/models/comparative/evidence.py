"""The tests, shares, conflicts and cautions that go with a comparative grammar's weights."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from phonotax.arrays import Floats
from phonotax.errors import listing
from phonotax.formats.populations import Labelled
from phonotax.learning.fitter import Fit
from phonotax.learning.inference import significance
from phonotax.models.comparative.grammar import Evidence
from phonotax.phonology.constraint import Constraint

# Two constraints conflict if they pull different ways, and this share of the words that
# one of them matches are matched by the other too.
_OVERLAP = 0.9


def weigh_evidence(
    constraints: Sequence[Constraint],
    known: Sequence[Evidence],
    matches: Floats,
    words: Labelled,
    fit: Fit | None,
) -> tuple[list[Evidence], list[str]]:
    """Each constraint's evidence, and cautions on the whole. Given weights have no `fit`."""
    present = (matches > 0).astype(np.float64)
    shares = present.T @ words.counts / words.counts.sum(axis=0)
    evidence = [
        replace(each, shares=share.tolist(), conflicts=rivals)
        for each, share, rivals in zip(
            known, shares, _conflicts(constraints, known, present), strict=True
        )
    ]
    if fit is None:
        return evidence, []
    tests = significance(fit)
    columns = (
        tests.standard_errors,
        tests.wald_p,
        tests.likelihood_ratio,
        tests.likelihood_ratio_p,
    )
    for number, row in enumerate(np.column_stack(columns).tolist()):
        error, wald, ratio, ratio_p = (None if math.isnan(value) else value for value in row)
        evidence[number] = replace(
            evidence[number],
            standard_error=error,
            wald_p=wald,
            likelihood_ratio=ratio,
            likelihood_ratio_p=ratio_p,
        )
    cautions = []
    for members, note, caution in _faults(constraints, known, fit, words.populations):
        cautions.append(caution)
        for number in members:
            notes = filter(None, (evidence[number].note, note))
            evidence[number] = replace(evidence[number], note="; ".join(notes))
    return evidence, cautions


def _conflicts(
    constraints: Sequence[Constraint], known: Sequence[Evidence], present: Floats
) -> list[list[int]]:
    together = present.T @ present
    sizes = np.diag(together)
    prefers = np.array([constraint.prefers for constraint in constraints])
    specific = (sizes > 0) & (sizes < _OVERLAP * len(present))
    clash = together >= _OVERLAP * np.minimum.outer(sizes, sizes)
    against = np.array(list(map(Evidence.tells_against, known, constraints)))
    patterns = np.array([str(constraint.pattern) for constraint in constraints])
    same = prefers[:, None] == prefers
    opposed = np.where(same, against[:, None] != against, np.outer(~against, ~against))
    # One pattern's weights for several populations are a single statement about it.
    clash &= opposed & (patterns[:, None] != patterns) & np.outer(specific, specific)
    return [(np.flatnonzero(row) + 1).tolist() for row in clash]


def _faults(
    constraints: Sequence[Constraint],
    known: Sequence[Evidence],
    fit: Fit,
    populations: Sequence[str],
) -> Iterator[tuple[Sequence[int], str, str]]:
    """The constraints concerned, a word for their rows, and a sentence for the reader."""

    def named(numbers: Sequence[int]) -> str:
        return listing([f"{number + 1} ({constraints[number].label})" for number in numbers], 12)

    if not fit.converged:
        yield (), "", f"The fit did not converge: a gradient of {fit.slope:.2g} remains."
    if idle := [group[0] for group in fit.collinear if len(group) == 1]:
        yield (
            idle,
            "matches no word",
            f"No word matches {named(idle)}, so nothing can be learned about it.",
        )
    for group in (group for group in fit.collinear if len(group) > 1):
        yield (
            group,
            "collinear",
            (
                f"Constraints {named(group)} are collinear: their weights can be traded without "
                "changing any prediction. These are the smallest that serve, and have no tests."
            ),
        )
    if separated := np.flatnonzero(fit.separated).tolist():
        yield (
            separated,
            "separation",
            (
                f"Separation: no word goes against {named(separated)}, so the best weight is "
                "infinite. It is kept finite, and has no Wald test; use the likelihood-ratio test."
            ),
        )
    arbitrary = {number for group in fit.collinear for number in group}
    for number in np.flatnonzero(fit.weights < -1e-9).tolist():
        if number not in arbitrary and not known[number].learned:
            prefers = constraints[number].prefers
            others = " or ".join(name for name in populations if name != prefers)
            yield (
                [number],
                f"wrong sign: prefers {others}",
                (
                    f"Constraint {named([number])} has a negative weight: beside the other "
                    f"constraints, it prefers {others}, not {prefers}."
                ),
            )
