"""The parts of the motion (markers, angles, channels) with short gaps filled, and which to keep."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import xarray as xr

from motorskill.io.recording import AXES
from motorskill.motion.angles import CLUSTER_ANGLES
from motorskill.motion.gaps import fill_gaps
from motorskill.motion.sampling import SAME_INSTANT, backward_difference
from motorskill.recordings.align import Aligned
from motorskill.recordings.joints import joint_angles
from motorskill.recordings.settings import MotionSettings
from motorskill.recordings.trials import ANGLES, CHANNELS, MARKERS

# A part is left out when it would cost more than this share of the trials: a half if the user asked
# for it, and less if it came by default.
NAMED_COST, DEFAULT_COST = 0.5, 0.2
JUDGED_SESSION = 10  # Trials. In a shorter session, losing half of them says little about a marker.


@dataclass(frozen=True)
class Part:
    """One marker, angle or channel in the window. Gaps too long to fill are still NaN."""

    name: str
    quantities: tuple[str, str]
    unit: str
    values: np.ndarray  # (trial, time, axis)
    rates: np.ndarray

    @property
    def lost(self) -> np.ndarray:
        """The trials that this part would cost."""
        return np.isnan(self.values).any(axis=(1, 2))

    @property
    def axes(self) -> Sequence[str]:
        size = self.values.shape[-1]
        return AXES[:size] if self.quantities == MARKERS else CLUSTER_ANGLES if size > 1 else [""]


def make_parts(aligned: Aligned, sessions: Sequence[np.ndarray], settings: MotionSettings) -> list[Part]:
    """The markers (relative to the origin), angles and channels of a study, with their rates of change."""

    def part(name: str, quantities: tuple[str, str], unit: str, series: np.ndarray) -> Part:
        values = fill(series, aligned, sessions, settings)
        # A gap hides one more difference than it hides frames.
        rates = fill(backward_difference(series, aligned.step), aligned, sessions, settings, more=1)
        # A window that opens with its recording has no earlier frame to differ from.
        return Part(name, quantities, unit, values, np.nan_to_num(rates, copy=False))

    origin = aligned.point([settings.origin]) if settings.origin else 0.0
    channels = enumerate(aligned.channels.items())
    return [
        *(part(name, MARKERS, aligned.unit, aligned.point([name]) - origin) for name in aligned.analysed),
        *(
            part(name, ANGLES, "deg", angle)
            for name, angle in joint_angles(aligned, sessions, settings).items()
        ),
        *(part(name, CHANNELS, unit, aligned.signal[..., [column]]) for column, (name, unit) in channels),
    ]


def fill(
    series: np.ndarray,
    aligned: Aligned,
    sessions: Sequence[np.ndarray],
    settings: MotionSettings,
    more: int = 0,
) -> np.ndarray:
    """The window of `series` (trial, frame, ...), with gaps of `max_gap` and `more` frames filled."""
    flat = series.reshape(*series.shape[:2], -1)
    window = flat[:, aligned.lead :].copy()
    broken = np.isnan(window).any(axis=(1, 2))
    longest = np.floor(settings.max_gap / aligned.step + SAME_INSTANT) + more
    for rows in sessions:
        if broken[rows].any():
            window[rows] = fill_gaps(flat[rows], max_frames=longest[rows])[:, aligned.lead :]
    return window.reshape(*window.shape[:2], *series.shape[2:])


def without_costly(
    parts: list[Part], sessions: Sequence[np.ndarray], settings: MotionSettings
) -> tuple[list[Part], list[Part]]:
    """The parts to keep, and those to leave out so that they do not cost the study its trials."""
    lost = np.column_stack([part.lost for part in parts])
    named = {MARKERS: settings.markers is not None, ANGLES: True, CHANNELS: bool(settings.channels)}
    by_default = np.array([not named[part.quantities] for part in parts])
    # A trial in which everything is lost is no evidence against any one part.
    judged = lost[~lost.all(axis=1)]
    costly = judged.sum(axis=0) > np.where(by_default, DEFAULT_COST, NAMED_COST) * len(judged)
    for rows in sessions:
        failed = lost[rows].mean(axis=0) > NAMED_COST
        if len(rows) >= JUDGED_SESSION and failed.mean() <= 0.5:
            costly |= failed & by_default
    # Many markers that each cost a few trials can cost most of them together.
    for worst in np.argsort(-judged.sum(axis=0), kind="stable")[: len(parts) // 2]:
        if judged[:, by_default & ~costly].any(axis=1).sum() > NAMED_COST * len(judged):
            costly[worst] |= by_default[worst]
    costly &= ~costly.all()
    return list(compress(parts, ~costly)), list(compress(parts, costly))


def as_features(parts: list[Part], kept: np.ndarray, time: xr.DataArray) -> xr.DataArray:
    """The `kept` trials as (trial, time, feature): positions, velocities, angles and so on."""
    blocks, labels = [], []
    for quantities in (MARKERS, ANGLES, CHANNELS):
        for is_rate, quantity in enumerate(quantities):
            for part in (part for part in parts if part.quantities == quantities):
                blocks.append(part.rates if is_rate else part.values)
                unit = f"{part.unit}/s" if is_rate and part.unit else part.unit
                labels += [(part.name, axis, quantity, unit) for axis in part.axes]
    values = np.concatenate(blocks, axis=-1)
    values = values if kept.all() else values[kept]
    names = ("marker", "axis", "quantity", "unit")
    coords = {
        name: ("feature", list(column)) for name, column in zip(names, zip(*labels, strict=True), strict=True)
    }
    return xr.DataArray(values, {"time": time, **coords}, ("trial", "time", "feature"), "motion")


def body_positions(
    parts: list[Part], aligned: Aligned, sessions: Sequence[np.ndarray], settings: MotionSettings
) -> dict[str, np.ndarray]:
    """The analysed markers and their origin, on the lab's axes."""
    markers = {part.name: part.values for part in parts if part.quantities == MARKERS}
    if markers and settings.origin:
        return {
            name: fill(aligned.point([name]), aligned, sessions, settings)
            for name in [*markers, settings.origin]
        }
    return markers


def as_body(body: dict[str, np.ndarray], kept: np.ndarray, aligned: Aligned) -> xr.DataArray:
    """The `kept` trials as (trial, time, marker, axis)."""
    axes = list(AXES[: aligned.position.shape[-1]])
    values = np.empty((kept.sum(), len(aligned.time), len(body), len(axes)))
    for column, position in enumerate(body.values()):
        values[:, :, column] = position[kept]
    coords = {"time": aligned.time, "marker": np.array(list(body), dtype=str), "axis": axes}
    return xr.DataArray(values, coords, ("trial", "time", "marker", "axis"), "body", {"units": aligned.unit})
