"""DeepLabCut's CSV: points in pixels, for one animal or several."""

import math

import numpy as np

from motorskill.errors import InputError
from motorskill.io import clock
from motorskill.io.grid import SEPARATORS, split
from motorskill.io.points import to_metres
from motorskill.io.recording import UNKNOWN_UNIT, Recording
from motorskill.io.text import TextFile, cell


def read_deeplabcut(text: TextFile, *, rate: float | None, unit: str | None, likelihood: float) -> Recording:
    """Read points, named "individual/part" where there are several. One below `likelihood` is a gap."""
    lines = text.peek(4)
    separator = max(SEPARATORS, key=lines[0].count)
    header = {row[0].lower(): row for row in (split(line, separator) for line in lines) if row[0].isalpha()}
    if not {"bodyparts", "coords"} <= set(header):
        raise InputError(text.path, 'Its header lacks the "bodyparts" and "coords" rows. Export it again.')
    text.skip(len(header))
    owners = [header[key] for key in ("individuals", "bodyparts") if key in header]
    points: list[tuple[str, dict[str, int]]] = []
    for place, coordinate in enumerate(header["coords"]):
        if coordinate == "x":
            points.append(("/".join(cell(row, place) for row in owners), {}))
        if points:
            points[-1][1][coordinate] = place
    kept = [key for key in ("x", "y", "z", "likelihood") if all(key in places for _, places in points)]
    if not points or kept[:2] != ["x", "y"]:
        raise InputError(text.path, 'Its "coords" row lacks x and y for some body part. Export it again.')

    columns = {places[key]: f"{name} {key}" for name, places in points for key in kept}
    table = text.numbers(separator, {0: "the frame number"} | columns)
    values = table[:, 1:].reshape(len(table), len(points), len(kept))
    position = values[..., : 3 if "z" in kept else 2]
    notes = list(text.notes)
    position[(values == 0).all(axis=2)] = np.nan
    if "likelihood" in kept:
        doubtful = (values[..., -1] < likelihood) & np.isfinite(position[..., 0])
        position[doubtful] = np.nan
        if doubtful.any():
            notes.append(
                f"{doubtful.sum():,} samples with a likelihood below {likelihood:g} were read as gaps."
            )
    time, _ = clock.from_frames(text.path, table[:, 0], table[:, 0] / (rate or 1), rate or 1)
    return Recording(
        time,
        rate or math.nan,
        markers=tuple(name for name, _ in points),
        # Triangulated points are in whatever unit the calibration board was measured in.
        unit=to_metres(text.path, position, (unit or UNKNOWN_UNIT) if "z" in kept else "px", notes),
        position=position,
        format="DeepLabCut CSV",
        notes=tuple(notes),
    )
