"""The baseline from mechanics: a height predicted from position and velocity at take-off alone."""

import numpy as np
from scipy.constants import g

from motorskill import stats
from motorskill.modules.validation import N_FOLDS

SPAN = 0.05  # Seconds over which the velocity is fitted: a difference of two frames is mostly noise.


def apex(time: np.ndarray, height: np.ndarray) -> np.ndarray:
    """h = p + v²/2g for each trial of `height` (trial, time) in metres, from the last moments of `time`."""
    last = max(3, len(time[time >= time[-1] - SPAN]))
    position, velocity, _ = np.polynomial.polynomial.polyfit(time[-last:] - time[-1], height[:, -last:].T, 2)
    return position + velocity.clip(0) ** 2 / (2 * g)


def parabola_r2(time: np.ndarray, height: np.ndarray, outcome: np.ndarray) -> float:
    """Held-out R² of the apex, on the ridge's folds. A line brings it to the outcome's zero and unit."""
    return float(stats.nested_ridge(apex(time, height)[:, None], outcome, cv=N_FOLDS).r2)
