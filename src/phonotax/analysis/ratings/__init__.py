"""What explains speakers' ratings.

`verb` is the way in. `items` turns rows into rated items, once `scale` has checked their values.
`sources` turns the user's choices into predictors, and `scored` joins the two. `correlations`,
`regression`, `ceiling` and `groups` hold the statistics, which `study` gathers.
"""

from phonotax.analysis.ratings.study import Ratings
from phonotax.analysis.ratings.verb import ratings

__all__ = ["Ratings", "ratings"]
