"""Put a check in the report: its figure, the sentences that read it, and its tables.

Each function returns the sentence that belongs among the findings, which may be empty. A slow
check that was not run is given as None, and gets a line on how to switch it on.
"""

from collections.abc import Callable
from typing import Any

from matplotlib.figure import Figure

from motorskill.relevance.checks import plots, text
from motorskill.relevance.checks.across_sessions import Association
from motorskill.relevance.checks.comparison import Comparison
from motorskill.report import Report


def show_performance(report: Report, result: Association) -> str:
    return _association(
        report, result, "performance", plots.weights_and_performance, text.weights_and_performance
    )


def show_variability(report: Report, result: Association) -> str:
    return _association(
        report, result, "variability", plots.variability_and_error, text.variability_and_error
    )


def show_methods(report: Report, result: Comparison | None) -> str:
    if result is None:
        return _switch_on(
            report, "methods", "set ridge against lasso, Gaussian process and logistic regression"
        )
    report.save(methods_weights=result.detail)
    return _comparison(report, result, "methods", plots.compare_methods, text.compare_methods)


def show_radial(report: Report, result: Comparison | None) -> str:
    if result is None:
        return _switch_on(report, "radial", "predict the distance from the target in four ways")
    if len(result.detail):
        report.save(radial_trials=result.detail)
    return _comparison(report, result, "radial", plots.radial_error, text.radial_error)


def show_angles(report: Report, result: Comparison | None) -> str:
    if result is None:
        return _switch_on(report, "angles", "set joint angles against marker positions")
    return _comparison(report, result, "angles", plots.angles_or_positions, text.angles_or_positions)


def show_learning_curve(report: Report, result: Comparison | None) -> str:
    if result is None:
        return _switch_on(report, "learning_curve", "see whether more trials would help")
    return _comparison(report, result, "learning_curve", plots.learning_curve, text.learning_curve)


def _association(
    report: Report,
    result: Association,
    name: str,
    plot: Callable[[Any], Figure],
    read: Callable[[Any], list[str]],
) -> str:
    sentences = read(result)
    if len(result.sessions):
        report.save(**{f"{name}_sessions": result.sessions})
    if result.tests.empty:
        report.say(*sentences)
        return ""
    report.figure(plot(result), name, " ".join(sentences))
    report.save(**{name: result.tests})
    return sentences[0] if text.significant(result) else ""


def _comparison(
    report: Report,
    result: Comparison,
    name: str,
    plot: Callable[[Any], Figure],
    read: Callable[[Any], list[str]],
) -> str:
    sentences = read(result)
    if result.summary.empty:
        report.say(*sentences)
        return ""
    report.figure(plot(result), name, " ".join(sentences))
    report.save(**{name: result.summary, f"{name}_sessions": result.sessions})
    return sentences[0]


def _switch_on(report: Report, name: str, purpose: str) -> str:
    report.say(f"Write checks: [{name}] in the study file to {purpose}.")
    return ""
