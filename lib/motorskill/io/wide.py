"""Wide tables, as text or Parquet: `time`, then a column for each coordinate and channel."""

import csv
import functools
import io
import re
from collections.abc import Mapping, Sequence
from itertools import filterfalse, islice
from pathlib import Path

import numpy as np

from motorskill.errors import InputError, listing
from motorskill.io import atomic, cells, clock
from motorskill.io.grid import HEADER_ROWS, SEPARATORS, split
from motorskill.io.recording import AXES, Recording
from motorskill.io.text import TextFile, cell, write_rows
from motorskill.io.triplets import COORDINATE, from_columns

SECONDS = {"": 1.0, "s": 1.0, "sec": 1.0, "seconds": 1.0, "ms": 1e-3, "msec": 1e-3, "us": 1e-6, "min": 60.0}
SAMPLE_ROWS = 5000  # How far down to look for a first word in a column that starts blank.
_TIME = re.compile(rf"(?:time|timestamp|t)(?:[_ ]({'|'.join(SECONDS)}))?")
_WORD = re.compile(r"[^\W\d]|:|\d[-/]\d+[-/]")  # A letter, a time of day or a date.
_FRAME = re.compile(r"frames?( ?#|[_ ](number|index))?")


def read_wide(text: TextFile, *, rate: float | None, unit: str | None, channels: Sequence[str]) -> Recording:
    """Read a wide CSV or TSV. Units may follow names in brackets, or fill a row of their own."""
    separator, header = _find_header(text, needs_time=rate is None)
    names, units = _names_and_units(header)
    first = split("".join(text.peek(1, errors="strict")), separator)
    if not any(map(cells.is_number, first)) and not all(map(cells.is_missing, first)):
        units = tuple(own or cell(first, place).strip("()[]-") for place, own in enumerate(units))
        text.skip(1)
        first = split("".join(text.peek(1)), separator)
    words = _word_columns(text, separator, header, first)
    columns = {place: name for place, name in enumerate(names) if name and place not in words}
    if not columns:
        raise InputError(text.path, f"It holds only words, under {listing(header)}. A recording has numbers.")
    values = text.numbers(separator, columns, width=len(header), clocked=_time_column(names) is not None)
    notes = text.notes + _left_out([name for place, name in enumerate(names) if name and place in words])
    kept_units = tuple(units[place] for place in columns)
    return _assemble(
        text.path, values, tuple(columns.values()), kept_units, rate, unit, channels, "wide CSV", notes
    )


def read_parquet(path: Path, *, rate: float | None, unit: str | None, channels: Sequence[str]) -> Recording:
    """Read a Parquet file that has the columns of a wide CSV."""
    import pandas as pd
    import pyarrow as pa

    try:
        frame = pd.read_parquet(path)
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(path, f"It is not a whole Parquet file. Export it again. ({error})") from None
    frame = frame.reset_index(drop=frame.index.name is None or frame.index.name in frame)
    for name in frame.select_dtypes("timedelta"):
        frame[name] = frame[name].dt.total_seconds()
    for name in frame.select_dtypes(["datetime", "datetimetz"]):
        frame[name] = (frame[name] - frame[name].min()).dt.total_seconds()
    numeric = frame.select_dtypes(["number", "bool"])
    names, units = _names_and_units(tuple(map(str, numeric.columns)))
    notes = _left_out([name for name in frame if name not in numeric])
    values = numeric.to_numpy(float, copy=True, na_value=np.nan)
    return _assemble(path, values, names, units, rate, unit, channels, "Parquet", notes)


def write_wide(
    path: Path,
    time: np.ndarray,
    markers: Sequence[str] = (),
    position: np.ndarray | None = None,
    channels: Mapping[str, np.ndarray] | None = None,
    *,
    decimals: int = 6,
) -> None:
    """Write (frames, markers, 3) `position` in metres, and each channel, as a wide CSV."""
    channels = channels or {}
    names = ["time", *(f"{marker}_{axis}" for marker in markers for axis in AXES), *channels]
    coordinates = [] if position is None else [np.reshape(position, (len(time), -1))]
    header = io.StringIO()
    csv.writer(header, lineterminator="\n").writerow(names)
    formats = ["%.6f", *[f"%.{decimals}f"] * (len(names) - 1)]
    values = np.column_stack([time, *coordinates, *channels.values()])
    atomic.write(path, write_rows(header.getvalue(), values, formats, ","))


