"""True sample times from time columns that were rounded, and from frame numbers."""

import math
from pathlib import Path

import numpy as np

from motorskill.errors import InputError, count

FINEST_ROUNDING = 6  # Decimals. Finer rounding does not show in a velocity.
SLACK = 1.02  # On a rounding error, for floating point and a rate that is itself fitted.
STEADY_SAMPLES = 20  # Fewer would give a line about as unsure as the stamps.
JUMP = 1.5  # A step of more frames than this has lost one.


def from_frames(path: Path, frames: np.ndarray, stated: np.ndarray, rate: float) -> tuple[np.ndarray, float]:
    """Times and rate of an export that has frame numbers, a time column and a rate in its header.

    Frame over rate is exact, so it is used wherever the time column is only its rounded copy.
    """
    if not len(frames) or math.isnan(rate):
        return from_column(path, stated)
    if not (frames[1:] > frames[:-1]).all() or not np.isfinite(frames[-1]):
        frames = np.arange(len(frames), dtype=float)
    if np.isnan(stated).all() or (len(stated) > 1 and (stated == stated[0]).all()):
        return (frames - min(frames[0], 1)) / rate, rate
    exact = _on_grid(frames, stated, rate, _resolution(stated))
    if exact is not None:
        return exact, rate
    time, found = from_column(path, stated)
    return time, rate if math.isclose(found, rate, rel_tol=0.01) else found


def from_column(path: Path, stated: np.ndarray) -> tuple[np.ndarray, float]:
    """Times and nominal rate from a time column alone. Truly uneven times stay as they are."""
    if len(stated) < 2:
        raise InputError(path, f"It has {count(len(stated), 'row')} of data, too few to show any motion.")
    steps = stated[1:] - stated[:-1]
    shortest, longest = steps.min(), steps.max()
    if shortest > 0 and longest - shortest < 1e-9:
        return stated.copy(), float(f"{len(steps) / (stated[-1] - stated[0]):.9g}")
    if shortest >= 0 and 0 < longest < math.inf and (repaired := _unround(stated, steps)):
        return repaired
    if not (shortest > 0 and longest < math.inf):
        raise InputError(path, _disorder(stated, steps))
    return stated.copy(), float(f"{1 / np.median(steps):.4g}")


def steadied(stamps: np.ndarray, rate: float) -> np.ndarray:
    """Arrival times of a steadily clocked device, without their jitter.

    Each stretch between dropouts is put on its own line, unless that moves a sample by half a frame.
    """
    time = stamps.copy()
    for stretch in np.split(time, np.flatnonzero(np.diff(time) * rate > JUMP) + 1):
        if len(stretch) >= STEADY_SAMPLES:
            frames = np.arange(len(stretch))
            line = stretch[0] + np.polyval(np.polyfit(frames, stretch - stretch[0], 1), frames)
            if np.abs(line - stretch).max() < 0.5 / rate:
                stretch[:] = line
    return time


def jumps(time: np.ndarray, rate: float) -> np.ndarray:
    """The seconds that pass in each step where frames are absent."""
    steps = time[1:] - time[:-1]
    return steps[steps * rate > JUMP]


def shortfall(promised: float, found: int) -> list[str]:
    """A note, if a header counts more frames than the file has."""
    return (
        [f"The header counts {promised:,.0f} frames, but the file holds {found:,}."]
        if promised > found
        else []
    )


def _resolution(stated: np.ndarray) -> float:
    """The last decimal place that the column uses."""
    digits = np.rint(np.fmax(np.abs(np.modf(stated[:1000])[0]), 0) * 10**FINEST_ROUNDING).astype(np.int64)
    common = int(np.gcd.reduce(digits))
    zeros = max(n for n in range(FINEST_ROUNDING + 1) if common % 10**n == 0)
    return 10.0 ** (zeros - FINEST_ROUNDING)


def _on_grid(frames: np.ndarray, stated: np.ndarray, rate: float, resolution: float) -> np.ndarray | None:
    """Evenly clocked times that round to `stated`, if there are any."""
    offsets = stated - frames / rate
    low, high = offsets.min(), offsets.max()
    if not high - low <= resolution * SLACK:
        return None
    whole = np.rint((low + high) / 2 * rate)  # Most clocks start on a frame.
    if max(high - whole / rate, whole / rate - low) <= resolution * SLACK / 2 and high - low > 1e-9:
        return (frames + whole) / rate
    return frames / rate + (low + high) / 2 if high - low > 1e-9 else stated.copy()


def _unround(stated: np.ndarray, steps: np.ndarray) -> tuple[np.ndarray, float] | None:
    resolution = _resolution(stated)
    if steps.max() < JUMP * steps.min():  # The usual case: no frame is lost, and the rate is whole.
        whole = round(len(steps) / (stated[-1] - stated[0]))
        if whole and (time := _on_grid(np.arange(len(stated)), stated, whole, resolution)) is not None:
            return time, float(whole)
    usual = np.abs(steps - np.median(steps)) <= resolution * SLACK
    if steps.min() > 0 and np.mean(steps > resolution * SLACK) < 0.1:
        return None  # One frame to the last decimal place: the few longer steps are lost frames.
    if not usual.any() or not (step := steps[usual].mean()):
        return None
    frames = np.concatenate([[0], np.cumsum(np.where(usual, 1, np.rint(steps / step).clip(1)))])
    centred = frames - frames.mean()
    fitted = float(centred @ centred / (centred @ stated))
    for rate in (round(fitted), round(fitted * 1.001) / 1.001, fitted):  # Video runs at 30 / 1.001 Hz.
        if rate and (time := _on_grid(frames, stated, rate, resolution)) is not None:
            return time, float(rate)
    return None


def _disorder(stated: np.ndarray, steps: np.ndarray) -> str:
    if not np.isfinite(stated).all():
        return f"Data row {np.argmin(np.isfinite(stated)) + 1} has no time. Fill it in, or delete the row."
    index = np.argmax(steps <= 0)
    return (
        f"Time goes from {stated[index]:g} to {stated[index + 1]:g} at data row {index + 2}, and it must "
        "rise. Keep one take in each file, with one row for each instant."
    )
