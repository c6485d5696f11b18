"""The modules themselves: their shapes, their stability, and what they explain."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from motorskill.modules.averages import by_person, over_people
from motorskill.modules.plots import marks
from motorskill.modules.series import Series
from motorskill.modules.tables import STABLE_COSINE
from motorskill.report import theme

SHOWN_MODULES = 8
SHOWN_JOINTS = 12  # In a figure of loadings: those with the largest.


@theme.themed
def relevance(weights: pd.DataFrame, series: Series) -> Figure:
    """W, the matrix that is decomposed, as the mean over people."""
    grid = (
        over_people(weights, ["joint", "time"], "relevance")["mean"].to_numpy().reshape(len(series.names), -1)
    )
    figure, axes = theme.subplots(height=1.3 + 0.14 * len(grid))
    half_frame, largest = (series.time[1] - series.time[0]) / 2, np.abs(grid).max()
    extent = (series.time[0] - half_frame, series.time[-1] + half_frame, len(grid) - 0.5, -0.5)
    image = axes.imshow(grid, cmap=theme.DIVERGING, vmin=-largest, vmax=largest, aspect="auto", extent=extent)
    axes.set_yticks(range(len(grid)), series.names)
    axes.set_xlabel(marks.time_label(series))
    figure.colorbar(image, aspect=8 + len(grid) / 2, label=f"{weights['outcome'].iloc[0]} per SD")
    return figure


@theme.themed
def loadings(spatial: pd.DataFrame, temporal: pd.DataFrame, series: Series, *, n_modules: int = 2) -> Figure:
    """A row for each module, task-relevant or motion-relevant: its spatial and its temporal part."""
    numbers = range(1, min(n_modules, spatial["module"].max()) + 1)
    n_joints, n_conditions = min(len(series.names), SHOWN_JOINTS), spatial["condition"].nunique()
    height = float(np.clip(0.7 + n_joints * (0.12 + 0.06 * n_conditions), 2, 4))
    figure, grid = theme.subplots(len(numbers), 2, height=0.4 + height * len(numbers), squeeze=False)
    some = f" ({n_joints} largest of {len(series.names)})" if n_joints < len(series.names) else ""
    start, span = series.time[0], series.time[-1] - series.time[0]
    for (left, right), number in zip(grid, numbers, strict=True):
        _spatial(left, spatial[spatial["module"] == number])
        for _, shade, rows in marks.conditions(temporal[temporal["module"] == number]):
            marks.band(right, _summary(rows, "time"), "time", shade)
        for third in (1, 2):
            right.axvline(start + third * span / 3, color=theme.GREY, linestyle=":", linewidth=0.8)
        marks.zero_line(right)
        left.set_title(f"Module {number}: spatial{some}")
        right.set(title=f"Module {number}: temporal", ylabel="Loading")
    grid[-1, 0].set_xlabel("Loading")
    grid[-1, 1].set_xlabel(marks.time_label(series))
    marks.legend(figure, spatial)
    return figure


def _spatial(axes: Axes, module: pd.DataFrame) -> None:
    size = module["loading"].abs().groupby(module["joint"], sort=False).mean()
    joints = size.index[size.index.isin(size.nlargest(SHOWN_JOINTS).index)]
    groups = list(marks.conditions(module[module["joint"].isin(joints)]))
    for index, (_, shade, rows) in enumerate(groups):
        shift = 0.75 * ((index + 0.5) / len(groups) - 0.5)
        people, summary = by_person(rows, ["joint"], "loading").reset_index(), _summary(rows, "joint")
        axes.plot(
            people["loading"], joints.get_indexer(people["joint"]) + shift, ".", color=shade, alpha=0.3, mew=0
        )
        places = joints.get_indexer(summary["joint"]) + shift
        axes.hlines(places, summary["low"], summary["high"], color=shade)
        axes.plot(summary["mean"], places, "o", color=shade, markeredgecolor="white")
    axes.axvline(0, color=theme.GREY, linewidth=0.6, zorder=0)
    axes.set_yticks(range(len(joints)), joints)
    axes.set(xlim=(-1.05, 1.05), xticks=[-1, -0.5, 0, 0.5, 1], ylim=(len(joints) - 0.5, -0.5))


def _summary(rows: pd.DataFrame, along: str) -> pd.DataFrame:
    """The mean and its standard error over people; for a single model, its bootstrap interval."""
    if "low" in rows and rows[along].is_unique:
        return rows.rename(columns={"loading": "mean"})
    return over_people(rows, [along], "loading")


@theme.themed
def stability(table: pd.DataFrame) -> Figure:
    """Each model's median cosine between a module and its resampled copies."""
    shown = table[table["module"] <= SHOWN_MODULES]
    figure, axes = theme.subplots(height=2.5, width=6)
    for _, shade, rows in marks.conditions(shown):
        marks.dots(axes, rows["module"], rows["cosine"], shade)
    medians = shown.groupby("module")["cosine"].median()
    marks.bars(axes, medians.index, medians)
    axes.axhline(STABLE_COSINE, color=theme.GREY, linestyle="--", linewidth=0.8)
    axes.set(xlabel="Module", ylabel="Cosine with its copies", xticks=medians.index)
    axes.set_ylim(min(0, shown["cosine"].min() - 0.03), 1.03)
    marks.legend(figure, shown)
    return figure


