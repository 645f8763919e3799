"""A workbench for phonotactics. The verbs here are those of the command line.

Each is imported when first used, so that no job pays for another's libraries.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from phonotax.errors import PhonotaxError, PhonotaxWarning
from phonotax.version import __version__

if TYPE_CHECKING:
    from phonotax.analysis.batches import batch
    from phonotax.analysis.checking import check
    from phonotax.analysis.comparing import compare
    from phonotax.analysis.cooccurrence import observed_expected
    from phonotax.analysis.generation import design, generate
    from phonotax.analysis.measures import measures
    from phonotax.analysis.ratings import ratings
    from phonotax.analysis.scoring import explain, score
    from phonotax.analysis.searching import search
    from phonotax.analysis.tableaux import tableau
    from phonotax.formats.lexicons import read_lexicon
    from phonotax.models.kinds import learn, load
    from phonotax.models.maxent.exchange import export_grammar, import_grammar
    from phonotax.report.html import write_report

__all__ = [
    "PhonotaxError",
    "PhonotaxWarning",
    "__version__",
    "batch",
    "check",
    "compare",
    "design",
    "explain",
    "export_grammar",
    "generate",
    "import_grammar",
    "learn",
    "load",
    "measures",
    "observed_expected",
    "ratings",
    "read_lexicon",
    "score",
    "search",
    "tableau",
    "write_report",
]

_HOMES = {
    "batch": "analysis.batches",
    "check": "analysis.checking",
    "compare": "analysis.comparing",
    "design": "analysis.generation",
    "explain": "analysis.scoring",
    "export_grammar": "models.maxent.exchange",
    "generate": "analysis.generation",
    "import_grammar": "models.maxent.exchange",
    "learn": "models.kinds",
    "load": "models.kinds",
    "measures": "analysis.measures",
    "observed_expected": "analysis.cooccurrence",
    "ratings": "analysis.ratings",
    "read_lexicon": "formats.lexicons",
    "score": "analysis.scoring",
    "search": "analysis.searching",
    "tableau": "analysis.tableaux",
    "write_report": "report.html",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'phonotax' has no attribute {name!r}")
    return getattr(import_module(f"phonotax.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
