"""Drawing a plot in the house style."""

import base64
import io
import threading
import warnings

import matplotlib
from matplotlib.figure import Figure

from phonotax.report.document import Plot

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
_STYLE = {
    "axes.prop_cycle": f"cycler(color={COLOURS})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#777777",
    "font.size": 10,
    "legend.frameon": False,
    "svg.hashsalt": "phonotax",
    "text.parse_math": False,
}
# Matplotlib's settings are global, and the page draws from several threads.
_DRAWING = threading.Lock()


def render(plot: Plot) -> bytes:
    buffer = io.BytesIO()
    with _DRAWING, matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure(figsize=plot.size, layout="constrained")
        plot.draw(figure)
        figure.savefig(buffer, format="svg", metadata={"Date": None}, dpi=150)
    return buffer.getvalue()


def data_url(plot: Plot) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(render(plot)).decode("ascii")
