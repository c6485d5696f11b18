"""Read a trial table as the settings describe it, before any recording is opened."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PureWindowsPath

import numpy as np
import pandas as pd

from motorskill.errors import did_you_mean
from motorskill.io import names
from motorskill.io.table import Table, read_table
from motorskill.motion import events
from motorskill.recordings import columns
from motorskill.recordings.settings import MotionSettings
from motorskill.recordings.trials import SESSION

KNOWN_COLUMNS = ("participant", "session", "trial", "side")


@dataclass(frozen=True)
class Plan:
    """Every row of a trial table, indexed from 0, with left-handers' outcomes already mirrored."""

    table: pd.DataFrame  # As `Trials.table`, less what only the recordings can tell.
    paths: Sequence[Path | None]
    chosen: np.ndarray  # The rows of the participant asked for. The others count only in pairing events.
    mirrored: np.ndarray
    outcomes: pd.DataFrame  # Without those that come from markers.
    targets: pd.DataFrame
    times: dict[str, np.ndarray]  # The events that the table gives, in seconds.
    reasons: dict[int, str]  # Why a row is dropped already.
    excluded: frozenset[int]  # Those of them that the user marked.
    binary: tuple[str, ...]
    source: Table

    def wants(self, row: int) -> bool:
        """Whether a row's trial is to be cut."""
        return bool(self.chosen[row]) and row not in self.reasons

    @cached_property
    def rounding(self) -> dict[str, float]:
        """How far the `times` of each event may be rounded."""
        return {event: events.rounding(seconds) for event, seconds in self.times.items()}


def read_trial_table(settings: MotionSettings) -> Table:
    """The table that the settings name, as text."""
    return read_table(settings.trials, columns=["file"], optional=[*KNOWN_COLUMNS, *settings.outcomes])


def as_table(frame: pd.DataFrame) -> Table:
    """A table that is already in a notebook, to be read by the same rules as a file."""
    cells = tuple(tuple("" if pd.isna(cell) else str(cell) for cell in column) for _, column in frame.items())
    rows = tuple(range(1, len(frame) + 1))
    return Table(Path("table"), tuple(map(str, frame.columns)), cells, rows, stored_marks=frozenset("."))


def make_plan(table: Table, settings: MotionSettings, numeric: Sequence[str] = ()) -> Plan:
    """Interpret a trial table, with further `numeric` columns, and report all its problems at once."""
    reasons = columns.exclusions(table, settings.exclude)
    trials = _identify(table, settings, reasons)
    kept = _without_rows(table, reasons)
    measured = [name for name in settings.outcomes if name not in settings.heights]
    outcomes = pd.DataFrame({name: columns.outcome(kept, name) for name in measured}, trials.index)
    targets = pd.DataFrame(
        {name: kept.numbers(at) if isinstance(at, str) else at for name, at in settings.target.items()},
        trials.index,
    )
    times = _event_times(kept, settings)
    trials = trials.assign(**{name: kept.numbers(name) for name in numeric})
    chosen = _participant_rows(table, trials["participant"], settings.participant)
    mirrored = _mirrored_rows(table, trials["side"], settings)
    table.check(settings.source)
    _check_variation(table, outcomes.drop(index=list(reasons)))
    table.check(settings.source)

    excluded = frozenset(reasons)
    binary = tuple(name for name in measured if outcomes[name].dropna().isin([0, 1]).all())
    for values in (outcomes, targets):
        lateral = [name for name in values if names.find(name, settings.mirror or []) is not None]
        values.loc[mirrored, lateral] *= -1
    blanks = {
        **{name: values.isna() for name, values in outcomes.items()},
        **{f"The target of {name}": values.isna() for name, values in targets.items()},
        **{name: np.isnan(values) for name, values in times.items()},
        **{name: np.array(table.text(name)) == "" for name in settings.condition},
    }
    for name, blank in blanks.items():
        reasons = dict.fromkeys(np.flatnonzero(blank).tolist(), f"{name} is blank in the table.") | reasons
    paths: Sequence[Path | None] = table.paths("file") if "file" in table else [None] * len(table)
    return Plan(trials, paths, chosen, mirrored, outcomes, targets, times, reasons, excluded, binary, table)


