"""C3D files: points, model outputs, analog channels and events.

Parsed here with NumPy: of the two libraries for it, one crashes the interpreter on some ordinary
files and the other refuses others.
"""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from motorskill.errors import InputError, count, listing
from motorskill.io import clock
from motorskill.io.c3d_parameters import BLOCK, INTEGER, REAL, Parameters, decode, read_parameters
from motorskill.io.points import blank_false_zeros, kind_of, to_metres, unit_name
from motorskill.io.recording import AXES, Kind, Recording

LARGEST_WORD = 0xFFFF
# Models store these among the points. Each has a list of labels and, in the singular, a unit.
QUANTITIES = {"ANGLE": "deg", "FORCE": "N", "MOMENT": "Nmm", "POWER": "W", "SCALAR": "", "REACTION": ""}
POSE_VALUES = 17  # A segment's 4 × 4 matrix by columns, and how reliable it is.
HEADER_EVENTS = 18


@dataclass(frozen=True)
class _File:
    path: Path
    parameters: Parameters
    points: np.ndarray  # (frames, points, 4) as stored: x, y, z and a residual that is negative in a gap.
    analog: np.ndarray  # (frames, samples in a frame, channels) as stored.
    scale: float
    frames: Recording  # The clock and events, without data.


def read_c3d(path: Path, *, stream: str | None, unit: str | None) -> Recording:
    """Read points, with analog channels as they stand at each frame.

    The `stream` "analog" is those channels at their own rate, and "segments" is the origins of
    the segment poses that markerless systems store.
    """
    data = path.read_bytes()
    with np.errstate(invalid="ignore", over="ignore"):  # Gaps may hold any bit pattern.
        file = _open(path, data)
        unit = file.parameters.text("POINT:UNITS") or unit
        streams = {
            "points": file.points.size,
            "analog": file.analog.size,
            "segments": file.parameters.number("ROTATION:USED"),
        }
        held = [name for name, size in streams.items() if size]
        if stream and stream.lower() not in held:
            raise InputError(path, f'It has no stream "{stream}". It holds {listing(held) or "nothing"}.')
        match stream.lower() if stream else next(iter(held), "points"):
            case "analog":
                return _analog(file, file.analog.shape[1])
            case "segments" if stream:
                return _segments(file, data, unit)
            case "segments":
                poses = f"the rotations and origins of {count(int(streams['segments']), 'segment')}"
                raise InputError(
                    path, f"It holds no markers, only {poses}. Set `stream: segments` to use them."
                )
        return _points(file, unit)


