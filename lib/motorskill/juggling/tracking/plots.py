"""The figures of a clip's report."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from motorskill.juggling.tracking.phase import CHANCE
from motorskill.juggling.tracking.result import Tracking
from motorskill.report import theme

MOST_PANELS = 12
LONGEST_PANEL = 20.0  # Seconds. More would merge the throws.
SHORT_RUN = 5.0  # Seconds. Runs this short are drawn three abreast.
ENDINGS = {"stopped": theme.COLORS[0], "drop": theme.COLORS[1], "still going": theme.GREY}
EVENTS = {"throw": "^", "apex": ".", "catch": "v", "drop": "x"}
DOUBT = "#FBE7B5"


@theme.themed
def runs(result: Tracking) -> Figure:
    """Catches and Sequencing, run by run."""
    table = result.runs
    figure, (counts, scores) = theme.subplots(1, 2, height=2.6, sharex=True)
    for ending, rows in table.groupby("ending"):
        counts.bar(rows["run"], rows["catches"], color=ENDINGS[str(ending)], label=ending)
    counts.set(title="Catches", ylabel="Catches", xlabel="Run", xlim=(0.3, max(len(table), 3) + 0.7))
    figure.legend(loc="outside lower left", ncols=3)
    scores.plot(result.windows["run"], result.windows["score"], ".", color=theme.GREY, ms=3, rasterized=True)
    scores.plot(table["run"], table["sequencing"], "o", color=theme.COLORS[0], ms=5)
    scores.axhline(CHANCE, color=theme.INK, ls=":", lw=1)
    scores.annotate("chance", (1, CHANCE), xycoords=("axes fraction", "data"), ha="right", va="top")
    scores.set(title="Sequencing", ylabel="Score", xlabel="Run")
    scores.set_ylim(np.fmin(0.6, result.windows["score"].min() - 0.03), 1)
    for axis in (counts.xaxis, counts.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True))
    return figure


def shown_runs(result: Tracking) -> pd.DataFrame:
    """The runs that `heights` draws: all, or else the doubtful and the longest."""
    table = result.runs.assign(doubtful=result.runs["run"].isin(result.doubts["run"]))
    return table.sort_values(["doubtful", "throws"], ascending=False).head(MOST_PANELS).sort_index()


@theme.themed
def heights(result: Tracking) -> Figure:
    """Each ball's height through each run, with its events."""
    table = shown_runs(result)
    columns = min(3, len(table)) if (table["end"] - table["start"]).max() < SHORT_RUN else 1
    rows = math.ceil(len(table) / columns)
    figure, axes = theme.subplots(rows, columns, height=0.9 + 1.7 * rows, squeeze=False, sharey=True)
    for panel, run in zip(axes.flat, table.to_dict("records"), strict=False):
        _draw_run(panel, result, run["run"], run["start"] + LONGEST_PANEL)
        panel.set_title(f"Run {run['run']}: {run['catches']} of {run['throws']} caught")
    for panel in axes.flat[len(table) :]:
        panel.set_visible(False)
    for panel in axes[-1]:
        panel.set_xlabel("Time (s)")
    figure.supylabel(f"Height ({result.unit})")
    keys = [
        Line2D([], [], ls="", marker=marker, color=theme.INK, label=name) for name, marker in EVENTS.items()
    ]
    keys += (
        [Line2D([], [], ls="", marker="o", mfc="none", ms=3, color=theme.GREY, label="wrist")]
        if len(result.body)
        else []
    )
    figure.legend(handles=[*keys, Patch(color=DOUBT, label="doubtful")], loc="outside upper right", ncols=6)
    return figure


