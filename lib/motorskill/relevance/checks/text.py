"""What each check found, in words. The first sentence is the answer; the others read the figure."""

import pandas as pd

from motorskill.errors import count, listing
from motorskill.relevance.checks import methods, radial
from motorskill.relevance.checks.across_sessions import Association
from motorskill.relevance.checks.comparison import Comparison, aimed_at, bin_of
from motorskill.relevance.checks.curve import HALF
from motorskill.relevance.scores import LEVEL
from motorskill.relevance.text import phrases
from motorskill.report.words import fixed, p_value

NOTABLE = 0.02  # A smaller difference in R² would change no one's choice of method, however sure it is.
PLATEAU = 0.05  # Where doubling the trials gained less R² than this, another doubling will gain less still.
UNPREDICTED = "for {}, where nothing is predicted yet, the curve cannot tell if more trials would help"
FEWEST_SESSIONS = 6
TOO_FEW = "Comparing sessions takes six people, six sessions of one, or a mix such as four with three each."


def weights_and_performance(result: Association) -> list[str]:
    if result.sessions.empty and len(result.group.design.sessions) >= FEWEST_SESSIONS:
        return ["A target in the study file would show what separates skilled from unskilled sessions."]
    if result.tests.empty:
        return [TOO_FEW]
    best = result.tests.iloc[0]
    if significant(result):
        binary = best["outcome"] in result.group.design.data.binary
        skilled = "a higher rate of" if binary else "a smaller error in"
        direction = "higher" if (best["r"] > 0) == binary else "lower"
        answer = f"Sessions with {skilled} {best['outcome']} have a {direction} weight on {best['measure']}"
    else:
        answer = (
            "No weight clearly separates skilled from unskilled sessions; "
            f"the nearest is that of {best['measure']} for {best['outcome']}"
        )
    return _with_evidence(answer, result)


def variability_and_error(result: Association) -> list[str]:
    if result.tests.empty:
        return [TOO_FEW]
    best = result.tests.iloc[0]
    if significant(result):
        answer = (
            f"In sessions where {best['quantity']} varies more from trial to trial, {best['outcome']} is "
            f"predicted with {'larger' if best['r'] > 0 else 'smaller'} errors"
        )
    else:
        answer = (
            "Prediction error does not clearly go with trial-to-trial variability; "
            f"the nearest is that of {best['quantity']} for {best['outcome']}"
        )
    return _with_evidence(answer, result)


def compare_methods(result: Comparison) -> list[str]:
    better, details = [], []
    for outcome, rows in _by_outcome(result, "method").items():
        ridge, lasso, process, logistic = (rows[name] for name in methods.NAMES)
        if not _signal(result, outcome, *rows.values()):
            continue
        better += [f"{row['method']} for {outcome} ({_gain(row)})" for row in (lasso, process) if _wins(row)]
        details.append(
            f"For {outcome}, {_when(result, ridge)}, R² beyond drift is {fixed(ridge['r2'])} by ridge, "
            f"{fixed(lasso['r2'])} by lasso and {fixed(process['r2'])} by Gaussian process. "
            f"Ridge-logistic regression has {_entropy(logistic)}, and its weights correlate "
            f"{fixed(logistic['agreement'])} with ridge's."
        )
    if better:
        answer = f"Ridge is beaten by {listing(better)}."
    elif details:
        answer = "Neither lasso nor a Gaussian process predicts clearly better than ridge."
    else:
        answer = "Lasso, a Gaussian process and logistic regression find no more to predict than ridge does."
    return [answer, *details, _marks(result), "The dashed line is the base rate's cross-entropy."]


def radial_error(result: Comparison) -> list[str]:
    if result.summary.empty:
        return ["Radial error needs a target in the study file."]
    parts, rows = listing(aimed_at(result.group.design)), _by_outcome(result, "method")[radial.RADIAL]
    direct, indirect, process = rows[radial.DIRECT], rows[radial.INDIRECT], rows[radial.PROCESS]
    if not any(map(_predicts, (direct, indirect, process))):
        verdict = "not clearly predicted"
    elif _wins(indirect):
        verdict = f"better predicted by way of signed {parts} than directly"
    else:
        verdict = f"predicted, and going by way of signed {parts} does not clearly help"
    answer = (
        f"The distance from the target is {verdict} (R² beyond drift is {fixed(indirect['r2'])} by way of "
        f"{parts}, {fixed(direct['r2'])} directly and {fixed(process['r2'])} by Gaussian process)."
    )
    hit = "No session has enough of both hits and misses to predict them."
    if (row := rows.get(radial.HIT)) is not None:
        hit = (
            f"Hit or miss is {'' if _predicts(row) else 'not clearly '}predicted, with {_entropy(row)}; "
            "the figure shows the share saved."
        )
    source = f"All use the motion {_when(result, direct)}."
    return [answer, hit, source, _marks(result), "On the right are the trials of a middling session."]


