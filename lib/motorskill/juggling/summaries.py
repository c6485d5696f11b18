"""Describe the standardized days: by group, between sub-skills and for each learner."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.stats.multitest import multipletests

from motorskill.juggling.scores import SKILLS, Scores

MIN_PEERS = 3  # People on one day, without whom their median says nothing about any one of them.
MIN_LAG = 0.5  # Robust SDs below the others; a smaller gap is within what a day's measurement varies by.


def measures(scores: Scores) -> list[str]:
    """`perf`, and the z-score of each sub-skill that has any."""
    return ["perf", *(f"Z_{index}" for index in SKILLS if scores.days[f"Z_{index}"].notna().any())]


def quartiles(scores: Scores) -> pd.DataFrame:
    """The n, median, q1 and q3 of each measure for each day and group (Table 1)."""
    long = scores.days.melt(["day", "group"], measures(scores), "measure").dropna()
    values = long.groupby(["day", "group", "measure"], sort=False)["value"]
    table = {
        "n": values.size(),
        "median": values.median(),
        "q1": values.quantile(0.25),
        "q3": values.quantile(0.75),
    }
    return pd.DataFrame(table).reset_index().sort_values(["day", "group"], kind="stable", ignore_index=True)


def hedges_g(first: np.ndarray, second: np.ndarray) -> tuple[float, float]:
    """The difference of means in pooled SDs, corrected for small samples, and its standard error."""
    n, m = len(first), len(second)
    pooled = np.sqrt(((n - 1) * first.var(ddof=1) + (m - 1) * second.var(ddof=1)) / (n + m - 2))
    if pooled == 0:
        return np.nan, np.nan
    g = (1 - 3 / (4 * (n + m) - 9)) * (first.mean() - second.mean()) / pooled
    return g, np.sqrt((n + m) / (n * m) + g**2 / (2 * (n + m)))


def compare_groups(scores: Scores) -> pd.DataFrame:
    """Each pair of groups on each test day and measure: Hedges' g (first less second) with its 95%
    interval, the Mann-Whitney `p`, and `p_holm`, corrected over the whole table."""
    rows = []
    for day, days in scores.tested[scores.tested["group"] != ""].groupby("day"):
        for measure in measures(scores):
            groups = {name: each.dropna().to_numpy() for name, each in days.groupby("group")[measure]}
            for first, second in combinations([name for name in groups if len(groups[name]) > 1], 2):
                g, se = hedges_g(groups[first], groups[second])
                p = (
                    1.0
                    if np.ptp([*groups[first], *groups[second]]) == 0
                    else stats.mannwhitneyu(groups[first], groups[second]).pvalue
                )
                rows.append((day, measure, first, second, g, g - 1.96 * se, g + 1.96 * se, p))
    table = pd.DataFrame(rows, columns=["day", "measure", "first", "second", "g", "low", "high", "p"])
    return table.assign(p_holm=multipletests(table["p"], method="holm")[1] if rows else np.nan)


def correlations(scores: Scores) -> pd.DataFrame:
    """Pearson's r and p for each pair of sub-skills over the modelled days."""
    days = scores.modelled
    varying = [term for term in scores.terms if days[term].nunique() > 1 and len(days) > 2]
    rows = [(a, b, *stats.pearsonr(days[a], days[b])) for a, b in combinations(varying, 2)]
    return pd.DataFrame(rows, columns=["first", "second", "r", "p"])


def variance_inflation(scores: Scores) -> pd.DataFrame:
    """Each sub-skill's `vif`: 1 / (1 − R²) of its regression on the others, infinite if they determine it."""
    z = scores.modelled[scores.terms]
    if len(z) <= z.shape[1] or z.shape[1] < 2:
        return pd.DataFrame(columns=["term", "vif"])
    separable = np.linalg.matrix_rank(z - z.mean()) == z.shape[1]
    return pd.DataFrame(
        {"term": scores.terms, "vif": np.diag(np.linalg.inv(z.corr())) if separable else np.inf}
    )


def lagging(scores: Scores) -> pd.DataFrame:
    """For each learner, the sub-skill that is furthest below the median of everyone on the same day.

    It uses the learner's last test day with every sub-skill. Columns S, P and A hold the gaps in
    robust SDs; `lagging` is the lowest, and `clear` says whether it is at least MIN_LAG below.
    """
    columns = ["participant", "group", "day", "perf", *scores.indices, "lagging", "clear"]
    days = scores.tested.dropna(subset=scores.terms)
    days = days[days.groupby("day")["day"].transform("size") >= MIN_PEERS]
    if len(scores.indices) < 2 or days.empty:
        return pd.DataFrame(columns=columns)
    gaps = days[scores.terms] - days.groupby("day")[scores.terms].transform("median")
    gaps.columns = pd.Index(scores.indices)
    table = days.assign(**gaps, lagging=gaps.idxmin(axis=1), clear=gaps.min(axis=1) <= -MIN_LAG)
    return table.loc[table.groupby("participant", sort=False)["day"].idxmax(), columns].reset_index(drop=True)
