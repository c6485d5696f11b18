"""The figures of the judo report."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from motorskill.judo.postures import FACTORS, describe
from motorskill.judo.throws import GROUPS
from motorskill.report import theme, words

MAX_RESIDUAL = 6.0  # Where the colour scale ends, so that a table of noise looks pale.
_CORNERS = {"hand": (-1, 1), "hip": (1, -1), "foot": (1, 1), "sacrifice": (-1, -1)}


@theme.themed
def accuracy(table: pd.DataFrame) -> Figure:
    """Top-k accuracy with its interval against the baseline: a panel for each k, a row for each data set."""
    tops = range(1, table["top"].max())
    datasets = list(table["dataset"].unique())
    height = 1.3 + 0.32 * len(datasets)
    figure, axes = theme.subplots(1, len(tops), height=height, sharey=True, squeeze=False)
    for top, ax in zip(tops, axes[0], strict=True):
        rows = table[table["top"] == top]
        y = rows["dataset"].map(datasets.index)
        ax.hlines(y, rows["low"], rows["high"], color=theme.COLORS[0])
        ax.plot(rows["accuracy"], y, "o", clip_on=False, label="from posture, with 95% interval")
        ax.plot(rows["baseline"], y, "|", color=theme.COLORS[1], ms=13, mew=2.5, label="baseline")
        title = "First choice" if top == 1 else f"Among the first {top}"
        ax.set(title=title, xlim=(0, 1), xticks=[0, 0.5, 1], xlabel="Scenes predicted right")
        ax.xaxis.set_major_formatter(PercentFormatter(1))
        ax.grid(axis="y")
    axes[0, 0].set(yticks=range(len(datasets)), yticklabels=datasets, ylim=(len(datasets) - 0.5, -0.5))
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def _matrix(ax: Axes, table: pd.DataFrame, decimals: int, largest: float) -> None:
    ax.pcolormesh(table.to_numpy(), vmin=0, vmax=largest, edgecolors="white")
    for (row, column), value in np.ndenumerate(table.to_numpy()):
        color = "white" if value > 0.6 * largest else theme.INK
        ax.text(column + 0.5, row + 0.5, words.fixed(value, decimals), ha="center", va="center", color=color)
    middles = np.arange(len(table)) + 0.5
    ax.set(xticks=middles, xticklabels=table.columns, yticks=middles, yticklabels=table.index)
    ax.set(xlabel="Predicted", ylabel="Actual", ylim=(len(table), 0), frame_on=False)
    ax.tick_params(length=0)


@theme.themed
def confusion(
    counts: dict[str, pd.DataFrame], f_values: dict[str, pd.DataFrame], datasets: list[str]
) -> Figure:
    """The confusion matrix of each of `datasets`, in scenes and as F-values: the paper's Figures 5 to 8."""
    one = len(datasets) == 1
    shape = (1, 2) if one else (2, len(datasets))
    figure, axes = theme.subplots(*shape, height=2.7 if one else 4.6)
    for name, (first, second) in zip(datasets, axes.reshape(2, -1).T, strict=True):
        _matrix(first, counts[name], 0, counts[name].to_numpy().max())
        _matrix(second, f_values[name], 2, 1.0)
        first.set_title("Scenes" if one else f"{name.capitalize()}: scenes")
        second.set_title("F-value" if one else f"{name.capitalize()}: F-value")
    return figure


@theme.themed
def pairs(totals: pd.DataFrame) -> Figure:
    """Groups joined by lines as wide as the scenes they share: the paper's Figure 9."""
    figure, ax = theme.subplots(height=3.2, width=5.0)
    for one, other, scenes in totals.itertuples(index=False):
        ends = np.array([_CORNERS[one], _CORNERS[other]])
        width = 16 * scenes / max(1, totals["scenes"].max())
        ax.plot(*ends.T, lw=width, color=theme.COLORS[5], solid_capstyle="butt")
        along = 0.5 if ends.sum(axis=0).any() else 0.3  # The diagonals cross at their middles.
        label = {"boxstyle": "round", "fc": "white", "ec": theme.GREY}
        ax.text(*(ends[0] + along * (ends[1] - ends[0])), f"{scenes:,}", ha="center", va="center", bbox=label)
    for group in sorted({*totals["one"], *totals["other"]}):
        ax.plot(*_CORNERS[group], "o", ms=54, color=theme.COLORS[0])
        ax.text(*_CORNERS[group], group, ha="center", va="center", color="white", weight="bold")
    ax.set(xlim=(-1.4, 1.4), ylim=(-1.4, 1.4))
    ax.set_axis_off()
    return figure


@theme.themed
def calibration(fitted: pd.DataFrame, softened: pd.DataFrame) -> Figure:
    """How often a throw came against its stated probability, before and after softening."""
    figure, ax = theme.subplots(height=3.3, width=6.4)
    ax.plot([0, 1], [0, 1], color=theme.GREY, lw=1, ls=":", label="perfect")
    ax.plot(fitted["stated"], fitted["observed"], "s--", color=theme.COLORS[1], ms=4, lw=1, label="as fitted")
    ax.vlines(softened["stated"], softened["low"], softened["high"], color=theme.COLORS[0])
    ax.plot(
        softened["stated"], softened["observed"], "o-", color=theme.COLORS[0], label="as shown to the coach"
    )
    ax.set(xlim=(0, 1), ylim=(-0.02, 1.02), xlabel="Stated probability", ylabel="How often that group came")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside right upper")
    return figure


@theme.themed
def residuals(cells: pd.DataFrame) -> Figure:
    """Each factor's adjusted residual for each group. Key factors are marked + or −."""
    groups = [group for group in GROUPS if group in set(cells["group"])] or list(GROUPS)
    grid = np.full((len(FACTORS), len(groups)), np.nan)
    signs = np.full(grid.shape, "")
    for cell in cells.itertuples():
        place = FACTORS.index((cell.variable, cell.level)), groups.index(cell.group)
        grid[place], signs[place] = cell.residual, ("+" if cell.residual > 0 else "−") * bool(cell.key)
    figure, axes = theme.subplots(1, 2, height=5.4)
    arms = FACTORS.index(("tori_right_arm", "no effect"))
    for ax, part in zip(axes, (slice(arms), slice(arms, None)), strict=True):
        colors = {"cmap": theme.DIVERGING, "vmin": -MAX_RESIDUAL, "vmax": MAX_RESIDUAL}
        mesh = ax.pcolormesh(grid[part], edgecolors="white", **colors)
        for row, column in np.argwhere(signs[part] != ""):
            color = "white" if abs(grid[part][row, column]) > 0.6 * MAX_RESIDUAL else theme.INK
            style = {"ha": "center", "va": "center", "weight": "bold", "color": color}
            ax.text(column + 0.5, row + 0.5, signs[part][row, column], **style)
        labels = [describe(*factor) for factor in FACTORS[part]]
        ax.set_yticks(np.arange(len(labels)) + 0.5, labels, fontsize=8)
        ax.set_xticks(np.arange(len(groups)) + 0.5, groups, rotation=90)
        ax.set(ylim=(len(FACTORS) - arms, 0), frame_on=False)
        ax.tick_params(length=0, labeltop=True, labelbottom=False)
    bar = axes[0].inset_axes((-1.2, 0.14, 2.2, 0.025))
    label = "Adjusted residual (z): rarer ← → commoner"
    figure.colorbar(mesh, bar, orientation="horizontal", extend="both", label=label)
    bar.set_in_layout(False)
    return figure
