"""Named columns as a recording: `NAME_x, NAME_y, NAME_z` is a marker, and any other a channel."""

import functools
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from motorskill.errors import InputError, listing
from motorskill.io.cells import fold
from motorskill.io.points import FIELD, METRES, ROOM, blank_false_zeros, kind_of, to_metres, unit_name
from motorskill.io.recording import AXES, Kind, Recording

COORDINATE = re.compile(r"(.+?)[_. ]([xyz])", re.IGNORECASE)
_OTHER_QUANTITY = re.compile(
    r"(?i:force|grf|moment|torque|gyro|accel|velocity)|C[Oo]P(?![A-Z])|(\b|_)cop(\b|_)"
)


def from_columns(
    path: Path,
    time: np.ndarray,
    rate: float,
    values: np.ndarray,
    names: Sequence[str],
    units: Sequence[str],
    *,
    unit: str | None,
    channels: Sequence[str],
    format: str,
    notes: Sequence[str] = (),
) -> Recording:
    """Sort the columns of (frames, names) `values` into markers and channels.

    `values` is taken over, and may be scaled in place. `units` are the columns' own, and `unit`
    serves for markers that have none. A triplet stays three channels if `channels` names it or one
    of its columns, or if its unit is not a length.
    """
    notes = list(notes)
    markers, places, others, units = _layout(tuple(names), tuple(units), tuple(channels))
    stated = {units[place] for place in places} - {""}
    if len(stated) > 1:
        raise InputError(path, f"Its markers are in {listing(sorted(stated))}. Use one unit for them all.")
    position = _select(values, places).reshape(len(values), len(markers), 3)
    kinds = _kinds(markers)
    body = [index for index, kind in enumerate(kinds) if kind != "not a position"]
    lengths = position if len(body) == len(markers) else position[:, body]
    blank_false_zeros(lengths, notes)
    unit = to_metres(path, lengths, next(iter(stated), unit), notes)
    if lengths is not position:
        position[:, body] = lengths
    return Recording(
        time,
        rate,
        markers=markers,
        position=position,
        unit=unit,
        kinds=_without_giants(position, kinds) if unit == "m" else kinds,
        channels=tuple(names[place] for place in others),
        signal=_select(values, others),
        channel_units=tuple(units[place] for place in others),
        format=format,
        notes=tuple(notes),
    )


def _select(values: np.ndarray, places: tuple[int, ...]) -> np.ndarray:
    """These columns, without a copy where they lie side by side."""
    if places and places == tuple(range(places[0], places[-1] + 1)):
        return values[:, places[0] : places[-1] + 1]
    return values[:, list(places)]


@functools.lru_cache  # A study's thousands of files have one header.
def _layout(
    names: tuple[str, ...], units: tuple[str, ...], channels: tuple[str, ...]
) -> tuple[tuple[str, ...], tuple[int, ...], tuple[int, ...], tuple[str, ...]]:
    """Marker names, the places of their coordinates, the places of channels, and each column's unit."""
    units = tuple(map(unit_name, units))
    asked = set(map(fold, channels))
    groups: dict[str, list[tuple[str, dict[str, int]]]] = {}
    for place, name in enumerate(names):
        if match := COORDINATE.fullmatch(name):
            same_name = groups.setdefault(fold(match[1]), [])
            if not same_name or match[2].lower() in same_name[-1][1]:
                same_name.append((match[1], {}))
            same_name[-1][1][match[2].lower()] = place
    triplets = [
        (marker, [axes[axis] for axis in AXES])
        for same_name in groups.values()
        for marker, axes in same_name
        if len(axes) == len(AXES)
        and asked.isdisjoint(map(fold, [marker, *(names[place] for place in axes.values())]))
        and all(units[place] in {"", "px", *METRES} for place in axes.values())
    ]
    places = tuple(place for _, triplet in triplets for place in triplet)
    others = tuple(sorted(set(range(len(names))) - set(places)))
    return tuple(marker for marker, _ in triplets), places, others, units


@functools.lru_cache
def _kinds(markers: tuple[str, ...]) -> tuple[Kind, ...]:
    return tuple("not a position" if _OTHER_QUANTITY.search(name) else kind_of(name) for name in markers)


def _without_giants(position: np.ndarray, kinds: tuple[Kind, ...]) -> tuple[Kind, ...]:
    """A triplet that is often far larger than the rest of the body is a force under another name."""
    sample = np.abs(position[:: max(len(position) // 100, 1)])
    if not (sample > ROOM).any():
        return kinds
    # The ninth decile, so that one glitch does not disown a marker.
    reach = np.quantile(np.nan_to_num(sample).max(axis=2), 0.9, axis=0)
    limit = np.clip(ROOM * np.quantile(reach, 1 / 3, method="lower"), 3 * ROOM, FIELD)
    return tuple("not a position" if size > limit else kind for size, kind in zip(reach, kinds, strict=True))
