"""How much of a module would come back with other trials: the bootstrap."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack
from scipy.sparse.linalg import LinearOperator, cg

from motorskill.modules.decomposition import (
    Modules,
    rescale,
    standardize_frames,
    standardize_joints,
    task_modules,
)
from motorskill.modules.matching import match_to

TOLERANCE = 1e-8
INTERVAL = (0.025, 0.975)
CONSTANT_VARIANCE = 1e-12  # Of a standardized feature within a resample: below this it is rounding error.


@dataclass(frozen=True)
class Stability:
    """Agreement of resampled modules with the fitted ones.

    `cosine` (resample, module) compares whole modules, spatial times temporal: 1 is the same, 0 unrelated.
    `spatial` (2, module, joint) and `temporal` (2, module, frame) are the ends of 95% intervals.
    """

    cosine: np.ndarray
    spatial: np.ndarray
    temporal: np.ndarray


def bootstrap(
    motion: np.ndarray,
    outcome: np.ndarray,
    reference: Modules,
    *,
    alpha: float,
    n_resamples: int = 200,
    seed: int = 0,
) -> Stability:
    """Refit on trials drawn with replacement, and compare each refit's modules with `reference`.

    The penalty stays at `alpha`: tuning it on a resample would validate a trial against its own copy.
    """
    n_trials = len(outcome)
    counts = np.random.default_rng(seed).multinomial(n_trials, np.full(n_trials, 1 / n_trials), n_resamples)
    again = match_to(task_modules(refit(motion, outcome, counts, alpha=alpha)), reference)
    spatial = np.sum(again.spatial * reference.spatial, axis=-1)
    temporal = np.sum(again.temporal * reference.temporal, axis=-1)
    return Stability(
        cosine=spatial * temporal,
        spatial=np.quantile(again.spatial, INTERVAL, axis=0),
        temporal=np.quantile(again.temporal, INTERVAL, axis=0),
    )


def refit(motion: np.ndarray, outcome: np.ndarray, counts: np.ndarray, *, alpha: float) -> np.ndarray:
    """Relevance (resample, joint, frame) when trial k is taken `counts[resample, k]` times.

    This equals standardizing each resample, fitting ridge and applying Eq. 9. It is faster because a
    repeated trial is one weighted row, and what can be is computed for all resamples at once.
    """
    features = standardize_frames(motion).reshape(len(motion), -1)
    shares = counts / counts.sum(axis=1, keepdims=True)
    means = shares @ features
    variances = shares @ features**2 - means**2
    variances[variances < CONSTANT_VARIANCE] = 1
    targets = outcome - (shares @ outcome)[:, None]
    solve = _solve_together if features.shape[0] > features.shape[1] else _solve_each
    weights = solve(_Resamples(features, counts, means, variances, targets, alpha))

    # Eq. 9 needs each resample's SD of a joint, which is put as its ratio to the SD over all trials.
    joints = standardize_joints(motion)
    ratio = np.sqrt(
        np.clip(shares @ np.mean(joints**2, axis=2) - (shares @ joints.mean(axis=2)) ** 2, 0, None)
    )
    return rescale(weights.reshape(-1, *motion.shape[1:]), motion) * ratio[..., None]


class _Resamples(NamedTuple):
    """For each resample, find the w that minimizes Σ count·(target − (x − mean)·w)² + alpha·Σ variance·w²."""

    features: np.ndarray  # (trial, feature)
    counts: np.ndarray  # (resample, trial)
    means: np.ndarray  # (resample, feature)
    variances: np.ndarray  # (resample, feature)
    targets: np.ndarray  # (resample, trial), centred
    alpha: float


def _solve_each(problem: _Resamples) -> np.ndarray:
    """With few trials: the dual form, by Cholesky. SciPy's checked wrappers would double the time."""
    features, counts, means, variances, targets, alpha = problem
    weights = np.empty_like(means)
    for index, scale in enumerate(variances**-0.5):
        drawn = np.flatnonzero(counts[index])
        rows = (features[drawn] - means[index]) * scale
        gram = blas.dsyrk(1.0, rows.T, trans=True, lower=True)
        gram.flat[:: len(gram) + 1] += alpha / counts[index, drawn]
        weights[index] = (
            lapack.dposv(gram, targets[index, drawn], lower=True, overwrite_a=True)[1] @ rows * scale
        )
    return weights


def _solve_together(problem: _Resamples) -> np.ndarray:
    """With many trials, each resample is near the whole sample, whose solution guides conjugate gradients."""
    features, counts, means, variances, targets, alpha = problem
    whole = np.linalg.inv(features.T @ features + alpha * np.eye(features.shape[1]))

    def normal_equations(weights: np.ndarray) -> np.ndarray:
        predicted = weights @ features.T - np.sum(weights * means, axis=1, keepdims=True)
        return (counts * predicted) @ features + alpha * variances * weights

    def operator(apply: Callable[[np.ndarray], np.ndarray]) -> LinearOperator:
        return LinearOperator((means.size,) * 2, lambda flat: apply(flat.reshape(means.shape)), dtype=float)

    right = ((counts * targets) @ features).ravel()
    solution, _ = cg(operator(normal_equations), right, M=operator(lambda rows: rows @ whole), rtol=TOLERANCE)
    return solution.reshape(means.shape)
