"""A user's corrections to a clip. They go by time, so they still hold when the clip is tracked again."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from motorskill.errors import InputError, did_you_mean
from motorskill.io.cells import fold
from motorskill.io.table import read_table
from motorskill.juggling.tracking.throws import Throw

FORMAT = 1
TOLERANCE = 0.2  # Seconds between a correction's time and the apex that it means.
CHANGES: dict[str, dict] = {
    "caught": {"caught": True},
    "dropped": {"caught": False},
    "left": {"hand": "left"},
    "right": {"hand": "right"},
    "new run": {"opens_run": True},
}
ACTIONS = ("add", "remove", "ignore", *CHANGES)


@dataclass(frozen=True)
class Correction:
    """One row of the file. `time` is an apex, or for "ignore" the start of a stretch."""

    action: str
    time: float
    until: float
    file: str
    row: int


def read_corrections(path: Path) -> list[Correction]:
    """The corrections in a table with columns `time`, `action`, and if needed `until` and `format`."""
    if not path.is_file():
        return []
    table = read_table(path, columns=["time", "action"], optional=["until", "format"], allow_empty=True)
    if "format" in table and (newest := np.nanmax(table.numbers("format"), initial=FORMAT)) > FORMAT:
        raise InputError(path, f"This release reads format {FORMAT}, not {newest:g}. Upgrade motorskill.")
    times, actions = table.numbers("time"), [fold(text.replace("_", " ")) for text in table.text("action")]
    untils = table.numbers("until") if "until" in table else np.full(len(table), np.nan)
    for index, (text, action) in enumerate(zip(table.text("time"), actions, strict=True)):
        if action not in ACTIONS:
            table.complain(index, f'action is "{action}". {did_you_mean(action, ACTIONS)}')
        if not text or times[index] < 0:
            table.complain(index, "give the time, in seconds from the first frame.")
        elif action == "ignore" and not untils[index] > times[index]:
            table.complain(index, 'give a later time under "until", to end the stretch that is ignored.')
    table.check()
    rows = zip(actions, times, untils, table.rows, strict=True)
    return [Correction(action, time, until, path.name, row) for action, time, until, row in rows]


def corrected(throws: list[Throw], corrections: list[Correction], duration: float) -> list[Throw]:
    """Apply additions first and ignored stretches last, so that the order of the rows does not matter."""
    throws, problems = list(throws), []
    for fix in sorted(corrections, key=lambda fix: {"add": 0, "remove": 2, "ignore": 3}.get(fix.action, 1)):
        nearest = min(throws, key=lambda throw: abs(throw.apex_time - fix.time), default=None)
        if fix.action == "ignore":
            throws = [throw for throw in throws if not fix.time <= throw.apex_time <= fix.until]
        elif problem := _obstacle(fix, nearest, duration):
            problems.append(f"{fix.file}, row {fix.row}: {problem}")
        elif nearest and fix.action == "add":
            throws += [] if abs(nearest.apex_time - fix.time) < TOLERANCE / 2 else [_added(fix.time, nearest)]
        elif nearest:
            throws.remove(nearest)
            throws += (
                [replace(nearest, **CHANGES[fix.action], corrected=True, outcome_seen=True)]
                if fix.action in CHANGES
                else []
            )
    if problems:
        raise InputError(corrections[0].file, problems)
    return sorted(throws, key=lambda throw: throw.apex_time)


def _obstacle(fix: Correction, nearest: Throw | None, duration: float) -> str:
    if not fix.time <= duration:
        return f"the clip ends at {duration:.2f} s, before {fix.time:g} s. Give the time in seconds."
    if nearest is None:
        return "no throw was found in the clip, so there is none to change or to copy. Delete the row."
    if fix.action != "add" and abs(nearest.apex_time - fix.time) > TOLERANCE:
        remedy = f"The nearest is at {nearest.apex_time:.2f} s: give that, or delete the row."
        return f"no throw peaks near {fix.time:g} s. {remedy}"
    return ""


def _added(apex_time: float, neighbour: Throw) -> Throw:
    """A throw that was missed is taken to mirror its neighbour, as the throws of a cascade do."""
    places = neighbour.places.copy()
    places[:, 0] = places[0, 0] + places[-1, 0] - places[:, 0]
    times = neighbour.times + apex_time - neighbour.apex_time
    return Throw(
        times, places, apex_time, neighbour.gravity, neighbour.radius, neighbour.colour, True, corrected=True
    )
