"""OptiTrack Motive's CSV export: markers, and the poses of rigid bodies and bones."""

from dataclasses import dataclass
from itertools import groupby, pairwise

from motorskill.errors import InputError, count
from motorskill.io import clock
from motorskill.io.grid import SEPARATORS, split
from motorskill.io.points import blank_false_zeros, kind_of, to_metres
from motorskill.io.recording import Kind, Recording
from motorskill.io.text import TextFile, cell, header_number

HEADER_LINES = 16  # Seven in most versions. Later ones add a row of parents, and notes add more.


@dataclass(frozen=True)
class _Item:
    """The position or rotation of one marker, rigid body or bone."""

    type: str
    name: str
    quantity: str
    places: dict[str, int]  # By axis.

    @property
    def kind(self) -> Kind:
        if self.type == "marker":
            return kind_of(self.name)
        # A "Rigid Body Marker" or "Bone Marker" is where the solved pose says a marker should be.
        return "virtual" if self.type.endswith("marker") else "rigid body"


def read_motive(text: TextFile, *, unit: str | None) -> Recording:
    """Read measured markers and rigid bodies as points, and rotations as channels."""
    lines = text.peek(HEADER_LINES)
    separator = max(SEPARATORS, key=lines[0].count)
    rows = [split(line, separator) for line in lines]
    axes = next((index for index, row in enumerate(rows) if row[0] == "Frame"), 0)
    # Each key is followed by its value, even where a take's notes hold commas or line breaks.
    header = {key: value for row in rows[:axes] if row[0] for key, value in pairwise(row)}
    described = [row for row in rows[:axes] if any(row) and not row[0]]
    if not axes or (len(described) < 3 and any(rows[axes][2:])):
        raise InputError(
            text.path, "Its header lacks the rows of types and names. Export it again with headers."
        )
    text.skip(axes + 1)
    items = _items(described, rows[axes])

    notes = text.notes
    points = _points(items, notes)
    if header.get("Coordinate Space") == "Local" and any(item.type == "bone" for item in points):
        notes.append("Bones are placed relative to their parents. Export in global space for true positions.")
    rotations = {
        place: f"{item.name}_rotation_{axis}"
        for item in items
        if item.quantity == "rotation"
        for axis, place in item.places.items()
    }
    coordinates = {item.places[axis]: f"{item.name} {axis.upper()}" for item in points for axis in "xyz"}
    promised = header_number(header.get("Total Exported Frames"))
    table = text.numbers(separator, {0: "Frame", 1: "Time"} | coordinates | rotations, promised=promised)

    rates = [header_number(header.get(f"{which} Frame Rate")) for which in ("Export", "Capture")]
    time, rate = clock.from_frames(
        text.path, table[:, 0], table[:, 1], rates[0] if rates[0] > 0 else rates[1]
    )
    position = table[:, 2 : 2 + len(coordinates)].reshape(len(table), len(points), 3)
    blank_false_zeros(position, notes)
    quaternions = any("w" in item.places for item in items)
    return Recording(
        time,
        rate,
        markers=tuple(item.name for item in points),
        unit=to_metres(text.path, position, header.get("Length Units") or unit, notes),
        position=position,
        kinds=tuple(item.kind for item in points),
        channels=tuple(rotations.values()),
        signal=table[:, 2 + len(coordinates) :],
        channel_units=("quaternion" if quaternions else "deg",) * len(rotations),
        format="Motive CSV",
        notes=tuple(notes),
    )


def _items(described: list[list[str]], axes: list[str]) -> list[_Item]:
    """Group the columns. The rows are type, name, ID, perhaps parent, and last the quantity."""

    def owner(place: int) -> tuple[str, str, str]:
        return (
            cell(described[0], place).lower(),
            cell(described[1], place),
            cell(described[-1], place).lower(),
        )

    items: list[_Item] = []
    for key, places in groupby(range(2, len(axes)), owner):
        items.append(_Item(*key, {}))
        for place in places:
            if axes[place].lower() in items[-1].places:  # The next marker has the same name.
                items.append(_Item(*key, {}))
            items[-1].places[axes[place].lower()] = place
    return items


def _points(items: list[_Item], notes: list[str]) -> list[_Item]:
    """Solved markers repeat the measured ones, so they are used only in an export without those."""
    points = [item for item in items if item.quantity == "position" and set(item.places) == set("xyz")]
    solved = sum(item.kind == "virtual" for item in points)
    if solved and any(item.kind == "measured" for item in points):
        points = [item for item in points if item.kind != "virtual"]
        notes.append(f"{count(solved, 'solved marker')} of rigid bodies gave way to the measured ones.")
    return points
