"""Ball tracks with a row for each ball in each frame: MOT text, or a table with named columns."""

import itertools
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from motorskill.errors import InputError, listing
from motorskill.io import cells
from motorskill.io.files import reading
from motorskill.io.grid import HEADER_ROWS, read_grid
from motorskill.io.recording import UNKNOWN_UNIT, Recording
from motorskill.io.table import Table, read_table

# Each quantity, and the names that it goes by.
NAMES = {
    "time": ("time", "t", "seconds", "time_s", "time (s)"),
    "frame": ("frame", "frame_id"),
    "ball": ("ball", "id", "ball_id", "track", "track_id"),
    "x": ("x", "bb_left", "left"),
    "y": ("y", "bb_top", "top"),
    "z": ("z",),
    "width": ("bb_width", "width"),
    "height": ("bb_height", "height"),
}
MOT_COLUMNS = ("frame", "id", "left", "top", "width", "height")
MAX_PLACES = 50_000_000  # Frames times balls. An hour at 240 Hz with 7 balls is an eighth of this.
_KNOWN = [name for names in NAMES.values() for name in names]


def read_ball_tracks(path: Path) -> Recording | None:
    """The balls as markers, or None if the file is not laid out with one ball a row.

    Where there is only a frame number, `rate` is NaN and `time` counts frames from the first.
    """
    with reading(path):
        rows = read_grid(path, _known_names).rows
    top = list(itertools.islice(filter(any, rows), HEADER_ROWS))
    if any(_names_a_ball(row) for row in top):
        return _recording(read_table(path, optional=_KNOWN), "ball table")
    if top and all(map(_is_mot_row, top[:2])):
        body = {number: [*row, *[""] * len(MOT_COLUMNS)] for number, row in enumerate(rows, 1) if any(row)}
        columns = tuple(zip(*(row[: len(MOT_COLUMNS)] for row in body.values()), strict=True))
        return _recording(Table(path, MOT_COLUMNS, columns, tuple(body)), "MOT")
    return None


def _known_names(row: Sequence[str]) -> int:
    return len(set(map(cells.fold, row)).intersection(_KNOWN))


def _names_a_ball(row: Sequence[str]) -> bool:
    names = {cells.fold(cell).replace(" ", "_") for cell in row}
    return all(names.intersection(NAMES[quantity]) for quantity in ("ball", "x", "y"))


def _is_mot_row(row: Sequence[str]) -> bool:
    return len(row) >= len(MOT_COLUMNS) and all(map(cells.is_number, row[: len(MOT_COLUMNS)]))


def _recording(table: Table, layout: str) -> Recording:
    found = {
        quantity: next((name for name in names if name in table), "") for quantity, names in NAMES.items()
    }
    clock = found["time"] or found["frame"]
    if not clock:
        raise InputError(
            table.path, f'Add a column "time" in seconds, or "frame". It has {listing(table.columns)}.'
        )
    stamps, labels = table.numbers(clock), table.labels(found["ball"])
    boxes = cells.fold(found["x"]) != "x"
    places = np.column_stack(
        [table.numbers(found[axis]) for axis in ("xy" if boxes else "xyz") if found[axis]]
    )
    if boxes and found["width"] and found["height"]:
        places += np.column_stack([table.numbers(found["width"]), table.numbers(found["height"])]) / 2
    _check_rows(table, clock, stamps, labels)
    time, row = np.unique(stamps, return_inverse=True)
    balls = {label: place for place, label in enumerate(dict.fromkeys(labels))}
    if len(time) * len(balls) > MAX_PLACES:
        raise InputError(
            table.path, f"It has {len(balls):,} balls in {len(time):,} frames. Cut it into shorter files."
        )
    position = np.full((len(time), len(balls), places.shape[1]), np.nan)
    position[row, [balls[label] for label in labels]] = places
    rate = 1 / float(np.median(np.diff(time))) if found["time"] and len(time) > 1 else math.nan
    unit, up = ("px", "-y") if boxes else (UNKNOWN_UNIT, None)
    return Recording(
        time - time[0], rate, tuple(balls), position, unit, up=up, format=layout, notes=table.notes
    )


def _check_rows(table: Table, clock: str, stamps: np.ndarray, labels: list[str]) -> None:
    table.check()
    first: dict[tuple[float, str], int] = {}
    for index, (stamp, label) in enumerate(zip(stamps.tolist(), labels, strict=True)):
        if not math.isfinite(stamp) or not label:
            table.complain(index, f"it needs both a {clock} and a ball. Fill them in, or delete the row.")
        elif (earlier := first.setdefault((stamp, label), index)) != index:
            problem = f'ball "{label}" is at {clock} {stamp:g} in row {table.rows[earlier]} too'
            table.complain(index, f"{problem}. Give each ball its own name, and one row a frame.")
    table.check()
