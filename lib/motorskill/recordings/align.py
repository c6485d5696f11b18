"""Put every trial's cut on one clock, under one set of names, as a right-hander's."""

import math
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import xarray as xr

from motorskill.errors import InputError, listing
from motorskill.io.cells import fold
from motorskill.io.names import bare_names
from motorskill.motion import angles
from motorskill.motion.gaps import typical
from motorskill.motion.sampling import resample
from motorskill.progress import progress
from motorskill.recordings import naming, timing
from motorskill.recordings.cut import Contents, Cut
from motorskill.recordings.settings import MotionSettings

MAX_VALUES = 250_000_000  # Trials x frames x coordinates. Loading holds about five such arrays.
WHOLE_RATE = 2e-4  # A rate this near a whole number is that number. 59.94 Hz is five times further.


@dataclass(frozen=True)
class Aligned:
    """The cut trials on one clock, gaps and all. The first `lead` frames come before the window."""

    time: xr.DataArray  # Of the window.
    lead: int
    step: np.ndarray  # (trial,) seconds a frame
    analysed: list[str]  # The markers that are features. Others serve as origin, or for angles.
    markers: list[str]
    position: np.ndarray  # (trial, frame, marker, axis)
    unit: str
    up: str | None
    channels: dict[str, str]  # With their units.
    signal: np.ndarray  # (trial, frame, channel)
    height: np.ndarray  # (trial, frame, outcome)

    def point(self, markers: Sequence[str]) -> np.ndarray:
        """A marker, or the midpoint of several: (trial, frame, axis)."""
        return self.position[:, :, [self.markers.index(name) for name in markers]].mean(axis=2)


def align(cuts: Sequence[Cut], mirrored: np.ndarray, settings: MotionSettings) -> Aligned:
    """Resample the cuts, of which `mirrored` are left-handers'. What a file lacks is NaN."""
    files = [cut.contents for cut in cuts]
    models = [file for file, left in zip(files, mirrored, strict=True) if not left]
    analysed, markers, channels = _names(files, models or files, mirrored, settings)
    time, step = _clock(cuts, settings)
    lead = min(math.ceil(settings.max_gap / step.min()), len(time)) + 2
    axes = max((cut.position.shape[2] for cut in cuts if cut.contents.markers), default=3)
    shape = len(cuts), lead + len(time)
    if math.prod(shape) * (len(markers) * axes + len(channels)) > MAX_VALUES:
        problem = f"{len(cuts):,} trials of {len(time):,} frames hold more than {MAX_VALUES:,} values"
        raise InputError(settings.source, f'{problem}. Name fewer markers, or add "frames: 60".')

    position = np.full((*shape, len(markers), axes), np.nan)
    signal = np.full((*shape, len(channels)), np.nan)
    height = np.empty((*shape, len(settings.heights)))
    marker_names = _by_side(markers, (file.markers for file in files))
    channel_names = _by_side(channels, (file.channels for file in files))
    for trial, cut in enumerate(progress(cuts, "Aligning trials")):
        at = np.arange(1 - shape[1], 1) * step[trial]
        file, left = cut.contents, bool(mirrored[trial])
        for target, values, wanted, among in [
            (position, cut.position, marker_names[left], file.markers),
            (signal, cut.signal, channel_names[left], file.channels),
            (height, cut.height, tuple(settings.heights), tuple(settings.heights)),
        ]:
            ours, theirs = naming.match(wanted, among)
            if ours:
                even = resample(cut.time, values[:, theirs].reshape(len(values), -1), at, frame=file.frame)
                target[trial][:, ours] = even.reshape(len(at), len(ours), *values.shape[2:])

    units = _settle_channels(signal, channels, files, mirrored, settings)
    if mirrored.any() and markers and settings.lateral:
        _mirror(position[..., timing.axis_index(settings.lateral, position, settings)], mirrored)
    unit = _one("unit", {file.unit: file.file for file in files if file.markers}, settings) or "m"
    up = settings.up or _one("up", {file.up: file.file for file in files if file.up}, settings)
    return Aligned(time, lead, step, analysed, markers, position, unit, up, units, signal, height)


def _names(
    files: list[Contents], models: list[Contents], mirrored: np.ndarray, settings: MotionSettings
) -> tuple[list[str], list[str], list[str]]:
    """The markers to analyse, all markers needed, and the channels. Defaults follow the `models`."""
    held_markers, held_channels = _union(f.markers for f in files), _union(f.channels for f in files)
    channels = [part for name in settings.channels for part in naming.channel_group(name, held_channels)]
    problems = [
        f"{key}: {naming.not_in(name, files[0].file, listed)}"
        for key, wanted, held, listed in [
            *(
                (key, named, held_markers, files[0].all_markers)
                for key, named in settings.markers_by_key.items()
            ),
            ("channels", channels, held_channels, files[0].all_channels),
        ]
        for name in wanted
        if naming.locate(naming.twin(name, held) if mirrored.all() else name, held) is None
    ]
    analysed = _in_most([file.body for file in models]) if settings.markers is None else settings.markers
    if settings.markers is None and not (analysed or channels or settings.angles):
        channels = _in_most([file.channels for file in models])
    if settings.origin:
        analysed = [name for name in analysed if naming.locate(settings.origin, (name,)) is None]
    if not (analysed or channels or settings.angles):
        problems.append("markers: the recordings share nothing to analyse. Name markers, channels or angles.")
    for name in settings.mirror or []:
        if naming.locate(name, options := (*settings.outcomes, *channels)) is None:
            problems.append(f"mirror: {naming.not_in(name, 'outcomes or channels', options)}")
    if problems:
        raise InputError(settings.source, problems)
    return analysed, list(dict.fromkeys([*analysed, *settings.named_markers])), list(dict.fromkeys(channels))


