"""Find the tops of throws from ball heights alone."""

import itertools
from typing import NamedTuple

import numpy as np

PROMINENCE = 0.12  # Of the whole range of heights, which may reach down to the floor.
CLEARANCE = 0.35  # Of the way from the bottom of the scoop to the usual apex.


class Apexes(NamedTuple):
    times: np.ndarray
    balls: np.ndarray
    span: float  # The usual height from the bottom of the scoop to the apex.


def find_apexes(time: np.ndarray, heights: np.ndarray) -> Apexes:
    """The peaks of `heights` (time, ball) that are well above the hands, as a bounce or pick-up is not."""
    from scipy.signal import find_peaks

    seen = np.isfinite(heights)
    rows = []
    for ball in np.flatnonzero(seen.any(axis=0)):
        height = filled(time, time, heights[:, ball])
        peaks, _ = find_peaks(height, prominence=PROMINENCE * np.ptp(heights[seen]))
        for previous, peak in itertools.pairwise([0, *peaks]):
            left, top, right = height[peak - 1 : peak + 2]
            shift = (right - left) / (2 * (2 * top - left - right)) if 2 * top > left + right else 0
            moment = time[peak] + shift * (time[peak + 1] - time[peak - 1]) / 2
            rows.append((moment, ball, top, height[previous:peak].min()))
    if not rows:
        return Apexes(np.empty(0), np.empty(0, int), np.nan)
    times, balls, tops, troughs = np.array(sorted(rows)).T
    high = tops >= np.quantile(tops, 0.6)
    scoop = np.quantile(troughs[high], 0.6)
    span = np.median(tops[high]) - scoop
    thrown = tops > scoop + CLEARANCE * span
    return Apexes(times[thrown], balls[thrown].astype(int), span)


def filled(at: np.ndarray, time: np.ndarray, height: np.ndarray) -> np.ndarray:
    """One ball's height at the times `at`, drawn straight across gaps and level beyond the ends."""
    seen = np.isfinite(height)
    return np.interp(at, time[seen], height[seen])
