"""The annotator's file: a scene table that gains a row at a time and loses none."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
from filelock import FileLock

from motorskill.errors import InputError
from motorskill.io import atomic
from motorskill.io.spreadsheet import csv_text
from motorskill.judo.postures import BY_NAME
from motorskill.judo.scenes import FORMAT, read_scene_table

COLUMNS = ("format", "video", "time", "match", "athlete", "gender", "throw", *BY_NAME)
SAME_SCENE = 0.5  # Seconds. Two frames of a video this close are of one throw.
LOCK_WAIT = 10.0  # Seconds to wait for another annotator to finish saving.


def read_annotations(path: Path) -> tuple[pd.DataFrame, np.ndarray]:
    """The saved scenes as text, with any columns added by hand, and their times in seconds."""
    if not path.exists():
        return pd.DataFrame(columns=list(COLUMNS), dtype=str), np.empty(0)
    table = read_scene_table(path)
    rows = pd.DataFrame({column: table.text(column) for column in (*COLUMNS, *table.columns)}, dtype=str)
    times = table.numbers("time")
    table.check()
    rows["time"] = pd.Series(map(time_text, times), dtype=str)
    respelt = [column for column in table.columns if column not in COLUMNS and _is_ours(column)]
    return rows.drop(columns=respelt), times


def time_text(seconds: float) -> str:
    """Rounded down, to find the same frame again. With three decimals, it could pass for thousands."""
    return "" if np.isnan(seconds) else f"{np.floor(100 * seconds + 1e-6) / 100:.2f}"


def _is_ours(column: str) -> bool:
    return column.casefold().replace(" ", "_") in COLUMNS


def add_scene(path: Path, scene: Mapping[str, str]) -> None:
    """Save one more scene, unless that moment of its video has been coded."""
    with _changing(path) as (rows, times):
        apart = np.abs(times - float(scene["time"] or "nan"))
        near = (rows["video"] == scene["video"]) & (apart < SAME_SCENE)
        if near.any():
            number = near.to_numpy().argmax() + 1
            raise InputError(
                path, f"This moment is already saved, as scene {number}. Move to the next throw."
            )
        added = pd.DataFrame([{**scene, "format": str(FORMAT)}])
        atomic.write(path, csv_text(pd.concat([rows, added], ignore_index=True)))


def remove_scene(path: Path, scene: Mapping[str, str]) -> None:
    """Take out the last row that still holds exactly this scene."""
    with _changing(path) as (rows, _):
        same = rows.index[(rows[list(scene)] == pd.Series(scene)).all(axis=1)]
        if same.empty:
            raise InputError(path, "That scene has been edited since it was saved, so it stays.")
        atomic.write(path, csv_text(rows.drop(same[-1])))


@contextmanager
def _changing(path: Path) -> Iterator[tuple[pd.DataFrame, np.ndarray]]:
    """The file as it is now, locked against other annotators.

    One that was edited into another form may hold more than we read, such as a title or a note in
    an unnamed column, so a copy of it is kept.
    """
    if path.suffix.casefold() != ".csv":
        raise InputError(path, "The annotator saves CSV. Give it a file name that ends in .csv.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f".{path.name}.lock"), timeout=LOCK_WAIT):
        rows, times = read_annotations(path)
        if path.exists() and (before := path.read_bytes()) != csv_text(rows).encode():
            atomic.write(path.with_suffix(f".{hashlib.sha256(before).hexdigest()[:8]}.bak"), before)
        yield rows, times
