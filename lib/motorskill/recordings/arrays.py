"""A whole study held in one array, from a file or from a notebook, as one recording a trial."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from motorskill.errors import InputError, count, listing
from motorskill.io import arrays
from motorskill.io.cells import fold
from motorskill.io.recording import AXES, Recording
from motorskill.io.triplets import from_columns

LAYOUTS = (("trial", "time", "channel"), ("trial", "time", "marker", "axis"))
_SYNONYMS = {
    "frame": "time",
    "sample": "time",
    "joint": "channel",
    "axe": "axis",
    "axi": "axis",
    "xyz": "axis",
}
_EXAMPLE = "such as [trial, channel, time] or [trial, time, marker, axis]"


def read_arrays(
    source: str | Path | ArrayLike,
    *,
    variable: str | None = None,
    axes: Sequence[str] | None = None,
    rate: float | None = None,
    names: Sequence[str] | None = None,
    unit: str | None = None,
    channels: Sequence[str] = (),
) -> list[Recording]:
    """Split an array into trials, each with the events "start" and "end".

    `source` is a .mat, .npz or .npy file with the array `variable`, or the array itself. `axes`
    names its axes in order: time, then channel or else marker and axis, and trial if there are
    several. A DataArray's own dimensions and labels serve as `axes` and `names`. Channels named
    like Wrist_x, Wrist_y, Wrist_z become a marker. Trials padded with NaN end at their last sample.
    """
    path = Path(source if isinstance(source, str | Path) else "the array")
    if isinstance(source, str | Path):
        if not axes:
            remedy = f"To use one, set `variable`, `rate`, and its `axes` in order, {_EXAMPLE}."
            raise InputError(path, f"It holds {arrays.contents(path)}. {remedy}")
        source = arrays.read_variable(path, variable)
    labels = getattr(source, "indexes", {})
    names = names or next(
        (list(map(str, labels[dim])) for dim in ("channel", "marker") if dim in labels), None
    )
    values = _arranged(path, source, axes or getattr(source, "dims", ()))
    n_trials, n_frames = values.shape[:2]
    columns = _column_names(path, values.shape[2:], names)
    values = values.reshape(n_trials * n_frames, len(columns))
    # All trials are judged together, so that they agree on the unit and on which columns are markers.
    whole = from_columns(
        path,
        np.tile(np.arange(n_frames) / (rate or 1), n_trials),
        rate or math.nan,
        values,
        columns,
        [""] * len(columns),
        unit=unit,
        channels=channels,
        format="array",
    )
    present = ~np.isnan(values).all(axis=1).reshape(n_trials, n_frames)
    lengths = n_frames - np.argmax(present[:, ::-1], axis=1)
    return [_trial(whole, slice(k * n_frames, k * n_frames + length)) for k, length in enumerate(lengths)]


def _arranged(path: Path, source: ArrayLike, axes: Sequence[str]) -> np.ndarray:
    """The array in the order of one of `LAYOUTS`."""
    try:
        values = np.asarray(source, dtype=float)
    except (TypeError, ValueError):
        raise InputError(path, "It is not an array of numbers. Pad shorter trials with NaN.") from None
    singular = [fold(axis).removesuffix("s") for axis in axes]
    given = [_SYNONYMS.get(axis, axis) for axis in singular]
    shape = " × ".join(map(str, values.shape))
    if values.ndim > len(given):
        values = values.squeeze()  # MATLAB gives even a vector two axes.
    if values.ndim != len(given) or not values.size:
        problem = f"The array is {shape}, but `axes` has {count(len(given), 'name')}"
        raise InputError(path, f"{problem}. Name each axis in order, {_EXAMPLE}.")
    layout = LAYOUTS["marker" in given and "axis" in given]
    if "time" not in given or len(set(given)) < len(given) or not set(given) <= set(layout):
        raise InputError(path, f"`axes` is {listing(axes)}. It needs time once, in an order {_EXAMPLE}.")
    absent = [axis for axis in layout if axis not in given]
    values = values.reshape(values.shape + (1,) * len(absent))
    values = values.transpose([(given + absent).index(axis) for axis in layout])
    return np.where(np.isinf(values), np.nan, values)


def _column_names(path: Path, shape: tuple[int, ...], names: Sequence[str] | None) -> list[str]:
    noun = "channel" if len(shape) == 1 else "marker"
    names = list(names or (f"{noun} {index + 1}" for index in range(shape[0])))
    if len(names) != shape[0]:
        problem = f"`names` has {count(len(names), 'name')} for {count(shape[0], noun)}"
        raise InputError(path, f"{problem}. Check them, and the order of `axes`.")
    if len(shape) == 1:
        return names
    if shape[1] not in (2, 3):
        raise InputError(
            path, f"Each marker has {shape[1]} coordinates, not 2 or 3. Check the order of `axes`."
        )
    return [f"{name}_{axis}" for name in names for axis in AXES[: shape[1]]]


def _trial(whole: Recording, rows: slice) -> Recording:
    time = whole.time[rows]
    return replace(
        whole,
        time=time,
        position=whole.position[rows],
        signal=whole.signal[rows],
        events=("start", "end"),
        event_time=time[[0, -1]],
    )
