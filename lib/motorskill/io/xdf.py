"""XDF, as Lab Streaming Layer's recorder writes it: several streams, put on one clock."""

import io
import logging
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from motorskill.errors import InputError, count, did_you_mean, listing
from motorskill.io import clock
from motorskill.io.cells import fold
from motorskill.io.files import reading
from motorskill.io.recording import Recording
from motorskill.io.triplets import from_columns

MAGIC = b"XDF:"
SAMPLES_TAG = 3
MAX_DISORDER = 0.05  # Share of samples. More than this out of order is a clock that was never synchronized.
_POSITION = re.compile(r"(.*?)[_. ]?Position[_. ]?([XYZ])", re.IGNORECASE)

# pyxdf logs remarks on healthy files, which Python would otherwise print.
logging.getLogger("pyxdf").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Stream:
    """One stream, with its time stamps as recorded but on the recording computer's clock."""

    name: str
    type: str
    rate: float  # Nominal; 0 for an irregular stream.
    time: np.ndarray  # (samples,)
    values: np.ndarray  # (samples, channels): floats, or objects that are text.
    labels: tuple[str, ...]
    units: tuple[str, ...]
    notes: tuple[str, ...] = ()

    @property
    def is_text(self) -> bool:
        return self.values.dtype == object

    @property
    def is_events(self) -> bool:
        """Whether its samples are marks, as text or as numeric codes."""
        return self.is_text or (not self.rate and fold(self.type) in ("marker", "markers", "events"))

    def __str__(self) -> str:
        return f'"{self.name}" ({self.type or "no type"}, {count(len(self.time), "sample")})'


def read_streams(path: Path) -> list[Stream]:
    """Every stream in a file. One that was cut short gives what it has up to there."""
    import pyxdf

    with reading(path):
        data = path.read_bytes()
    if not data.startswith(MAGIC):
        raise InputError(path, "It is not an XDF file. Use the file that LabRecorder saved.")
    end = _whole_chunks(data)
    notes = (f"The file is damaged or cut short after {end / len(data):.0%} of its length.",) * (
        end < len(data)
    )
    try:
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            # pyxdf's dejittering spreads samples over dropouts, which moves them by up to seconds.
            found, _ = pyxdf.load_xdf(io.BytesIO(data[:end]), dejitter_timestamps=False)
            return [_stream(raw, notes) for raw in found]
    except Exception as error:  # pyxdf has no error type of its own.
        raise InputError(path, f"It is a damaged XDF file ({error}). Record or copy it again.") from None


def choose_stream(streams: Sequence[Stream], wanted: str, source: str | Path) -> Stream:
    """The one stream with this name, or else of this type. An empty twin does not count."""
    for field in ("name", "type"):
        matches = [stream for stream in streams if fold(getattr(stream, field)) == fold(wanted)]
        matches = [stream for stream in matches if len(stream.time)] or matches
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise InputError(
                source, f'"{wanted}" fits {listing(matches)}. Set `stream` to a name that only one has.'
            )
    hint = did_you_mean(wanted, [stream.name for stream in streams])
    raise InputError(source, f'It has no stream with the name or type "{wanted}". {hint}')


def read_xdf(path: Path, *, stream: str | None, unit: str | None, channels: Sequence[str]) -> Recording:
    """One stream as a recording, with the marks of all marker streams as its events."""
    streams = read_streams(path)
    chosen = choose_stream(streams, stream, path) if stream else _only_motion(streams, path)
    recording = stream_recording(chosen, path, unit=unit, channels=channels)
    if others := [other for other in streams if other is not chosen and not other.is_events]:
        recording = replace(recording, notes=(*recording.notes, f"Also in the file: {listing(others)}."))
    return with_events(recording, streams)


def with_events(recording: Recording, streams: Sequence[Stream]) -> Recording:
    """The recording with each mark in `streams` as an event, at the very time it was stamped."""
    marks = [
        (value.strip() if stream.is_text else f"{value:g}", time)
        for stream in streams
        if stream.is_events
        for time, sample in zip(stream.time, stream.values, strict=True)
        for value in sample
        if value != ""
    ]
    return replace(
        recording, events=tuple(name for name, _ in marks), event_time=np.array([t for _, t in marks])
    )


