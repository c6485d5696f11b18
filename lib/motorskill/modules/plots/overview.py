"""The movement, the learning curves, and how well the models predict."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from motorskill.modules.averages import over_people
from motorskill.modules.models import Models
from motorskill.modules.plots import marks
from motorskill.modules.validation import MIN_R2
from motorskill.report import theme

SHOWN_SERIES = 12


@theme.themed
def movement(models: Models) -> Figure:
    """The first series of the window: the mean and SD over each condition's trials."""
    series = models.series
    rows: dict[str, set[int]] = {condition: set() for condition in models.conditions}
    for model in models:
        rows[model.key.condition].update(model.rows)
    figure, stacks = marks.panels(min(len(series.names), SHOWN_SERIES), rows_each=[1.9], sharex=True)
    for joint, (axes,) in enumerate(stacks):
        for index, chosen in enumerate(rows.values()):
            values = series.values[list(chosen), joint]
            mean, sd = values.mean(axis=0), values.std(axis=0)
            summary = pd.DataFrame({"time": series.time, "mean": mean, "low": mean - sd, "high": mean + sd})
            marks.band(axes, summary, "time", marks.colour(index))
        axes.set(title=marks.wrapped(series.names[joint], 20), ylabel=series.units[joint] or "File's unit")
    figure.supxlabel(marks.time_label(series))
    marks.legend(figure, pd.DataFrame({"condition": pd.Categorical(list(rows), list(rows))}))
    return figure


@theme.themed
def learning_curves(predictions: pd.DataFrame) -> Figure:
    """The outcome by trial in each condition, the outcome that would hit the target, and the perturbation."""
    perturbed = predictions["perturbation"].notna().any()
    groups = list(marks.conditions(predictions))
    figure, stacks = marks.panels(
        len(groups), rows_each=[2.3, 0.9][: 1 + perturbed], sharey="row", sharex=True
    )
    for (top, *below), (name, shade, rows) in zip(stacks, groups, strict=True):
        marks.band(top, over_people(rows, ["place"], "observed"), "place", shade, linewidth=1.2)
        rows = rows.assign(needed=rows["target"] - rows["perturbation"].fillna(0))
        needed = over_people(rows, ["place"], "needed").sort_values("place")
        top.plot(needed["place"], needed["mean"], ":", color=theme.INK, linewidth=0.8)
        top.set_title(marks.wrapped(name))
        for axes in below:
            marks.band(axes, over_people(rows, ["place"], "perturbation"), "place", theme.INK, linewidth=1)
    for axes, label in zip(stacks[0], [predictions["outcome"].iloc[0], "Perturbation"], strict=False):
        axes.set_ylabel(label)
    figure.supxlabel("Trial")
    return figure


@theme.themed
def prediction(scores: pd.DataFrame, predictions: pd.DataFrame) -> Figure:
    """Held-out predictions against the outcome and, where there are several, each R²."""
    if scores[["r2", "r2_parabola"]].count().sum() > 1:
        figure, (axes, beside) = theme.subplots(1, 2, height=3.1, width_ratios=[2, 3])
        _scores(beside, scores)
    else:
        figure, axes = theme.subplots(height=3.1, width=4)
    outcome, size = scores["outcome"].iloc[0], np.clip(60 / len(predictions) ** 0.5, 1.5, 4)
    for _, shade, rows in marks.conditions(predictions):
        axes.plot(
            rows["predicted"], rows["observed"], "o", color=shade, ms=size, mew=0, alpha=0.5, rasterized=True
        )
    middle = predictions["observed"].mean()
    axes.axline((middle, middle), slope=1, color=theme.GREY, linewidth=0.8)
    axes.set(xlabel=f"Predicted {outcome}", ylabel=f"Observed {outcome}", title="Held-out trials")
    return figure


def _scores(axes: Axes, scores: pd.DataFrame) -> None:
    shift = 0.17 if scores["r2_parabola"].notna().any() else 0
    groups = list(marks.conditions(scores))
    for place, (_, shade, rows) in enumerate(groups):
        for predicts, models in rows.groupby("interpretable"):
            face = shade if predicts else "none"
            marks.dots(axes, place - shift, models["r2"].clip(-1), shade, width=0.2, mfc=face, markersize=5)
        marks.dots(axes, place + shift, rows["r2_parabola"].clip(-1), theme.GREY, width=0.2, marker="^")
    axes.axhline(MIN_R2, color=theme.GREY, linestyle="--", linewidth=0.8)
    axes.text(
        1, MIN_R2, "least to pass", ha="right", va="bottom", size=8, transform=axes.get_yaxis_transform()
    )
    marks.zero_line(axes)
    marks.name_ticks(axes, [name or "all trials" for name, _, _ in groups], room=55)
    axes.set(ylabel="Held-out R²", ylim=(min(scores["r2"].clip(-1).min(), 0) - 0.05, 1.03))
    key = ["hollow: not interpretable"] * (not scores["interpretable"].all()) + [
        "triangles: parabola"
    ] * bool(shift)
    axes.set_title("Each model" + (f" ({'; '.join(key)})" if key else ""))
