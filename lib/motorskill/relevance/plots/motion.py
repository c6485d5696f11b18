"""The mean movement, before any model."""

import math

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from motorskill.relevance.design import Design
from motorskill.relevance.plots import layout
from motorskill.relevance.text import phrases
from motorskill.report import theme

NAMED = 7  # Lines with a colour of their own; the theme's eighth, yellow, is too faint for a line.
MAX_OTHER_PANELS = 12  # Angles and channels have their own scales, so each takes a panel.


@theme.themed
def trajectories(design: Design) -> Figure:
    """Mean positions and velocities by axis, naming the busiest markers; then angles and channels."""
    motion = design.data.motion
    time = phrases.time_scale(design)[0] * motion["time"].values
    mean = motion.values.mean(axis=0)
    labels = pd.DataFrame({name: motion[name].values for name in ("marker", "axis", "quantity", "unit")})
    positions = labels[labels["quantity"] == "position"]
    mean[:, positions.index] -= mean[0, positions.index]
    travel = pd.Series(np.ptp(mean, axis=0)).groupby(positions["marker"], sort=False).sum()
    colours = dict(zip(travel.nlargest(NAMED).index, theme.COLORS, strict=False))

    markers = labels[labels["quantity"].isin(["position", "velocity"])].groupby(
        ["quantity", "axis"], sort=False
    )
    others = labels.index[labels["quantity"].isin(["angle", "signal"])][:MAX_OTHER_PANELS]
    columns = positions["axis"].nunique() or min(len(others), 3)
    rows = math.ceil((len(markers) + len(others)) / columns)
    figure, grid = theme.subplots(rows, columns, height=1.6 * rows + 0.7, squeeze=False)
    for axes, ((quantity, axis), part) in zip(grid.flat, markers, strict=False):
        for feature, name in part["marker"].items():
            named = name in colours
            axes.plot(time, mean[:, feature], color=colours.get(name, layout.PALE), lw=1.3, zorder=2 + named)
        vertical = " (vertical)" if (design.data.up or "").endswith(axis) else ""
        axes.set_title(f"{axis}{vertical}" if quantity == "position" else "")
        axes.set_ylabel(f"{quantity.capitalize()} ({part['unit'].iloc[0]})" if axes in grid[:, 0] else "")
    for axes, feature in zip(grid.flat[len(markers) :], others, strict=False):
        spread = motion.values[:, :, feature].std(axis=0)
        axes.fill_between(time, mean[:, feature] - spread, mean[:, feature] + spread, color=layout.PALE, lw=0)
        axes.plot(time, mean[:, feature], color=theme.INK, lw=1.3)
        axes.set_title(layout.short(phrases.label(motion.isel(feature=feature))))
        axes.set_ylabel(f"Mean ± SD ({labels['unit'][feature] or 'as recorded'})")

    used, borders = len(markers) + len(others), layout.edges(design)
    stripes = list(zip(borders[:-1:2], np.diff(borders)[::2], strict=True))
    for axes in grid.flat[:used]:
        axes.broken_barh(
            stripes, (0, 1), transform=axes.get_xaxis_transform(), color="#F4F6F8", lw=0, zorder=0
        )
        layout.time_axis(axes, design)
        axes.locator_params(axis="y", nbins=4)
    for axes in grid.flat[: used - columns]:
        axes.set_xlabel("")
    for axes in grid.flat[used:]:
        axes.remove()
    if unnamed := len(travel) - len(colours):
        colours[travel.idxmin() if unnamed == 1 else f"{unnamed} others"] = layout.PALE
    if colours:
        lines = [Line2D([], [], color=colour) for colour in colours.values()]
        names = [layout.short(name, 20) for name in colours]
        per_row = 8 if max(map(len, names)) <= 8 else 4
        figure.legend(
            lines, names, loc="outside lower center", ncols=per_row, columnspacing=1.2, handlelength=1.4
        )
    return figure
