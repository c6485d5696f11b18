"""TRC marker files, as Cortex, OpenSim and Pose2Sim write them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from motorskill.errors import InputError
from motorskill.io import atomic, clock
from motorskill.io.points import METRES, axis_columns, blank_false_zeros, kind_of, to_metres
from motorskill.io.recording import Recording
from motorskill.io.text import TextFile, cell, header_number, write_rows
from motorskill.io.text_block import WHITESPACE

HEADER_LINES = 7  # Five, and room for blank ones.
_KEYS = "DataRate CameraRate NumFrames NumMarkers Units OrigDataRate OrigDataStartFrame OrigNumFrames"


def read_trc(text: TextFile, *, unit: str | None) -> Recording:
    """Read the first `NumMarkers` named markers. Unnamed values at the end of a row are ignored."""
    lines = text.peek(HEADER_LINES)
    labels = next((index for index, line in enumerate(lines) if line.lstrip().lower().startswith("frame")), 0)
    if labels < 2:
        raise InputError(text.path, 'Its header has no "Frame#" row of marker names. Export it again.')
    separator = next((mark for mark in "\t," if mark in lines[labels]), WHITESPACE)
    keys, values = (line.replace(separator, " ").split() for line in lines[labels - 2 : labels])
    header = dict(zip(map(str.lower, keys), values, strict=False))
    names = _names(lines[labels], separator, header_number(header.get("nummarkers")))
    text.skip(labels + (2 if "x" in cell(lines, labels + 1).lower() else 1))
    if separator == "\t" and "\t" not in "".join(text.peek(3)):
        separator = WHITESPACE

    columns = {0: "Frame#", 1: "Time"} | axis_columns(names, 2)
    table = text.numbers(separator, columns, promised=header_number(header.get("numframes")))
    time, rate = clock.from_frames(text.path, table[:, 0], table[:, 1], header_number(header.get("datarate")))
    position = table[:, 2:].reshape(len(table), len(names), 3)
    notes = text.notes
    blank_false_zeros(position, notes)
    stated = header.get("units", "")
    unit = to_metres(text.path, position, stated if stated.isalpha() else unit, notes)
    kinds = tuple("virtual" if name.startswith("V_") else kind_of(name) for name in names)
    return Recording(time, rate, names, position, unit, kinds, format="TRC", notes=tuple(notes))


def write_trc(
    path: Path,
    time: np.ndarray,
    markers: Sequence[str],
    position: np.ndarray,
    *,
    unit: str = "mm",
    decimals: int | None = None,
) -> None:
    """Write (frames, markers, 3) `position`, given in metres, by default to a hundredth of a millimetre."""
    n = len(time)
    rate = f"{(n - 1) / (time[-1] - time[0]):.8g}"
    first = round(time[0] * float(rate)) + 1
    decimals = round(5 + np.log10(METRES[unit])) if decimals is None else decimals
    header: list[Sequence[object]] = [
        ["PathFileType", 4, "(X/Y/Z)", path.name],
        _KEYS.split(),
        [rate, rate, n, len(markers), unit, rate, first, n],
        ["Frame#", "Time", *(f"{marker}\t\t" for marker in markers)],
        ["", "", *(f"{axis}{index + 1}" for index in range(len(markers)) for axis in "XYZ")],
        [],
    ]
    lines = "".join("\t".join(map(str, row)) + "\n" for row in header)
    values = np.column_stack([first + np.arange(n), time, np.reshape(position, (n, -1)) / METRES[unit]])
    formats = ["%d", "%.6f", *[f"%.{decimals}f"] * (3 * len(markers))]
    atomic.write(path, write_rows(lines, values, formats, "\t"))


def _names(line: str, separator: str, stated: float) -> tuple[str, ...]:
    cells = [name.strip() for name in line.split(None if separator == WHITESPACE else separator)[2:]]
    if any(cells[1::3]) or any(cells[2::3]):
        names = list(filter(None, cells))
    else:  # Each name stands over its own columns, so a blank one keeps its place.
        names = [name or f"*{index + 1}" for index, name in enumerate(cells[::3]) if any(cells[3 * index :])]
    return tuple(names[: int(stated)] if stated < len(names) else names)
