"""One figure for each check."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from motorskill.relevance.checks import methods, radial
from motorskill.relevance.checks.across_sessions import Association
from motorskill.relevance.checks.association import BETWEEN
from motorskill.relevance.checks.comparison import Comparison
from motorskill.relevance.plots import layout
from motorskill.relevance.plots.layout import BLUE, ORANGE, PALE, short
from motorskill.relevance.scores import LEVEL
from motorskill.report import theme

STRONGEST = 8  # Measures listed beside each scatter plot.
FLOOR = -0.5  # Lower scores say no more than this one, and would squeeze the rest.
SCORE = "Held-out R² beyond drift"


@theme.themed
def weights_and_performance(result: Association) -> Figure:
    """For each outcome, the weight that goes best with performance, and the strongest correlations."""
    design = result.group.design
    scale = "outcome units" if design.paper else "outcome SDs"
    labels = {
        name: "Share of yes" if name in design.data.binary else "RMS error from target\n(outcome units)"
        for name in design.outcomes
    }
    return _associations(result, f"Weight of {{}} ({scale} per SD)", labels)


@theme.themed
def variability_and_error(result: Association) -> Figure:
    """For each outcome, the kind of variability that goes best with its prediction error."""
    labels = dict.fromkeys(result.group.design.outcomes, "RMS prediction error\n(outcome units)")
    return _associations(result, "Trial-to-trial SD of {}", labels)


@theme.themed
def compare_methods(result: Comparison) -> Figure:
    """For each outcome: the regressions' scores, ridge against logistic, and the agreement of weights."""
    outcomes = result.group.design.outcomes
    figure, grid = theme.subplots(len(outcomes), 3, height=2.6 * len(outcomes), squeeze=False)
    for outcome, (scores, entropy, agreement) in zip(outcomes, grid, strict=True):
        sessions, summary = (
            table[table["outcome"] == outcome] for table in (result.sessions, result.summary)
        )
        scores.set_title(short(outcome, 20))
        _dots(scores, sessions, summary[summary["method"] != methods.LOGISTIC], "r2", SCORE)

        ridge, logistic = (sessions[sessions["method"] == name] for name in (methods.RIDGE, methods.LOGISTIC))
        entropy.plot(ridge["r2"], logistic["loss"], "o", color=BLUE, markersize=4)
        entropy.axhline(logistic["baseline_loss"].mean(), color=theme.GREY, linestyle="--", linewidth=1)
        entropy.set(xlabel="R² of ridge", ylabel="Cross-entropy of logistic\n(nats a trial)", ylim=(0, None))
        entropy.set_xlim(min(ridge["r2"].min(), 0) - 0.05, 1)
        entropy.locator_params(nbins=5)

        weighted = summary[summary["method"].isin([methods.LASSO, methods.LOGISTIC])]
        _dots(agreement, sessions, weighted, "agreement", "Correlation with\nridge's weights")
    return figure


