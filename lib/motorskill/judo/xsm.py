"""XSM (Kato and Yamagiwa 2021): the factors that come with a group more, or less, often than by chance."""

import numpy as np
import pandas as pd
from scipy import stats

from motorskill.judo.evaluation import ALPHA, Z
from motorskill.judo.postures import SPANS, VARIABLES, Variable
from motorskill.judo.scenes import Scenes
from motorskill.judo.throws import GROUPS

RANDOM_TABLES = 9999  # Resolves the strictest level that the correction asks for, 0.05 / 16.
_COLUMNS = {
    "variable": str,
    "level": str,
    "group": str,
    "observed": int,
    "expected": float,
    "residual": float,
    "p": float,
    "test": str,
    "p_variable": float,
    "z_athletes": float,
}


def key_factors(scenes: Scenes, *, seed: int = 0) -> pd.DataFrame:
    """A row for each factor and group: `observed` and `expected` scenes, and their adjusted `residual`.

    Each variable is tested against the groups (`p_variable`, Bonferroni over variables), then each of
    its cells exactly (`p`, Bonferroni over those cells). A cell that passes both is `key`. Scenes in
    which a variable was not seen stay out of its table.

    Scenes of one athlete are not independent. `across_athletes` says whether a cell still stands
    out when each athlete counts once; it is missing unless several are named.
    """
    rng = np.random.default_rng(seed)
    rows = [row for variable in VARIABLES for row in _cells(scenes, variable, rng)]
    table = pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)
    table["p_variable"] = np.minimum(1, table["p_variable"] * table["variable"].nunique())
    table["key"] = (table["p_variable"] <= ALPHA) & (table["p"] <= ALPHA)
    holds = (table.pop("z_athletes").abs() > Z).astype("boolean")
    table["across_athletes"] = holds.mask(np.full(len(table), scenes.table["athlete"].nunique() < 2))
    return table


def _cells(scenes: Scenes, variable: Variable, rng: np.random.Generator) -> list[tuple]:
    has_level = scenes.factors[:, SPANS[variable.name]] == 1
    seen = has_level.any(axis=1)
    has_level, in_group = has_level[seen], scenes.groups[seen, None] == np.array(GROUPS)
    levels, groups = np.flatnonzero(has_level.any(axis=0)), np.flatnonzero(in_group.any(axis=0))
    if len(levels) < 2 or len(groups) < 2:
        return []
    x, y = has_level[:, levels].astype(int), in_group[:, groups].astype(int)
    observed, n = x.T @ y, len(x)
    of_level, of_group = x.sum(axis=0)[:, None], y.sum(axis=0)
    expected = of_level * of_group / n
    residuals = (observed - expected) / np.sqrt(expected * (1 - of_level / n) * (1 - of_group / n))
    margins = (n, of_level, of_group)
    tail = np.minimum(stats.hypergeom.cdf(observed, *margins), stats.hypergeom.sf(observed - 1, *margins))
    p = np.minimum(1, 2 * tail * tail.size)
    test = _independence(observed, expected, rng)
    z = _clustered_z(x, y, scenes.clusters("athlete")[seen])
    return [
        (
            *(variable.name, variable.levels[levels[cell[0]]], GROUPS[groups[cell[1]]]),
            *(observed[cell], expected[cell], residuals[cell], p[cell], *test, z[cell]),
        )
        for cell in np.ndindex(observed.shape)
    ]


def _independence(observed: np.ndarray, expected: np.ndarray, rng: np.random.Generator) -> tuple[str, float]:
    """The test used and its p: Pearson's χ², on random tables where Cochran's rule fails."""
    if expected.min() >= 1 and np.mean(expected < 5) <= 0.2:
        return "chi-squared", stats.chi2_contingency(observed, correction=False).pvalue
    method = stats.MonteCarloMethod(n_resamples=RANDOM_TABLES, rng=rng)
    return "Monte Carlo", stats.chi2_contingency(observed, correction=False, method=method).pvalue


def _clustered_z(x: np.ndarray, y: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """Observed less expected, levels by groups, over a standard error taken between clusters."""
    sums = np.zeros((clusters.max() + 1, x.shape[1], y.shape[1]))
    np.add.at(sums, clusters, (x - x.mean(axis=0))[:, :, None] * (y - y.mean(axis=0))[:, None, :])
    return sums.sum(axis=0) / np.maximum(np.sqrt(np.sum(sums**2, axis=0)), 1e-9)
