"""Smooth courses in time for joints to follow, and what a camera system makes of markers."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import gaussian_filter1d


def ease(time: ArrayLike, start: ArrayLike, end: ArrayLike) -> np.ndarray:
    """A minimum-jerk step: 0 until `start`, 1 from `end`."""
    part = np.clip(np.subtract(time, start) / np.subtract(end, start), 0, 1)
    return part**3 * (10 - 15 * part + 6 * part**2)


def smooth_noise(rng: np.random.Generator, shape: tuple[int, ...], *, width: float) -> np.ndarray:
    """Gaussian noise of unit variance, smoothed along the last axis by a Gaussian of SD `width` samples."""
    margin = int(4 * width) + 1  # drawn and cut off again, so that the ends vary as much as the middle
    white = rng.standard_normal((*shape[:-1], shape[-1] + 2 * margin))
    return gaussian_filter1d(white, width)[..., margin:-margin] * np.sqrt(2 * np.sqrt(np.pi) * width)


def capture(
    rng: np.random.Generator,
    points: np.ndarray,
    *,
    noise: float = 0.0003,
    gap_rate: float = 0.001,
    longest_gap: int = 4,
) -> np.ndarray:
    """Points (..., time, marker, 3) as cameras record them: with white `noise` in metres, and NaN gaps.

    A marker is lost with probability `gap_rate` in each frame, for 1 to `longest_gap` frames.
    """
    seen = points + rng.normal(0, noise, points.shape)
    for *take, frame, marker in np.argwhere(rng.random(points.shape[:-1]) < gap_rate):
        seen[*take, frame : frame + rng.integers(1, longest_gap + 1), marker] = np.nan
    return seen
