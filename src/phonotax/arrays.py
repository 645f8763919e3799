"""Names for the types that pass between layers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Json = dict[str, Any]

# Called during long work with what is being done, the steps finished, and the total if known.
Progress = Callable[[str, int, int | None], None]
