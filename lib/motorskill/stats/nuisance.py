"""Take out of an outcome what learning, fatigue and conditions would explain without any motion."""

import numpy as np
from numpy.typing import ArrayLike

from .arguments import condition_codes

DRIFT_TERMS = 7  # Cosines of up to 3.5 cycles a session: enough to follow a learning curve.
TRIALS_PER_TERM = 5  # A short session gets fewer, or little of its outcome would be left.


def drift_basis(outcome: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Orthonormal columns spanning the condition means, the slow cosines and the previous outcome."""
    n_trials = len(outcome)
    half_cycles = np.arange(1, min(DRIFT_TERMS, n_trials // TRIALS_PER_TERM) + 1)
    cosines = np.cos(np.pi * np.outer(np.arange(n_trials) + 0.5, half_cycles) / n_trials)
    deviation = outcome - (np.bincount(codes, outcome) / np.bincount(codes))[codes]
    previous = np.r_[0, deviation[:-1]] / (deviation.std() or 1)
    design = np.column_stack([codes[:, None] == np.unique(codes), cosines, previous])
    vectors, sizes, _ = np.linalg.svd(design, full_matrices=False)
    return vectors[:, sizes > 1e-10 * sizes[0]]


def project_out(basis: np.ndarray, values: np.ndarray) -> np.ndarray:
    """What is left of `values` (trials, ...) beyond the orthonormal `basis`."""
    return values - basis @ (basis.T @ values)


def remove_drift(outcomes: ArrayLike, *, conditions: ArrayLike | None = None) -> np.ndarray:
    """Outcomes (trials, ...), in the order performed, less drift, the previous outcome and condition means.

    Only outcomes are treated so. Doing the same to the features would cost most of a test's power.
    """
    y = np.asarray(outcomes, dtype=float)
    codes = condition_codes(conditions, len(y))
    columns = y.reshape(len(y), -1).T
    left = np.array([project_out(drift_basis(column, codes), column) for column in columns])
    # Where the terms explain everything, what is left is rounding error, which must not be modelled.
    left[left.std(axis=1) <= 1e-12 * np.abs(columns).max(axis=1)] = 0
    return left.T.reshape(y.shape)
