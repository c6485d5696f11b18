"""What all marker formats share: units of length, unlabeled points, and zeros that stand for gaps."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from motorskill.errors import InputError
from motorskill.io.cells import fold
from motorskill.io.recording import UNKNOWN_UNIT, Kind

METRES = {"m": 1.0, "dm": 0.1, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
_SPELLINGS = {
    "m": "meters?|metres?",
    "cm": "centimet(er|re)s?",
    "mm": "millimet(er|re)s?",
    "in": "inch(es)?",
    "ft": "feet|foot",
    "px": "pixels?",
    "deg": "degrees?|°",
    "rad": "radians?",
}
_UNLABELED = re.compile(r"\*\d+|.*\bunlabell?ed[ _:]?\d*|(marker|u|unnamed)_\d{4,}|new \d{4}", re.IGNORECASE)

# How a file that states no unit is judged.
NEIGHBOUR = 4.0  # In metres a marker has another this near; in millimetres two never are.
ROOM = 10.0  # In metres, most laboratories fit within this distance of the origin.
FIELD = 300.0  # In millimetres a body reaches past this; in metres nothing does.
LEAP = 3.0  # A step to the origin this many times the marker's fast steps is a gap.


def unit_name(text: str) -> str:
    """A unit of length or angle in its short form, such as "mm". Any other stays as written."""
    folded = fold(text)
    spelled = (short for short, long in _SPELLINGS.items() if re.fullmatch(f"{short}|{long}", folded))
    return next(spelled, text.strip()) if folded else ""


def kind_of(name: str) -> Kind:
    """Whether capture software made this name up for a point that nobody labelled."""
    return "unlabeled" if _UNLABELED.fullmatch(name) else "measured"


def to_metres(path: Path, position: np.ndarray, unit: str | None, notes: list[str]) -> str:
    """Scale (frames, markers, axes) in place, and return the unit that it is then in.

    Without a `unit`, metres are told from millimetres by the size of the body. Where that could
    mislead, the numbers stay as they are.
    """
    unit = unit_name(unit or "") or _judge_unit(position, notes)
    if unit in ("px", UNKNOWN_UNIT):
        return unit
    if unit not in METRES:
        raise InputError(
            path, f'Its unit of length is "{unit}". It must be one of {", ".join(METRES)} or px.'
        )
    if unit != "m":
        # In pieces, since NumPy first copies the whole of a large array that is a view of a table.
        for start in range(0, len(position), 500):
            position[start : start + 500] *= METRES[unit]
    return "m"


def blank_false_zeros(position: np.ndarray, notes: list[str]) -> None:
    """Make a gap, in place, of each stretch in which a marker leaps to exactly 0, 0, 0.

    A marker that stays at the origin, or moves smoothly through it, really is there.
    """
    zero_x = position[..., 0] == 0
    if not zero_x.any():
        return
    total = 0
    for index in np.flatnonzero(zero_x.any(axis=0)):
        track = position[:, index]
        zero = (track == 0).all(axis=1)
        steps = np.linalg.norm(np.diff(track, axis=0), axis=1)
        seen = np.isfinite(steps)
        leaps, ordinary = steps[seen & (zero[1:] != zero[:-1])], steps[seen & ~zero[1:] & ~zero[:-1]]
        if len(leaps) and len(ordinary) and np.median(leaps) > LEAP * np.quantile(ordinary, 0.9):
            track[zero] = np.nan
            total += zero.sum()
    if total:
        notes.append(f"Markers leap to exactly 0, 0, 0 in {total:,} samples, which were read as gaps.")


def axis_columns(names: Sequence[str], first: int, *, stride: int = 3) -> dict[int, str]:
    """The place and name of each coordinate, for markers laid side by side from column `first`."""
    return {
        first + stride * index + offset: f"{name} {axis}"
        for index, name in enumerate(names)
        for offset, axis in enumerate("XYZ")
    }


def _judge_unit(position: np.ndarray, notes: list[str]) -> str:
    if not position.size:
        return "m"
    sample = position[:: max(len(position) // 100, 1)]
    reach = np.fmax.reduce(np.fmax.reduce(np.abs(sample), axis=0), axis=1)
    sample, reach = sample[:, reach > 0], reach[reach > 0]
    # A third is enough, since the other triplets may be forces.
    if 3 * np.count_nonzero(reach < ROOM) >= len(reach):
        return "m"
    if reach.max() < FIELD and _clustered(np.nanmean(sample[:, np.isfinite(sample).all(2).any(0)], axis=0)):
        return "m"
    if np.median(reach) > FIELD:
        notes.append(
            "The file states no unit. Its markers are the size of a body in millimetres, so were read so."
        )
        return "mm"
    notes.append("The file states no unit, and its size could be that of several. Set `unit` to mm, cm or m.")
    return UNKNOWN_UNIT


def _clustered(centres: np.ndarray) -> bool:
    from scipy.spatial import KDTree

    return len(centres) > 1 and np.median(KDTree(centres).query(centres, k=2)[0][:, 1]) < NEIGHBOUR