def angles_or_positions(result: Comparison) -> list[str]:
    if result.summary.empty:
        return ["Setting angles against positions needs both angles and markers in the study file."]
    by_outcome, clauses = _by_outcome(result, "bin", "method"), []
    for outcome in result.group.design.outcomes:
        bin = bin_of(result.group, outcome)
        angles, positions = by_outcome[outcome][bin, "angles"], by_outcome[outcome][bin, "positions"]
        if not _signal(result, outcome, angles, positions):
            continue
        verdict = "not clearly better or worse"
        if abs(angles["gain"]) > max(angles["gain_margin"], NOTABLE):
            verdict = "better" if angles["gain"] > 0 else "worse"
        scores = f"R² beyond drift {fixed(angles['r2'])} against {fixed(positions['r2'])}"
        clauses.append(f"{outcome} {verdict} ({scores})")
    marks = "Lines are means over people, and bands their 95% intervals."
    in_bin = "Those figures are for the best bin."
    if not clauses:
        return ["Neither joint angles nor positions predict an outcome on their own.", marks]
    return [f"Compared with marker positions, joint angles predict {listing(clauses)}.", in_bin, marks]


def learning_curve(result: Comparison) -> list[str]:
    verdicts: dict[str, list[str]] = {}
    details = []
    for outcome, rows in _by_outcome(result, "share").items():
        half, whole = rows[HALF], rows[1.0]
        if not _signal(result, outcome, whole):
            verdicts.setdefault(UNPREDICTED, []).append(outcome)
            continue
        if whole["gain"] > max(whole["gain_margin"], PLATEAU):
            verdict = "more trials would probably help to predict {}, as R² is still rising"
        elif whole["gain"] + whole["gain_margin"] < PLATEAU:
            verdict = "more trials would add little for {}"
        else:
            verdict = "it is unclear if more trials would help for {}"
        verdicts.setdefault(verdict, []).append(outcome)
        details.append(
            f"For {outcome}, {_when(result, whole)}, R² beyond drift is {fixed(half['r2'])} with "
            f"{half['n_trials']:.0f} trials and {fixed(whole['r2'])} with {whole['n_trials']:.0f} "
            f"({_gain(whole)})."
        )
    answer = "; ".join(verdict.format(listing(names)) for verdict, names in verdicts.items())
    marks = "The band is the 95% interval of the mean, and any pale lines are sessions."
    return [f"{answer[0].upper()}{answer[1:]}.", *details, marks]


def significant(result: Association) -> int:
    """How many of the tests pass."""
    return 0 if result.tests.empty else int((result.tests["p"] <= LEVEL).sum())


def _with_evidence(answer: str, result: Association) -> list[str]:
    best, tests = result.tests.iloc[0], count(len(result.tests), "test")
    uncorrected = (result.tests["p_uncorrected"] <= LEVEL).sum()
    if result.group.design.paper:
        tally = f"Of {tests}, which take sessions as independent, p ≤ 0.05 in {uncorrected} (filled marks)."
    else:
        tally = (
            f"Of {tests}, p ≤ 0.05 in {significant(result)} after correction (filled marks) "
            f"and in {uncorrected} before."
        )
    evidence = f"r = {fixed(best['r'])} {best['level']}, {p_value(best['p'])}"
    if result.group.design.paper:
        evidence += ", uncorrected"
    return [f"{answer} ({evidence}).", tally, "On the left, dots are sessions and lines join one person's."]


def _by_outcome(result: Comparison, *keys: str) -> dict[str, dict[object, pd.Series]]:
    """The summary's rows by outcome, and then by `keys`."""
    return {
        str(outcome): dict(rows.set_index(list(keys), drop=False).iterrows())
        for outcome, rows in result.summary.groupby("outcome", sort=False)
    }


def _predicts(row: pd.Series) -> bool:
    return bool(row["r2"] > row["r2_margin"])


def _signal(result: Comparison, outcome: str, *rows: pd.Series) -> bool:
    """Whether there is anything to compare: the main study or one of `rows` predicts the outcome."""
    return bool(result.group.verdicts[outcome].bins) or any(map(_predicts, rows))


def _wins(row: pd.Series) -> bool:
    """Whether a method predicts, and is surely and notably ahead of the one it is compared with."""
    return _predicts(row) and bool(row["gain"] > max(row["gain_margin"], NOTABLE))


def _gain(row: pd.Series) -> str:
    low, high = row["gain"] - row["gain_margin"], row["gain"] + row["gain_margin"]
    return f"a gain of {fixed(row['gain'])} in R², 95% interval {fixed(low)} to {fixed(high)}"


def _marks(result: Comparison) -> str:
    if len(result.group.design.sessions) == 1:
        return "Bars are 95% intervals."
    return "Grey dots are sessions, diamonds are means over people, and bars their 95% intervals."


def _entropy(row: pd.Series) -> str:
    return f"a cross-entropy of {fixed(row['loss'])} against the base rate's {fixed(row['baseline_loss'])}"


def _when(result: Comparison, row: pd.Series) -> str:
    return phrases.moment(result.group.design, int(row["bin"]))
