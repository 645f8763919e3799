"""What explains speakers' ratings.

`verb` is the way in. `layouts` reads the table, `answers` its ratings, and `items` turns its rows
into rated items. `sources` turns the user's choices into predictors, and `scored` joins the two.
`correlations`, `regression`, `ceiling` and `groups` hold the statistics of items, and
`mixed_model` those of trials. `study` gathers them.
"""

from phonotax.analysis.ratings.mixed_model import MixedModel
from phonotax.analysis.ratings.study import Ratings
from phonotax.analysis.ratings.verb import ratings

__all__ = ["MixedModel", "Ratings", "ratings"]
