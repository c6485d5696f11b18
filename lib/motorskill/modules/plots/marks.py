"""What the figures share: a colour for each condition, bands, dots and panels."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from motorskill.modules.series import Series
from motorskill.report import theme

COLUMNS = 4


def colour(index: int) -> str:
    return theme.COLORS[index % len(theme.COLORS)]


def conditions(table: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Each condition in `table`, its colour throughout the report, and its rows."""
    for index, name in enumerate(table["condition"].cat.categories):
        if len(rows := table[table["condition"] == name]):
            yield name, colour(index), rows


def legend(figure: Figure, table: pd.DataFrame) -> None:
    """Name the conditions above the figure, if the study has any."""
    if named := [(name, shade) for name, shade, _ in conditions(table) if name]:
        handles = [Line2D([], [], color=shade, linewidth=3) for _, shade in named]
        figure.legend(handles, [name for name, _ in named], loc="outside upper center", ncols=COLUMNS)


def panels(n_panels: int, *, rows_each: Sequence[float], **options: Any) -> tuple[Figure, np.ndarray]:
    """Axes as (panel, row): each panel is a stack of rows with these heights in inches. Panels wrap."""
    n_lines = math.ceil(n_panels / COLUMNS)
    n_columns, heights = math.ceil(n_panels / n_lines), list(rows_each) * n_lines
    figure, grid = theme.subplots(
        len(heights), n_columns, height=sum(heights) + 0.4, height_ratios=heights, squeeze=False, **options
    )
    stacks = grid.reshape(n_lines, len(rows_each), n_columns).swapaxes(1, 2).reshape(-1, len(rows_each))
    for spare in stacks[n_panels:].ravel():
        spare.remove()
    return figure, stacks[:n_panels]


def band(axes: Axes, summary: pd.DataFrame, along: str, shade: str, **line: Any) -> None:
    """A line through `mean`, on a band from `low` to `high`."""
    summary = summary.sort_values(along)
    axes.fill_between(summary[along], summary["low"], summary["high"], color=shade, alpha=0.18, linewidth=0)
    axes.plot(summary[along], summary["mean"], color=shade, **line)


def dots(axes: Axes, places: Any, values: Any, shade: str, *, width: float = 0.3, **style: Any) -> None:
    """A dot for each value, spread sideways about its place."""
    golden_steps = (np.arange(len(values)) * 0.618 + 0.5) % 1 - 0.5
    sideways = width * golden_steps if len(values) > len(np.unique(places)) else 0
    look: dict[str, Any] = {"marker": "o", "markersize": 3.5, "alpha": 0.55} | style
    axes.plot(np.add(places, sideways) * np.ones(len(values)), values, linestyle="", color=shade, **look)


def bars(axes: Axes, places: Any, values: Any, *, width: float = 0.5) -> None:
    """A short level line for each summary value."""
    axes.hlines(values, np.subtract(places, width / 2), np.add(places, width / 2), color=theme.INK, zorder=3)


def zero_line(axes: Axes) -> None:
    axes.axhline(0, color=theme.GREY, linewidth=0.6, zorder=0)


def name_ticks(axes: Axes, names: Sequence[str], *, room: int) -> None:
    """Label places 0, 1, ... along x, turning the names if together they need more than `room` letters."""
    crowded = len(names) * max(map(len, names)) > room
    turned: dict[str, Any] = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    axes.set_xticks(range(len(names)), names, **turned)
    axes.set_xlim(-0.6, len(names) - 0.4)


def wrapped(title: str, width: int = 26) -> str:
    """A title in lines of about `width` letters, broken between words, also those of LeftKnee_angle."""
    lines = [""]
    for word in re.split(r"(?<=[ _])|(?<=[a-z])(?=[A-Z])", title):
        if lines[-1] and len(lines[-1] + word.rstrip()) > width:
            lines.append("")
        lines[-1] += word
    return "\n".join(line.rstrip() for line in lines)


def time_label(series: Series) -> str:
    return "Time to the event (s)" if series.time_unit == "s" else "Share of the window (%)"
