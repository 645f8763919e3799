"""Each view of the page: a verb, and the fields that fill its keywords."""

from phonotax.web.tasks.grammars import CHECK, COMPARE, LEARN, SHOW
from phonotax.web.tasks.stimuli import DESIGN, GENERATE
from phonotax.web.tasks.tables import OBSERVED_EXPECTED, SEARCH, TABLEAU
from phonotax.web.tasks.words import EXPLAIN, MEASURES, RATINGS, SCORE

MENU = {
    "Words": (EXPLAIN, SCORE, MEASURES),
    "Grammars": (CHECK, LEARN, COMPARE, SHOW),
    "Experiments": (GENERATE, DESIGN, RATINGS),
    "Patterns": (SEARCH, OBSERVED_EXPECTED, TABLEAU),
}
# A typed word is answered at once, so it is no job.
TASKS = {task.verb: task for tasks in MENU.values() for task in tasks if task is not EXPLAIN}

__all__ = ["EXPLAIN", "MENU", "TASKS"]