def _union(lists: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(_spellings(lists).values())


def _spellings(lists: Iterable[tuple[str, ...]]) -> dict[str, str]:
    """Each name of some lists once, as it is first spelled."""
    first: dict[str, str] = {}
    for listed in dict.fromkeys(lists):
        for name in listed:
            first.setdefault(fold(name), name)
    return first


def _in_most(lists: list[tuple[str, ...]]) -> list[str]:
    """The names that at least half of the lists hold."""
    uses: Counter[str] = Counter()
    for listed, times in Counter(lists).items():
        uses.update(dict.fromkeys(map(fold, listed), times))
    return [name for key, name in _spellings(lists).items() if 2 * uses[key] >= len(lists)]


def _by_side(wanted: list[str], held: Iterable[tuple[str, ...]]) -> dict[bool, tuple[str, ...]]:
    """The names to look for in a right-hander's file (False) and in a left-hander's (True)."""
    known = _union(tuple(bare_names(listed)) for listed in dict.fromkeys(held))
    return {False: tuple(wanted), True: tuple(naming.twin(name, known) for name in wanted)}


def _clock(cuts: Sequence[Cut], settings: MotionSettings) -> tuple[xr.DataArray, np.ndarray]:
    """The window's times, at the usual rate of the recordings, and each trial's seconds a frame."""
    rate = 1 / statistics.median_high(cut.contents.frame for cut in cuts)
    rate = round(rate) if abs(rate - round(rate)) < WHOLE_RATE * rate else rate
    durations = np.array([cut.duration for cut in cuts])
    length = float(np.median(durations) if settings.start else durations.min())
    frames = settings.frames or round(length * rate)
    if frames < 2:
        raise InputError(
            settings.source, f"window: {length:g} s is under two frames at {rate:.4g} Hz. Lengthen it."
        )
    if settings.start:
        percent = np.arange(1, frames + 1) * 100 / frames
        return xr.DataArray(
            percent, dims="time", attrs={"units": "%", "step": 100 / frames}
        ), durations / frames
    step = length / frames if settings.frames else 1 / rate
    time = xr.DataArray(np.arange(1 - frames, 1) * step, dims="time", attrs={"units": "s", "step": step})
    return time, np.full(len(cuts), step)


def _settle_channels(
    signal: np.ndarray,
    channels: list[str],
    files: list[Contents],
    mirrored: np.ndarray,
    settings: MotionSettings,
) -> dict[str, str]:
    """Mirror the lateral channels and put all trials of an angle on one turn, in place. Gives the units."""
    kinds = {(file.channels, file.channel_units, file.turns): file for file in files}.values()
    units = {}
    for column, name in enumerate(channels):
        places = [
            (file, place) for file in kinds if (place := naming.locate(name, file.channels)) is not None
        ]
        stated = {file.channel_units[place]: file.file for file, place in places if file.channel_units[place]}
        units[name] = _one(f"the unit of {name}", stated, settings) or ""
        if naming.locate(name, tuple(settings.mirror or ())) is not None:
            signal[mirrored, :, column] *= -1
        if turn := max((file.turns[place] for file, place in places), default=0):
            signal[..., column] = angles.same_turn(signal[..., column], turn)
    return units


def _mirror(lateral: np.ndarray, mirrored: np.ndarray) -> None:
    """Reflect left-handers' lateral coordinates in place, so that they stand where the others do."""
    lateral[mirrored] *= -1
    if not mirrored.all():
        apart = typical(lateral[~mirrored, -1]) - typical(lateral[mirrored, -1])
        lateral[mirrored] += np.nan_to_num(typical(apart))


def _one(what: str, stated: dict[str, str], settings: MotionSettings) -> str | None:
    """The one value that the files state, given each with a file that does."""
    if len(stated) > 1:
        examples = listing(f"{value} in {file}" for value, file in stated.items())
        remedy = {"unit": 'Add "scale" or "unit".', "up": 'If one is misstated, add "up".'}.get(what, "")
        raise InputError(
            settings.source,
            f"The recordings differ in {what}: {examples}. Export them alike. {remedy}".strip(),
        )
    return next(iter(stated), None)