def named_files(settings: MotionSettings) -> list[Path]:
    """The recordings of the participant asked for, or of everyone, each once."""
    table = read_trial_table(settings)
    chosen = _participant_rows(table, pd.Series(columns.groups(table, "participant")), settings.participant)
    paths = zip(table.paths("file"), chosen, strict=True)
    return list(dict.fromkeys(path for path, wanted in paths if path and wanted))


def named_participants(settings: MotionSettings) -> list[str]:
    """The participants, in order of appearance."""
    return list(dict.fromkeys(filter(None, columns.groups(read_trial_table(settings), "participant"))))


def _identify(table: Table, settings: MotionSettings, excluded: dict[int, str]) -> pd.DataFrame:
    """Who did each trial, when and how."""
    blank = [""] * len(table)
    trials = pd.DataFrame({name: columns.groups(table, name) for name in SESSION})
    for name in SESSION:
        for index in trials.index[trials[name] == ""].difference(list(excluded)):
            table.complain(index, f"{name} is blank. Fill it in on every row.")
    typed = table.text("trial") if "trial" in table else blank
    trials["trial"] = [label or str(number) for number, label in enumerate(typed, 1)]
    trials["file"] = list(map(_without_home, table.text("file"))) if "file" in table else blank
    conditions = [table.labels(name) for name in settings.condition]
    trials["condition"] = list(map(", ".join, zip(*conditions, strict=True))) or blank
    side = _side_column(table, settings)
    trials["side"] = columns.sides(table, side, trials["participant"].tolist()) if side else blank
    trials["order"] = trials.groupby(SESSION).cumcount() + 1
    return trials


def _without_home(file: str) -> str:
    """Reports get sent on, so a full path is shown by its name alone."""
    if file.startswith(("/", "\\", "~")) or file[1:2] == ":":
        return PureWindowsPath(file).name
    return file


def _side_column(table: Table, settings: MotionSettings) -> str | None:
    if settings.side:
        return None if settings.side.casefold() == "none" else settings.side
    otherwise_used = names.find("side", [*settings.outcomes, *settings.condition]) is not None
    return "side" if "side" in table and not otherwise_used else None


def _without_rows(table: Table, rows: dict[int, str]) -> Table:
    """The table with some rows emptied: an excluded trial may hold a remark in place of a number."""
    cells = tuple(
        tuple("" if index in rows else cell for index, cell in enumerate(column)) for column in table.cells
    )
    return replace(table, cells=cells)


def _event_times(table: Table, settings: MotionSettings) -> dict[str, np.ndarray]:
    times = {}
    for event in (settings.start, settings.end):
        if isinstance(event, str) and event in table:
            times[event] = table.numbers(event)
        elif isinstance(event, str) and re.fullmatch(r"-?\d+(\.\d+)?", event):
            times[event] = np.full(len(table), float(event))
    return times


def _participant_rows(table: Table, participants: pd.Series, wanted: str | None) -> np.ndarray:
    if wanted is None:
        return np.ones(len(participants), dtype=bool)
    everyone = participants.unique().tolist()
    index = names.find(wanted, everyone)
    if index is None:
        table.problems.append(
            f'participant: "{wanted}" is not in {table.path.name}. {did_you_mean(wanted, everyone)}'
        )
    return participants.to_numpy() == (wanted if index is None else everyone[index])


def _mirrored_rows(table: Table, sides: pd.Series, settings: MotionSettings) -> np.ndarray:
    """Left-handers, if there are right-handers to compare them with."""
    mirrored = (sides == "left").to_numpy() & (sides == "right").any()
    if mirrored.any() and not settings.lateral:
        table.problems.append(
            f"lateral: {table.path.name} has left-handers, who are mirrored. Name the axis that runs from "
            'left to right, as in "lateral: x", or add "side: none" to leave them as they are.'
        )
    if mirrored.any() and settings.mirror is None:
        table.problems.append(
            "mirror: list the outcomes and channels that change sign between left and right, as in "
            f'"mirror: [{settings.outcomes[0]}]", or write "mirror: []" if none does.'
        )
    return mirrored


def _check_variation(table: Table, outcomes: pd.DataFrame) -> None:
    for name, values in outcomes.items():
        place = f"{table.path.name}: {name}"
        if len(values) and values.isna().all():
            table.problems.append(f"{place} is empty. Fill in the result of each trial.")
        elif values.count() > 1 and values.nunique() == 1:
            table.problems.append(
                f"{place} is constant ({values.max():g} in every trial), so there is nothing to predict. "
                "Check the column, or take it out of outcomes."
            )
