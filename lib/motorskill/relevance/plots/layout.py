"""What the figures share: a panel for each outcome, and the time axis."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure

from motorskill.relevance.design import Design
from motorskill.relevance.group import Group
from motorskill.relevance.text import phrases
from motorskill.report import theme

BLUE, ORANGE = theme.COLORS[:2]
PALE = "#D5D9DE"
HEAT = "YlOrRd"  # Its lightness falls steadily, so it also reads without colour.
LONGEST_NAME = 28


def short(name: str, longest: int = LONGEST_NAME) -> str:
    """A name cut in the middle, if it would crowd out the plot."""
    return name if len(name) <= longest else f"{name[: longest // 2]}…{name[-(longest // 2 - 1) :]}"


def title(group: Group, outcome: str) -> str:
    """An outcome's name and any doubt about it, on two lines if one would run into the next panel."""
    verdict, name = group.verdicts[outcome], short(outcome, 20)
    doubt = "tentative" if verdict.kind == "tentative" else "" if verdict.bins else "not predicted"
    return (": " if len(name) <= 11 else ":\n").join(filter(None, [name, doubt]))


def colour(group: Group, outcome: str) -> str:
    """Grey is kept for noise."""
    return BLUE if group.verdicts[outcome].bins else theme.GREY


def panels(
    group: Group, *, height: float, extra: float = 0, outcomes: Sequence[str] = (), **options: Any
) -> tuple[Figure, dict[str, Axes]]:
    """A titled panel for each outcome (all by default), in rows `height` inches tall."""
    outcomes = outcomes or group.design.outcomes
    columns = abreast(len(outcomes))
    rows = math.ceil(len(outcomes) / columns)
    width = theme.WIDTH * (0.75 if columns == 1 else 1)
    figure, grid = theme.subplots(
        rows, columns, height=rows * height + extra, width=width, squeeze=False, **options
    )
    figure.set_layout_engine("constrained", w_pad=0.08)
    for spare in grid.flat[len(outcomes) :]:
        spare.remove()
    for outcome, axes in zip(outcomes, grid.flat, strict=False):
        axes.set_title(title(group, outcome))
    return figure, dict(zip(outcomes, grid.flat, strict=False))


def abreast(n_panels: int) -> int:
    """How many panels go in a row."""
    return 2 if n_panels == 4 else min(n_panels, 3)


def pairs(group: Group, *, height: float, **options: Any) -> tuple[Figure, np.ndarray]:
    """A row of two panels for each outcome, each row `height` inches tall."""
    rows = len(group.design.outcomes)
    figure, grid = theme.subplots(rows, 2, height=rows * height, squeeze=False, **options)
    figure.set_layout_engine("constrained", h_pad=0.08, w_pad=0.08)
    return figure, grid


def outer_label(axes: Axes, label: str) -> None:
    """Label a shared vertical axis once a row."""
    place = axes.get_subplotspec()
    axes.set_ylabel(label if place and place.is_first_col() else "")


def edges(design: Design) -> np.ndarray:
    """The borders of the bins, in the unit that the time axis shows."""
    return phrases.time_scale(design)[0] * np.r_[design.bins["bin_start"].iloc[0], design.bins["bin_end"]]


def centres(design: Design) -> np.ndarray:
    borders = edges(design)
    return (borders[:-1] + borders[1:]) / 2


def time_label(design: Design) -> str:
    if phrases.normalized(design):
        return "Time (% of the movement)"
    return f"Time from {short(phrases.event(design))} ({phrases.time_scale(design)[1]})"


def time_axis(axes: Axes, design: Design) -> None:
    axes.set(xlim=edges(design)[[0, -1]], xlabel=time_label(design))
    axes.locator_params(axis="x", nbins=4, steps=[1, 2, 2.5, 5, 10])


def legend_below(figure: Figure, axes: Axes) -> None:
    """One panel's legend, for the whole figure."""
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=5, columnspacing=1.5)


def colour_bar(figure: Figure, colours: ScalarMappable, panels: dict[str, Axes], label: str) -> None:
    """A slim scale at the right, about as long however tall the figure is."""
    share = min(0.9, 1.9 / figure.get_figheight())
    bar = figure.colorbar(
        colours, ax=list(panels.values()), label=label, shrink=share, aspect=16, pad=0.02, panchor=False
    )
    bar.ax.spines[:].set_visible(False)
    bar.ax.locator_params(nbins=4)
