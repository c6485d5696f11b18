"""How well the motion predicts: over time, and trial by trial."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from motorskill.relevance.design import Session
from motorskill.relevance.group import Group
from motorskill.relevance.plots import layout
from motorskill.relevance.text import phrases
from motorskill.report import theme

LOWEST_R2 = -0.3  # How far below 0 a failed model lands means nothing, and would flatten the rest.


@theme.themed
def scores(group: Group) -> Figure:
    """R² by bin with its interval, the same beyond drift, the level of chance, and each person's R²."""
    design = group.design
    figure, panels = layout.panels(group, height=2.7, extra=0.3, sharey=True)
    time = layout.centres(design)
    for outcome, axes in panels.items():
        bins, colour = group.bins.sel(outcome=outcome), layout.colour(group, outcome)
        r2, margin, predicts = (bins[name].values for name in ("r2", "r2_margin", "predicts"))
        axes.axhline(0, color=theme.GREY, lw=0.8)
        axes.fill_between(time, r2 - margin, r2 + margin, color=colour, alpha=0.16, lw=0)
        axes.plot(time, r2, "o-", color=colour, lw=2, ms=5, mfc="white", mew=1.2, zorder=4, label="R²")
        if len(time) == 1:  # One bin makes no band and no line.
            axes.vlines(time, r2 - margin, r2 + margin, color=colour)
            axes.plot(time, bins["r2_beyond_drift"], "_", color=layout.ORANGE, ms=14)
        axes.plot(time[predicts], r2[predicts], "o", color=colour, ms=5, zorder=5)
        axes.plot(
            time,
            bins["r2_beyond_drift"],
            color=layout.ORANGE,
            lw=1.2,
            ls="--",
            zorder=3,
            label="Beyond drift",
        )
        if len(design.sessions) == 1:  # For a group it lies too close to 0 to be seen.
            limit = bins["chance"].values[0]
            axes.axhline(limit, color=layout.ORANGE, lw=0.8, ls=":", label="Chance limit, beyond drift")
        if len(group.people["participant"]) > 1:
            lines = axes.plot(
                time, group.people["r2"].sel(outcome=outcome).T, color=theme.GREY, lw=0.6, alpha=0.5
            )
            lines[0].set_label("Each person")
        layout.time_axis(axes, design)
        layout.outer_label(axes, "Held-out R²")
        axes.grid(axis="y")
    low, high = axes.get_ylim()
    axes.set_ylim(max(low, LOWEST_R2), np.clip(high, 0.3, 1.02))
    layout.legend_below(figure, next(iter(panels.values())))
    return figure


@theme.themed
def predictions(group: Group) -> Figure:
    """For each outcome's best bin: all held-out predictions, and those of one session in order."""
    design = group.design
    figure, grid = layout.pairs(group, height=2.4, width_ratios=[1, 2.6])
    for (outcome, verdict), (left, right) in zip(group.verdicts.items(), grid, strict=True):
        trials = group.scores.held_out(outcome, verdict.best).assign(order=design.data.table["order"])
        session, colour = _typical_session(group, outcome), layout.colour(group, outcome)
        if outcome in design.data.binary:
            _roc(left, trials.dropna(), colour)
            _answers(right, trials.iloc[session.rows], colour)
        else:
            _scatter(left, trials.dropna(), colour)
            _series(right, trials.iloc[session.rows], colour)
            right.set_ylabel(layout.short(outcome))
        left.set_title(layout.title(group, outcome))
        left.text(0.04, 0.98, phrases.brief_score(group, outcome), transform=left.transAxes, va="top")
        whose = ", ".join(
            filter(None, [session.participant, session.session and f"session {session.session}"])
        )
        shown = f"{layout.short(whose)}; " if len(design.sessions) > 1 else ""
        right.set_title(f"{shown}{phrases.span(design, verdict.best)}", fontweight="normal", fontsize=9)
        right.set_xlabel("Trial")
        right.legend(loc="lower right", bbox_to_anchor=(1, 0.98), ncols=2, borderaxespad=0, borderpad=0.2)
    return figure


def _typical_session(group: Group, outcome: str) -> Session:
    """The session with the median score in the outcome's best bin."""
    r2 = group.scores.sessions["r2"].sel(outcome=outcome, bin=group.verdicts[outcome].best)
    return group.design.sessions[np.argsort(r2.values)[(int(r2.count()) - 1) // 2]]


def _scatter(axes: Axes, trials: pd.DataFrame, colour: str) -> None:
    """About the baseline, since differences between sessions or conditions would pass for prediction."""
    predicted, observed = (trials[name] - trials["baseline"] for name in ("prediction", "observed"))
    opacity = np.clip(12 / np.sqrt(len(trials)), 0.1, 0.7)
    axes.scatter(predicted, observed, s=9, color=colour, alpha=opacity, lw=0, rasterized=len(trials) > 300)
    reach = 1.08 * observed.abs().max()
    axes.axline((0, 0), slope=1, color=theme.INK, lw=0.7)
    axes.set(xlim=(-reach, reach), ylim=(-reach, reach), xlabel="Predicted − mean", ylabel="Observed − mean")
    axes.locator_params(nbins=4)


def _series(axes: Axes, trials: pd.DataFrame, colour: str) -> None:
    axes.plot(
        trials["order"],
        trials["observed"],
        ".-",
        color=layout.PALE,
        mfc=theme.INK,
        mec="none",
        lw=1,
        label="Observed",
    )
    axes.plot(trials["order"], trials["prediction"], color=colour, lw=1.3, label="Predicted")


def _roc(axes: Axes, trials: pd.DataFrame, colour: str) -> None:
    yes = trials["observed"].to_numpy()[np.argsort(trials["baseline"] - trials["prediction"])] == 1
    false, true = (np.r_[0, np.cumsum(kind) / kind.sum()] for kind in (~yes, yes))
    axes.plot([0, 1], [0, 1], color=theme.INK, lw=0.7)
    axes.plot(false, true, color=colour, lw=2)
    axes.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1], ylim=(-0.03, 1.15))
    axes.set(xlabel="Share of no called yes", ylabel="Share of yes called yes")


def _answers(axes: Axes, trials: pd.DataFrame, colour: str) -> None:
    for answer, label, mark, ink in [(1, "Was yes", "o", colour), (0, "Was no", "x", theme.INK)]:
        part = trials[trials["observed"] == answer]
        axes.plot(part["order"], part["prediction"].clip(0, 1), mark, color=ink, ms=4, label=label)
    axes.axhline(0.5, color=theme.GREY, lw=0.8)
    axes.set(ylim=(-0.05, 1.05), ylabel="Predicted chance of yes")
