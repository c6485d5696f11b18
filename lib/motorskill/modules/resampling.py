"""How much of a module would come back with other trials: the bootstrap."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas, lapack

from motorskill.modules.decomposition import Modules, rescale, standardize_frames, task_modules
from motorskill.modules.matching import match_to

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

    This equals standardizing each resample, fitting ridge and applying Eq. 9. It is faster because a repeated
    trial is one weighted row, and the means and variances of all resamples are two matrix products.
    """
    n_trials, n_joints, n_frames = motion.shape
    features = standardize_frames(motion).reshape(n_trials, -1)
    shares = counts / counts.sum(axis=1, keepdims=True)
    means = shares @ features
    variances = shares @ features**2 - means**2
    scales = np.where(variances > CONSTANT_VARIANCE, variances, np.inf) ** -0.5

    weights = np.empty_like(means)
    for index, (count, level) in enumerate(zip(counts, shares @ outcome, strict=True)):
        drawn = np.flatnonzero(count)
        root = np.sqrt(count[drawn])
        rows = features[drawn]
        rows -= means[index]
        rows *= scales[index]
        rows *= root[:, None]
        weights[index] = _solve_ridge(rows, root * (outcome[drawn] - level), alpha)

    # Eq. 9 with each resample's own SDs, written as their ratios to the SDs of all trials.
    centred = motion - motion.mean(axis=(0, 2), keepdims=True)
    joint_variance = shares @ np.mean(centred**2, axis=2) - (shares @ centred.mean(axis=2)) ** 2
    overall = centred.var(axis=(0, 2))
    growth = np.sqrt(joint_variance.clip(0) / np.where(overall > 0, overall, np.inf))
    return rescale((weights * scales).reshape(-1, n_joints, n_frames), motion) * growth[..., None]


def _solve_ridge(rows: np.ndarray, target: np.ndarray, alpha: float) -> np.ndarray:
    """Ridge weights by Cholesky on the smaller Gram matrix. The checked wrappers would double the time."""
    wide = rows.shape[0] < rows.shape[1]
    gram = blas.dsyrk(1.0, rows.T, trans=wide, lower=True)
    gram.flat[:: len(gram) + 1] += alpha
    solution = lapack.dposv(gram, target if wide else target @ rows, lower=True, overwrite_a=True)[1]
    return solution @ rows if wide else solution
