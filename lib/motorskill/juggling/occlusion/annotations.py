"""A user's own labels for occlusion trials, which override the tracker's. The file is only ever read."""

from pathlib import Path

import numpy as np
import pandas as pd

from motorskill.errors import InputError, count
from motorskill.io import cells
from motorskill.io.table import Table, read_table
from motorskill.juggling import keys

FORMAT = 1
LABELS = ["first_caught", "second_caught", "success"]
COLUMNS = ["participant", "day", "block", "trial", "start", *LABELS, "exclude", "note", "format"]
SAME_START = 0.5  # Seconds. Trials are further apart than this.


def annotate(trials: pd.DataFrame, path: Path) -> pd.DataFrame:
    """`trials` with the labels and exclusions of the table at `path`, marked as `annotated`."""
    table = read_table(path, columns=["participant", "day", "trial"], optional=COLUMNS, allow_empty=True)
    if "format" in table and (newest := np.nanmax(table.numbers("format"), initial=0)) > FORMAT:
        raise InputError(path, f"This release reads format {FORMAT}, not {newest:g}. Upgrade motorskill.")
    if not any(column in table for column in [*LABELS, "exclude"]):
        raise InputError(path, 'It labels nothing. Add a column "success" or "exclude", with yes or no.')
    answers = {column: _answers(table, column) for column in [*LABELS, "exclude"]}
    places = _places(table, trials)
    table.check()
    trials = trials.copy()
    for index, place in enumerate(places):
        given = {column: values[index] for column, values in answers.items() if values[index] is not None}
        if problem := _apply(trials, place, given):
            table.complain(index, problem)
    table.check()
    return trials


def _answers(table: Table, column: str) -> list[bool | None]:
    """Yes, no, or None where the cell is blank."""
    if column not in table:
        return [None] * len(table)
    blank = [cells.fold(cell) in cells.MISSING for cell in table.text(column)]
    return [None if gap else bool(flag) for flag, gap in zip(table.flags(column), blank, strict=True)]


def _places(table: Table, trials: pd.DataFrame) -> list[int]:
    """The row of `trials` that each annotation is about."""
    known: dict[tuple, list[int]] = {}
    for row in trials.itertuples():
        for block in {row.block.casefold(), ""}:
            known.setdefault((row.participant.casefold(), row.day, block, row.trial), []).append(row.Index)
    starts = table.numbers("start") if "start" in table else np.full(len(table), np.nan)
    named = zip(
        keys.participants(table),
        keys.days(table),
        keys.blocks(table),
        table.numbers("trial"),
        strict=True,
    )
    places: dict[int, int] = {}
    for index, (name, day, block, trial) in enumerate(named):
        found = known.get((name.casefold(), day, block.casefold(), trial), [])
        which = f"trial {trial:g} of {name} on day {day}" + (f", block {block}" if block else "")
        if not found:
            table.complain(
                index, f"there is no {which}. See tables/occlusion_trials.csv for those there are."
            )
        elif len(found) > 1:
            table.complain(index, f"{count(len(found), 'block')} have a {which}. Give the block.")
        elif abs((start := trials["start"][found[0]]) - starts[index]) > SAME_START:
            table.complain(
                index, f"{which} starts at {start:.2f} s, not {starts[index]:g} s. Check its number."
            )
        elif places.setdefault(found[0], index) != index:
            table.complain(index, f"{which} is also in row {table.rows[places[found[0]]]}. Keep one.")
    return list(places)


def _apply(trials: pd.DataFrame, place: int, given: dict[str, bool | None]) -> str:
    """Change one trial. Returns what is contradictory in `given`, if anything."""
    exclude = given.pop("exclude", None)
    first, second, success = (given.get(column) for column in LABELS)
    if (success and False in (first, second)) or (success is False and first and second):
        return "success disagrees with first_caught and second_caught. It means that both balls were caught."
    if given:
        caught = pd.array([given.get(column, trials[column][place]) for column in LABELS[:2]], "boolean")
        if success is None:
            success = caught.all(skipna=False)
        elif success:
            caught[:] = True
        elif caught.fillna(False).all():  # One was dropped after all, and the table may not say which.
            caught = pd.array([False if second else first, False if first else second], "boolean")
        trials.loc[place, LABELS] = [*caught, success]
    known = pd.notna(trials["success"][place])
    if exclude:
        trials.loc[place, "excluded"] = "excluded by the annotations"
    elif known and (given or exclude is False):
        trials.loc[place, "excluded"] = "" if exclude is False else trials["fault"][place]
    elif exclude is False:
        return "this trial's outcome is unclear, so to keep it, say under success whether it was one."
    trials.loc[place, "annotated"] = bool(given) or exclude is not None
    return ""
