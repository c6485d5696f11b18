"""The data-quality section of a motion report: what was kept, what was dropped, and why."""

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from motorskill.errors import count, listing
from motorskill.recordings.screening import alike
from motorskill.recordings.trials import IDENTITY, SESSION, Trials
from motorskill.report import theme, words
from motorskill.report.document import Report

OVERLAID_TRIALS = 120  # More lines than this only darken the picture.
COVERAGE_COLUMNS = 600  # About one a pixel. Beyond that, a column shows the worst of its trials.
NAMED_SESSIONS = 16


def show(report: Report, trials: Trials) -> None:
    """Add the whole section to a report, and save `dropped.csv`, `coverage.csv` and `glitches.csv`."""
    quality = trials.quality
    report.say(summary(trials), " ".join(quality.notes))
    report.warn(*quality.warnings)
    if len(trials.dropped):
        report.table(trials.dropped.rename(columns=str.capitalize), "Each dropped trial, with its reason.")
    if (quality.coverage.to_numpy() < 1).any():
        report.figure(plot_coverage(trials), "coverage", coverage_sentence(trials))
    else:
        report.say(coverage_sentence(trials))
    report.figure(plot_overlay(trials), "trials_at_event", overlay_sentence(trials))
    report.say(glitch_sentence(trials))
    if len(quality.glitches):
        listed = quality.glitches.rename(columns={"time": f"time ({trials.motion['time'].attrs['units']})"})
        report.table(listed.rename(columns=str.capitalize), "Spikes and likely swaps.", fold=True)
    coverage = quality.coverage.reset_index(allow_duplicates=True)
    report.save(dropped=trials.dropped, coverage=coverage, glitches=quality.glitches)


def summary(trials: Trials) -> str:
    """How many trials were kept, from whom, and the commonest reason for dropping one."""
    people = count(trials.table["participant"].nunique(), "participant")
    sessions = count(len(trials.table.drop_duplicates(SESSION)), "session")
    dropped = trials.dropped
    if dropped.empty:
        return f"All {count(len(trials), 'trial')} were kept, from {people} in {sessions}."
    kinds = alike(dropped["reason"], dropped["file"])
    commonest = dropped["reason"][kinds == kinds.mode().iloc[0]]
    why = "Commonest reason for dropping one" if len(dropped) > 1 else "Reason for dropping one"
    return (
        f"{len(trials):,} of {count(len(trials) + len(dropped), 'trial')} were kept, from {people} in "
        f"{sessions}. {why}: {commonest.iloc[0]}"
    )


def coverage_sentence(trials: Trials) -> str:
    """How much of the motion was really seen, and what was tracked worst."""
    coverage = trials.quality.coverage
    broken = (coverage < 1).sum()
    if not broken.any():
        return "Every marker and channel was seen in every frame of every window."
    worst = coverage.mean().idxmin()
    return (
        f"{words.percent(1 - coverage.to_numpy().mean(), 2)} of the samples in the windows were missing. "
        f"{worst} was tracked worst, with gaps in {broken[worst]:,} of {count(len(coverage), 'trial')}. "
        "Short gaps were filled; a long one drops its trial."
    )


def glitch_sentence(trials: Trials) -> str:
    """How many kept trials have a spike or a likely swap of labels."""
    glitches = trials.quality.glitches
    if glitches.empty:
        return "No spike or likely swap of markers was found." if trials.body.sizes["marker"] else ""
    found = [
        f"{noun} in {count(len(rows.drop_duplicates(IDENTITY)), 'trial')} "
        f"(most often {rows['markers'].mode().iloc[0]})"
        for kind, noun in [("spike", "spikes"), ("swap", "likely swaps of two markers")]
        if len(rows := glitches[glitches["kind"] == kind])
    ]
    return f"There are {listing(found)}. These trials were kept as recorded: repair them, or exclude them."


