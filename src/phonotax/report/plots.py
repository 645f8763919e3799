"""Drawing a plot in the house style, for a page or for print."""

import base64
import io
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness. Dark and
# light ones alternate, and each has its own dashes, so that they stay apart in grey too.
_COLOURS = ("#0072b2", "#e69f00", "#222222", "#56b4e9", "#d55e00", "#009e73", "#cc79a7")
_DASHES = ("-", "--", ":", "-.", (0, (8, 2)), (0, (4, 1, 1, 1, 1, 1)), (0, (1, 3)))
_STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=_COLOURS, linestyle=_DASHES),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#777777",
    "font.size": 10,
    "legend.frameon": False,
    "legend.handlelength": 2.8,
    # Journals refuse Matplotlib's default, Type 3 fonts.
    "pdf.fonttype": 42,
    "svg.hashsalt": "phonotax",
    "text.parse_math": False,
}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
# Matplotlib's settings are global, and the page draws from several threads.
_DRAWING = threading.Lock()


@contextmanager
def _house_style() -> Iterator[None]:
    with _DRAWING, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def drawn(draw: Callable[[Figure], None], size: tuple[float, float]) -> Figure:
    with _house_style():
        figure = Figure(figsize=size, layout="constrained")
        draw(figure)
    return figure


def printed(figure: Figure, ending: str, dpi: int = 300) -> bytes:
    """As pdf, svg or png."""
    buffer = io.BytesIO()
    with _house_style():
        figure.savefig(buffer, format=ending, metadata=_UNDATED[ending], dpi=dpi)
    return buffer.getvalue()


def data_url(figure: Figure) -> str:
    picture = base64.b64encode(printed(figure, "svg", dpi=150))
    return f"data:image/svg+xml;base64,{picture.decode('ascii')}"
