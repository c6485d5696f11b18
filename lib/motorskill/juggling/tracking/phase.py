"""Sequencing: how evenly three balls are spaced in phase (Cho et al. 2026, Eq. 1 and 2)."""

import itertools
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from motorskill.errors import InputError
from motorskill.juggling.tracking.apexes import filled, find_apexes

BALLS = 3
CHANCE = 13 / 18  # Random phases are on average 50° from the ideal spacing.
PER_BEAT = 48  # Samples from one apex to the next, whatever the frame rate.
SMOOTHING = 4  # Of those samples: the SD of a Gaussian.
PAUSE = 2.0  # Times the duration of one arch, from scoop to scoop, with no apex: the end of a run.
WINDOW_COLUMNS = {"start": float, "end": float, "score": float}


@dataclass(frozen=True)
class Phases:
    """One run on an even clock, from half a beat before its first apex to half a beat after its last."""

    time: np.ndarray
    degrees: np.ndarray
    """(time, ball), zero at about the apex."""
    windows: pd.DataFrame

    @property
    def spacing(self) -> np.ndarray:
        """(time, pair): the phase between balls 1 and 2, 1 and 3, and 2 and 3, from 0° to 180°."""
        return _spacing(self.degrees)


def sequencing(heights: ArrayLike, rate: float) -> pd.DataFrame:
    """Score each window of three apexes in a row by three different balls.

    `heights` is (time, ball), up positive, in any unit, with NaN for gaps; `rate` is in Hz. The
    table has each window's `run`, `start` and `end` (seconds) and `score`: 1 for phases 120°
    apart, about 0.72 for random ones, and 1/3 at worst.
    """
    heights = np.asarray(heights, dtype=float)
    if heights.ndim != 2 or heights.shape[1] != BALLS:
        raise InputError(
            "heights", f"Its shape is {heights.shape}. Give a row a frame and {BALLS} columns, one a ball."
        )
    if not 0 < rate < np.inf:
        raise InputError("rate", f"It is {rate}. Give the frames per second, above zero.")
    time = np.arange(len(heights)) / rate
    apexes = find_apexes(time, heights)
    arch = np.sqrt(8 * apexes.span / apexes.gravity)
    runs = np.split(np.arange(len(apexes.times)), np.flatnonzero(np.diff(apexes.times) > PAUSE * arch) + 1)
    scored = [run_phases(time, heights, apexes.times[run], apexes.balls[run]) for run in runs]
    return window_table(dict(enumerate(scored, 1)))


def window_table(runs: dict[int, Phases | None]) -> pd.DataFrame:
    """The windows of numbered runs, as one table."""
    rows = [(run, *row) for run, phases in runs.items() if phases for row in phases.windows.to_numpy()]
    columns = {"run": int} | WINDOW_COLUMNS
    return pd.DataFrame(rows, columns=list(columns)).astype(columns)


def run_phases(time: np.ndarray, heights: np.ndarray, apexes: np.ndarray, balls: np.ndarray) -> Phases | None:
    """Hilbert phases and window scores for one run, or None if it has no window.

    Only the stretch that the apexes mark out is used, so it does not matter where the run was cut.
    Its first and last cycles are repeated outwards, as the transform is distorted near any end.
    """
    from scipy.ndimage import gaussian_filter1d
    from scipy.signal import hilbert

    firsts = [k for k in range(len(balls) - 2) if len(set(balls[k : k + BALLS])) == BALLS]
    if not firsts or apexes[-1] <= apexes[0]:
        return None
    opening, closing = _cycle(apexes, balls), _cycle(-apexes[::-1], balls[::-1])
    start = apexes[0] - (opening - (apexes[2] - apexes[0])).clip(0) / 2
    end = apexes[-1] + (closing - (apexes[-1] - apexes[-3])).clip(0) / 2
    step = (end - start) / (PER_BEAT * len(apexes))
    before, after = (round(2 * cycle / step) for cycle in (opening, closing))
    clock = start + step * np.arange(-before, PER_BEAT * len(apexes) + after)
    folded = np.select(
        [clock < start, clock > end],
        [start + (clock - start) % opening, end - (end - clock) % closing],
        clock,
    )
    signal = np.column_stack([filled(folded, time, ball) for ball in heights.T])
    inside = slice(before, len(clock) - after)
    # A ball that sinks below every scoop has been dropped, and how far it falls is beside the point.
    scoops = [
        signal[inside, ball][clock[inside] <= apexes[balls == ball].max()].min() for ball in range(BALLS)
    ]
    signal = gaussian_filter1d(np.maximum(signal, min(scoops)), SMOOTHING, axis=0)
    degrees = np.angle(hilbert(signal - signal[inside].mean(axis=0), axis=0), deg=True)[inside]
    evenness = 1 - np.abs(_spacing(degrees) - 120).mean(axis=1) / 180
    edges = np.searchsorted(clock[inside], apexes).clip(max=len(evenness) - 1)
    rows = [(apexes[k], apexes[k + 2], evenness[edges[k] : edges[k + 2] + 1].mean()) for k in firsts]
    return Phases(clock[inside], degrees, pd.DataFrame(rows, columns=list(WINDOW_COLUMNS)))


def _spacing(degrees: np.ndarray) -> np.ndarray:
    pairs = np.array(list(itertools.combinations(range(BALLS), 2)))
    return np.abs((degrees[:, pairs[:, 1]] - degrees[:, pairs[:, 0]] + 180) % 360 - 180)


def _cycle(apexes: np.ndarray, balls: np.ndarray) -> np.float64:
    """The time until the pattern first repeats: three beats."""
    if len(apexes) > BALLS and balls[BALLS] == balls[0]:
        return apexes[BALLS] - apexes[0]
    count = min(len(apexes) - 1, 2 * BALLS)
    return BALLS * (apexes[count] - apexes[0]) / count
