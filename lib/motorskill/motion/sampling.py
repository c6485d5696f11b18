"""Put samples on an even clock, and differentiate them, without looking ahead."""

import numpy as np

# Times within this share of a frame are one instant, written with different rounding.
SAME_INSTANT = 0.01
# After this many frames with no sample, the clock has jumped: that is a gap, not jitter.
CLOCK_JUMP = 1.5
SHORTEST_STALL = 3.5  # Frames. Jitter alone can give a long step and one or two short ones.


def frame_duration(time: np.ndarray) -> float:
    """The usual seconds between samples. Jumps are left out, and rounding averages away."""
    steps = np.diff(time)
    usual = np.partition(steps, len(steps) // 2)[len(steps) // 2]
    return float(steps[np.abs(steps - usual) < usual / 2].mean())


def unbunch(time: np.ndarray, *, frame: float) -> np.ndarray:
    """Spread out samples that were stamped late, in a burst, after the logging computer stalled.

    A jump of the clock is such a stall only if exactly the frames that it lacks follow at once.
    """
    steps = np.diff(time)
    even = time.copy()
    for before in np.flatnonzero(steps > SHORTEST_STALL * frame):
        late = round(steps[before] / frame) - 1
        burst = steps[before + 1 : before + 1 + late]
        if len(burst) == late and burst.sum() < frame:
            even[before : before + late + 2] = np.linspace(time[before], time[before + late + 1], late + 2)
    return even


def resample(time: np.ndarray, values: np.ndarray, at: np.ndarray, *, frame: float) -> np.ndarray:
    """`values` (time, series) at the times `at`, each from samples no later than itself.

    Interpolation would reach forward to the next sample, so this extends the line through the last
    two instead. `frame` is the usual time between samples. Times before the first sample, or
    within a jump of the clock, give NaN.
    """
    last = np.searchsorted(time, at + SAME_INSTANT * frame, side="right") - 1
    lag = at - time[last]
    known = (last >= 0) & (lag < CLOCK_JUMP * frame)
    result = values[last]
    between = np.flatnonzero(known & (last > 0) & (lag > SAME_INSTANT * frame))
    if len(between):
        newer = last[between]
        # Samples that arrived in a burst are too close together to give a slope.
        older = np.maximum(np.searchsorted(time, time[newer] - frame / 2, side="right") - 1, 0)
        reach = lag[between] / np.maximum(time[newer] - time[older], frame / 2)
        result[between] += reach[:, None] * (values[newer] - values[older])
    result[~known] = np.nan
    return result


def backward_difference(values: np.ndarray, step: np.ndarray) -> np.ndarray:
    """The rate of change of `values` (trial, time, series), given each trial's seconds a frame."""
    return np.diff(values, axis=1, prepend=np.nan) / step[:, None, None]
