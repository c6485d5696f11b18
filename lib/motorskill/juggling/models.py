"""Generalized linear models of performance on the sub-skills (Eq. 8), on statsmodels."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM

from motorskill.errors import count

Family = Literal["gamma_log", "normal_identity"]
FACTORS = ("group", "day", "participant")
USUAL = ["estimate", "se", "z", "p", "low", "high"]
CLUSTERED = ["se_clustered", "p_clustered", "low_clustered", "high_clustered"]
MIN_CLUSTERS = 3
SPARE_DAYS = 2  # Days beyond one for each coefficient, without which no dispersion can be estimated.


@dataclass(frozen=True)
class Fit:
    """One model of `days`. If `problem` says why it could not be fitted, it has no coefficients.

    `coefficients` has a row for each term: statsmodels' estimate, se, z, p and 95% interval (low,
    high), and the same clustered by participant (se_clustered, ...), NaN where there are too few.
    """

    days: pd.DataFrame
    terms: list[str]
    family: Family
    problem: str = ""
    coefficients: pd.DataFrame = field(
        default_factory=lambda: pd.DataFrame(columns=USUAL + CLUSTERED, dtype=float)
    )
    fitted: pd.Series = field(default_factory=lambda: pd.Series(dtype=float))
    log_likelihood: float = np.nan
    aic: float = np.nan
    pseudo_r2: float = np.nan

    @property
    def clustered(self) -> bool:
        return bool(self.coefficients["p_clustered"].notna().any())

    @property
    def trusted(self) -> pd.DataFrame:
        """Each term's estimate, p, low and high: clustered by participant where that was possible."""
        suffix = "_clustered" if self.clustered else ""
        inference = {name: self.coefficients[name + suffix] for name in ("p", "low", "high")}
        return self.coefficients[["estimate"]].assign(**inference)


def fit(days: pd.DataFrame, terms: Sequence[str], *, family: Family = "gamma_log") -> Fit:
    """Fit `perf` to an intercept and `terms`: columns ("Z_S"), products ("Z_S:Z_P") or FACTORS."""
    terms = list(terms)
    design = design_matrix(days, terms)
    x, y = design.to_numpy(), days["perf"].to_numpy(float)
    if problem := _obstacle(x, y):
        return Fit(days, terms, family, problem)
    if (result := solve(x, y, family)) is None:
        return Fit(days, terms, family, "the fit did not converge")
    usual = np.column_stack([result.params, result.bse, result.tvalues, result.pvalues, result.conf_int()])
    # With an intercept for each participant, leaving one out would change what the others mean.
    people = days["participant"].to_numpy() if "participant" not in terms else np.zeros(len(days))
    table = np.column_stack([usual, _jackknife(x, y, family, people, result.params)])
    with warnings.catch_warnings(action="ignore"):  # The null model is solved at its first step.
        pseudo_r2 = result.pseudo_rsquared("cs")
    return Fit(
        days,
        terms,
        family,
        coefficients=pd.DataFrame(table, index=design.columns, columns=USUAL + CLUSTERED),
        fitted=pd.Series(result.fittedvalues, index=days.index),
        log_likelihood=result.llf,
        aic=result.aic,
        pseudo_r2=pseudo_r2,
    )


def design_matrix(days: pd.DataFrame, terms: Sequence[str]) -> pd.DataFrame:
    """A column for the intercept and each term; a factor has one for each level but its first."""
    columns = {"Intercept": np.ones(len(days))}
    for term in terms:
        if term in FACTORS:
            columns |= {f"{term}[{level}]": days[term] == level for level in sorted(set(days[term]))[1:]}
        else:
            columns[term] = np.prod([days[name] for name in term.split(":")], axis=0)
    return pd.DataFrame(columns, index=days.index, dtype=float)


def solve(x: np.ndarray, y: np.ndarray, family: Family, *, start: np.ndarray | None = None) -> Any | None:
    """statsmodels' results for the design `x` (day, term), or None if the fit does not converge."""
    distribution = families.Gamma(families.links.Log()) if family == "gamma_log" else families.Gaussian()
    with warnings.catch_warnings(action="ignore"):  # A diverging fit overflows; `converged` reports it.
        try:
            result = GLM(y, x, family=distribution, hasconst=True).fit(start_params=start)
        except (ValueError, np.linalg.LinAlgError):
            return None
    return result if result.converged and np.isfinite([*result.params, result.scale]).all() else None


def _obstacle(x: np.ndarray, y: np.ndarray) -> str:
    days, coefficients = x.shape
    if days < coefficients + SPARE_DAYS:
        return f"it needs at least {coefficients + SPARE_DAYS} complete days and has {days}"
    if np.ptp(y) == 0:
        return f"performance is the same on all {count(days, 'day')}"
    return "its terms cannot be told apart in this data" if np.linalg.matrix_rank(x) < coefficients else ""


def _jackknife(
    x: np.ndarray, y: np.ndarray, family: Family, people: np.ndarray, estimate: np.ndarray
) -> np.ndarray:
    """The CLUSTERED columns, from refits that each leave out one participant, and Student's t.

    With 20 people the sandwich estimator's 95% intervals cover about 90% of the time; these hold.
    """
    unknown = np.full((len(estimate), len(CLUSTERED)), np.nan)
    names, cluster, sizes = np.unique(people, return_inverse=True, return_counts=True)
    n = len(names)
    if n < MIN_CLUSTERS or len(y) - sizes.max() <= len(estimate):
        return unknown
    refits = []
    for left_out in range(n):
        kept = cluster != left_out
        if (result := solve(x[kept], y[kept], family, start=estimate)) is None:
            return unknown
        refits.append(result.params)
    se = np.sqrt((n - 1) * np.var(refits, axis=0))
    margin = stdtrit(n - 1, 0.975) * se
    with np.errstate(divide="ignore", invalid="ignore"):
        p = 2 * stdtr(n - 1, -np.abs(estimate / se))
    return np.column_stack([se, p, estimate - margin, estimate + margin])


def coefficient_table(fits: dict[str, Fit]) -> pd.DataFrame:
    """The coefficients of all `fits`, by model and term. `ratio` is exp(estimate) under a log link."""
    tables = {
        name: each.coefficients.assign(
            ratio=np.exp(each.coefficients["estimate"]) if each.family == "gamma_log" else np.nan
        )
        for name, each in fits.items()
    }
    return pd.concat(tables, names=["model", "term"]).reset_index()
