"""What a recording holds, in words and two short tables."""

import math
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from motorskill.errors import InputError, count, listing
from motorskill.io import arrays, clock, xdf
from motorskill.io.recording import UNKNOWN_UNIT, Recording
from motorskill.recordings.read import load_recording

WIDTH = 100
_UNITS = {"m": "metres", "px": "pixels (set `scale` for metres)", UNKNOWN_UNIT: "not stated (set `unit`)"}


def describe_file(path: Path, *, stream: str | None = None, **options: Any) -> str:
    """`describe` for any file: the variables of a file of arrays, and each stream of an XDF file."""
    if path.suffix.lower() in arrays.SUFFIXES:
        summary = f"{path.name} holds {arrays.contents(path)}."
        return textwrap.fill(f"{summary} A study names one with `variable`, `axes` and `rate`.", WIDTH)
    if path.suffix.lower() == ".xdf" and stream is None:
        return _describe_streams(path, **options)
    return f"{path.name}\n\n{describe(load_recording(path, stream=stream, **options))}"


def describe(recording: Recording) -> str:
    """Rate, length, units, names and gaps, as plain text."""
    facts = _clock_facts(recording)
    if recording.markers:
        facts["Positions"] = f"{recording.position.shape[2]}D, {_UNITS[recording.unit]}"
        facts["Up"] = recording.up or "not stated (set `up` where it matters)"
    sections = [_columns([("Format", recording.format), *facts.items()])]
    if recording.markers:
        gaps = _gaps(np.isnan(recording.position).any(axis=2))
        rows = list(zip(recording.markers, recording.kinds, *gaps, strict=True))
        sections.append(_columns([(count(len(rows), "marker"), "kind", "missing", "longest gap"), *rows]))
    if recording.channels:
        low, high = np.fmin.reduce(recording.signal), np.fmax.reduce(recording.signal)
        ranges = ["" if math.isnan(a) else f"{a:.4g} to {b:.4g}" for a, b in zip(low, high, strict=True)]
        gaps = _gaps(np.isnan(recording.signal))
        lines = list(zip(recording.channels, recording.channel_units, ranges, *gaps, strict=True))
        sections.append(
            _columns([(count(len(lines), "channel"), "unit", "range", "missing", "longest gap"), *lines])
        )
    if recording.events:
        times: dict[str, list[str]] = {}
        for name, time in zip(recording.event_names, recording.event_time, strict=True):
            times.setdefault(textwrap.shorten(name, 60), []).append(f"{time:.3f}")
        events = [(name, listing(moments, limit=5)) for name, moments in times.items()]
        sections.append(_columns([(count(len(recording.events), "event"), "at"), *events]))
    sections += [textwrap.fill(note, WIDTH) for note in recording.notes]
    return "\n\n".join(sections)


def _describe_streams(path: Path, *, unit: str | None = None, **_: Any) -> str:
    streams = xdf.read_streams(path)
    rows = [
        (s.name, s.type, f"{s.rate:g} Hz" if s.rate else "irregular", str(len(s.labels)), f"{len(s.time):,}")
        for s in streams
    ]
    sections = [
        path.name,
        _columns([(count(len(rows), "stream"), "type", "rate", "channels", "samples"), *rows]),
    ]
    for stream in streams:
        if len(stream.time) and not stream.is_events:
            try:
                about = describe(xdf.with_events(xdf.stream_recording(stream, path, unit=unit), streams))
            except InputError as error:
                about = " ".join(error.problems)
            sections += [_columns([("Stream", stream.name)]), about]
    return "\n\n".join(sections)


def _clock_facts(recording: Recording) -> dict[str, str]:
    time, frames = recording.time, count(len(recording.time), "frame")
    if math.isnan(recording.rate):
        return {"Rate": "not stated (set `rate`)", "Length": frames}
    facts = {
        "Rate": f"{recording.rate:.6g} Hz",
        "Length": f"{frames}, {time[-1] - time[0]:.3f} s (from {time[0]:.3f} to {time[-1]:.3f} s)",
    }
    if len(jumps := clock.jumps(time, recording.rate)):
        facts["Jumps"] = f"time skips frames in {count(len(jumps), 'place')}, by up to {jumps.max():.3f} s"
    return facts


def _gaps(missing: np.ndarray) -> tuple[list[str], list[str]]:
    """For each column of (frames, columns) flags, the share that is missing and the longest run."""
    shares, runs = [], []
    for column in missing.T:
        edges = np.flatnonzero(np.diff(column, prepend=False, append=False))
        shares.append(f"{max(column.mean(), 0.001):.1%}" if len(edges) else "none")
        runs.append(count(int(np.max(edges[1::2] - edges[::2])), "frame") if len(edges) else "")
    return shares, runs


def _columns(rows: Sequence[Sequence[str]]) -> str:
    # A name is the file's text, and must not steer the terminal.
    rows = [["".join(filter(str.isprintable, cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
