"""Where a C3D file keeps things: its frames, its clock and its events."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from motorskill.errors import InputError
from motorskill.io import clock
from motorskill.io.c3d_parameters import BLOCK, INTEGER, REAL, Parameters, decode, read_parameters
from motorskill.io.recording import Recording

LARGEST_WORD = 0xFFFF  # Where the header's frame numbers stop.
HEADER_EVENTS = 18


@dataclass(frozen=True)
class Contents:
    """A file's data as stored, before any scale is applied."""

    path: Path
    parameters: Parameters
    points: np.ndarray  # (frames, points, 4): x, y, z and a residual that is negative in a gap.
    analog: np.ndarray  # (frames, samples in a frame, channels)
    scale: float  # Of points stored as integers; negative where they are reals.
    frames: Recording  # The clock and events, without data.


def read_contents(path: Path, data: bytes) -> Contents:
    """Locate everything in the bytes of a file. One that was cut short gives its whole frames."""
    try:
        parameters = read_parameters(data)
    except ValueError as error:
        raise InputError(path, f"It is not a whole C3D file: {error}. Export it again.") from None
    words = decode(data[:BLOCK], INTEGER, parameters.processor).astype(np.uint16).tolist()
    reals = decode(data[:BLOCK], REAL, parameters.processor).tolist()
    n_points, n_analog, first, last = words[1:5]
    scale = parameters.number("POINT:SCALE", reals[3])
    rate = parameters.number("POINT:RATE", reals[5])
    start = (int(words[8] or parameters.number("POINT:DATA_START")) - 1) * BLOCK
    if not (1e-3 < rate < 1e7 and np.isfinite(scale) and BLOCK < start <= len(data)):
        raise InputError(path, "It is not a whole C3D file: it has no rate or no data. Export it again.")

    stored = decode(memoryview(data)[start:], REAL if scale < 0 else INTEGER, parameters.processor)
    width = 4 * n_points + n_analog
    first, counts = _frame_range(parameters, first, last)
    n = _frames_present(stored, width, counts) if width else min(max(counts, default=0), len(data))
    rows = stored[: n * width].reshape(n, width)
    n_channels = int(parameters.number("ANALOG:USED", n_analog // max(words[9], 1)))
    shape = (n_analog // n_channels, n_channels) if 0 < n_channels <= n_analog else (0, 0)
    analog = rows[:, 4 * n_points :][:, : shape[0] * shape[1]].reshape(n, *shape)

    notes = tuple(clock.shortfall(max(counts, default=0), n))
    frames = Recording((first - 1 + np.arange(n)) / rate, rate, up=_up(parameters), format="C3D", notes=notes)
    frames = _with_events(frames, parameters, data, words[150])
    return Contents(path, parameters, rows[:, : 4 * n_points].reshape(n, n_points, 4), analog, scale, frames)


def _frame_range(parameters: Parameters, first: int, last: int) -> tuple[int, list[int]]:
    """The number of the first frame, and each count of frames that did not overflow its field."""
    counts = [last - first + 1 if last < LARGEST_WORD else 0]
    counts += [int(parameters.number(f"POINT:{name}")) for name in ("FRAMES", "LONG_FRAMES")]
    start, end = (parameters.numbers(f"TRIAL:ACTUAL_{at}_FIELD", unsigned=True) for at in ("START", "END"))
    if len(start) == len(end) == 2 and np.isfinite([start, end]).all():
        long_first, long_last = (int(low + high * (LARGEST_WORD + 1)) for low, high in (start, end))
        counts.append(long_last - long_first + 1)
        first = long_first if first in (LARGEST_WORD, start[0]) else first
    return max(first, 1), [n for n in counts if n > 0 and n != LARGEST_WORD]


def _frames_present(stored: np.ndarray, width: int, counts: list[int]) -> int:
    """The largest count that the data bears out; failing that, all frames before the padding."""
    room = len(stored) // width
    fitting = [n for n in counts if n <= room]
    # Some writers let a count wrap round past 65,535.
    if fitting and room - max(fitting) <= LARGEST_WORD:
        return max(fitting)
    filled = np.flatnonzero(stored[: room * width].reshape(room, width).any(axis=1))
    return int(filled[-1]) + 1 if len(filled) else 0


def _up(parameters: Parameters) -> str | None:
    """The axis that the file asks viewers to draw upward."""
    match = re.fullmatch(r"[+-]?[xyz]", parameters.text("POINT:Y_SCREEN").lower())
    return match[0].lstrip("+") if match else None


def _with_events(frames: Recording, parameters: Parameters, data: bytes, n_in_header: int) -> Recording:
    """Event times count from the capture's first frame, as `time` does, however the file was cropped."""
    stamps = parameters.numbers("EVENT:TIMES")
    times = 60 * stamps[0:-1:2] + stamps[1::2]
    used = int(parameters.number("EVENT:USED")) if "EVENT:USED" in parameters.values else len(times)
    labels = parameters.texts("EVENT:LABELS")[: min(used, len(times))]
    if not labels and n_in_header <= HEADER_EVENTS:  # Older files keep their events there.
        times = decode(data[304:376], REAL, parameters.processor).astype(float)
        labels = [data[396 + 4 * n :][:4].decode("ascii", "replace").strip(" \0") for n in range(n_in_header)]
    times = times[: len(labels)]
    # An event marked on a frame is stored with seven digits, and must not fall just before that frame.
    on_frame = np.rint(times * frames.rate) / frames.rate
    times = np.where(np.isclose(times, on_frame, rtol=2e-7, atol=0), on_frame, times)
    sides = parameters.texts("EVENT:CONTEXTS", len(labels))
    contexts = tuple("" if side.lower() == "general" else side for side in sides)
    return replace(frames, events=tuple(labels), event_time=times, contexts=contexts)
