"""From the user's files and options to tableaux, weights and a prior."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from phonotax.analysis.tableaux.settings import TableauSettings
from phonotax.arrays import Floats
from phonotax.errors import Option, PhonotaxError, listing, quoted, remark
from phonotax.formats.sources import names_a_file
from phonotax.formats.tableaux.candidates import LARGEST_NUMBER, read_tableaux
from phonotax.formats.tableaux.layout import is_worked_out
from phonotax.formats.tableaux.stated import read_prior, read_values, read_weights
from phonotax.formats.tables import TableSource
from phonotax.phonology.tableaux import TableauSet


def prepared(
    source: TableSource, settings: TableauSettings
) -> tuple[TableauSet, TableauSet | None]:
    """The tableaux, and those to predict, with the same constraints in the same order."""
    is_stated = partial(_is_stated, settings)
    encoding = settings.encoding
    sets = [read_tableaux(source, encoding=encoding, sheet=settings.sheet, is_constraint=is_stated)]
    if settings.predict is not None:
        known = sets[0].constraints.__contains__
        sets.append(read_tableaux(settings.predict, encoding=encoding, is_constraint=known))
    if settings.constraints is not None:
        from phonotax.analysis.tableaux.markedness import with_patterns

        sets = with_patterns(
            sets, settings.constraints, settings.features, encoding, settings.boundaries
        )
    if not sets[0].constraints:
        raise PhonotaxError(
            f"{sets[0].rows.name} has no constraints. Add a column of violations for each after "
            "the input, candidate and frequency, or give patterns with ",
            Option("constraints"),
            ". A table of mu and sigma goes with ",
            Option("prior"),
            ".",
        )
    return sets[0], _aligned(sets[1], sets[0]) if len(sets) > 1 else None


def _is_stated(settings: TableauSettings, heading: str) -> bool:
    """Whether the stated grammar has a constraint of this name, which is then no frequency."""
    weights = list(settings.weights) if isinstance(settings.weights, Mapping) else settings.weights
    weights = None if names_a_file(weights) else weights
    stated = str([each for each in (weights, settings.ranking) if isinstance(each, Sequence)])
    named = re.search(rf"(?<!\w){re.escape(heading)}(?!\w)", stated, re.IGNORECASE)
    return bool(named) or (settings.ranking == "columns" and not is_worked_out(heading))


def _aligned(others: TableauSet, tableaux: TableauSet) -> TableauSet:
    order = [others.number(name, Option("predict")) for name in tableaux.constraints]
    for name in others.constraints:
        tableaux.number(name, Option("predict"))
    return replace(
        others,
        constraints=tableaux.constraints,
        short_names=tableaux.short_names,
        stated_weights=others.stated_weights[order],
        violations=others.violations[:, order],
    )


def stated_weights(tableaux: TableauSet, settings: TableauSettings) -> Floats | None:
    """From the option, and for any constraint that it does not name, from the files."""
    weights = tableaux.stated_weights
    if settings.weights is not None:
        weights = _filled(read_weights(settings.weights, tableaux, settings.encoding), weights)
    elif np.isnan(weights).all():
        return None
    else:
        remark("The files state weights, so the tableaux are evaluated and nothing is learned.")
    if missing := [quoted(tableaux.constraints[n]) for n in np.flatnonzero(np.isnan(weights))]:
        raise PhonotaxError(
            f"No weight is stated for {listing(missing)}. Give one to every constraint, with ",
            Option("weights"),
            ", or to none, to have them learned.",
        )
    if (np.abs(weights) > LARGEST_NUMBER).any():
        raise PhonotaxError(f"A weight is over the limit of {LARGEST_NUMBER:g}.")
    if (weights < 0).any() and not (weights > 0).any():
        remark("All weights have a minus sign, so -2 is read as a penalty of 2.")
        return np.abs(weights)
    return weights


def gaussian_prior(tableaux: TableauSet, settings: TableauSettings) -> tuple[Floats, Floats]:
    """Each constraint's mu and sigma. An infinite sigma is no prior."""
    mu = sigma = np.full(len(tableaux.constraints), np.nan)
    if settings.prior is not None:
        mu, sigma = read_prior(settings.prior, tableaux, settings.encoding)
    if settings.mu is not None:
        mu = _filled(mu, read_values(settings.mu, tableaux, Option("mu")))
    if settings.sigma is not None:
        sigma = _filled(sigma, read_values(settings.sigma, tableaux, Option("sigma")))
    if (alone := ~np.isnan(mu) & np.isnan(sigma)).any():
        name = quoted(tableaux.constraints[alone.argmax()])
        raise PhonotaxError(f"{name} has a mu but no sigma. Give one with ", Option("sigma"), ".")
    if settings.try_mu and not settings.try_sigma and np.isnan(sigma).all():
        raise PhonotaxError(
            Option("try_mu"), " needs ", Option("sigma"), " or ", Option("try_sigma"), "."
        )
    if (least := np.nanmin([*sigma, *settings.try_sigma, np.inf])) < 1 / LARGEST_NUMBER:
        raise PhonotaxError(f"A sigma must be above 0, not {least:g}.")
    return _filled(mu, np.zeros(len(mu))), _filled(sigma, np.full(len(mu), np.inf))


def _filled(values: Floats, fallback: Floats) -> Floats:
    return np.where(np.isnan(values), fallback, values)
