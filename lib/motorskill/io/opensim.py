"""OpenSim's .mot and .sto tables: coordinates, forces and states over time."""

import re

import numpy as np

from motorskill.errors import InputError
from motorskill.io import clock
from motorskill.io.recording import Recording
from motorskill.io.text import TextFile, header_number
from motorskill.io.text_block import WHITESPACE

HEADER_LINES = 200
MAX_RADIANS = 20  # Three full turns.
# The format has no units for columns, and `inDegrees=yes` also heads files of forces.
_TRANSLATION = re.compile(r"_t[xyz](_[lr])?(/value)?$", re.IGNORECASE)
_ROTATION = re.compile(
    r"angle|flex|ext|tilt|list|rot|[_/]a[bd]d|bend|pro_sup|dev|elv|_r[xyz1-3]\b", re.IGNORECASE
)
_OTHER = re.compile(r"force|moment|torque|power|speed|vel|acc|activ|length|reserve|_beta|_u$", re.IGNORECASE)


def read_opensim(text: TextFile) -> Recording:
    """Read every column as a channel, in the file's own units and signs."""
    lines = [line.strip(' \t,"') for line in text.peek(HEADER_LINES)]
    end = next((index for index, line in enumerate(lines) if line.lower() == "endheader"), len(lines))
    top = next((index for index in range(end + 1, len(lines)) if lines[index]), None)
    if top is None:
        raise InputError(text.path, 'It has no column names after an "endheader" line. Export it again.')
    pairs = (line.lower().replace(" ", "").partition("=") for line in lines[:end])
    header = {key: value for key, _, value in pairs}
    if header.get("datatype", "double") != "double":
        remedy = "Flatten it to one number a column, or export markers as TRC."
        raise InputError(text.path, f'Each of its cells holds a "{header["datatype"]}". {remedy}')
    mark = next((mark for mark in "\t," if mark in lines[top]), None)
    names = [name.strip() for name in lines[top].split(mark) if name.strip()]
    if names[0].lower() != "time":
        raise InputError(text.path, f'Its first column is "{names[0]}". It must be time.')
    text.skip(top + 1)
    first = "".join(text.peek(1)).rstrip()
    if mark is None or (mark == "\t" and (mark not in first or first.count(mark) >= len(names))):
        mark = WHITESPACE  # Columns lined up by eye.
    promised = header_number(header.get("nrows"))
    table = text.numbers(mark, dict(enumerate(names)), promised=promised)
    # A simulation writes an instant twice where it restarts its integrator.
    table = table[np.diff(table[:, 0], append=np.inf) != 0]
    time, rate = clock.from_column(text.path, table[:, 0])
    angle = {"yes": "deg", "no": "rad"}.get(header.get("indegrees", ""), "")
    if any("angles are in degrees" in line.lower() for line in lines[:end]):
        angle = angle or "deg"
    units = [_unit(name, lines[0], angle) for name in names[1:]]
    notes = text.notes
    for index, unit in enumerate(units):
        if unit == "rad" and (abs(table[:, index + 1]) > MAX_RADIANS).any():
            units[index] = ""
            notes.append(f"The header says radians, but {names[index + 1]} is too large to be in them.")
    return Recording(
        time,
        rate,
        channels=tuple(names[1:]),
        signal=table[:, 1:],
        channel_units=tuple(units),
        format="OpenSim",
        notes=tuple(notes),
    )


def _unit(name: str, title: str, angle: str) -> str:
    if _OTHER.search(name) or _OTHER.search(title):
        return ""
    if _TRANSLATION.search(name):
        return "m"
    return angle if title == "Coordinates" or _ROTATION.search(name) else ""
