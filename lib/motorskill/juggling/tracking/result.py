"""From what was seen to runs, throws and scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from motorskill.errors import InputError, count
from motorskill.juggling.tracking.carry import ball_paths
from motorskill.juggling.tracking.corrections import Correction, corrected, read_corrections
from motorskill.juggling.tracking.doubts import doubt_table
from motorskill.juggling.tracking.metrics import run_table, throw_table
from motorskill.juggling.tracking.observations import Observations, observe
from motorskill.juggling.tracking.phase import BALLS, Phases, run_phases, window_table
from motorskill.juggling.tracking.runs import split_runs, with_balls, with_hands
from motorskill.juggling.tracking.settings import corrections_path
from motorskill.juggling.tracking.throws import Throw, find_throws

MARGIN = 0.3  # Seconds of ball track kept before and after a run.
HANDS_UNSEEN = (
    "The hands are below the picture, so throws, catches and heights are taken at its edge, "
    "and Sequencing rests on a guess at the hidden part of each path."
)
TRACK_COLUMNS = {"time": float, "run": int, "ball": object, "x": float, "y": float}


@dataclass(frozen=True)
class Tracking:
    """One clip. Times are seconds from its first frame; places are in `unit`, with y up.

    Runs count from 1, and so do each run's balls, unless the file names them.
    """

    throws: pd.DataFrame
    runs: pd.DataFrame
    windows: pd.DataFrame
    """run, start, end and score of each Sequencing window."""
    tracks: pd.DataFrame
    """time, run, ball, x and y, during the runs."""
    body: pd.DataFrame
    """time, landmark, x and y of the wrists, shoulders and knees that were seen."""
    doubts: pd.DataFrame
    """run, start, end and reason of each stretch to check."""
    phases: dict[int, Phases]
    """For each run that has a window."""
    unit: str
    duration: float
    notes: tuple[str, ...]


def track(
    path: Path | str,
    *,
    balls: int | None = None,
    pose: bool = True,
    rate: float | None = None,
    markers: Sequence[str] = (),
) -> Tracking:
    """Track a video or a file of ball tracks, and apply the corrections beside it. See `observe`."""
    corrections = read_corrections(corrections_path(path))
    return link(observe(path, pose=pose, rate=rate, markers=markers), balls=balls, corrections=corrections)


def link(seen: Observations, *, balls: int | None = None, corrections: Sequence[Correction] = ()) -> Tracking:
    """Find the throws, cut them into runs and score those. `balls` is worked out unless given."""
    if balls is not None and balls < 1:
        raise InputError("balls", f"It is {balls}. Give 1 or more, or leave it out.")
    duration = float(seen.found.time[-1])
    throws = corrected(find_throws(seen.flights), list(corrections), duration)
    runs = [with_balls(with_hands(run, seen.body), len(seen.names) or balls) for run in split_runs(throws)]
    paths = [_paths(run, seen) for run in runs]
    scored = {
        number: _phases(run, *path) for number, (run, path) in enumerate(zip(runs, paths, strict=True), 1)
    }
    windows, table = window_table(scored), throw_table(runs, in_metres=seen.unit == "m")
    names = dict(enumerate(seen.names, 1))
    tracks = _track_table(paths)
    notes = list(seen.notes)
    if not all(throw.hands_seen for throw in throws):
        notes.append(HANDS_UNSEEN)
    if corrections:
        notes.append(f"Applied {count(len(corrections), 'correction')} from {corrections[0].file}.")
    return Tracking(
        throws=table.assign(ball=table["ball"].map(lambda ball: names.get(ball, ball))),
        runs=run_table(runs, table, windows, duration),
        windows=windows,
        tracks=tracks.assign(ball=tracks["ball"].map(lambda ball: names.get(ball, ball))),
        body=seen.body.assign(y=-seen.body["y"]),
        doubts=doubt_table(runs, table),
        phases={number: phases for number, phases in scored.items() if phases},
        unit=seen.unit,
        duration=duration,
        notes=tuple(notes),
    )


def _paths(run: list[Throw], seen: Observations) -> tuple[np.ndarray, np.ndarray]:
    """The times around a run, and the balls' places (time, ball, 2) then."""
    span = min(throw.start for throw in run) - MARGIN, max(throw.end for throw in run) + MARGIN
    frames = slice(*np.searchsorted(seen.found.time, span))
    return seen.found.time[frames], seen.found.place[frames] if seen.names else ball_paths(
        run, seen.found, frames
    )


def _phases(run: list[Throw], time: np.ndarray, places: np.ndarray) -> Phases | None:
    used, balls = np.unique([throw.ball - 1 for throw in run], return_inverse=True)
    if len(used) != BALLS:
        return None
    return run_phases(time, -places[:, used, 1], np.array([throw.apex_time for throw in run]), balls)


def _track_table(paths: list[tuple[np.ndarray, np.ndarray]]) -> pd.DataFrame:
    parts = [
        pd.DataFrame({"time": time, "run": number, "ball": ball, "x": place[:, 0], "y": -place[:, 1]})
        for number, (time, places) in enumerate(paths, 1)
        for ball, place in enumerate(places.swapaxes(0, 1), 1)
    ]
    table = pd.concat(parts) if parts else pd.DataFrame(columns=list(TRACK_COLUMNS))
    return table.dropna().reset_index(drop=True).astype(TRACK_COLUMNS)
