"""The figures of the juggling report."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse
from matplotlib.ticker import MaxNLocator

from motorskill.juggling import indices, summaries, tracking
from motorskill.juggling.labels import MEASURES, MODELS, group_name
from motorskill.juggling.models import Fit
from motorskill.juggling.scores import SKILLS, Scores
from motorskill.report import theme

RAW = {"S": "S (0 to 1)", "P": "P (share caught)", "A": "A (litres)"}
TRANSFORMED = {"S": "S, unchanged", "P": "logit P", "A": "−log A (m³)"}
MARKERS = "os^Dv"
MAX_CLOUDS = 4
MAX_NAMES = 60
WIDE_RANGE = 20  # Performances that differ by more than this factor are drawn on a log scale.


@theme.themed
def distributions(scores: Scores) -> Figure:
    """Each index on the test days: raw, transformed and standardized (the paper's Figure 4)."""
    days = scores.tested.assign(A=1000 * scores.tested["A"])
    figure, axes = theme.subplots(
        len(scores.indices), 3, height=0.3 + 1.5 * len(scores.indices), squeeze=False
    )
    for row, index in zip(axes, scores.indices, strict=True):
        known = days.dropna(subset=f"Z_{index}")
        labels = {index: RAW[index], f"T_{index}": TRANSFORMED[index], f"Z_{index}": "Robust z"}
        for ax, (column, label) in zip(row, labels.items(), strict=True):
            ax.hist(known[column], bins=14, histtype="stepfilled", color=theme.COLORS[0], alpha=0.75)
            ax.set(xlabel=label)
            ax.yaxis.set_major_locator(MaxNLocator(3, integer=True))
        row[0].set(title=SKILLS[index], ylabel="Days")
        if index == "S":
            row[0].axvline(tracking.CHANCE, color=theme.INK, linestyle=":")
            row[0].annotate(
                "chance", (tracking.CHANCE, 0.9), (3, 0), ("data", "axes fraction"), "offset points"
            )
    return figure


@theme.themed
def learning_curves(scores: Scores) -> Figure:
    """Each group's median and quartiles by day, above each person's own course (the paper's Figure 5)."""
    shown = summaries.measures(scores)
    table = summaries.quartiles(scores)
    groups = sorted(scores.days["group"].unique())
    figure, axes = theme.subplots(2, len(shown), height=4.8, squeeze=False, sharex=True)
    for (above, below), measure in zip(axes.T, shown, strict=True):
        for number, group in enumerate(groups):
            colour = theme.COLORS[number % len(theme.COLORS)]
            rows = table[(table["group"] == group) & (table["measure"] == measure)]
            above.fill_between(rows["day"], rows["q1"], rows["q3"], color=colour, alpha=0.15, linewidth=0)
            above.plot(
                rows["day"],
                rows["median"],
                color=colour,
                marker=MARKERS[number % len(MARKERS)],
                markersize=3.5,
                label=group_name(group),
            )
            own = scores.days[scores.days["group"] == group].dropna(subset=measure).sort_values("day")
            courses = [each[["day", measure]].to_numpy() for _, each in own.groupby("participant")]
            below.add_collection(LineCollection(courses, colors=colour, linewidths=0.8, alpha=0.55))
            below.plot(*own.loc[own["test"], ["day", measure]].to_numpy().T, ".", color=colour, markersize=3)
        unit = "catches" if measure == "perf" else "robust z"
        above.set(title=MEASURES[measure], ylabel=f"Median ({unit})")
        below.set(xlabel="Day", ylabel=f"Each person ({unit})")
        below.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    if 0 < WIDE_RANGE * scores.days["perf"].min() < scores.days["perf"].max():
        axes[1, 0].set_yscale("log")
        axes[1, 0].yaxis.set_major_formatter("{x:g}")
    if len(groups) > 1:
        figure.legend(
            axes[0, 0].lines, map(group_name, groups), loc="outside upper center", ncols=min(len(groups), 5)
        )
    return figure


@theme.themed
def effects(model: Fit) -> Figure:
    """The factor on performance of one robust SD of each sub-skill, with both 95% intervals."""
    table = np.exp(model.coefficients.drop("Intercept").filter(regex="estimate|low|high"))
    figure, ax = theme.subplots(height=1.0 + 0.45 * len(table))
    rows = np.arange(len(table))
    ax.axvline(1, color=theme.GREY, linewidth=1)
    ax.hlines(rows + 0.2, table["low"], table["high"], color=theme.GREY, label="Days taken as independent")
    if model.clustered:
        ax.hlines(
            rows,
            table["low_clustered"],
            table["high_clustered"],
            linewidth=3,
            label="Clustered by participant",
        )
    ax.plot(table["estimate"], rows, "o", color=theme.INK)
    ax.set_yticks(rows, [MEASURES[term] for term in table.index])
    ax.set(xlabel="Factor on the number of catches, for one robust SD more", ylim=(len(table) - 0.4, -0.5))
    figure.legend(loc="outside upper center", ncols=2, reverse=True)
    return figure


@theme.themed
def predictions(fits: dict[str, Fit]) -> Figure:
    """Observed against fitted performance for each model, and their residuals (the paper's Figure 6)."""
    fitted = {name: each for name, each in fits.items() if not each.problem}
    figure, (*panels, residuals) = theme.subplots(1, len(fitted) + 1, height=3.0)
    for ax, (name, each), colour, marker in zip(panels, fitted.items(), theme.COLORS, MARKERS, strict=False):
        observed = each.days["perf"]
        style = {"color": colour, "marker": marker, "markersize": 3.5, "linestyle": "", "alpha": 0.7}
        ax.plot(each.fitted, observed, **style)
        ax.axline((observed.mean(), observed.mean()), slope=1, color=theme.GREY, linewidth=1)
        ax.set(title=MODELS[name], xlabel="Fitted (catches)", ylabel="Observed (catches)")
        residuals.plot(each.fitted, observed - each.fitted, **style)
    for ax in panels[1:]:
        ax.sharex(panels[0])
        ax.sharey(panels[0])
    panels[0].autoscale()
    residuals.axhline(0, color=theme.GREY, linewidth=1)
    residuals.set(title="Residuals", xlabel="Fitted (catches)", ylabel="Observed − fitted (catches)")
    return figure


@theme.themed
def gaps(lagging: pd.DataFrame) -> Figure:
    """How far each learner's sub-skills are from the others' on the same day, for those furthest behind."""
    shown = [index for index in SKILLS if index in lagging]
    table = lagging.assign(lowest=lagging[shown].min(axis=1)).sort_values("lowest").head(MAX_NAMES)
    figure, ax = theme.subplots(height=1.2 + 0.19 * len(table))
    rows = np.arange(len(table))
    ax.axvspan(-summaries.MIN_LAG, summaries.MIN_LAG, color=theme.GREY, alpha=0.12, linewidth=0)
    ax.hlines(rows, table["lowest"], table[shown].max(axis=1), color=theme.GREY, linewidth=0.7)
    for index, colour, marker in zip(shown, theme.COLORS[2:], MARKERS, strict=False):
        ax.plot(table[index], rows, marker, color=colour, markersize=5.5, label=SKILLS[index])
    ax.set_yticks(rows, [name if len(name) < 26 else f"{name[:24]}…" for name in table["participant"]])
    ax.set(xlabel="Distance from the median of the same day (robust SD)", ylim=(len(table) - 0.4, -0.6))
    if len(table) < len(lagging):
        ax.set_title(f"The {len(table)} furthest behind, of {len(lagging)}")
    figure.legend(loc="outside upper center", ncols=3)
    return figure


@theme.themed
def catches(trials: pd.DataFrame) -> Figure:
    """The second catches from above, for the first participant's days (the paper's Figure 3f)."""
    caught = indices.second_catches(trials)
    person = caught["participant"].iloc[0]
    days = list(caught[caught["participant"] == person].groupby("day"))
    days = [days[place] for place in np.unique(np.linspace(0, len(days) - 1, MAX_CLOUDS).round().astype(int))]
    figure, axes = theme.subplots(1, len(days), height=2.7, squeeze=False, sharex=True, sharey=True)
    for ax, (day, rows) in zip(axes[0], days, strict=True):
        for hand, cloud in rows.groupby("hand"):
            _cloud(
                ax, 100 * cloud[["catch_right", "catch_ahead"]].to_numpy(float), theme.COLORS[hand == "right"]
            )
        ax.plot(0, 0, "+", color=theme.INK)
        ax.set(title=f"{person}, day {day}", xlabel="To the right (cm)", aspect="equal")
    axes[0, 0].set_ylabel("Ahead (cm)")
    return figure


def _cloud(ax: Axes, points: np.ndarray, colour: str) -> None:
    """The points, and the shadow of their 95% ellipsoid."""
    ax.plot(*points.T, ".", color=colour, markersize=4)
    if len(points) > 3:
        variances, directions = np.linalg.eigh(np.cov(points, rowvar=False))
        width, height = 2 * np.sqrt(indices.CHI2_95 * variances.clip(min=0))
        angle = np.degrees(np.arctan2(directions[1, 0], directions[0, 0]))
        ax.add_patch(Ellipse(points.mean(axis=0), width, height, angle=angle, color=colour, alpha=0.15))