def overlay_sentence(trials: Trials) -> str:
    """What the overlay shows, and what to look for in it."""
    shown = _overlaid(trials)
    which = "All trials" if len(shown) == len(trials) else f"{len(shown)} trials from across the study"
    flagged = " Orange trials have a spike or a likely swap." if _flagged(trials)[shown].any() else ""
    return (
        f"{which}, aligned at the event, in what moves most; the dark line is their median."
        f"{flagged} A line that runs apart from the rest may have the wrong event."
    )


@theme.themed
def plot_coverage(trials: Trials) -> Figure:
    """The share of each window that is missing, by marker and trial."""
    coverage = trials.quality.coverage
    starts = np.unique(np.linspace(0, len(coverage), COVERAGE_COLUMNS, endpoint=False).astype(int))
    missing = np.maximum.reduceat(1 - coverage.to_numpy(), starts).T
    names = coverage.columns
    figure, axes = theme.subplots(height=1.3 + 0.15 * max(len(names), 4))
    axes.set_facecolor("#F5F7FA")
    extent = (0.5, len(coverage) + 0.5, len(names) - 0.5, -0.5)
    # The scale starts below zero so that a single missing frame is still visible.
    image = axes.imshow(np.ma.masked_equal(missing, 0), aspect="auto", extent=extent, vmin=-0.4, vmax=1)
    axes.set_yticks(range(len(names)), names, fontsize=8)
    axes.set_xlabel("Trial, in the order of the table")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    people = coverage.index.get_level_values("participant").to_numpy()
    changes = np.flatnonzero(people[1:] != people[:-1]) + 1
    if 0 < len(changes) < NAMED_SESSIONS:
        edges = np.r_[0, changes, len(people)]
        axes.vlines(changes + 0.5, *extent[2:], color=theme.GREY, linewidth=0.5)
        top = axes.secondary_xaxis("top")
        top.set_xticks((edges[1:] + edges[:-1] + 1) / 2, people[edges[:-1]], fontsize=8)
        top.tick_params(length=0)
    bar = figure.colorbar(image, label="Missing", format=PercentFormatter(1), pad=0.01)
    bar.ax.set_ylim(0, 1)
    return figure


@theme.themed
def plot_overlay(trials: Trials) -> Figure:
    """Single trials on top of each other, in the marker or the three channels that move most."""
    shown = _overlaid(trials)
    first_kind = trials.motion["quantity"].values[0]
    features = trials.select(shown).features(first_kind)
    median = np.median(features.values, axis=0)
    time, flagged = features["time"], _flagged(trials)[shown]
    reach = pd.Series(np.ptp(median, axis=0)).groupby(features["marker"].values).transform("max")
    largest = np.argsort(-reach.to_numpy(), kind="stable")[:3]
    figure, panels = theme.subplots(1, len(largest), height=2.5, squeeze=False)
    for axes, column in zip(panels[0], largest, strict=True):
        feature = features.isel(feature=column)
        lines = np.stack(np.broadcast_arrays(time.values, feature.values), axis=-1)
        for chosen, color, alpha in [(~flagged, theme.COLORS[0], 0.25), (flagged, theme.COLORS[1], 0.7)]:
            bundle = LineCollection(list(lines[chosen]), color=color, alpha=alpha, linewidth=0.6)
            axes.add_collection(bundle).set_rasterized(True)
        axes.plot(time, median[:, column], color=theme.INK)
        unit = feature["unit"].item()
        axes.set_title(f"{feature['marker'].item()} {feature['axis'].item()}")
        axes.set_ylabel(first_kind.capitalize() + (f" ({unit})" if unit else ""))
        axes.set_xlabel("Time from the event (s)" if time.attrs["units"] == "s" else "Time (% of the window)")
    return figure


def _overlaid(trials: Trials) -> np.ndarray:
    spread = np.linspace(0, len(trials) - 1, OVERLAID_TRIALS).round().astype(int)
    return np.union1d(spread, np.flatnonzero(_flagged(trials))[: OVERLAID_TRIALS // 10])


def _flagged(trials: Trials) -> np.ndarray:
    glitches = pd.MultiIndex.from_frame(trials.quality.glitches[IDENTITY])
    return pd.MultiIndex.from_frame(trials.table[IDENTITY]).isin(glitches)
