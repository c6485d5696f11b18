"""One look for all figures, applied without changing Matplotlib's global settings."""

import contextlib
import functools
import io
import warnings
from collections.abc import Callable, Iterator
from typing import Any, ParamSpec, TypeVar

import matplotlib as mpl
from cycler import cycler
from matplotlib.figure import Figure

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
COLORS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#F0E442")
GREY = "#8A929B"
INK = "#1F2933"
SEQUENTIAL = "Blues"
DIVERGING = "RdBu_r"
WIDTH = 8.5  # Inches: the width of a report's column.

_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=COLORS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "figure.labelsize": 9,
    "figure.titlesize": 10,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "font.size": 9,
    "grid.color": "#E4E7EB",
    "image.cmap": SEQUENTIAL,
    "image.interpolation": "none",
    "legend.frameon": False,
    "savefig.dpi": 150,
    "svg.fonttype": "none",  # The reader's browser draws the text, in any script.
    "svg.hashsalt": "motorskill",
    "text.color": INK,
    "text.parse_math": False,  # A marker named $x$ is not a formula.
    "xtick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.color": GREY,
    "ytick.labelcolor": INK,
}

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@contextlib.contextmanager
def _style() -> Iterator[None]:
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from")
        yield


def themed(plot: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Draw what a function draws in the theme."""

    @functools.wraps(plot)
    def in_theme(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with _style():
            return plot(*args, **kwargs)

    return in_theme


@themed
def svg(figure: Figure) -> str:
    """A figure as SVG, the same text on every run."""
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()


class _NotebookFigure(Figure):
    """A figure that shows itself in a notebook without pyplot."""

    def _repr_svg_(self) -> str:
        return svg(self)


@themed
def figure(*, height: float = 3.0, width: float = WIDTH) -> Figure:
    """An empty figure, in inches, that lays itself out."""
    return _NotebookFigure(figsize=(width, height), layout="constrained")


@themed
def subplots(
    rows: int = 1, columns: int = 1, *, height: float = 3.0, width: float = WIDTH, **options: Any
) -> tuple[Figure, Any]:
    """A figure `height` inches tall in all, and its axes. `options` go to `Figure.subplots`."""
    canvas = figure(height=height, width=width)
    return canvas, canvas.subplots(rows, columns, **options)
