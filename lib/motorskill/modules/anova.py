"""One-way ANOVA over conditions with Tukey's test, for many measures at once and with missing cells."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import stats
from scipy.interpolate import PchipInterpolator

GRID = 100  # Enough for three significant figures of p.
NO_VARIANCE = 1e-20  # Measures are parts of unit vectors, so a mean square below this is rounding error.


@dataclass(frozen=True)
class Anova:
    """The effect of condition on each measure. Arrays have the measure as their last axis.

    `p` assumes sphericity, and `p_sphericity` carries the Greenhouse-Geisser correction `epsilon`.
    `means` (condition, measure) are least-squares means, whose covariance is `mean_square * covariance`.
    """

    repeated: bool
    df_condition: int
    df_error: int
    f: np.ndarray
    p: np.ndarray
    epsilon: np.ndarray
    p_sphericity: np.ndarray
    partial_eta2: np.ndarray
    means: np.ndarray
    mean_square: np.ndarray
    covariance: np.ndarray


@dataclass(frozen=True)
class Tukey:
    """Every pair of conditions, as (pair, measure): `difference` is second less first, with a 95% interval.

    `d` is the difference over the SD of one person's difference (over the pooled SD, between groups).
    """

    pairs: list[tuple[int, int]]
    difference: np.ndarray
    margin: np.ndarray
    d: np.ndarray
    p: np.ndarray


def anova(values: np.ndarray) -> Anova | None:
    """Test whether `values` (participant, condition, measure) depend on the condition.

    Fits participant + condition by least squares. That is the repeated-measures ANOVA when no cell is NaN,
    and it keeps a participant's other cells when one is. If nobody has two conditions, they are compared as
    groups. Returns None if the cells present cannot test all conditions.
    """
    present = ~np.isnan(values).any(axis=2)
    n_conditions = present.shape[1]
    repeated = bool((present.sum(axis=1) > 1).any())
    person, condition = np.nonzero(present)
    block = np.unique(person, return_inverse=True)[1] if repeated else np.zeros_like(person)
    n_blocks = len(np.unique(block))

    def within(cells: np.ndarray) -> np.ndarray:
        members = np.eye(n_blocks)[block]
        return cells - members @ (members.T @ cells / members.sum(axis=0)[:, None])

    df_condition, df_error = n_conditions - 1, len(person) - n_blocks - n_conditions + 1
    if min(df_condition, df_error) < 1:
        return None
    design, centred = within(np.eye(n_conditions)[condition]), within(values[present])
    if np.linalg.matrix_rank(design) < df_condition:
        return None
    covariance = np.linalg.pinv(design.T @ design, rtol=1e-10, hermitian=True)
    effects = covariance @ design.T @ centred
    residuals = np.zeros_like(values)
    residuals[present] = centred - design @ effects
    explained = np.sum((design @ effects) ** 2, axis=0)
    mean_square = np.sum(residuals**2, axis=(0, 1)) / df_error
    mean_square[mean_square < NO_VARIANCE] = np.nan
    f = explained / df_condition / mean_square
    epsilon = _sphericity(residuals) if repeated else np.ones_like(f)
    return Anova(
        repeated=repeated,
        df_condition=df_condition,
        df_error=df_error,
        f=f,
        p=stats.f.sf(f, df_condition, df_error),
        epsilon=epsilon,
        p_sphericity=stats.f.sf(f, epsilon * df_condition, epsilon * df_error),
        partial_eta2=explained / (explained + mean_square * df_error),
        means=effects + np.mean(values[present] - effects[condition], axis=0),
        mean_square=mean_square,
        covariance=covariance,
    )


def _sphericity(residuals: np.ndarray) -> np.ndarray:
    """Greenhouse and Geisser's epsilon. Residuals are already double-centred, and zero in a missing cell."""
    scatter = np.einsum("pam,pbm->mab", residuals, residuals)
    df = residuals.shape[1] - 1
    squares = np.sum(scatter**2, axis=(1, 2)).clip(NO_VARIANCE**2)
    return np.clip(np.trace(scatter, axis1=1, axis2=2) ** 2 / (df * squares), 1 / df, 1)


def tukey(result: Anova) -> Tukey:
    """Tukey's test on the ANOVA's error term, in Kramer's form, which allows for missing cells."""
    n_conditions = len(result.means)
    pairs = list(itertools.combinations(range(n_conditions), 2))
    contrasts = np.array(
        [np.eye(n_conditions)[second] - np.eye(n_conditions)[first] for first, second in pairs]
    )
    difference = contrasts @ result.means
    unit = np.sqrt(
        np.outer(np.sum(contrasts @ result.covariance * contrasts, axis=1), result.mean_square) / 2
    )
    ranges = stats.studentized_range(n_conditions, result.df_error)
    return Tukey(
        pairs=pairs,
        difference=difference,
        margin=ranges.ppf(0.95) * unit,
        d=difference / np.sqrt(result.mean_square * (2 if result.repeated else 1)),
        p=_tail(ranges.sf, np.abs(difference) / unit),
    )


def _tail(survival: Callable[[np.ndarray], np.ndarray], ranges: np.ndarray) -> np.ndarray:
    """`survival` at `ranges`. SciPy integrates anew for each value, so many are read off a grid."""
    if np.count_nonzero(ranges > 0) <= GRID:
        return survival(ranges)
    grid = np.linspace(0, np.log1p(np.nanmax(ranges)), GRID)
    logs = np.log(survival(np.expm1(grid)).clip(np.finfo(float).eps))
    return np.exp(PchipInterpolator(grid, logs)(np.log1p(ranges)))
