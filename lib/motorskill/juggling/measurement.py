"""Measure every recording of a study, one joblib task each."""

from dataclasses import dataclass

import joblib
import pandas as pd

from motorskill.errors import InputError
from motorskill.juggling import tracking
from motorskill.juggling.sessions import Session, read_sessions
from motorskill.juggling.settings import Settings
from motorskill.progress import progress

SOURCE = ["participant", "day", "block", "file"]
# What each table is sure to have, even when no recording adds to it.
EMPTY: dict[str, dict[str, object]] = {
    "runs": {"run": int, "catches": float},
    "windows": {"run": int, "score": float},
    "trials": {
        "trial": int,
        "start": float,
        "hand": "str",
        "condition": "str",
        "second_caught": "boolean",
        "success": "boolean",
        "excluded": "str",
    }
    | dict.fromkeys(["catch_right", "catch_ahead", "catch_up"], float),
}


@dataclass(frozen=True)
class Measurements:
    """Three-ball `runs` and Sequencing `windows`, and occlusion `trials`, each row with its SOURCE.

    `notes` are what was repaired or could not be done in a recording.
    """

    sessions: list[Session]
    runs: pd.DataFrame
    windows: pd.DataFrame
    trials: pd.DataFrame
    notes: pd.DataFrame

    @property
    def excluded(self) -> pd.DataFrame:
        return self.trials.loc[self.trials["excluded"] != "", [*SOURCE, "trial", "start", "excluded"]]


def measure(settings: Settings) -> Measurements:
    """Track the videos and label the occlusion trials that `settings.sessions` lists, if it is given.

    What is found in each video is cached by the video's content, so no setting reads one again.
    """
    sessions = read_sessions(settings.sessions) if settings.sessions else []
    parallel = joblib.Parallel(
        n_jobs=-1 if len(sessions) > 1 else 1, batch_size=1, pre_dispatch="all", return_as="generator"
    )
    tasks = parallel(joblib.delayed(_measure_one)(session, settings) for session in sessions)
    results = list(progress(tasks, "Measuring recordings", total=len(sessions)))
    if problems := [
        f"{each.source}: {problem}"
        for each in results
        if isinstance(each, InputError)
        for problem in each.problems
    ]:
        raise InputError(settings.sessions or settings.source, problems)
    runs, windows, trials, notes = (
        _stacked(name, sessions, results) for name in ("runs", "windows", "trials", "notes")
    )
    trials = _numbered(trials).assign(annotated=False)
    if settings.annotations:
        from motorskill.juggling.occlusion.annotations import annotate

        trials = annotate(trials, settings.annotations)
    return Measurements(sessions, runs, windows, trials, notes)


def _measure_one(session: Session, settings: Settings) -> dict[str, pd.DataFrame] | InputError:
    """A recording's tables. Its error is returned, so that all are reported together."""
    try:
        return _juggling(session, settings) if session.task == "juggling" else _occlusion(session, settings)
    except InputError as error:
        return InputError(f"{session.participant}, day {session.day}, {error.source}", error.problems)


def _juggling(session: Session, settings: Settings) -> dict[str, pd.DataFrame]:
    found = tracking.track(session.file, balls=3, pose=settings.pose)
    return {"runs": found.runs, "windows": found.windows, "notes": pd.DataFrame({"note": list(found.notes)})}


def _occlusion(session: Session, settings: Settings) -> dict[str, pd.DataFrame]:
    from motorskill.juggling.occlusion.recording import read_occlusion
    from motorskill.juggling.occlusion.trials import find_trials

    recording = read_occlusion(session.file, session.video, settings)
    trials = find_trials(recording, closed=settings.closed)
    # A block that the table does not name is the one that the markers announce, or else the file.
    trials["block"] = session.block or trials["block"].replace("", session.file.stem)
    notes = recording.notes + ([] if len(trials) else ['No throw was found. Check "up" and "markers".'])
    return {"trials": trials, "notes": pd.DataFrame({"note": notes})}


def _stacked(name: str, sessions: list[Session], results: list[dict[str, pd.DataFrame]]) -> pd.DataFrame:
    parts = []
    for session, tables in zip(sessions, results, strict=True):
        if len(table := tables.get(name, ())):
            source = {
                "participant": session.participant,
                "day": session.day,
                "block": session.block,
                "file": session.file.name,
            }
            parts.append(pd.DataFrame(source | dict(table.items())))
    columns = dict.fromkeys(SOURCE, "str") | {"day": int} | EMPTY.get(name, {"note": "str"})
    return (
        pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=list(columns)).astype(columns)
    )


def _numbered(trials: pd.DataFrame) -> pd.DataFrame:
    trials = trials.drop(columns="trial", errors="ignore")
    trials.insert(len(SOURCE), "trial", trials.groupby(SOURCE[:-1]).cumcount() + 1)
    return trials
