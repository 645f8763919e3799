"""`strata`: from a word list with no labels, or a few, to its strata."""

from __future__ import annotations

from dataclasses import replace
from itertools import count, islice

import numpy as np
import polars as pl

from phonotax import limits
from phonotax.arrays import Floats, Ints, kish_scale
from phonotax.automata.mixture import posteriors
from phonotax.errors import Option, PhonotaxError, counted, listing, quoted, remark
from phonotax.formats.lexicons import lexicon_from
from phonotax.formats.populations import Labelled
from phonotax.formats.reading import LexiconReading
from phonotax.formats.tables import LexiconSource
from phonotax.models.comparative.fit import Recipe
from phonotax.models.comparative.grammar import ComparativeGrammar, Evidence
from phonotax.models.comparative.strata import Strata
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.relatives import families
from phonotax.phonology.table import ranks, with_new_columns
from phonotax.settings import Seeded, Slow, setting, verb

_FEWEST_WORDS, _TYPICAL_WORDS, _WORDS_EXPLAINED = 20, 10, 10_500
_BLANKS = ["", "?", "-", "NA", "N/A", "#N/A"]


class StrataSettings(LexiconReading, Seeded, Slow):
    lexicon: LexiconSource = setting("A word list, or english.", kw_only=False, bundled="lexicons")
    strata: int | None = setting(
        "How many strata. By default, as many as the labels name, or as held-out words support.",
        default=None,
        least=1,
        most=limits.STRATA,
    )
    label: str | None = setting(
        "A column with the stratum of some words, and blank for the rest. By default label, if "
        "it has blanks.",
        default=None,
        column=True,
    )
    min_gain: float = setting(
        "The percentage of the held-out log-loss that one more stratum must save.",
        default=1.25,
        least=0,
    )
    max_constraints: int = setting(
        "The size of the comparative grammar that explains the strata.", default=15, least=0
    )
    group: str | None = setting(
        "A column that names each word's family, to be held out together. By default relatives "
        "are found by their forms.",
        default=None,
        column=True,
    )

    def check(self) -> None:
        super().check()
        if self.strata:
            self.refuse(["min_gain"], "cannot go with ", Option("strata"))


@verb(StrataSettings)
def strata(settings: StrataSettings) -> Strata:
    """Find the strata of a lexicon, such as native words and loans, with no labels or a few.

    Returns
    -------
    Strata
        With each word's probabilities, each stratum's typical words, and a comparative grammar.

    Examples
    --------
    >>> from itertools import product
    >>> shapes = [("ptk", "aiu") * 2, ("bdɡ", "eo", "lmn", "eo", "szf")]
    >>> words = [" ".join(sounds) for shape in shapes for sounds in product(*shape)]
    >>> phonotax.strata(words, strata=2, max_constraints=0).table["share"].round(1).to_list()
    [0.6, 0.4]
    """
    from phonotax.learning.strata import learn_strata

    lexicon = lexicon_from(
        settings.lexicon, settings, [settings.label, settings.group], features="wanted"
    )
    _check_size(lexicon)
    labels, known = _known(lexicon, settings)
    group = settings.group
    related = ranks(lexicon.rows.labels(group)) if group else families(lexicon)
    order = np.lexsort((related, known, lexicon.weights, lexicon.form_numbers))
    order = order[lexicon.weights[order] > 0]
    words = lexicon.take(order)
    words = replace(words, weights=words.weights * kish_scale(words.weights))
    number = settings.strata or (len(labels) if len(labels) > 1 else None)
    mixture, gains = learn_strata(
        words.bare(),
        known[order],
        related[order],
        number,
        settings.min_gain,
        settings.seed,
        settings.progress,
    )
    unnamed = len(labels) + np.argsort(-mixture.shares[len(labels) :], kind="stable")
    mixture = mixture.take(np.r_[: len(labels), unnamed])
    numerals = (str(n) for n in count(len(labels) + 1) if str(n) not in labels)
    names = (*labels, *islice(numerals, len(unnamed)))
    joint = np.vstack([mixture.joint(batch) for batch in lexicon.bare().batches()])
    probabilities = posteriors(joint)[0]
    found = Labelled(
        words, names, probabilities[order] * words.weights[:, None], words, related[order]
    )
    columns = {f"p_{name}": p for name, p in zip(names, probabilities.T, strict=True)}
    added = pl.DataFrame({"stratum": pl.Series(names).gather(joint.argmax(axis=1)), **columns})
    return Strata(
        inventory=lexicon.inventory,
        populations=names,
        settings={
            "words": len(lexicon),
            "labelled": int((known >= 0).sum()),
            "min_gain": settings.min_gain if number is None else None,
            "seed": settings.seed,
        },
        mixture=mixture,
        gains=tuple(gains),
        grammar=_explained(found, settings),
        typical=_typical(found, joint[order]),
        words=with_new_columns(lexicon.table, added),
    )