def _draw_run(panel: Axes, result: Tracking, run: int, until: float) -> None:
    tracks = result.tracks.query("run == @run and time <= @until")
    throws = result.throws.query("run == @run and apex_time <= @until")
    floor = result.tracks["y"].min()
    for place, (ball, path) in enumerate(tracks.groupby("ball", sort=False)):
        colour, own = theme.COLORS[place % len(theme.COLORS)], throws[throws["ball"] == ball]
        panel.plot(path["time"], path["y"] - floor, color=colour, lw=1.2)
        dropped = own.loc[~own["caught"].fillna(True), "apex_time"]
        for marker, times in zip(
            EVENTS.values(), [own["throw_time"], own["apex_time"], own["catch_time"], dropped], strict=True
        ):
            panel.plot(
                times,
                np.interp(times, path["time"], path["y"]) - floor,
                marker,
                color=colour,
                ms=9 if marker == "x" else 4,
            )
    body = result.body[result.body["time"].between(tracks["time"].min(), tracks["time"].max())]
    wrists = body[body["landmark"].str.endswith("wrist")]
    panel.plot(wrists["time"], wrists["y"] - floor, "o", mfc="none", ms=3, color=theme.GREY)
    for start, end in result.doubts.query("run == @run and start < @until")[["start", "end"]].to_numpy():
        panel.axvspan(start, min(end, until), color=DOUBT, lw=0, zorder=0)


def best_seen_run(result: Tracking) -> int:
    """The run with the most Sequencing windows."""
    return int(result.windows["run"].value_counts().idxmax())


@theme.themed
def phases(result: Tracking, run: int) -> Figure:
    """One run's phases, the spacing between them, and the scores of its windows."""
    found = result.phases[run]
    shown = found.time <= found.time[0] + LONGEST_PANEL
    windows = found.windows[found.windows["end"] <= found.time[0] + LONGEST_PANEL]
    figure, (angle, spacing, score) = theme.subplots(3, 1, height=5.2, sharex=True)
    wraps = np.abs(np.diff(found.degrees, axis=0, prepend=found.degrees[:1])) > 180
    angle.plot(found.time[shown], np.where(wraps, np.nan, found.degrees)[shown], lw=1.2)
    angle.set(title="Phase of each ball", ylabel="Phase (°)", yticks=[-180, 0, 180])
    spacing.set_prop_cycle(color=theme.COLORS[3:6])
    spacing.plot(found.time[shown], found.spacing[shown], lw=1.2)
    spacing.axhline(120, color=theme.INK, ls="--", lw=1)
    spacing.set(
        title="Spacing of each pair of balls, against the ideal 120°",
        ylabel="Spacing (°)",
        yticks=[0, 60, 120, 180],
    )
    score.hlines(windows["score"], windows["start"], windows["end"], color=theme.COLORS[0], lw=2)
    score.axhline(CHANCE, color=theme.INK, ls=":", lw=1)
    score.set(title="Score of each window, against chance", ylabel="Score", xlabel="Time (s)")
    score.set_ylim(min(0.6, windows["score"].min() - 0.03), 1)
    return figure


@theme.themed
def pattern(result: Tracking) -> Figure:
    """The paths of the balls as the camera saw them, and the height of each hand's throws."""
    figure, (paths, throws) = theme.subplots(1, 2, height=3.2, width_ratios=[1, 2])
    tracks = result.tracks
    breaks = tracks["time"].diff() < 0
    x, y = (np.where(breaks | (tracks["run"].diff() != 0), np.nan, tracks[axis]) for axis in "xy")
    paths.plot(x - np.nanmedian(x), y - np.nanmin(y), color=theme.GREY, lw=0.6, alpha=0.7, rasterized=True)
    paths.set(title="Paths", xlabel=f"Across ({result.unit})", ylabel=f"Height ({result.unit})")
    paths.set_aspect("equal", adjustable="datalim")
    for hand, marker, colour in zip(["right", "left"], "os", theme.COLORS, strict=False):
        own = result.throws[result.throws["hand"] == hand]
        throws.plot(own["apex_time"], own["height"], marker, color=colour, ms=4, label=f"{hand} hand")
    throws.set(
        title="Throw heights", xlabel="Time (s)", ylabel="Height above the release (m)", ylim=(0, None)
    )
    throws.legend(loc="lower right", ncols=2)
    return figure