def _open(path: Path, data: bytes) -> _File:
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
        raise InputError(
            path, "It is not a whole C3D file: it has no frame rate or no data. Export it again."
        )
    n_channels = int(parameters.number("ANALOG:USED", n_analog // max(words[9], 1)))
    if n_channels > 0 and n_analog == LARGEST_WORD:
        n_analog = n_channels * round(parameters.number("ANALOG:RATE") / rate)
    width = 4 * n_points + n_analog
    stored = decode(memoryview(data)[start:], REAL if scale < 0 else INTEGER, parameters.processor)
    first, promised = _frame_range(parameters, first, last)
    n = _frames_present(stored, width, promised) if width else min(max(promised), len(data))
    rows = stored[: n * width].reshape(n, width)
    samples = n_analog // n_channels if 0 < n_channels <= n_analog else 0
    analog = rows[:, 4 * n_points :][:, : samples * n_channels].reshape(
        n, samples, n_channels if samples else 0
    )
    frames = Recording(
        (first - 1 + np.arange(n)) / rate,
        rate,
        up=_up(parameters),
        format="C3D",
        notes=tuple(clock.shortfall(promised[0], n)),
    )
    frames = _with_events(frames, parameters, data, words)
    return _File(path, parameters, rows[:, : 4 * n_points].reshape(n, n_points, 4), analog, scale, frames)


def _frame_range(parameters: Parameters, first: int, last: int) -> tuple[int, list[int]]:
    """The first frame, and each count of frames that the file gives. The header's stops at 65,535."""
    counts = [last - first + 1, parameters.number("POINT:FRAMES"), parameters.number("POINT:LONG_FRAMES")]
    start, end = (
        parameters.numbers(f"TRIAL:ACTUAL_{edge}_FIELD", unsigned=True) for edge in ("START", "END")
    )
    if len(start) == len(end) == 2 and np.isfinite([start, end]).all():
        long_first, long_last = (int(low + high * (LARGEST_WORD + 1)) for low, high in (start, end))
        counts.append(long_last - long_first + 1)
        if first in (LARGEST_WORD, start[0]):
            first = long_first
    elif last == LARGEST_WORD and max(counts) <= LARGEST_WORD:
        counts = [counts[0], 0]  # Nothing says how long it is.
        return max(first, 1), [counts[0], -1]
    return max(first, 1), [max(int(n), 0) for n in counts]


def _frames_present(stored: np.ndarray, width: int, promised: list[int]) -> int:
    """The largest count that the data bears out; failing that, all frames before the padding."""
    room = len(stored) // width
    fitting = max((n for n in promised if n <= room), default=0)
    if fitting and -1 not in promised and (fitting < LARGEST_WORD or fitting == max(promised)):
        return fitting
    filled = np.flatnonzero(stored[: room * width].reshape(room, width).any(axis=1))
    return int(filled[-1]) + 1 if len(filled) else 0


def _up(parameters: Parameters) -> str | None:
    """The axis that the file asks viewers to draw upward."""
    match = re.fullmatch(r"([+-]?)([xyz])", parameters.text("POINT:Y_SCREEN").lower())
    return match[0].lstrip("+") if match else None


def _with_events(frames: Recording, parameters: Parameters, data: bytes, words: list[int]) -> Recording:
    """Event times count from the capture's first frame, as `time` does, however the file was cropped."""
    stamps = parameters.numbers("EVENT:TIMES")
    times = 60 * stamps[0:-1:2] + stamps[1::2]
    labels = parameters.texts("EVENT:LABELS")[: len(times)]
    labels = labels[
        : int(parameters.number("EVENT:USED", len(labels) * ("EVENT:USED" not in parameters.values)))
    ]
    if not labels and words[150] <= HEADER_EVENTS:  # Older files keep up to 18 events in the header.
        times = decode(data[304:376], REAL, parameters.processor).astype(float)
        labels = [data[396 + 4 * n :][:4].decode("ascii", "replace").strip(" \0") for n in range(words[150])]
    sides = _padded(parameters.texts("EVENT:CONTEXTS"), len(labels))
    contexts = tuple("" if side.lower() == "general" else side for side in sides)
    return replace(frames, events=tuple(labels), event_time=times[: len(labels)].round(6), contexts=contexts)


def _points(file: _File, unit: str | None) -> Recording:
    parameters, (n, n_points, _) = file.parameters, file.points.shape
    labels = [
        name or f"*{i + 1}" for i, name in enumerate(_padded(parameters.texts("POINT:LABELS"), n_points))
    ]
    values = file.points[..., :3].astype(float)
    if file.scale > 0:
        values *= file.scale
    values[file.points[..., 3] < 0] = np.nan
    units = {
        label: unit_name(parameters.text(f"POINT:{quantity}_UNITS") or usual)
        for quantity, usual in QUANTITIES.items()
        for label in parameters.texts(f"POINT:{quantity}S")
    }
    outputs = [index for index, label in enumerate(labels) if label in units]
    markers = [label for label in labels if label not in units]
    position = np.delete(values, outputs, axis=1) if outputs else values
    notes = list(file.frames.notes)
    blank_false_zeros(position, notes)
    analog = _analog(file, 1)
    return replace(
        file.frames,
        markers=tuple(markers),
        unit=to_metres(file.path, position, unit, notes),
        position=position,
        kinds=_kinds(markers, parameters),
        channels=(*(f"{labels[index]}_{axis}" for index in outputs for axis in AXES), *analog.channels),
        signal=np.hstack([values[:, outputs].reshape(n, 3 * len(outputs)), analog.signal]),
        channel_units=(*(units[labels[index]] for index in outputs for _ in AXES), *analog.channel_units),
        notes=tuple(notes),
    )


def _kinds(markers: list[str], parameters: Parameters) -> tuple[Kind, ...]:
    """Modelled points are listed as such, or are Plug-in Gait's four for a segment, such as PELO, A, L, P."""
    names = set(markers)
    virtual = set(parameters.texts("POINT:MODELED_MARKERS")) | {n for n in names if "CentreOfMass" in n}
    for name in names:
        if (segment := {name[:-1] + letter for letter in "OALP"}) <= names and name[-2:-1].isalpha():
            virtual |= segment
    return tuple("virtual" if name in virtual else kind_of(name) for name in markers)


def _analog(file: _File, samples: int) -> Recording:
    """The first `samples` analog samples of each frame, in real units."""
    parameters, (n, per_frame, n_channels) = file.parameters, file.analog.shape
    if not file.analog.size:
        return file.frames
    unsigned = parameters.text("ANALOG:FORMAT").upper() == "UNSIGNED"
    stored = file.analog[:, :samples].reshape(n * samples, n_channels)
    if unsigned and stored.dtype.kind == "i":
        stored = stored.astype(np.uint16)
    offset = np.append(parameters.numbers("ANALOG:OFFSET", unsigned=unsigned), np.zeros(n_channels))
    scale = np.append(parameters.numbers("ANALOG:SCALE"), np.ones(n_channels))
    labels = _padded(parameters.texts("ANALOG:LABELS"), n_channels)
    rate = file.frames.rate
    return replace(
        file.frames,
        time=(file.frames.time[:, None] + np.arange(samples) / (rate * per_frame)).ravel(),
        rate=rate * samples,
        channels=tuple(label or f"analog {index + 1}" for index, label in enumerate(labels)),
        signal=(stored - offset[:n_channels])
        * (scale[:n_channels] * parameters.number("ANALOG:GEN_SCALE", 1)),
        channel_units=tuple(map(unit_name, _padded(parameters.texts("ANALOG:UNITS"), n_channels))),
    )


def _segments(file: _File, data: bytes, unit: str | None) -> Recording:
    parameters = file.parameters
    n_segments, ratio = (max(int(parameters.number(f"ROTATION:{name}", 1)), 1) for name in ("USED", "RATIO"))
    start = max(int(parameters.number("ROTATION:DATA_START")) - 1, 0) * BLOCK
    stored = decode(memoryview(data)[start:], REAL, parameters.processor)
    width = ratio * n_segments * POSE_VALUES
    n = min(len(file.frames.time), len(stored) // width)
    if not n:
        raise InputError(file.path, "It stops before its first segment pose. Export it again.")
    poses = stored[: n * width].reshape(n, ratio, n_segments, POSE_VALUES)[:, 0].astype(float)
    position = np.where(poses[..., 16:] < 0, np.nan, poses[..., 12:15])
    notes = list(file.frames.notes)
    return replace(
        file.frames,
        time=file.frames.time[:n],
        markers=tuple(_padded(parameters.texts("ROTATION:LABELS"), n_segments)),
        unit=to_metres(file.path, position, unit, notes),
        position=position,
        kinds=("rigid body",) * n_segments,
        notes=tuple(notes),
    )


def _padded(texts: list[str], n: int) -> list[str]:
    return (texts + [""] * n)[:n]
