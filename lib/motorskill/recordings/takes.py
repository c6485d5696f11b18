"""Open the recordings that a trial table names, each once."""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from numpy.typing import ArrayLike

from motorskill.errors import InputError, count
from motorskill.io import arrays
from motorskill.io.recording import Recording
from motorskill.motion.sampling import frame_duration
from motorskill.progress import progress
from motorskill.recordings import naming
from motorskill.recordings.arrays import read_arrays
from motorskill.recordings.plan import Plan
from motorskill.recordings.read import load_recording
from motorskill.recordings.rules import Rule
from motorskill.recordings.settings import MotionSettings

READER_OPTIONS = ("stream", "rate", "unit", "scale", "likelihood", "depth")


class Unusable(Exception):
    """A trial or a whole recording has to be dropped. The message says why."""


@dataclass(frozen=True)
class Take:
    """A recording, with the rows of the trial table that name it."""

    recording: Recording
    file: str
    frame: float  # Seconds between samples.
    rows: list[int]


def open_takes(
    plan: Plan, settings: MotionSettings, recordings: Sequence[Recording] | None = None
) -> Iterator[tuple[list[int], Take | str]]:
    """The rows that share each recording, with that recording or the reason why it cannot be had.

    `recordings` stand in for the file column, one for each row.
    """
    if recordings is not None:
        yield from _one_each(list(plan.table.index), recordings, "the array", settings)
        return
    files = plan.table["file"].tolist()
    rows_of: dict[str | None, list[int]] = {}
    resolved = {path: os.path.realpath(path) if path else None for path in set(plan.paths)}
    for row, path in enumerate(plan.paths):
        rows_of.setdefault(resolved[path], []).append(row)
    for rows in progress(rows_of.values(), "Reading recordings"):
        path, file = plan.paths[rows[0]], files[rows[0]]
        if not any(map(plan.wants, rows)):
            continue
        if path is None:
            yield rows, "file is blank in the table."
            continue
        try:
            held = _read(path, settings)
        except InputError as error:
            yield rows, f"{file}: {' '.join(error.problems)}"
            continue
        if len(held) == 1:
            yield rows, _take(held[0], file, rows, settings)
        else:
            yield from _one_each(rows, held, file, settings)


def _read(path: Path, settings: MotionSettings) -> list[Recording]:
    """A file's recording, or one for each trial of an array."""
    if not os.path.isfile(path):  # noqa: PTH113 (`Path.is_file` raises on a cell too long to be a name)
        # No suggestion: the closest name is another trial's, and thousands of searches take minutes.
        raise InputError(path, "There is no such file. Give its name, ending and all, relative to the table.")
    if path.suffix.lower() in arrays.SUFFIXES:
        return from_array(path, settings)
    options = {key: value for key in READER_OPTIONS if (value := getattr(settings, key)) is not None}
    return [load_recording(path, channels=_channels(settings), **options)]


def from_array(source: Path | ArrayLike, settings: MotionSettings) -> list[Recording]:
    """The trials of an array, in a file or in memory, as the settings describe it."""
    options = {key: getattr(settings, key) for key in ("variable", "rate", "names", "unit")}
    return read_arrays(source, axes=settings.axes or None, channels=_channels(settings), **options)


def _one_each(
    rows: list[int], recordings: Sequence[Recording], file: str, settings: MotionSettings
) -> Iterator[tuple[list[int], Take | str]]:
    if len(rows) != len(recordings):
        raise InputError(
            settings.source,
            f"{file} holds {count(len(recordings), 'trial')}, and the table has {count(len(rows), 'row')} "
            "for it. Give each trial a row, in order, and check the order of the axes.",
        )
    for row, recording in zip(rows, recordings, strict=True):
        yield [row], _take(recording, file, [row], settings)


def _take(recording: Recording, file: str, rows: list[int], settings: MotionSettings) -> Take | str:
    if math.isnan(recording.rate):
        raise InputError(
            settings.source, f'rate: {file} has no clock. Add its frames a second, as in "rate: 30".'
        )
    if len(recording.time) < 2:
        return f"{file} holds only {count(len(recording.time), 'frame')}."
    frame = frame_duration(recording.time)
    if settings.smoothing != "none":
        from motorskill.motion.filters import lowpass

        smooth = lowpass(recording.time, recording.position, rate=1 / frame, kind=settings.smoothing)
        recording = replace(recording, position=smooth)
    return Take(recording, file, frame, rows)


def _channels(settings: MotionSettings) -> list[str]:
    """The names that are channels even where they look like part of a marker."""
    crossed = [event.cross for event in (settings.start, settings.end) if isinstance(event, Rule)]
    named = [*settings.channels, *filter(None, crossed)]
    twins = [other for name in named for other in naming.other_sides(name)] if settings.lateral else []
    return [*named, *twins]