def _find_header(text: TextFile, *, needs_time: bool) -> tuple[str, tuple[str, ...]]:
    """Move past the row of column names, and return its separator and cells."""
    for n in range(1, HEADER_ROWS):
        lines = text.peek(n, errors="strict")
        separator, header, has_time = _as_header(lines[-1] if lines else "")
        if has_time:
            text.skip(n)
            return separator, header
    filled = [index for index, line in enumerate(lines) if line.strip()]
    if not filled:
        raise InputError(text.path, "It is empty. Export the recording again.")
    separator, header, _ = _as_header(lines[filled[0]])
    if needs_time or any(map(cells.is_number, header)):
        raise _no_time(text.path, [name[:30] for name in header])
    text.skip(filled[0] + 1)
    return separator, header


@functools.lru_cache  # A study's thousands of files have one header.
def _as_header(line: str) -> tuple[str, tuple[str, ...], bool]:
    separator = max(SEPARATORS, key=line.count)
    header = tuple(map(cells.clean, split(line, separator)))
    # "Time, 10:32" among the export details above a table is not its header.
    filled = list(filter(None, header))
    is_detail = len(filled) < 2 or (len(filled) == 2 and filled[1][0].isdigit())
    return separator, header, not is_detail and _time_column(_names_and_units(header)[0]) is not None


@functools.lru_cache
def _names_and_units(header: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    pairs = [cells.split_unit(title) for title in header]
    return tuple(name for name, _ in pairs), tuple(unit for _, unit in pairs)


@functools.lru_cache
def _time_column(names: tuple[str, ...]) -> tuple[int, str] | None:
    """The place of the time column, and the unit in a name such as "time_ms"."""
    matches = [
        (place, match) for place, name in enumerate(names) if (match := _TIME.fullmatch(cells.fold(name)))
    ]
    matches.sort(key=lambda found: found[1][0] != "time")
    return (matches[0][0], matches[0][1][1] or "") if matches else None


def _word_columns(text: TextFile, separator: str, header: tuple[str, ...], first: list[str]) -> set[int]:
    """Columns of labels, such as a phase or a comment, which have words and never a number."""
    words = set()
    for place in _plain_columns(header):
        if not cells.is_number(cell(first, place)):
            entries = (cell(split(line, separator), place) for line in text.peek(SAMPLE_ROWS))
            sample = list(islice(filterfalse(cells.is_missing, entries), 20))
            if sample and all(map(_WORD.search, sample)) and not any(map(cells.is_number, sample)):
                words.add(place)
    return words


@functools.lru_cache
def _plain_columns(header: tuple[str, ...]) -> list[int]:
    names, _ = _names_and_units(header)
    return [place for place, name in enumerate(names) if name and not COORDINATE.fullmatch(name)]


def _left_out(names: Sequence[str]) -> list[str]:
    return [f"Columns of text were left out: {listing(names)}."] if names else []


def _no_time(path: Path, names: Sequence[str]) -> InputError:
    problem = "It is in no known format, and has no column of numbers named time"
    remedy = "A wide table has `time` in seconds, or else needs `rate`, and columns such as Wrist_x."
    return InputError(path, f"{problem}: it starts with {listing(names, limit=6)}. {remedy}")


def _assemble(
    path: Path,
    values: np.ndarray,
    names: tuple[str, ...],
    units: tuple[str, ...],
    rate: float | None,
    unit: str | None,
    channels: Sequence[str],
    format: str,
    notes: list[str],
) -> Recording:
    if found := _time_column(names):
        place, time_unit = found[0], cells.fold(units[found[0]] or found[1])
        if time_unit not in SECONDS:
            raise InputError(path, f'Time is in "{time_unit}". Give it in s or ms.')
        time, rate = clock.from_column(path, values[:, place] * SECONDS[time_unit])
        values = values[:, 1:] if place == 0 else np.delete(values, place, axis=1)
        names, units = names[:place] + names[place + 1 :], units[:place] + units[place + 1 :]
    elif rate is None:
        raise _no_time(path, names)
    else:
        counters = [place for place, name in enumerate(names) if _FRAME.fullmatch(cells.fold(name))]
        frames = values[:, counters[0]] if counters else np.arange(len(values), dtype=float)
        time, _ = clock.from_frames(path, frames, np.full(len(values), np.nan), rate)
    return from_columns(
        path, time, rate, values, names, units, unit=unit, channels=channels, format=format, notes=notes
    )
