"""Find the tops of throws from ball heights alone."""

import itertools
from typing import NamedTuple

import numpy as np

PROMINENCE = 0.12  # Of the whole range of heights, which may reach down to the floor.
# Shares of the way from the bottom of the scoop to the usual apex:
CLEARANCE = 0.5  # A hand swings a ball that it holds nearly this high.
LOW_CLEARANCE = 0.28  # For patterns, such as 531, in which low throws are COMMON.
COMMON = 0.25
PLAINLY_THROWN = 0.8  # A lower peak must also be about as sharp as the high ones.
BLUNT = 1.4  # Times their width.


class Apexes(NamedTuple):
    times: np.ndarray
    balls: np.ndarray
    span: float  # The usual height from the bottom of the scoop to the apex.
    gravity: float  # From how sharp the high peaks are.


def find_apexes(time: np.ndarray, heights: np.ndarray) -> Apexes:
    """The peaks of `heights` (time, ball) that are well above the hands, as a bounce or pick-up is not."""
    from scipy.signal import find_peaks, peak_widths

    seen = np.isfinite(heights)
    rows = []
    for ball in np.flatnonzero(seen.any(axis=0)):
        height = filled(time, time, heights[:, ball])
        least = PROMINENCE * np.ptp(heights[seen])
        peaks, shape = find_peaks(height, prominence=least)
        bases = (np.full(len(peaks), least), shape["left_bases"], shape["right_bases"])
        widths = peak_widths(height, peaks, 1, bases)[0] * np.gradient(time)[peaks] if len(peaks) else []
        for (previous, peak), width in zip(itertools.pairwise([0, *peaks]), widths, strict=True):
            left, top, right = height[peak - 1 : peak + 2]
            shift = (right - left) / (2 * (2 * top - left - right)) if 2 * top > left + right else 0
            moment = time[peak] + shift * (time[peak + 1] - time[peak - 1]) / 2
            rows.append((moment, ball, top, height[previous:peak].min(), width))
    if not rows:
        return Apexes(np.empty(0), np.empty(0, int), np.nan, np.nan)
    times, balls, tops, troughs, widths = np.array(sorted(rows)).T
    high = tops >= np.quantile(tops, 0.6)
    scoop = np.quantile(troughs[high], 0.6)
    span = np.median(tops[high]) - scoop
    share, width = (tops - scoop) / span, np.median(widths[high])
    thrown = (share > PLAINLY_THROWN) | ((share > LOW_CLEARANCE) & (widths < BLUNT * width))
    if np.mean(share[thrown] < CLEARANCE) < COMMON:
        thrown &= share > CLEARANCE
    return Apexes(times[thrown], balls[thrown].astype(int), span, 8 * least / width**2)


def filled(at: np.ndarray, time: np.ndarray, height: np.ndarray) -> np.ndarray:
    """One ball's height at the times `at`, drawn straight across gaps and level beyond the ends."""
    seen = np.isfinite(height)
    return np.interp(at, time[seen], height[seen])
