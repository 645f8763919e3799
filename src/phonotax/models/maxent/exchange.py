"""Maxent grammars to and from the Java learners' files."""

from pathlib import Path

from phonotax.errors import PhonotaxError, listing, remark
from phonotax.formats.charts import read_chart
from phonotax.formats.java_grammars import read_java_grammar, read_projections
from phonotax.formats.lexicons import read_lexicon
from phonotax.formats.sources import File, Upload, read_file
from phonotax.formats.tables import TableSource
from phonotax.formats.ucla_layout import UclaLayout
from phonotax.formats.writing import Destination, make_folder, write_file
from phonotax.models.kinds import ModelSource, load
from phonotax.models.maxent.grammar import MaxentGrammar
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.patterns import Pattern, syntax


def import_grammar(
    grammar: File,
    *,
    features: File | None = None,
    projections: File | None = None,
    lexicon: TableSource | None = None,
    encoding: str | None = None,
) -> MaxentGrammar:
    """A Java learner's grammar, with the same scores. The chart and projections may lie beside it.

    With the `lexicon` that it was learned from, it also gets probabilities and percentiles.
    """
    file = read_file(grammar)
    features = features or _beside(grammar, "features")
    projections = projections or _beside(grammar, "projections")
    if features is None:
        raise PhonotaxError(
            f"{file.name} needs the chart that it was learned with. "
            f"Run: phonotax convert {file.name} --features CHART -o grammar.json"
        )
    chart = read_chart(features, encoding)
    words = None if lexicon is None else read_lexicon(lexicon, features=chart, encoding=encoding)
    inventory = Inventory.of(chart.rows, chart) if words is None else words.inventory
    tiers = read_projections(read_file(projections)) if projections else {}
    constraints = read_java_grammar(file.name, file.text(encoding), inventory, tiers)
    if words is None:
        return MaxentGrammar.of(constraints, inventory)
    words.require_features()
    return MaxentGrammar.learn(words, constraints=constraints, keep_weights=True)


def export_grammar(
    model: ModelSource, folder: Destination, *, words: TableSource | None = None
) -> list[Path]:
    """Write grammar.txt, Features.txt, Projections.txt and, for `words`, blickTestResults.txt."""
    grammar = load(model)
    if not isinstance(grammar, MaxentGrammar):
        raise PhonotaxError(
            f"The UCLA learner has no {grammar.kind} models. Give a maxent grammar."
        )
    patterns, weights = list(grammar.patterns), grammar.weights.tolist()
    outside = [
        s
        for s, known in zip(grammar.inventory.segments, grammar.alphabet, strict=True)
        if not known
    ]
    if outside and grammar.unseen_penalty:
        names = ",".join(syntax.segment_text(symbol, exact=True) for symbol in outside)
        patterns.append(Pattern.parse(f"{{{names}}}", grammar.inventory))
        weights.append(grammar.unseen_penalty)
    layout = UclaLayout(patterns, weights, grammar.inventory)
    files = layout.files()
    if words is not None:
        read = grammar.read(words)
        read.require_readable()
        files["blickTestResults.txt"] = layout.score_table(
            read.lexicon, 0.0 - grammar.columns(read)["score"]
        )
    home = make_folder(folder)
    if taken := [name for name in files if (home / name).exists()]:
        raise PhonotaxError(f"{folder} already has {listing(taken)}. Give a new folder.")
    return [write_file(home / name, text) for name, text in files.items()]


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
