"""A maxent grammar in the files of the UCLA learner."""

from pathlib import Path

from phonotax.errors import PhonotaxError, listing
from phonotax.formats.reading import WordReading
from phonotax.formats.tables import LexiconSource
from phonotax.formats.ucla_layout import UclaLayout
from phonotax.formats.writing import Destination, make_folder, write_file
from phonotax.models.kinds import ModelSource, load
from phonotax.models.maxent.grammar import MaxentGrammar
from phonotax.phonology.patterns import Pattern, syntax


def export_grammar(
    model: ModelSource, folder: Destination, *, words: LexiconSource | None = None
) -> list[Path]:
    """Write grammar.txt, Features.txt, Projections.txt and, for `words`, blickTestResults.txt.

    Parameters
    ----------
    model : ModelSource
        A maxent grammar, or its file.
    folder : str or PathLike
        Where to write. No file there is replaced.
    words : LexiconSource, optional
        Words to score.

    Returns
    -------
    list of Path
        The files that were written.

    Examples
    --------
    >>> grammar = phonotax.learn(["t a", "a t a"], constraints=["*V V"])
    >>> [path.name for path in phonotax.export_grammar(grammar, "ucla")]
    ['grammar.txt', 'Features.txt']
    """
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
        read = grammar._read(words, WordReading())
        read.require_readable()
        files["blickTestResults.txt"] = layout.score_table(
            read.lexicon, 0.0 - grammar._columns(read)["score"]
        )
    home = make_folder(folder)
    if taken := [name for name in files if (home / name).exists()]:
        raise PhonotaxError(f"{folder} already has {listing(taken)}. Give a new folder.")
    return [write_file(home / name, text) for name, text in files.items()]
