"""Take out of an outcome what learning, fatigue and conditions would explain without any motion."""

import numpy as np
from numpy.typing import ArrayLike

from .arguments import condition_codes
from .scaling import condition_means

DRIFT_TERMS = 7  # Cosines of up to 3.5 cycles a session: enough to follow a learning curve.
TRIALS_PER_TERM = 5  # A short session gets fewer, or little of its outcome would be left.
ROUNDING = 1e-12


def remove_drift(outcomes: ArrayLike, *, conditions: ArrayLike | None = None) -> np.ndarray:
    """Outcomes (trials, ...), in the order performed, less drift, the previous outcome and condition means.

    This is the residual of a regression on all three. Only outcomes are treated so: doing the same to
    the features would cost most of a test's power.
    """
    y = np.asarray(outcomes, dtype=float)
    columns, n_trials = y.reshape(len(y), -1), len(y)
    codes = condition_codes(conditions, n_trials)
    half_cycles = np.arange(1, min(DRIFT_TERMS, n_trials // TRIALS_PER_TERM) + 1)
    cosines = np.cos(np.pi * np.outer(np.arange(n_trials) + 0.5, half_cycles) / n_trials)
    vectors, sizes, _ = np.linalg.svd(np.c_[codes[:, None] == np.unique(codes), cosines], full_matrices=False)
    slow = vectors[:, sizes > ROUNDING * sizes[0]]

    left = columns - condition_means(columns, slice(None), codes)
    previous = np.concatenate([np.zeros_like(left[:1]), left[:-1]])
    left -= slow @ (slow.T @ left)
    previous -= slow @ (slow.T @ previous)
    left -= previous * (_dot(previous, left) / np.maximum(_dot(previous, previous), np.finfo(float).tiny))
    # Where these terms explain everything, what is left is rounding error, which must not be modelled.
    left[:, _dot(left, left) <= ROUNDING**2 * _dot(columns, columns)] = 0
    return left.reshape(y.shape)


def _dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", first, second)