def stream_recording(
    stream: Stream, path: Path, *, unit: str | None = None, channels: Sequence[str] = ()
) -> Recording:
    """A loaded stream of numbers as markers and channels, by its channels' labels and units."""
    if stream.is_text or not len(stream.time):
        held = "text, which is read as events" if len(stream.time) else "nothing"
        raise InputError(path, f"The stream {stream} holds {held}. Choose a stream of numbers.")
    stamps = np.where(np.isfinite(stream.time), stream.time, -np.inf)
    in_order = stamps > np.maximum.accumulate(np.append(-np.inf, stamps[:-1]))
    notes = list(stream.notes)
    if late := int(np.count_nonzero(~in_order)):
        if late > MAX_DISORDER * len(stamps):
            problem = f"{late:,} time stamps of {stream} are no later than earlier ones"
            raise InputError(path, f"{problem}, and the file has no clock offsets that mend them.")
        notes.append(f"{count(late, 'sample')} stamped out of order had to be left out.")
    time = stamps[in_order]
    rate = stream.rate or (clock.from_column(path, time)[1])
    time = clock.steadied(time, rate) if stream.rate else time
    values = stream.values[in_order]
    return from_columns(
        path,
        time,
        rate,
        values,
        stream.labels,
        stream.units,
        unit=unit,
        channels=channels,
        format="XDF",
        notes=notes,
    )


def _only_motion(streams: list[Stream], path: Path) -> Stream:
    numeric = [stream for stream in streams if len(stream.time) and not stream.is_events]
    candidates = [stream for stream in numeric if fold(stream.type) in ("mocap", "position")] or numeric
    if len(candidates) == 1:
        return candidates[0]
    if candidates:
        raise InputError(
            path, f"It holds several streams: {listing(numeric)}. Set `stream` to a name or type."
        )
    raise InputError(path, f"It holds no samples of motion, only {listing(streams) or 'a header'}.")


def _whole_chunks(data: bytes) -> int:
    """Where the last sound chunk ends. pyxdf trusts lengths, and a false one can exhaust memory."""

    def length_at(start: int) -> tuple[int, int]:
        size = data[start] if start < len(data) else 0
        value = int.from_bytes(data[start + 1 : start + 1 + size], "little")
        return value if size in (1, 4, 8) else len(data), start + 1 + size

    at = len(MAGIC)
    while at < len(data):
        length, content = length_at(at)
        if length < 2 or content + length > len(data):
            break
        if data[content] == SAMPLES_TAG and length_at(content + 6)[0] > length:
            break
        at = content + length
    return at


def _stream(raw: dict[str, Any], notes: tuple[str, ...]) -> Stream:
    info = raw["info"]
    n_channels = int(_text(info, "channel_count"))
    described = (_child(_child(info, "desc"), "channels").get("channel", []) + [{}] * n_channels)[:n_channels]
    kind = object if _text(info, "channel_format") == "string" else float
    units = [_text(channel or {}, "unit") for channel in described]
    return Stream(
        name=_text(info, "name"),
        type=_text(info, "type"),
        rate=max(float(_text(info, "nominal_srate")), 0.0),
        time=raw["time_stamps"],
        values=np.array(raw["time_series"], dtype=kind).reshape(len(raw["time_stamps"]), n_channels),
        labels=tuple(
            _label(channel or {}) or f"channel {index + 1}" for index, channel in enumerate(described)
        ),
        units=tuple("" if fold(unit) in ("unknown", "none", "n/a", "na") else unit for unit in units),
        notes=notes,
    )


def _label(channel: dict[str, Any]) -> str:
    """A channel's label, or NAME_x where XDF's motion capture metadata says that it is a coordinate."""
    label = _text(channel, "label")
    owner = _text(channel, "marker") or _text(channel, "object")
    if owner and (match := _POSITION.fullmatch(_text(channel, "type"))):
        return f"{owner}_{match[2].lower()}"
    if match := _POSITION.fullmatch(label):
        return f"{match[1] or 'Position'}_{match[2].lower()}"
    return label


def _child(node: dict[str, Any], name: str) -> dict[str, Any]:
    child = next(iter(node.get(name, [])), None)
    return child if isinstance(child, dict) else {}


def _text(node: dict[str, Any], name: str) -> str:
    child = next(iter(node.get(name, [])), None)
    return child.strip() if isinstance(child, str) else ""
