"""Put the checks in the report: for each a question, a figure, the sentences that read it, and tables."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from motorskill.errors import listing
from motorskill.relevance.checks import plots, text
from motorskill.relevance.checks.across_sessions import Association
from motorskill.relevance.checks.comparison import Comparison, aimed_at
from motorskill.relevance.checks.names import SLOW
from motorskill.report import Report

Results = Mapping[str, Association | Comparison]


class Section(NamedTuple):
    question: str
    background: str
    plot: Callable[[Any], Figure]
    read: Callable[[Any], list[str]]
    detail: str = ""  # The file name of a comparison's further table.


SECTIONS = {
    "performance": Section(
        "What separates skilled from unskilled sessions?",
        "Good sessions may rely on other parts of the motion than poor ones. A correlation between people "
        "uses each one's mean, and one within people uses each session's departure from that mean.",
        plots.weights_and_performance,
        text.weights_and_performance,
    ),
    "variability": Section(
        "Is a steadier movement predicted better?",
        "",
        plots.variability_and_error,
        text.variability_and_error,
    ),
    "methods": Section(
        "Would another method do better?",
        "Lasso keeps only a few features, a Gaussian process can follow a curved link, and logistic "
        "regression predicts only yes or no, or above or below. All are scored on ridge's held-out trials.",
        plots.compare_methods,
        text.compare_methods,
        detail="methods_weights",
    ),
    "radial": Section(
        "Can the distance from the target be predicted?",
        "The distance grows with an error to either side, which a linear model cannot follow. Predicting "
        "the signed errors first, and then taking their length, gets round that.",
        plots.radial_error,
        text.radial_error,
        detail="radial_trials",
    ),
    "angles": Section("Joint angles or positions?", "", plots.angles_or_positions, text.angles_or_positions),
    "learning_curve": Section("Would more trials help?", "", plots.learning_curve, text.learning_curve),
}


def show(report: Report, results: Results) -> list[str]:
    """Show and save `results`, named as in `SECTIONS`, and return the sentences for the findings.

    One closing paragraph says what would switch on the checks that did not run.
    """
    findings, lacking = [], []
    for name, result in results.items():
        section = SECTIONS[name]
        report.save(**{stem: table for stem, table in _tables(name, result).items() if len(table)})
        answer, *reading = section.read(result)
        if not _ran(result):
            lacking.append(answer)
            continue
        report.html(f"<h3>{section.question}</h3>")
        if section.background:
            report.say(section.background)
        report.figure(section.plot(result), name, " ".join([answer, *reading]))
        if isinstance(result, Comparison) or text.significant(result):
            findings.append(answer)
    if off := [name for name in SLOW if name not in results]:
        lacking.append(f"The study file can switch on more with checks: [{', '.join(off)}].")
    if lacking:
        report.say(" ".join(dict.fromkeys(lacking)))
    return findings


def methods_paragraph(results: Results) -> str:
    """How the checks that ran were made; empty if none did."""
    ran = {name: result for name, result in results.items() if _ran(result)}
    if not ran:
        return ""
    design = next(iter(ran.values())).group.design
    across = (
        "Correlations over sessions treat them as independent, and their permutation tests are uncorrected."
        if design.paper
        else "Correlations over sessions were tested by permutation, between and within people, and "
        "corrected over measures by the maximum statistic and over levels and outcomes by Bonferroni's rule."
    )
    how = {
        "performance": across,
        "variability": across,
        "methods": "Lasso and ridge-logistic regression were tuned on five inner folds, and a Gaussian "
        "process with a squared-exponential kernel by marginal likelihood, all in scikit-learn.",
        "radial": f"Radial error is the distance from the target in {listing(aimed_at(design))}; a hit has "
        f"it under {design.settings.hit_radius or 'the median of its session'}.",
        "angles": "Angles and positions were compared by separate ridge models of every bin.",
        "learning_curve": "Learning curves come from random subsets of each fold's training trials.",
    }
    sentences = list(dict.fromkeys(how[name] for name in ran))
    if ran.keys() & set(SLOW):
        sentences.append("Every comparison is nested, on contiguous folds and beyond drift.")
    return " ".join(sentences)


def _ran(result: Association | Comparison) -> bool:
    return not (result.tests if isinstance(result, Association) else result.summary).empty


def _tables(name: str, result: Association | Comparison) -> dict[str, pd.DataFrame]:
    if isinstance(result, Association):
        return {name: result.tests, f"{name}_sessions": result.sessions}
    return {name: result.summary, f"{name}_sessions": result.sessions, SECTIONS[name].detail: result.detail}
