"""C3D files: points, model outputs, analog channels and events.

Parsed here with NumPy: of the two libraries for it, one crashes the interpreter on some ordinary
files and the other refuses others.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from motorskill.errors import InputError, count, listing
from motorskill.io.c3d_contents import Contents, read_contents
from motorskill.io.c3d_parameters import BLOCK, REAL, Parameters, decode
from motorskill.io.points import blank_false_zeros, kind_of, to_metres, unit_name
from motorskill.io.recording import AXES, Kind, Recording

# Models store these among the points. Each has a list of labels and, in the singular, a unit.
QUANTITIES = {"ANGLE": "deg", "FORCE": "N", "MOMENT": "Nmm", "POWER": "W", "SCALAR": "", "REACTION": ""}
POSE_VALUES = 17  # A segment's 4 × 4 matrix by columns, and how reliable it is.


def read_c3d(path: Path, *, stream: str | None, unit: str | None) -> Recording:
    """Read points, with analog channels as they stand at each frame.

    The `stream` "analog" is those channels at their own rate, and "segments" is the origins of
    the segment poses that markerless systems store.
    """
    data = path.read_bytes()
    with np.errstate(invalid="ignore", over="ignore"):  # Gaps may hold any bit pattern.
        file = read_contents(path, data)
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


def _points(file: Contents, unit: str | None) -> Recording:
    parameters, (n, n_points, _) = file.parameters, file.points.shape
    labels = [name or f"*{i + 1}" for i, name in enumerate(parameters.texts("POINT:LABELS", n_points))]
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


def _analog(file: Contents, samples: int) -> Recording:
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
    labels = parameters.texts("ANALOG:LABELS", n_channels)
    rate = file.frames.rate
    return replace(
        file.frames,
        time=(file.frames.time[:, None] + np.arange(samples) / (rate * per_frame)).ravel(),
        rate=rate * samples,
        channels=tuple(label or f"analog {index + 1}" for index, label in enumerate(labels)),
        signal=(stored - offset[:n_channels])
        * (scale[:n_channels] * parameters.number("ANALOG:GEN_SCALE", 1)),
        channel_units=tuple(map(unit_name, parameters.texts("ANALOG:UNITS", n_channels))),
    )


def _segments(file: Contents, data: bytes, unit: str | None) -> Recording:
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
        markers=tuple(parameters.texts("ROTATION:LABELS", n_segments)),
        unit=to_metres(file.path, position, unit, notes),
        position=position,
        kinds=tuple("rigid body" for _ in range(n_segments)),
        notes=tuple(notes),
    )
