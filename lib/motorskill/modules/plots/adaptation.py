"""What the modules do from trial to trial, and how they differ between conditions."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from motorskill.modules.averages import by_person, over_people
from motorskill.modules.groups import MEASURE, TESTED_MODULES
from motorskill.modules.plots import marks
from motorskill.modules.validation import LEVEL
from motorskill.report import theme, words

SHOWN_MEASURES = 2  # Of each kind.
LINES = ("-", ":", "--", "-.", (0, (5, 3)), (0, (1, 3)))


@theme.themed
def contributions(
    added: pd.DataFrame, adaptation: pd.DataFrame, tests: pd.DataFrame, *, n_modules: int = 2
) -> Figure:
    """For each condition, the first modules' contributions by trial, above their link to the perturbation."""
    groups = list(marks.conditions(added[added["module"] <= n_modules]))
    figure, stacks = marks.panels(
        len(groups), rows_each=[2.2, 1.9][: 1 + (len(adaptation) > 0)], sharey="row"
    )
    for (top, *below), (name, shade, rows) in zip(stacks, groups, strict=True):
        for (number, module), line in zip(rows.groupby("module"), LINES, strict=False):
            mean = over_people(module, ["place"], "contribution").sort_values("place")
            ink = shade if number == 1 else theme.INK
            top.plot(mean["place"], mean["mean"], color=ink, linestyle=line, lw=1.1, label=f"Module {number}")
        marks.zero_line(top)
        top.set(title=marks.wrapped(name), xlabel="Trial")
        for axes in below:
            own = adaptation[adaptation["condition"] == name]
            _correlations(axes, own, tests[tests["condition"] == name], shade)
    labels = [f"Contribution to {added['outcome'].iloc[0]}", "r with the perturbation"]
    for axes, label in zip(stacks[0], labels, strict=False):
        axes.set_ylabel(marks.wrapped(label))
    figure.legend(handles=stacks[0, 0].get_legend_handles_labels()[0], loc="outside upper center", ncols=6)
    return figure


def _correlations(axes: Axes, adaptation: pd.DataFrame, tests: pd.DataFrame, shade: str) -> None:
    if adaptation.empty:
        axes.text(
            0.5, 0.5, "The perturbation\ndoes not vary", ha="center", va="center", transform=axes.transAxes
        )
    people = by_person(adaptation[adaptation["module"] <= TESTED_MODULES], ["module"], "r")
    marks.dots(axes, people.index.get_level_values("module"), people, shade)
    marks.bars(axes, tests["module"], tests["r"])
    for test in tests[tests["p_corrected"] <= LEVEL].itertuples():
        stars = "**" if test.p_corrected <= 0.01 else "*"
        axes.text(test.module, 0.95, stars, ha="center", size=12, transform=axes.get_xaxis_transform())
    marks.zero_line(axes)
    axes.margins(y=0.15)
    axes.set(xlabel="Module", xticks=tests["module"])


@theme.themed
def comparison(compared: pd.DataFrame, tests: pd.DataFrame) -> Figure:
    """Each person's values across conditions, for the measures of each kind that differ most."""
    strongest = tests.sort_values(["kind", "p"], ascending=[False, True]).groupby("kind").head(SHOWN_MEASURES)
    figure, stacks = marks.panels(len(strongest), rows_each=[2.5])
    for (axes,), (_, test) in zip(stacks, strongest.iterrows(), strict=True):
        rows = compared[(compared[MEASURE] == test[MEASURE]).all(axis=1)]
        groups = list(marks.conditions(rows))
        people = rows.pivot(index="condition", columns="participant", values="loading")
        axes.plot(people.loc[[name for name, _, _ in groups]].to_numpy(), color=theme.GREY, lw=0.5, alpha=0.5)
        for place, (_, shade, values) in enumerate(groups):
            marks.dots(axes, place, values["loading"], shade, width=0, alpha=0.8)
            marks.bars(axes, place, values["loading"].mean())
        owner = test["outcome"] if test["kind"] == "task" else "Motion"
        title = marks.wrapped(f"{owner}, module {test['module']}: {test['measure']}", 22)
        axes.set_title(f"{title}\ncorrected {words.p_value(test['p_corrected'])}", size=8.5)
        axes.set(xticks=[], xlim=(-0.6, len(groups) - 0.4))
    stacks[0, 0].set_ylabel("Loading")
    marks.legend(figure, compared)
    return figure


@theme.themed
def variability(table: pd.DataFrame) -> Figure:
    """Task-relevant against task-irrelevant variance, for each model."""
    figure, axes = theme.subplots(height=1.3 + 0.3 * table["condition"].nunique())
    groups = list(marks.conditions(table))
    for place, (_, shade, rows) in enumerate(groups):
        axes.plot(rows["ratio"], [place] * len(rows), "o", color=shade, alpha=0.55)
    axes.axvline(1, color=theme.GREY, linestyle="--", linewidth=0.8)
    reach = 1.5 * max(10, table["ratio"].max(), 1 / table["ratio"].min())
    axes.set(xscale="log", xlim=(1 / reach, reach), ylim=(len(groups) - 0.5, -0.5))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_yticks(range(len(groups)), [name or "all trials" for name, _, _ in groups])
    axes.set_xlabel("Task-relevant over task-irrelevant variance, for each dimension")
    return figure
