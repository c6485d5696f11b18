"""What a modules study analyses: joint angles, channels or marker positions, frame by frame."""

from dataclasses import dataclass

import numpy as np

from motorskill.errors import InputError, count, did_you_mean
from motorskill.io.names import distinct, find
from motorskill.modules.settings import Settings
from motorskill.recordings.trials import Trials

MIN_FRAMES = 3  # One for each phase of a temporal module.
MAX_VALUES = 100_000  # In one trial's window: 100 series of 1,000 frames.
MAX_FRAMES = 2000  # The motion-relevant temporal modules cost the cube of this.


@dataclass(frozen=True)
class Series:
    """`values` is (trial, joint, frame), with a name and a unit for each joint.

    `time` is in seconds up to the event, or in percent of the window, as `time_unit` says. `height` is
    that of the `parabola` marker, if there is one: (trial, frame) in metres.
    """

    values: np.ndarray
    names: list[str]
    units: list[str]
    time: np.ndarray
    time_unit: str
    height: np.ndarray | None


def select_series(data: Trials, settings: Settings) -> Series:
    """Angles, channels and marker positions. Rates of change add nothing to these."""
    motion = data.features("angle", "signal", "position")
    _check_size(motion.sizes["feature"], motion.sizes["time"], settings)
    names = zip(motion["marker"].values, motion["axis"].values, strict=True)
    return Series(
        values=np.ascontiguousarray(motion.values.swapaxes(1, 2)),
        names=list(distinct([f"{marker} {axis}".strip() for marker, axis in names])),
        units=motion["unit"].values.tolist(),
        time=motion["time"].values,
        time_unit=motion["time"].attrs["units"],
        height=_height(data, settings.parabola, settings) if settings.parabola else None,
    )


def _check_size(n_series: int, n_frames: int, settings: Settings) -> None:
    holds = f"window: it holds {count(n_frames, 'frame')} of {count(n_series, 'series', 'series')}"
    if n_frames < MIN_FRAMES:
        raise InputError(settings.source, f"{holds}, and modules need {MIN_FRAMES} frames. Make it longer.")
    if n_frames > MAX_FRAMES or n_frames * n_series > MAX_VALUES:
        limits = f"the limits are {MAX_FRAMES:,} frames and {MAX_VALUES:,} values"
        raise InputError(settings.source, f'{holds}; {limits}. Add "frames: 100", or name fewer series.')


def _height(data: Trials, marker: str, settings: Settings) -> np.ndarray:
    markers = data.body["marker"].values.tolist()
    index = find(marker, markers)
    if index is None:
        problem = f'"{marker}" is no usable marker. {did_you_mean(marker, markers)}'
    elif data.up is None or data.up[-1] not in data.body["axis"]:
        problem = 'it needs the vertical axis. Add "up: y" or "up: z".'
    elif data.body.attrs["units"] != "m":
        problem = 'it needs positions in metres. Add "unit" or "scale".'
    else:
        height = data.body.isel(marker=index).sel(axis=data.up[-1]).values
        return -height if data.up.startswith("-") else height
    raise InputError(settings.source, f"parabola: {problem}")
