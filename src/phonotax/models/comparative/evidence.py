"""The tests, shares, conflicts and cautions that go with a comparative grammar's weights."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from phonotax.arrays import Bools, Floats, Ints
from phonotax.errors import listing
from phonotax.formats.populations import Labelled
from phonotax.learning.fitter import Fit
from phonotax.learning.inference import significance
from phonotax.models.comparative.grammar import Evidence, tells_against
from phonotax.phonology.constraint import Constraint

# Two constraints conflict if they pull different ways, and this share of the words that
# one of them matches are matched by the other too.
_OVERLAP = 0.9
_WORDS_AT_ONCE = 10_000


def described(constraints: Sequence[Constraint], matches: Ints, words: Labelled) -> list[Evidence]:
    """Each constraint's shares and conflicts. `matches` is [words, constraints]."""
    together = np.zeros((len(constraints),) * 2)
    found = np.zeros((len(constraints), len(words.populations)))
    for start in range(0, len(matches), _WORDS_AT_ONCE):
        present = (matches[start : start + _WORDS_AT_ONCE] > 0).astype(np.float64)
        together += present.T @ present
        found += present.T @ words.counts[start : start + _WORDS_AT_ONCE]
    shares = (found / words.counts.sum(axis=0)).tolist()
    each = zip(constraints, shares, _conflicts(constraints, together, len(matches)), strict=True)
    return [Evidence(c.learned, shares=share, conflicts=rivals) for c, share, rivals in each]


def with_tests(
    known: Sequence[Evidence], fit: Fit, tested: Bools, score_variance: Floats | None
) -> list[Evidence]:
    """With the tests of the `tested` constraints."""
    tests = significance(fit, tested, score_variance)
    columns = {
        "standard_error": tests.standard_errors,
        "wald_p": tests.wald_p,
        "likelihood_ratio": tests.likelihood_ratio,
        "likelihood_ratio_p": tests.likelihood_ratio_p,
    }
    rows = pl.DataFrame(columns).fill_nan(None).to_dicts()
    return [replace(each, **row) for each, row in zip(known, rows, strict=True)]


def with_notes(
    constraints: Sequence[Constraint], known: Sequence[Evidence], fit: Fit, words: Labelled
) -> tuple[list[Evidence], list[str]]:
    """With a note on each fault of the fit, and cautions on the whole."""
    evidence = list(known)
    cautions = []
    for members, note, caution in _faults(constraints, fit, words.populations):
        cautions.append(caution)
        for number in members:
            notes = filter(None, (evidence[number].note, note))
            evidence[number] = replace(evidence[number], note="; ".join(notes))
    return evidence, cautions


def _conflicts(constraints: Sequence[Constraint], together: Floats, words: int) -> list[list[int]]:
    sizes = np.diag(together)
    prefers = np.array([constraint.prefers for constraint in constraints])
    specific = (sizes > 0) & (sizes < _OVERLAP * words)
    clash = together >= _OVERLAP * np.minimum.outer(sizes, sizes)
    against = np.array(list(map(tells_against, constraints)))
    patterns = np.array([str(constraint.pattern) for constraint in constraints])
    same = prefers[:, None] == prefers
    opposed = np.where(same, against[:, None] != against, np.outer(~against, ~against))
    # One pattern's weights for several populations are a single statement about it.
    clash &= opposed & (patterns[:, None] != patterns) & np.outer(specific, specific)
    return [(np.flatnonzero(row) + 1).tolist() for row in clash]


def _faults(
    constraints: Sequence[Constraint], fit: Fit, populations: Sequence[str]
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
    for group in fit.collinear:
        # Learned weights have a prior that settles them, and no tests to lose.
        if (
            sum(bool(constraints[n].pattern) and not constraints[n].learned for n in group) < 1
            or len(group) == 1
        ):
            continue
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
        if number not in arbitrary and not constraints[number].learned:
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
