"""Throws, trials and catches from the wrists' velocity and acceleration."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.signal import find_peaks, savgol_filter
from scipy.stats import median_abs_deviation

SIDES = ("left", "right")
SMOOTHING = 0.035  # Seconds: short enough to keep the knock of a ball.
MIN_SPEED = 0.5  # Metres a second upwards, relative to the shoulders, in the gentlest throw.
MIN_BRAKING = (
    5.0  # Metres a second squared over BRAKING_TIME. A hand that lets go stops hard; one that lifts does not.
)
BRAKING_TIME = 0.08
BETWEEN_THROWS = 0.9  # Seconds. Throws closer than this are one trial.
MIN_KNOCK = 5.0  # Metres a second squared downwards, beyond what the hand was doing.
KNOCK_TO_NOISE = 4.5


class Throw(NamedTuple):
    hand: int  # 0 is the left.
    time: float


@dataclass(frozen=True)
class Hands:
    """The wrists at evenly spaced `time`. The last axis of each array, or the one before xyz, is the hand.

    `place` is right, ahead and up from between the shoulders. `height` is in the room, and
    `velocity` and `acceleration` are vertical, relative to the shoulders. Gaps are NaN.
    """

    time: np.ndarray
    place: np.ndarray
    height: np.ndarray
    velocity: np.ndarray
    acceleration: np.ndarray
    noise: float  # The SD that measurement adds to `acceleration`.

    def between(self, start: float, end: float) -> slice:
        return slice(*np.searchsorted(self.time, [start, end]))

    def index(self, time: float) -> int:
        return min(int(np.searchsorted(self.time, time)), len(self.time) - 1)

    def place_at(self, hand: int, time: float) -> np.ndarray:
        near = self.between(time - 0.1, time + 0.1)
        return np.array([np.interp(time, self.time[near], axis) for axis in self.place[near, hand].T])

    def complete(self, start: float, end: float) -> bool:
        """Whether all four markers are known throughout."""
        return (
            self.time[0] <= start
            and end <= self.time[-1]
            and not np.isnan(self.place[self.between(start, end)]).any()
        )


def vertical(position: np.ndarray) -> np.ndarray:
    """The axis along which the wrists move most, pointing from them to the shoulders, as a unit vector."""
    reach = position[:, :2] - position[:, 2:].mean(axis=1, keepdims=True)
    lag = 8  # Samples, over which a throw moves the hand far more than noise does.
    axis = np.nanmean((reach[lag:] - reach[:-lag]) ** 2, axis=(0, 1)).argmax()
    return np.eye(3)[axis] * -np.sign(np.nanmedian(reach[..., axis]))


def follow_hands(time: np.ndarray, position: np.ndarray, up: np.ndarray) -> Hands:
    """From `position` (time, 4, 3) of the left and right wrist, then the left and right shoulder."""
    wrists, shoulders = position[:, :2], position[:, 2:]
    across = shoulders[:, 1] - shoulders[:, 0]
    right = across - np.outer(across @ up, up)
    with np.errstate(invalid="ignore"):
        right /= np.linalg.norm(right, axis=-1, keepdims=True)
    axes = np.stack(np.broadcast_arrays(right, np.cross(up, right), up), axis=-1)
    place = (wrists - shoulders.mean(axis=1, keepdims=True)) @ axes
    step = time[1] - time[0]
    window = max(5, round(SMOOTHING / step) | 1)
    velocity, acceleration = (
        savgol_filter(place[..., 2], window, 2, deriv=order, delta=step, axis=0, mode="nearest")
        for order in (1, 2)
    )
    # Accelerations a window apart share no samples, and mostly differ by noise alone.
    noise = median_abs_deviation(
        acceleration[window:] - acceleration[:-window], None, scale="normal", nan_policy="omit"
    )
    return Hands(time, place, wrists @ up, velocity, acceleration, noise / np.sqrt(2))


def find_throws(hands: Hands) -> list[Throw]:
    """Each peak of upward velocity that hard braking follows, in order of time."""
    step = hands.time[1] - hands.time[0]
    later = round(BRAKING_TIME / step)
    found = []
    for hand, velocity in enumerate(np.nan_to_num(hands.velocity.T)):
        peaks = find_peaks(velocity[:-later], height=MIN_SPEED, distance=0.3 / step)[0]
        peaks = peaks[velocity[peaks] - velocity[peaks + later] > MIN_BRAKING * BRAKING_TIME]
        # A hand's rebound after a catch is far slower than that hand's throws.
        usual = np.quantile(velocity[peaks], 0.75) if peaks.size else 0
        found += [Throw(hand, hands.time[peak]) for peak in peaks if velocity[peak] > usual / 2]
    return sorted(found, key=lambda throw: throw.time)


def cut_trials(throws: list[Throw]) -> list[list[Throw]]:
    """Throws that follow one another closely."""
    trials = [throws[:1]] if throws else []
    for earlier, throw in pairwise(throws):
        if throw.time - earlier.time < BETWEEN_THROWS:
            trials[-1].append(throw)
        else:
            trials.append([throw])
    return trials


def is_proper(throws: list[Throw]) -> bool:
    """Whether a trial has one throw from each hand."""
    return sorted(throw.hand for throw in throws) == [0, 1]


def knock(hands: Hands, hand: int, start: float, end: float) -> float:
    """When a ball struck `hand` between `start` and `end`, or NaN if no jolt stands out."""
    span = hands.between(start, end)
    return _jolt(hands.time[span], hands.acceleration[span, hand], hands.noise)


def mean_knock(hands: Hands, catches: list[tuple[int, float]], start: float, end: float) -> float:
    """The lag, from `start` to `end`, of the jolt in the mean of `catches` (hand, time), or NaN."""
    lags = np.arange(start, end, hands.time[1] - hands.time[0])
    traces = [
        hands.acceleration[np.searchsorted(hands.time[:-1], time + lags), hand] for hand, time in catches
    ]
    whole = [trace for trace in traces if not np.isnan(trace).any()]
    return _jolt(lags, np.mean(whole, axis=0), hands.noise / np.sqrt(len(whole))) if whole else np.nan


def _jolt(time: np.ndarray, acceleration: np.ndarray, noise: float) -> float:
    if np.isnan(acceleration).all():
        return np.nan
    size = np.nanmedian(acceleration) - np.nanmin(acceleration)
    return time[np.nanargmin(acceleration)] if size > max(MIN_KNOCK, KNOCK_TO_NOISE * noise) else np.nan
