"""What carries the prediction: by marker and time, by feature, and how stable that is."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from motorskill.relevance.plots import layout
from motorskill.relevance.text import phrases
from motorskill.relevance.weights import Weights
from motorskill.report import theme

TOP_PATTERNS, TOP_WEIGHTS = 7, 3  # The features listed for each outcome.
FEW_MARKERS = 2  # With no more than this, the map has room for each axis and quantity.
FULL_SCALE = 0.4  # The colour scale reaches at least this far, so that a faint link looks faint.


def full_scale(weights: Weights) -> float:
    """The top of the one colour scale that the map and the body share."""
    return max(FULL_SCALE, weights.bins["relevance"].max().item())


@theme.themed
def marker_map(weights: Weights) -> Figure:
    """Relevance by marker and bin: in colour where the bin predicts, in grey where it is noise."""
    group, design = weights.group, weights.group.design
    relevance, top = weights.by_marker(), full_scale(weights)
    quantity = dict(zip(weights.bins["marker"].values, weights.bins["quantity"].values, strict=True))
    names = [layout.short(phrases.part(name, quantity[name]), 22) for name in relevance["marker"].values]
    if len(names) <= FEW_MARKERS:
        relevance = weights.bins["relevance"].transpose("feature", ...)
        names = [layout.short(phrases.label(feature)) for feature in relevance]
    pitch = 0.22 if len(names) <= 20 else 0.135
    figure, panels = layout.panels(group, height=max(1.7, 0.9 + pitch * len(names)), sharey=True)
    borders, rows = layout.edges(design), np.arange(len(names) + 1) - 0.5
    for outcome, axes in panels.items():
        values = relevance.sel(outcome=outcome).values
        predicts = group.bins["predicts"].sel(outcome=outcome).values
        cells: dict[str, Any] = {"edgecolors": "white", "linewidth": 0.6, "rasterized": values.size > 400}
        axes.pcolormesh(borders, rows, values, cmap="Greys", vmin=-0.25 * top, vmax=2 * top, **cells)
        mesh = axes.pcolormesh(
            borders, rows, np.where(predicts, values, np.nan), cmap=layout.HEAT, vmin=0, vmax=top, **cells
        )
        layout.time_axis(axes, design)
        axes.set_yticks(range(len(names)), names, fontsize=9 if len(names) <= 20 else 7)
        axes.set_ylim(rows[-1], rows[0])
        axes.tick_params(axis="y", length=0)
        axes.spines[:].set_visible(False)
    layout.colour_bar(figure, mesh, panels, "Relevance")
    return figure


@theme.themed
def weights(weights: Weights) -> Figure:
    """For each outcome's best bin, the leading features' patterns beside their weights."""
    group = weights.group
    n_shown = min(weights.bins.sizes["feature"], TOP_PATTERNS + TOP_WEIGHTS)
    figure, grid = layout.pairs(group, height=1.05 + 0.17 * n_shown, sharey="row")
    for (outcome, verdict), pair in zip(group.verdicts.items(), grid, strict=True):
        ranked = weights.at_best(outcome)
        heaviest = np.argsort(-np.abs(ranked["weight"].values))[:TOP_WEIGHTS]
        shown = ranked.isel(feature=sorted([*dict.fromkeys([*heaviest, *range(n_shown)])][:n_shown]))
        labels = [
            "Pattern, as a correlation with the outcome",
            f"Weight ({layout.short(outcome, 20)} per SD of the feature)",
        ]
        for axes, name, label in zip(pair, ("link", "weight"), labels, strict=True):
            values, margin = shown[name].values, shown[f"{name}_margin"].values
            axes.barh(range(n_shown), values, height=0.68, color=layout.colour(group, outcome), alpha=0.85)
            axes.hlines(range(n_shown), values - margin, values + margin, color=theme.INK, lw=0.9)
            axes.axvline(0, color=theme.GREY, lw=0.8)
            axes.set_xlabel(label)
            axes.locator_params(axis="x", nbins=5)
            axes.spines["left"].set_visible(False)
            axes.tick_params(axis="y", length=0)
            axes.grid(axis="x")
        names = [layout.short(phrases.label(shown.isel(feature=row)), 36) for row in range(n_shown)]
        pair[0].set_yticks(range(n_shown), names)
        pair[0].set(xlim=(-1, 1), xticks=[-1, -0.5, 0, 0.5, 1], ylim=(n_shown - 0.4, -0.6))
        pair[0].set_title(layout.title(group, outcome) + ("" if verdict.bins else ", so this is noise"))
        pair[1].set_title(
            phrases.span(group.design, verdict.best), loc="right", fontweight="normal", fontsize=9
        )
    return figure


@theme.themed
def stability(weights: Weights) -> Figure:
    """By bin, how well two halves of the trials agree on the pattern and on the weights."""
    design = weights.group.design
    figure, panels = layout.panels(weights.group, height=2.1, extra=0.3, sharey=True)
    time = layout.centres(design)
    for outcome, axes in panels.items():
        bins = weights.bins.sel(outcome=outcome)
        predicts = weights.group.bins["predicts"].sel(outcome=outcome).values
        for name, label, colour, mark in [
            ("pattern", "Pattern", layout.BLUE, "o"),
            ("weight", "Weights", layout.ORANGE, "s"),
        ]:
            values = bins[f"{name}_stability"].values
            axes.plot(time, values, f"{mark}-", color=colour, ms=4.5, mfc="white", label=label)
            axes.plot(time[predicts], values[predicts], mark, color=colour, ms=4.5)
        axes.axhline(0, color=theme.GREY, lw=0.8)
        layout.time_axis(axes, design)
        layout.outer_label(axes, "Agreement (cosine)")
        axes.grid(axis="y")
    axes.set_ylim(top=1.08)
    layout.legend_below(figure, axes)
    return figure


@theme.themed
def similarity(weights: Weights) -> Figure:
    """The correlation between the weights of every two bins, paled where either does not predict."""
    design = weights.group.design
    figure, panels = layout.panels(
        weights.group, height=3.1 if len(design.outcomes) < 3 else 2.6, sharey=True
    )
    borders = layout.edges(design)
    for outcome, axes in panels.items():
        predicts = weights.group.bins["predicts"].sel(outcome=outcome).values
        values = weights.similarity.sel(outcome=outcome).values
        cells: dict[str, Any] = {
            "cmap": theme.DIVERGING,
            "vmin": -1,
            "vmax": 1,
            "rasterized": values.size > 400,
        }
        axes.pcolormesh(borders, borders, values, alpha=0.25, **cells)
        mesh = axes.pcolormesh(
            borders, borders, np.where(np.outer(predicts, predicts), values, np.nan), **cells
        )
        layout.time_axis(axes, design)
        axes.set(yticks=axes.get_xticks(), ylim=axes.get_xlim())
        axes.set_aspect("equal")
        layout.outer_label(axes, layout.time_label(design))
    layout.colour_bar(figure, mesh, panels, "Correlation of weights")
    return figure
