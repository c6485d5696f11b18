"""Ballistic flight without drag, in metres and seconds, with z up."""

import numpy as np
from numpy.typing import ArrayLike

GRAVITY = 9.81


def position(start: ArrayLike, velocity: ArrayLike, time: ArrayLike) -> np.ndarray:
    """Where a body is `time` (...) after leaving `start` (..., 3) with `velocity` (..., 3)."""
    elapsed = np.asarray(time, dtype=float)[..., None]
    return np.asarray(start) + np.asarray(velocity) * elapsed - np.array([0, 0, GRAVITY / 2]) * elapsed**2


def time_to_fall(start: np.ndarray, velocity: np.ndarray, *, height: ArrayLike = 0.0) -> np.ndarray:
    """When the body passes `height` on its way down."""
    rising = velocity[..., 2]
    return (rising + np.sqrt(rising**2 + 2 * GRAVITY * (start[..., 2] - np.asarray(height)))) / GRAVITY


def launch(start: ArrayLike, end: ArrayLike, duration: ArrayLike) -> np.ndarray:
    """The velocity (..., 3) that carries a body from `start` to `end` in `duration` (...)."""
    return (np.asarray(end) - position(start, 0.0, duration)) / np.asarray(duration)[..., None]
