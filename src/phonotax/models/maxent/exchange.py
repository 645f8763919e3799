"""Maxent grammars from the Java learners' files."""

from __future__ import annotations

from pathlib import Path

from phonotax.errors import Option, PhonotaxError, remark
from phonotax.formats.charts import read_chart
from phonotax.formats.java_grammars import read_java_grammar, read_projections
from phonotax.formats.lexicons import lexicon_from
from phonotax.formats.reading import LexiconReading
from phonotax.formats.sources import File, Upload, read_file
from phonotax.formats.tables import LexiconSource
from phonotax.models.maxent.grammar import MaxentGrammar
from phonotax.models.settings import MaxentSettings
from phonotax.phonology.inventory import Inventory
from phonotax.settings import setting, verb


class ImportSettings(LexiconReading):
    grammar: File = setting("A Java learner's grammar.txt.", kw_only=False)
    features: File | None = setting("The chart, unless it lies beside the grammar.", default=None)
    projections: File | None = setting("The projections, unless they lie beside it.", default=None)
    lexicon: LexiconSource | None = setting(
        "The learning data, to get probabilities and percentiles too.", default=None
    )


@verb(ImportSettings)
def import_grammar(settings: ImportSettings) -> MaxentGrammar:
    """Bring in a grammar of the UCLA learner or of Wilson's, with the same scores.

    Returns
    -------
    MaxentGrammar

    Examples
    --------
    >>> ours = phonotax.learn(["t a", "a t a"], constraints=["*V V"])
    >>> grammar, chart = phonotax.export_grammar(ours, "theirs")
    >>> phonotax.import_grammar(grammar, features=chart).constraints["pattern"].to_list()
    ['[+syllabic] [+syllabic]']
    """
    grammar, lexicon, encoding = settings.grammar, settings.lexicon, settings.encoding
    file = read_file(grammar)
    features = settings.features or _beside(grammar, "features")
    projections = settings.projections or _beside(grammar, "projections")
    if features is None:
        raise PhonotaxError(
            f"{file.name} needs the chart that it was learned with. Import it with phonotax "
            "convert, and give its ",
            Option("features"),
            ".",
        )
    chart = read_chart(features, encoding)
    reading = settings.shared_with(LexiconReading, features=chart)
    words = None if lexicon is None else lexicon_from(lexicon, reading)
    inventory = Inventory.of(chart.rows, chart) if words is None else words.inventory
    tiers = read_projections(read_file(projections)) if projections else {}
    constraints = read_java_grammar(file.name, file.text(encoding), inventory, tiers)
    if words is None:
        return MaxentGrammar.of(constraints, inventory)
    from phonotax.models.maxent.fit import fit_grammar

    words.require_features()
    return fit_grammar(words, MaxentSettings(constraints=constraints, keep_weights=True))


def _beside(grammar: File, stem: str) -> Path | None:
    if isinstance(grammar, Upload):
        return None
    folder = Path(grammar).expanduser().parent
    found = [
        path for path in folder.iterdir() if path.name.lower() in (f"{stem}.txt", f"{stem}.tsv")
    ]
    if len(found) != 1:
        return None
    remark(f"Read the {stem} from {found[0]}.")
    return found[0]
