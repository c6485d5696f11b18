"""Qualisys Track Manager's TSV exports: 3D markers, 6D rigid bodies, and analog or force data."""

import math
import re
from dataclasses import dataclass, field
from itertools import takewhile

import numpy as np

from motorskill.errors import InputError
from motorskill.io import clock
from motorskill.io.cells import is_missing, is_number
from motorskill.io.points import axis_columns, kind_of, to_metres
from motorskill.io.recording import Kind, Recording
from motorskill.io.text import TextFile, cell, header_number, header_time

BODY_VALUES = 16  # Position, three angles, a residual and a rotation matrix.
_KEY = re.compile(r"(?!FRAME$|SAMPLE$)[A-Z][A-Z_0-9]{4,}")
_CLOCK_TITLE = re.compile(r"frame|sample|time|(smpte|irig|camera ?time).*", re.IGNORECASE)


@dataclass(frozen=True)
class _Header:
    keyed: dict[str, list[str]] = field(default_factory=dict)
    events: list[list[str]] = field(default_factory=list)  # Name, frame and seconds.
    titles: list[str] = field(default_factory=list)  # Of the columns, which an export may leave out.

    def __getitem__(self, key: str) -> list[str]:
        return self.keyed.get(key, [])

    def number(self, *keys: str) -> float:
        return header_number(next((self[key][0] for key in keys if self[key]), ""))


def read_qualisys(text: TextFile, *, rate: float | None, unit: str | None) -> Recording:
    """Read an export with or without its optional column names, frame numbers and times.

    The file states no unit, and the software writes millimetres. A lost marker is 0, 0, 0 or NULL.
    """
    header = _read_header(text)
    names, kinds = _points(header)
    lead, coordinates, channels = _columns(header, names, "".join(text.peek(1)).split("\t"))
    if header["DATA_INCLUDED"] == ["2D"] or not (coordinates or channels):
        held = cell(header["DATA_INCLUDED"], 0) or "its"
        raise InputError(
            text.path, f"It names no markers for {held} data. Export 3D or 6D data with headers."
        )
    counters = {0: "Frame", 1: "Time"} if lead >= 2 else {}
    promised = header.number("NO_OF_FRAMES", "NO_OF_SAMPLES")
    table = text.numbers("\t", counters | coordinates | channels, promised=promised, clocked=bool(counters))

    n, stated_rate = len(table), header.number("FREQUENCY", "CHANNEL_FREQUENCIES")
    frames, stated = table[:, :2].T if counters else (np.arange(float(n)), np.full(n, np.nan))
    if math.isnan(stated_rate) and not counters and not rate:
        raise InputError(text.path, "It has neither a frequency nor a time column. Set `rate`.")
    time, rate = clock.from_frames(
        text.path, frames, stated, stated_rate if stated_rate > 0 else rate or np.nan
    )
    if header.events and not counters:
        text.notes.append(
            "Without a time column, events are right only if the export starts at the first frame."
        )

    position = table[:, len(counters) :][:, : len(coordinates)].reshape(n, len(names), 3)
    signal = table[:, len(counters) + len(coordinates) :]
    lost = (position[..., 0] == 0) & (position[..., 1] == 0) & (position[..., 2] == 0)
    position[lost] = np.nan
    if header["BODY_NAMES"]:
        signal[np.repeat(lost, 3, axis=1)] = np.nan
    return Recording(
        time,
        rate,
        markers=names,
        unit=to_metres(text.path, position, unit or "mm", text.notes),
        position=position,
        kinds=kinds,
        channels=tuple(channels.values()),
        signal=signal,
        channel_units=("deg" if names else "",) * len(channels),
        events=tuple(event[0] for event in header.events),
        event_time=np.array([header_time(event[2]) for event in header.events]),
        format="Qualisys TSV",
        notes=tuple(text.notes),
    )


def _read_header(text: TextFile) -> _Header:
    header = _Header()
    while lines := text.peek(1):
        row = [entry.strip() for entry in lines[0].rstrip().split("\t")]
        if any(row) and (is_number(row[0]) or is_missing(row[0])):
            break
        if row[0] == "EVENT":
            header.events.append([cell(row, place) for place in (1, 2, 3)])
        elif _KEY.fullmatch(row[0]):
            header.keyed[row[0]] = row[1:]
        elif any(row):
            header.titles[:] = row
        text.skip(1)
    return header


def _points(header: _Header) -> tuple[tuple[str, ...], tuple[Kind, ...]]:
    if bodies := header["BODY_NAMES"]:
        return tuple(bodies), tuple("rigid body" for _ in bodies)
    names = tuple(name or f"*{index + 1}" for index, name in enumerate(header["MARKER_NAMES"]))
    types = header["TRAJECTORY_TYPES"]
    return names, tuple("virtual" if cell(types, i) == "Virtual" else kind_of(n) for i, n in enumerate(names))


def _columns(
    header: _Header, names: tuple[str, ...], first: list[str]
) -> tuple[int, dict[int, str], dict[int, str]]:
    """How many columns of frames and times lead a row, and the places of coordinates and channels."""
    bodies, labels = header["BODY_NAMES"], header["CHANNEL_NAMES"]
    if header.titles:
        lead = len(list(takewhile(_CLOCK_TITLE.fullmatch, header.titles)))
    else:  # Only a frame number is written without decimals, but a re-saved file may lose them from others.
        spare = len(first) - (len(names) * (BODY_VALUES if bodies else 3) or len(labels))
        lead = 2 if first[0].strip().isdigit() and spare >= 2 else 0
    if not names:
        return lead, {}, {lead + i: label for i, label in enumerate(header.titles[lead:] or labels) if label}
    if not bodies:
        after = cell(first, lead + 3)  # Each marker may be followed by its type in that frame.
        typed = cell(header.titles, lead + 3).lower().endswith("type") or not (
            is_number(after) or is_missing(after)
        )
        return lead, axis_columns(names, lead, stride=3 + typed), {}
    stride = BODY_VALUES + (not cell(first, lead + BODY_VALUES).strip())  # An empty column may part bodies.
    angles = [cell(header.titles, lead + 3 + n).rpartition(" ")[2] or f"angle{n + 1}" for n in range(3)]
    channels = {
        lead + stride * index + 3 + offset: f"{body}_{angle}"
        for index, body in enumerate(bodies)
        for offset, angle in enumerate(angles)
    }
    return lead, axis_columns(names, lead, stride=stride), channels
