"""Qualisys Track Manager's TSV exports: 3D markers, 6D rigid bodies, and analog or force data."""

import re

import numpy as np

from motorskill.errors import InputError
from motorskill.io import clock
from motorskill.io.cells import is_missing, is_number
from motorskill.io.points import axis_columns, kind_of, to_metres
from motorskill.io.recording import Recording
from motorskill.io.text import TextFile, cell, header_number

BODY_VALUES = 16  # Position, three angles, a residual and a rotation matrix.
_KEY = re.compile(r"[A-Z][A-Z_0-9]{4,}")
_COUNTERS = ("frame", "sample", "time")


def read_qualisys(text: TextFile, *, unit: str | None) -> Recording:
    """Read an export with or without its optional column names, frame numbers and times.

    The file states no unit, and the software writes millimetres. A lost marker is 0, 0, 0 or NULL.
    """
    header, events, titles = _read_header(text)
    first = "".join(text.peek(1)).rstrip("\t").split("\t")
    bodies = header.get("BODY_NAMES", [])
    names = bodies or header.get("MARKER_NAMES", [])
    lead = _leading_columns(titles, first, len(names), bool(bodies))
    coordinates, channels = axis_columns(names, lead), {}
    if bodies:
        stride = BODY_VALUES + (not cell(first, lead + BODY_VALUES).strip())  # An empty column may part them.
        coordinates = axis_columns(bodies, lead, stride=stride)
        angles = [title.split()[-1] for title in titles[lead + 3 : lead + 6] if title] or ["1", "2", "3"]
        channels = {
            lead + stride * index + 3 + offset: f"{body}_{angle}"
            for index, body in enumerate(bodies)
            for offset, angle in enumerate(angles)
        }
    elif not names:
        labels = titles[lead:] or header.get("CHANNEL_NAMES", [])
        channels = {lead + index: label for index, label in enumerate(labels) if label}
    if not coordinates and not channels:
        held = cell(header.get("DATA_INCLUDED", []), 0) or "unnamed"
        raise InputError(
            text.path, f"It holds {held} data, and no markers. Export 3D or 6D data with its header."
        )

    table = text.numbers("\t", dict(enumerate(["Frame", "Time"][:lead])) | coordinates | channels)
    n, counters = len(table), min(lead, 2)
    frames, stated = table[:, :2].T if counters == 2 else (np.arange(n) + 1.0, np.full(n, np.nan))
    time, rate = clock.from_frames(
        text.path, frames, stated, header_number(cell(header.get("FREQUENCY", []), 0))
    )
    position = table[:, counters : counters + len(coordinates)].reshape(n, len(names), 3)
    signal = table[:, counters + len(coordinates) :]
    lost = (position[..., 0] == 0) & (position[..., 1] == 0) & (position[..., 2] == 0)
    position[lost] = np.nan
    if bodies:
        signal[np.repeat(lost, len(channels) // len(bodies), axis=1)] = np.nan
    notes = text.notes + clock.shortfall(header_number(cell(header.get("NO_OF_FRAMES", []), 0)), n)
    types = header.get("TRAJECTORY_TYPES", [])
    return Recording(
        time,
        rate,
        markers=tuple(names),
        unit=to_metres(text.path, position, unit or "mm", notes),
        position=position,
        kinds=tuple(
            "rigid body" if bodies else "virtual" if cell(types, index) == "Virtual" else kind_of(name)
            for index, name in enumerate(names)
        ),
        channels=tuple(channels.values()),
        signal=signal,
        channel_units=("deg" if bodies else "",) * len(channels),
        events=tuple(name for name, _ in events),
        event_time=np.array([moment for _, moment in events]),
        format="Qualisys TSV",
        notes=tuple(notes),
    )


def _read_header(text: TextFile) -> tuple[dict[str, list[str]], list[tuple[str, float]], list[str]]:
    """Move to the data, and return the keyed lines, the events and the column names, if any."""
    header: dict[str, list[str]] = {}
    events, titles = [], []
    for line in iter(lambda: text.peek(1), []):
        row = [entry.strip() for entry in line[0].rstrip().split("\t")]
        if any(row) and (is_number(row[0]) or is_missing(row[0])):
            break
        if row[0] == "EVENT":  # Name, frame, seconds.
            events.append((cell(row, 1), float(np.nan_to_num(header_number(cell(row, 3))))))
        elif _KEY.fullmatch(row[0]) and row[0].lower() not in _COUNTERS:
            header[row[0]] = row[1:]
        elif any(row):
            titles = row
        text.skip(1)
    return header, events, titles


def _leading_columns(titles: list[str], first: list[str], n_names: int, bodies: bool) -> int:
    """How many columns of frame numbers and times come before the data."""
    if titles:
        return sum(
            bool(re.fullmatch(r"frame|sample|time|smpte.*|irig.*|camera ?time.*", t.lower())) for t in titles
        )
    spare = sum(map(bool, first)) - n_names * (BODY_VALUES if bodies else 3)
    # Blank gaps can hide the spare columns, but only a frame number is written without decimals.
    return 2 if first[0].isdigit() and (spare >= 2 or "" in first) else 0
