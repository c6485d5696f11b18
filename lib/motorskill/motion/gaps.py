"""Bridge the moments at which a marker was not seen. Time is the last axis but one."""

import numpy as np


def gap_age(values: np.ndarray) -> np.ndarray:
    """How many frames each value has been missing: 0 where seen, infinite before it is first seen."""
    frames = np.arange(values.shape[-2], dtype=float)[:, None]
    return frames - np.maximum.accumulate(np.where(np.isnan(values), -np.inf, frames), axis=-2)


def hold(values: np.ndarray) -> np.ndarray:
    """Repeat the last value seen through each gap."""
    frames = np.arange(values.shape[-2])[:, None]
    last_seen = np.maximum.accumulate(np.where(np.isnan(values), 0, frames), axis=-2)
    return np.take_along_axis(values, last_seen, axis=-2)


def typical(values: np.ndarray) -> np.ndarray:
    """The median over the first axis of what was seen, and NaN where nothing was."""
    ordered = np.sort(values, axis=0)  # NaN sorts last. `nanmedian` is ten times slower, and warns.
    seen = np.count_nonzero(~np.isnan(values), axis=0)
    middle = np.stack([np.maximum(seen - 1, 0) // 2, seen // 2])
    return np.take_along_axis(ordered, middle, axis=0).mean(axis=0)


def fill_gaps(values: np.ndarray, *, max_frames: int | np.ndarray) -> np.ndarray:
    """Fill the first `max_frames` of each gap in aligned trials (trial, time, series), from the past.

    Interpolation would carry what happened after a gap back into it. Here a trial goes on from
    where it was last seen, moving as the other trials do at that moment. The rest of a longer gap
    stays NaN: a made-up stretch of motion would be read as technique. `max_frames` may differ by trial.
    """
    filled = values.copy()
    broken = np.isnan(values).any(axis=(0, 1))
    series = values[..., broken]
    usual_path = np.nancumsum(typical(np.diff(series, axis=1, prepend=np.nan)), axis=0)
    age = gap_age(series)
    short = (age > 0) & (age <= np.reshape(max_frames, (-1, 1, 1)))
    filled[..., broken] = np.where(short, usual_path + hold(series - usual_path), series)
    return filled


def interpolate(time: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Draw a line across every gap in `values` (time, series). It looks ahead, so it is not for features."""
    bridged = values.copy()
    missing = np.isnan(values)
    for column in np.flatnonzero(missing.any(axis=0) & ~missing.all(axis=0)):
        seen = ~missing[:, column]
        bridged[:, column] = np.interp(time, time[seen], values[seen, column])
    return bridged