def _check_size(lexicon: Lexicon) -> None:
    if (size := len(np.unique(lexicon.form_numbers[lexicon.weights > 0]))) < _FEWEST_WORDS:
        raise PhonotaxError(
            f"strata cannot be found among {counted(size, 'distinct word')}. Give at least "
            f"{_FEWEST_WORDS}; thousands do better.",
            place=lexicon.rows.name,
        )
    if len(lexicon.inventory) > limits.STRATA_INVENTORY:
        raise PhonotaxError(
            f"there are {len(lexicon.inventory):,} segments, and the limit for strata is "
            f"{limits.STRATA_INVENTORY}. Leave off stress or tone with ",
            Option("ignore"),
            ".",
            place=lexicon.rows.name,
        )


def _known(lexicon: Lexicon, settings: StrataSettings) -> tuple[tuple[str, ...], Ints]:
    """The labels that some words have, and each word's number among them, or -1."""
    rows, known = lexicon.rows, np.full(len(lexicon), -1)
    column = rows.column(settings.label) if settings.label else rows.find("label")
    if column is None:
        return (), known
    filled = np.flatnonzero(~rows.text(column).str.to_uppercase().is_in(_BLANKS).to_numpy())
    if not settings.label and len(filled) == len(lexicon):
        remark(
            f"every word has a label, so the column {quoted(column)} is not used. To use it, give ",
            Option("label", column),
            ".",
            place=rows.name,
        )
        return (), known
    labels = rows.take(filled).labels(column)
    names = tuple(labels.unique().sort())
    if len(names) > (most := settings.strata or limits.STRATA):
        raise PhonotaxError(
            f"the column {quoted(column)} names {len(names):,} strata, but there are to be no "
            f"more than {most}. Leave the cells of unknown words blank.",
            place=rows.name,
        )
    known[filled] = ranks(labels)
    return names, known


def _typical(words: Labelled, joint: Floats) -> dict[str, list[str]]:
    """Of each stratum's words of up to its median length, unrelated ones with the best odds."""
    typical, lengths = {}, words.lexicon.lengths
    for number, name in enumerate(words.populations if joint.shape[1] > 1 else ()):
        odds = joint[:, number] - np.delete(joint, number, axis=1).max(axis=1)
        own = np.flatnonzero(odds > 0)
        own = own[lengths[own] <= np.median(lengths[own])] if len(own) else own
        own = own[np.argsort(-odds[own], kind="stable")]
        own = own[np.sort(np.unique(words.families[own], return_index=True)[1])]
        typical[name] = words.lexicon.names.gather(own[:_TYPICAL_WORDS]).to_list()
    return typical


def _explained(words: Labelled, settings: StrataSettings) -> ComparativeGrammar | None:
    if len(words.populations) == 1 or not settings.max_constraints:
        return None
    inventory = words.lexicon.inventory
    if unknown := [each for each in inventory.segments if each not in inventory.described]:
        remark(
            f"No class of the grammar holds {listing(unknown, 5)}, for want of ",
            Option("features"),
            ". The strata do not depend on features.",
        )
    words = words.take(
        np.random.default_rng(settings.seed).permutation(len(words.counts))[:_WORDS_EXPLAINED]
    )
    recipe = Recipe(max_constraints=settings.max_constraints, seed=settings.seed)
    grammar = recipe(words, settings.progress, tests=True)
    assert grammar.predictions is not None
    agrees = grammar.predictions.fitted.argmax(axis=1) == words.counts.argmax(axis=1)
    # The strata came from these words' sounds, so no test of the grammar would mean anything.
    untested = tuple(Evidence(e.learned, shares=e.shares) for e in grammar.evidence)
    return replace(
        grammar, evidence=untested, settings={**grammar.settings, "agreement": float(agrees.mean())}
    )