@theme.themed
def radial_error(result: Comparison) -> Figure:
    """The scores of the four ways and of the signed outcomes, and a typical session's predictions."""
    figure, (scores, trials) = theme.subplots(1, 2, height=3.0, width_ratios=[3, 2])
    sessions, summary = (
        table.assign(method=_radial_names(table)) for table in (result.sessions, result.summary)
    )
    _dots(scores, sessions, summary, "r2", SCORE)

    ranked = result.sessions[result.sessions["method"] == radial.INDIRECT].sort_values("r2", kind="stable")
    typical = result.detail.merge(ranked.iloc[[len(ranked) // 2]][["participant", "session"]])
    observed = typical["beyond_drift"]
    trials.plot(observed, typical["direct"], "x", color=ORANGE, markersize=3.5, label="Directly")
    trials.plot(observed, typical["indirect"], "o", color=BLUE, markersize=3.5, label="By way of its parts")
    trials.axline((0, 0), slope=1, color=theme.GREY, linewidth=1, zorder=0)
    trials.set(
        xlabel="Radial error beyond drift\n(outcome units)", ylabel="Predicted", ylim=trials.get_xlim()
    )
    trials.locator_params(nbins=5)
    trials.legend(
        loc="lower left", bbox_to_anchor=(0, 1), ncols=2, handletextpad=0, borderpad=0, columnspacing=1
    )
    return figure


@theme.themed
def angles_or_positions(result: Comparison) -> Figure:
    """The score over time from positions and from angles, a panel an outcome."""
    design = result.group.design
    figure, panels = _panels(result)
    for outcome, axes in panels.items():
        for method, color, style in [("positions", BLUE, "o-"), ("angles", ORANGE, "s--")]:
            rows = result.summary[
                (result.summary["outcome"] == outcome) & (result.summary["method"] == method)
            ]
            _band(axes, layout.centres(design), rows, style, color=color, label=method.capitalize())
        layout.time_axis(axes, design)
    layout.legend_below(figure, axes)
    return figure


@theme.themed
def learning_curve(result: Comparison) -> Figure:
    """The score against the number of trials learnt from, a panel an outcome."""
    figure, panels = _panels(result)
    for outcome, axes in panels.items():
        sessions, summary = (
            table[table["outcome"] == outcome] for table in (result.sessions, result.summary)
        )
        _join(axes, sessions, ["participant", "session"], "n_trials", "r2")
        _band(axes, summary["n_trials"].to_numpy(), summary, "o-", color=BLUE)
        axes.set(xlabel="Trials learnt from", xlim=(0, None))
    return figure


def _associations(result: Association, value_label: str, score_labels: dict[str, str]) -> Figure:
    outcomes = [name for name in result.group.design.outcomes if (result.tests["outcome"] == name).any()]
    figure, grid = theme.subplots(len(outcomes), 2, height=2.6 * len(outcomes) + 0.3, squeeze=False)
    for outcome, (scatter, listed) in zip(outcomes, grid, strict=True):
        tests = result.tests[result.tests["outcome"] == outcome]
        measures = list(tests["measure"].unique()[:STRONGEST])
        sessions = result.sessions[
            (result.sessions["outcome"] == outcome) & (result.sessions["measure"] == measures[0])
        ]
        _join(scatter, sessions.sort_values("value"), ["participant"], "value", "score")
        scatter.plot(sessions["value"], sessions["score"], "o", color=BLUE, markersize=4)
        scatter.set(
            title=short(outcome, 20),
            xlabel=value_label.format(short(measures[0])),
            ylabel=score_labels[outcome],
        )
        scatter.locator_params(nbins=5)

        for level, rows in tests[tests["measure"].isin(measures)].groupby("level"):
            color, marker = _level_style(str(level))
            fill = np.where(rows["p"] <= LEVEL, color, "white")
            listed.scatter(
                rows["r"], rows["measure"].map(measures.index), 28, fill, marker=marker, edgecolors=color
            )
        listed.axvline(0, color=theme.GREY, linewidth=1)
        listed.set(xlim=(-1.05, 1.05), xlabel="Correlation, r")
        _rows(listed, measures)
    handles = [
        Line2D(
            [],
            [],
            linestyle="",
            color=color,
            marker=marker,
            markerfacecolor="white",
            label=level.capitalize(),
        )
        for level in sorted(result.tests["level"].unique())
        for color, marker in [_level_style(level)]
    ]
    figure.legend(handles=handles, loc="outside lower right", ncols=2)
    return figure


def _radial_names(table: pd.DataFrame) -> pd.Series:
    return ("radial: " + table["method"]).mask(table["method"] == radial.SIGNED, "signed " + table["outcome"])


def _level_style(level: str) -> tuple[str, str]:
    return (ORANGE, "s") if level == BETWEEN else (BLUE, "o")


def _panels(result: Comparison) -> tuple[Figure, dict[str, Axes]]:
    """A panel for each outcome of a comparison, up to three abreast, on one scale of R²."""
    outcomes = list(result.summary["outcome"].unique())
    columns = 2 if len(outcomes) == 4 else min(len(outcomes), 3)
    rows = -(-len(outcomes) // columns)
    width = theme.WIDTH * (0.6 if columns == 1 else 1)
    figure, grid = theme.subplots(
        rows, columns, height=2.5 * rows + 0.3, width=width, squeeze=False, sharey=True
    )
    for spare in grid.flat[len(outcomes) :]:
        spare.remove()
    for outcome, axes in zip(outcomes, grid.flat, strict=False):
        axes.set_title(short(outcome, 20))
        axes.axhline(0, color=theme.GREY, linewidth=1)
    for axes in grid[:, 0]:
        axes.set(ylabel=SCORE, ylim=(np.clip(result.summary["r2"].min() - 0.1, FLOOR, -0.1), 1))
    return figure, dict(zip(outcomes, grid.flat, strict=False))


def _band(
    axes: Axes, x: np.ndarray, summary: pd.DataFrame, style: str, *, color: str, label: str = ""
) -> None:
    """The mean over people, in its 95% interval."""
    mean, margin = summary["r2"].to_numpy(), summary["r2_margin"].to_numpy()
    axes.fill_between(x, mean - margin, mean + margin, color=color, alpha=0.18, linewidth=0)
    axes.plot(x, mean, style, color=color, markersize=3.5, label=label)


def _join(axes: Axes, table: pd.DataFrame, by: list[str], x: str, y: str) -> None:
    """A pale line through each group's rows."""
    lines = [rows[[x, y]].to_numpy() for _, rows in table.groupby(by)]
    axes.add_collection(LineCollection(lines, colors=PALE, linewidths=1, zorder=1))


def _dots(axes: Axes, sessions: pd.DataFrame, summary: pd.DataFrame, column: str, label: str) -> None:
    """A row for each method of `summary`: a dot a session, and the mean over people with its interval."""
    names = list(summary["method"])
    shown = sessions[sessions["method"].isin(names)]
    below = shown["method"].map(names.index) + 0.22
    if len(shown) > len(names):
        axes.plot(shown[column].clip(lower=FLOOR), below, "o", color=theme.GREY, markersize=3, alpha=0.6)
    margin = summary.get(f"{column}_margin")
    axes.errorbar(
        summary[column].clip(lower=FLOOR), range(len(names)), xerr=margin, fmt="D", color=BLUE, markersize=5
    )
    axes.axvline(0, color=theme.GREY, linewidth=1)
    axes.set(xlabel=label, xlim=(max(axes.get_xlim()[0], FLOOR - 0.05), 1.05))
    _rows(axes, names)


def _rows(axes: Axes, names: list[str]) -> None:
    axes.set_yticks(range(len(names)), [short(name) for name in names])
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
