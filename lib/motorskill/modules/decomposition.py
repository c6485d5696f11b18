"""The equations of Inoue, Furuki and Takiyama (2022), on plain arrays.

`motion` is always (trial, joint, frame), in any units. A joint can be any channel.
"""

from dataclasses import dataclass

import numpy as np

# A spread this far below a value's size is rounding error, as in a force where it crosses a threshold.
ROUNDING = 1e-10


@dataclass(frozen=True)
class Modules:
    """Pairs of unit vectors: `spatial` (module, joint) and `temporal` (module, frame), with their `strength`.

    Axes in front of these, such as resamples or models, are allowed.
    """

    strength: np.ndarray
    spatial: np.ndarray
    temporal: np.ndarray


@dataclass(frozen=True)
class Basis:
    """Motion-relevant modules: unit `vectors` (module, joint or frame) and the `share` of motion in each."""

    share: np.ndarray
    vectors: np.ndarray


@dataclass(frozen=True)
class Link:
    """The terms of Eq. 5, one for each motion-relevant spatiotemporal module.

    `vectors` is (module, joint, frame), and the ridge weights are their sum, each times its `coefficient`.
    `correlation` is that of a module's score with the outcome. The shares are of variance between trials.
    """

    vectors: np.ndarray
    coefficient: np.ndarray
    correlation: np.ndarray
    motion_share: np.ndarray
    prediction_share: np.ndarray


def spread(motion: np.ndarray, axis: int | tuple[int, ...] = 0) -> np.ndarray:
    """The SD along `axis`, kept as a dimension. It is infinite for a constant, which then scales to zero."""
    deviation = motion.std(axis=axis, keepdims=True)
    return np.where(deviation > ROUNDING * np.abs(motion).max(axis=axis, keepdims=True), deviation, np.inf)


def standardize_frames(motion: np.ndarray) -> np.ndarray:
    """Eq. 6, for ridge: mean 0 and SD 1 over trials, for each joint at each frame."""
    return (motion - motion.mean(axis=0)) / spread(motion)


def standardize_joints(motion: np.ndarray) -> np.ndarray:
    """Eq. 8, for modules: mean 0 and SD 1 over trials and frames, for each joint."""
    return (motion - motion.mean(axis=(0, 2), keepdims=True)) / spread(motion, (0, 2))


def rescale(weights: np.ndarray, motion: np.ndarray) -> np.ndarray:
    """Eq. 9: ridge `weights` (joint, frame) on `standardize_frames`, as weights on `standardize_joints`."""
    return weights * motion.std(axis=(0, 2))[:, None] / spread(motion)[0]


def task_modules(relevance: np.ndarray) -> Modules:
    """Eq. 3: the singular value decomposition of `relevance` (..., joint, frame), strongest module first."""
    spatial, strength, temporal = np.linalg.svd(relevance, full_matrices=False)
    return Modules(strength, spatial.swapaxes(-1, -2), temporal)


def activations(modules: Modules, motion: np.ndarray) -> np.ndarray:
    """sᵀXt: how far each trial's motion lies along each module, as (trial, module)."""
    return np.sum(modules.spatial @ standardize_joints(motion) * modules.temporal, axis=-1)


def contributions(modules: Modules, motion: np.ndarray) -> np.ndarray:
    """Eq. 4: what each module adds to each trial's prediction, as (trial, module).

    Each column is centred, so a row sums to the prediction less the mean outcome.
    """
    added = modules.strength * activations(modules, motion)
    return added - added.mean(axis=0)


def motion_modules(motion: np.ndarray) -> tuple[Basis, Basis]:
    """Eq. 1: the spatial and the temporal modules that best rebuild the motion, as many as task modules."""
    _, n_joints, n_frames = motion.shape
    standard = standardize_joints(motion)

    def leading(rows: np.ndarray) -> Basis:
        # These eigenvectors are the right singular vectors of `rows`, without the cost of the left ones.
        power, vectors = np.linalg.eigh(rows.T @ rows)
        kept = slice(-1, -1 - min(n_joints, n_frames), -1)
        return Basis(power[kept].clip(0) / power.sum(), vectors.T[kept])

    return leading(standard.swapaxes(1, 2).reshape(-1, n_joints)), leading(standard.reshape(-1, n_frames))


def motion_explained(modules: Modules, motion: np.ndarray) -> np.ndarray:
    """The share of the motion's sum of squares along each task-relevant module, as for `Basis.share`."""
    return np.sum(activations(modules, motion) ** 2, axis=0) / np.sum(standardize_joints(motion) ** 2)


def prediction_explained(added: np.ndarray) -> np.ndarray:
    """The share of the prediction's variance that the first 1, 2, ... columns of contributions rebuild.

    Contributions are correlated, so a later module can undo part of an earlier one.
    """
    partial = added.cumsum(axis=1)
    prediction = partial[:, -1:]
    return 1 - (prediction - partial).var(axis=0) / prediction.var()


def link(motion: np.ndarray, outcome: np.ndarray, *, alpha: float) -> Link:
    """Eq. 5: the ridge weights at penalty `alpha`, as a sum of the motion's own spatiotemporal modules."""
    features = standardize_frames(motion).reshape(len(motion), -1)
    scores, strength, vectors = np.linalg.svd(features, full_matrices=False)
    real = strength > ROUNDING * strength[0]
    scores, strength, vectors = scores[:, real], strength[real], vectors[real]
    centred = outcome - outcome.mean()
    coefficient = strength * (centred @ scores) / (strength**2 + alpha)
    predicted = (coefficient * strength) ** 2
    return Link(
        vectors=vectors.reshape(-1, *motion.shape[1:]),
        coefficient=coefficient,
        correlation=centred @ scores / np.linalg.norm(centred),
        motion_share=strength**2 / np.sum(strength**2),
        prediction_share=predicted / predicted.sum(),
    )
