"""How well the models fit, on the days they saw and on people they did not (Tables 3 to 5)."""

from itertools import combinations

import numpy as np
import pandas as pd

from motorskill.juggling.models import MIN_CLUSTERS, Fit, design_matrix, fit, solve
from motorskill.juggling.scores import EPSILON, Scores, robust_scale

ERRORS = ["r2", "rmse", "mae"]


def errors(observed: pd.Series, predicted: pd.Series) -> dict[str, float]:
    """R², RMSE and MAE in catches. R² is negative where the mean of `observed` would do better."""
    residual = (observed - predicted).to_numpy(float)
    if not residual.size:
        return dict.fromkeys(ERRORS, np.nan)
    squared, variance = np.mean(residual**2), observed.var(ddof=0)
    r2 = 1 - squared / variance if variance > 0 else np.nan
    return {"r2": r2, "rmse": np.sqrt(squared), "mae": np.mean(np.abs(residual))}


def held_out(model: Fit, scores: Scores) -> pd.Series:
    """Each participant's performance as predicted from the others alone, z-scores included."""
    days, tested = model.days, scores.tested
    predicted = pd.Series(np.nan, index=days.index)
    if model.problem or days["participant"].nunique() < MIN_CLUSTERS:
        return predicted
    for person in days["participant"].unique():
        others = tested[tested["participant"] != person]
        z = {f"Z_{i}": robust_scale(others[f"T_{i}"]).z(days[f"T_{i}"]).fillna(0) for i in scores.indices}
        x = design_matrix(days.assign(**z), model.terms).to_numpy()
        own = (days["participant"] == person).to_numpy()
        result = solve(x[~own], days["perf"].to_numpy(float)[~own], model.family)
        if result is not None and result.df_resid > 0:
            predicted[own] = result.predict(x[own])
    return predicted


def fit_table(fits: dict[str, Fit]) -> pd.DataFrame:
    """A row for each model: its number of days, likelihood, AIC, Cox-Snell pseudo-R² and errors."""
    rows = [
        {"model": name, "n": len(each.days), "log_likelihood": each.log_likelihood, "aic": each.aic}
        | {"pseudo_r2": each.pseudo_r2, **errors(each.days["perf"], each.fitted), "problem": each.problem}
        for name, each in fits.items()
    ]
    return pd.DataFrame(rows)


def compare(fits: dict[str, Fit], scores: Scores) -> pd.DataFrame:
    """`fit_table`, with the errors of leave-one-subject-out prediction as loso_r2, loso_rmse, loso_mae."""
    unseen = [errors(each.days["perf"], held_out(each, scores)) for each in fits.values()]
    return fit_table(fits).join(pd.DataFrame(unseen).add_prefix("loso_"))


def fit_by_day(fits: dict[str, Fit]) -> pd.DataFrame:
    """The errors of each pooled model on each test day."""
    rows = [
        {"model": name, "day": day, "n": len(days), **errors(days["perf"], each.fitted[days.index])}
        for name, each in fits.items()
        if not each.problem
        for day, days in each.days.groupby("day")
    ]
    return pd.DataFrame(rows, columns=["model", "day", "n", *ERRORS])


def variants(scores: Scores) -> dict[str, Fit]:
    """The sensitivity analyses that this data allows, all Gamma-log."""
    days, skills = scores.modelled, scores.terms
    products = [":".join(pair) for pair in combinations(skills, 2)]
    factors = [name for name in ("group", "day") if days[name].nunique() > 1]
    fits = {}
    if len(restored := _with_s_imputed(scores)) > len(days):
        fits["imputed"] = fit(restored, skills)
    if "P" in scores.indices and not (inside := days["P"].between(EPSILON, 1 - EPSILON)).all():
        fits["without_extreme_p"] = fit(days[inside], skills)
    if "day" in factors:
        fits["with_day"] = fit(days, [*skills, "day"])
    if products:
        fits["interactions"] = fit(days, skills + products)
    if "group" in factors or (products and factors):
        fits["group_day"] = fit(days, skills + products + factors)
    if 1 < days["participant"].nunique() < len(days):
        # A participant's own intercept already holds that of their group.
        fits["subject"] = fit(
            days, [*skills, *products, *(["day"] if "day" in factors else []), "participant"]
        )
    return fits


def _with_s_imputed(scores: Scores) -> pd.DataFrame:
    """The days modelled, and those lacking only S: with their unreliable S, or else the median."""
    days = scores.tested[scores.tested["perf"] > 0]
    return days.assign(Z_S=scores.scales["S"].z(days["S"]).fillna(0)).dropna(subset=scores.terms)
