"""Vicon Nexus's CSV export: blocks of events, devices, model outputs and trajectories."""

import re
from dataclasses import dataclass, replace

import numpy as np

from motorskill.errors import InputError, did_you_mean
from motorskill.io import clock
from motorskill.io.grid import SEPARATORS, split
from motorskill.io.points import METRES, blank_false_zeros, kind_of, to_metres, unit_name
from motorskill.io.recording import Kind, Recording
from motorskill.io.text import TextFile, cell, header_number, header_time

TITLES = ("Events", "Devices", "Joints", "Model Outputs", "Segments", "Trajectories", "Objects")
_DERIVED = re.compile(r"\|.*\||.*'|.*Count")  # Magnitudes, velocities and counts of trajectories.


@dataclass(frozen=True)
class _Column:
    owner: str  # A marker, device or model output.
    component: str
    unit: str


@dataclass(frozen=True)
class _Block:
    title: str
    rate: float
    columns: list[_Column]
    frames: np.ndarray
    subframes: np.ndarray
    values: np.ndarray


def read_vicon(text: TextFile, *, stream: str | None, unit: str | None) -> Recording:
    """Read trajectories, with every other block as channels at the same frames.

    The `stream` "analog" is the devices alone, at their own rate.
    """
    blocks, events = _read_blocks(text)
    devices = [block for block in blocks if block.title == "Devices"]
    if stream and (stream.lower() not in ("analog", "devices") or not devices):
        raise InputError(
            text.path, f'It has no stream "{stream}". {did_you_mean(stream, ["analog"][: len(devices)])}'
        )
    if not blocks:
        raise InputError(
            text.path, f"It holds {len(events)} events and no data. Export its trajectories too."
        )
    if stream or len(devices) == len(blocks):
        recording = _devices(text, devices)
    else:
        recording = _frames(text, blocks, unit)
    return replace(
        recording,
        events=tuple(row[2] for row in events),
        event_time=np.array([header_time(row[3]) for row in events]),
        contexts=tuple("" if row[1] == "General" else row[1] for row in events),
        format="Vicon CSV",
    )


def _read_blocks(text: TextFile) -> tuple[list[_Block], list[list[str]]]:
    blocks, events = [], []
    title = ""
    while lines := text.peek(5):
        separator = max(SEPARATORS, key="".join(lines).count)
        rows = [split(line, separator) for line in lines]
        if len(rows) == 5 and rows[3][0] == "Frame" and rows[0][0]:
            text.skip(5)
            blocks.append(_read_block(text, rows, separator))
            title = ""
            continue
        if title == "Events" and len(rows[0]) > 3 and rows[0][2] and rows[0][:2] != ["Subject", "Context"]:
            events.append(rows[0])  # Subject, context, name, seconds.
        title = rows[0][0] if not any(rows[0][1:]) and not rows[0][0][:1].isdigit() else title
        text.skip(1)
    return [block for block in blocks if len(block.frames)], events


def _read_block(text: TextFile, rows: list[list[str]], separator: str) -> _Block:
    title, rate, owners, components, units = rows
    columns, owner = {}, ""
    for place in range(2, len(components)):
        owner = cell(owners, place) or owner
        if components[place] and not (_DERIVED.fullmatch(owner) or _DERIVED.fullmatch(components[place])):
            columns[place] = _Column(owner, components[place], unit_name(cell(units, place)))
    names = {place: f"{column.owner} {column.component}" for place, column in columns.items()}
    table = text.numbers(separator, {0: "Frame", 1: "Sub Frame"} | names, until_blank=True)
    if np.isnan(header_number(rate[0])) or not np.isfinite(table[:, 0]).all():
        raise InputError(text.path, f"Its {title[0]} block lacks a rate or frame numbers. Export it again.")
    subframes = np.nan_to_num(table[:, 1])
    return _Block(
        title[0], header_number(rate[0]), list(columns.values()), table[:, 0], subframes, table[:, 2:]
    )


def _devices(text: TextFile, devices: list[_Block]) -> Recording:
    block = max(devices, key=lambda block: block.rate)
    samples = (block.frames - 1) * (block.subframes.max() + 1) + block.subframes
    time, rate = clock.from_frames(text.path, samples, samples / block.rate, block.rate)
    return Recording(
        time,
        rate,
        channels=tuple(_channel_names(block.columns, device=True)),
        signal=block.values,
        channel_units=tuple(column.unit for column in block.columns),
        notes=tuple(text.notes),
    )


def _frames(text: TextFile, blocks: list[_Block], unit: str | None) -> Recording:
    main = max(blocks, key=lambda block: (block.title == "Trajectories", block.title != "Devices"))
    time, rate = clock.from_frames(text.path, main.frames, (main.frames - 1) / main.rate, main.rate)
    markers, kinds, coordinates, stated, channels, units, signals = [], [], [], [], [], [], []
    for block in blocks:
        values = _at_frames(block, main.frames)
        starts = _points(block)
        places = [start + offset for start in starts for offset in range(3)]
        others = sorted(set(range(len(block.columns))) - set(places))
        markers += [block.columns[start].owner for start in starts]
        kinds += [_kind(block.title, block.columns[start].owner) for start in starts]
        stated += [block.columns[start].unit for start in starts]
        coordinates.append(values.take(places, axis=1))
        channels += _channel_names(
            [block.columns[place] for place in others], device=block.title == "Devices"
        )
        units += [block.columns[place].unit for place in others]
        signals.append(values.take(others, axis=1))
    position = np.hstack(coordinates).reshape(len(time), len(markers), 3)
    notes = list(text.notes)
    blank_false_zeros(position, notes)
    return Recording(
        time,
        rate,
        markers=tuple(markers),
        unit=to_metres(text.path, position, next(filter(None, stated), unit), notes),
        position=position,
        kinds=tuple(kinds),
        channels=tuple(channels),
        signal=np.hstack(signals),
        channel_units=tuple(units),
        notes=tuple(notes),
    )


def _at_frames(block: _Block, frames: np.ndarray) -> np.ndarray:
    """A block's first sample in each of `frames`, and NaN where it has none."""
    if np.array_equal(block.frames, frames):
        return block.values
    rows = np.searchsorted(block.frames, frames).clip(max=len(block.frames) - 1)
    return np.where((block.frames[rows] == frames)[:, None], block.values[rows], np.nan)


def _points(block: _Block) -> list[int]:
    """Where each position starts: a marker's X, Y, Z, or a segment's or object's TX, TY, TZ."""
    wanted = {"Trajectories": "XYZ", "Segments": "TXTYTZ", "Objects": "TXTYTZ"}.get(block.title)
    return [
        start
        for start, column in enumerate(block.columns)
        if "".join(other.component for other in block.columns[start : start + 3]) == wanted
        and column.unit in ("", *METRES)
    ]


def _kind(title: str, name: str) -> Kind:
    return "virtual" if title == "Segments" else "rigid body" if title == "Objects" else kind_of(name)


def _channel_names(columns: list[_Column], *, device: bool) -> list[str]:
    """A device is a prefix, so that "Fz" finds "Plate 1 - Force:Fz" where there is only one plate."""
    if not device:
        return [f"{column.owner}_{column.component.lower()}" for column in columns]
    return [f"{column.owner}:{column.component}" for column in columns]
