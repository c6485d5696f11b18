"""Write XDF, the file format of Lab Streaming Layer (github.com/sccn/xdf), as a recorder would."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from motorskill.io import atomic

FILE_HEADER, STREAM_HEADER, SAMPLES, CLOCK_OFFSET, STREAM_FOOTER = 1, 2, 3, 4, 6
OFFSET_INTERVAL = 5.0  # Seconds between clock measurements, as in LabRecorder.


@dataclass(frozen=True)
class Source:
    """A stream to write: `values` (sample, channel) are numbers or text, at `time` on the recorder's clock.

    The file holds the time stamps of the source's own clock, which is `clock_ahead` seconds ahead
    and gains `clock_drift` seconds each second, with the measurements that undo this.
    """

    name: str
    type: str
    labels: Sequence[str]
    time: np.ndarray
    values: np.ndarray
    rate: float = 0.0
    unit: str = ""
    clock_ahead: float = 0.0
    clock_drift: float = 0.0

    @property
    def is_text(self) -> bool:
        return self.values.dtype.kind in "OU"

    def own_clock(self, time: np.ndarray) -> np.ndarray:
        return time + self.clock_ahead + self.clock_drift * time


def write_xdf(path: Path, sources: Sequence[Source]) -> None:
    """Write `sources` as one file."""
    chunks = [_chunk(FILE_HEADER, tostring(_info(version="1.0")))]
    for number, source in enumerate(sources, start=1):
        chunks += [_chunk(tag, struct.pack("<I", number) + content) for tag, content in _contents(source)]
    atomic.write(path, b"".join([b"XDF:", *chunks]))


def _contents(source: Source) -> Iterator[tuple[int, bytes]]:
    yield STREAM_HEADER, _header(source)
    if not len(source.time):
        return
    stamps = source.own_clock(source.time)
    yield SAMPLES, _length(len(stamps)) + _samples(source, stamps)
    for time in np.arange(source.time[0], source.time[-1] + OFFSET_INTERVAL, OFFSET_INTERVAL):
        yield CLOCK_OFFSET, struct.pack("<dd", source.own_clock(time), time - source.own_clock(time))
    footer = _info(first_timestamp=stamps[0], last_timestamp=stamps[-1], sample_count=len(stamps))
    yield STREAM_FOOTER, tostring(footer)


def _header(source: Source) -> bytes:
    info = _info(
        name=source.name,
        type=source.type,
        channel_count=len(source.labels),
        nominal_srate=source.rate,
        channel_format="string" if source.is_text else "float32",
    )
    channels = SubElement(SubElement(info, "desc"), "channels")
    for label in source.labels:
        channel = SubElement(channels, "channel")
        SubElement(channel, "label").text = label
        if source.unit:
            SubElement(channel, "unit").text = source.unit
    return tostring(info)


def _samples(source: Source, stamps: np.ndarray) -> bytes:
    """Each sample is the size of its time stamp, the stamp, and its values."""
    if source.is_text:
        return b"".join(
            struct.pack("<Bd", 8, stamp)
            + b"".join(_length(len(word.encode())) + word.encode() for word in row)
            for stamp, row in zip(stamps, source.values, strict=True)
        )
    rows = np.empty(len(stamps), [("size", "u1"), ("stamp", "<f8"), ("values", "<f4", (len(source.labels),))])
    rows["size"], rows["stamp"], rows["values"] = 8, stamps, source.values
    return rows.tobytes()


def _info(**fields: object) -> Element:
    info = Element("info")
    for name, value in fields.items():
        SubElement(info, name).text = str(value)
    return info


def _chunk(tag: int, content: bytes) -> bytes:
    return _length(2 + len(content)) + struct.pack("<H", tag) + content


def _length(size: int) -> bytes:
    return struct.pack("<BI", 4, size)
