"""Figures that need no display, and come out the same every time."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from mllabs.support.errors import printable

MARKERS = "os^Dv<>PX*"
MOST_POINTS = 5000
MOST_IN_LEGEND = 20


@contextmanager
def figure(width: float = 6.4, height: float = 4.6, dpi: int = 110) -> Iterator[Any]:
    """Ignores the user's matplotlibrc, and keeps a $ in their text from starting mathematics."""
    import matplotlib.style
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    plain = matplotlib.style.context(["default", {"text.parse_math": False}])
    with plain, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        drawing = Figure((width, height), dpi, layout="constrained")
        FigureCanvasAgg(drawing)
        yield drawing


def png(drawing: Any) -> bytes:
    content = io.BytesIO()
    drawing.savefig(content, format="png", metadata={"Software": None})
    return content.getvalue()


def label(axes: Any, title: str, x: str, y: str) -> None:
    axes.set(title=printable(title), xlabel=short(x, 70), ylabel=short(y, 60))


def short(text: str, longest: int = 24) -> str:
    text = printable(text).lstrip("_")  # a legend leaves out what starts with _
    return text if len(text) <= longest else text[: longest - 1] + "…"


def scatter_groups(axes: Any, x: Any, y: Any, groups: Any, names: list[str], size: int) -> None:
    """A colour and a marker for each group, thinned evenly where there are many points."""
    stride = max(len(x) // MOST_POINTS, 1)
    x, y, groups = x[::stride], y[::stride], groups[::stride]
    for code, name in enumerate(names):
        if (chosen := groups == code).any():
            marker = MARKERS[(code + code // 10) % len(MARKERS)]
            shown = short(name) if code < MOST_IN_LEGEND else None
            style = {"marker": marker, "label": shown, "alpha": 0.7, "linewidths": 0}
            axes.scatter(x[chosen], y[chosen], size, f"C{code}", **style)