@theme.themed
def explained(table: pd.DataFrame) -> Figure:
    """How much of the motion, and how much of the prediction, the first modules rebuild."""
    shown = table[table["module"] <= SHOWN_MODULES]
    figure, (left, right) = theme.subplots(1, 2, height=3.1, sharex=True)
    for axes, column, shade, line, label in [
        (left, "motion_by_spatial", theme.INK, "-", "Motion-relevant, spatial"),
        (left, "motion_by_temporal", theme.GREY, "--", "Motion-relevant, temporal"),
        (left, "motion", theme.COLORS[3], "-", "Task-relevant"),
        (right, "prediction", theme.COLORS[3], "-", None),
    ]:
        people = 100 * by_person(shown, ["module"], column)
        marks.dots(axes, people.index.get_level_values("module"), people, shade, width=0.15, mew=0)
        axes.plot(people.groupby("module").mean(), line, color=shade, label=label)
    for axes, whole in [(left, "motion"), (right, "prediction")]:
        axes.set(
            xlabel="Number of modules", ylabel=f"Share of the {whole} (%)", xticks=shown["module"].unique()
        )
        axes.set_ylim(min(-3, axes.get_ylim()[0]), 103)
    figure.legend(loc="outside upper center", ncols=3)
    return figure


@theme.themed
def link(table: pd.DataFrame) -> Figure:
    """How the motion's own spatiotemporal modules, by rank, make up the motion and the task's weights."""
    shown = table[table["rank"] <= table.groupby(["participant", "session", "condition"])["rank"].max().min()]
    figure, (left, right) = theme.subplots(1, 2, height=3.1, sharex=True)
    for column, shade, label in [
        ("motion_share", theme.INK, "Variance of the motion"),
        ("prediction_share", theme.COLORS[3], "Variance of the prediction"),
        ("weight_share", theme.COLORS[4], "Squared ridge weights"),
    ]:
        mean = over_people(shown, ["rank"], column)
        left.plot(mean["rank"], 100 * mean["mean"].cumsum(), color=shade, label=label)
    marks.band(right, over_people(shown, ["rank"], "correlation"), "rank", theme.INK, marker=".")
    left.set(ylabel="Share up to this rank (%)", ylim=(0, 103), xscale="log")
    right.set(ylabel="|r| with the outcome", ylim=(0, None))
    left.xaxis.set_major_formatter("{x:g}")
    left.xaxis.set_minor_formatter("")
    figure.supxlabel("Rank of the motion-relevant spatiotemporal module")
    figure.legend(loc="outside upper center", ncols=3)
    return figure
