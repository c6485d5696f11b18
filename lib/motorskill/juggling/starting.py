"""The files that `motorskill init juggling` starts a study with."""

import re
from pathlib import Path

import pandas as pd

from motorskill import video
from motorskill.io.spreadsheet import csv_text
from motorskill.juggling.occlusion import annotations
from motorskill.juggling.sessions import is_xdf, likely_tasks
from motorskill.recordings.survey import files_under

STUDY = """\
# Which sub-skill decides how long people juggle? Run with: motorskill run study.yml
notebook: juggling
format: 1

# One row a recording. task is "juggling" for a three-ball video, and "occlusion" for an XDF file
# and its video. Participants, days and blocks were guessed from the files' names: check them.
sessions: sessions.csv
# days: days.csv             # ready-made indices: participant, group, day, perf, S, P, A, n_windows
annotations: annotations.csv  # your own labels for occlusion trials, which override the tracker's

# test_days: [1, 5, 10]      # the days to model; default: these if all were recorded, else every day
# best_trials: 10            # performance is the mean of this many best runs
# min_windows: 5             # the fewest windows that give a Sequencing score; default: from the data
# min_catches: 8             # the fewest catches of a hand in a block that give an ellipsoid

# Needed only where an XDF file leaves a doubt:
# streams: {markers: OptiTrack, shutter: Shutter, frames: Camera}
# markers: {left_wrist: LWrist, right_wrist: RWrist, left_shoulder: LShoulder, right_shoulder: RShoulder}
# up: y
# unit: mm
# closed: 0.5                # seconds for which the shutter should close
"""
COLUMNS = ["participant", "group", "day", "task", "block", "file"]
_APART = r"(?<![a-z\d])"  # Not the end of a longer word.
_GUESSES = {
    "participant": _APART + r"((?:p|s|sub|subj|subject|participant)[-_ ]?p?\d+)",
    "day": r"(?<![a-z])(?:day|d|ses)[-_ ]?s?0*(\d+)",
    "block": r"(?<![a-z])(?:block|run|b)[-_ ]?0*(\d+)",
}


def starter(folder: Path) -> dict[str, str | bytes]:
    """A study file, a sessions table of the videos and XDF files under `folder`, and empty annotations."""
    files = [path for path in files_under(folder) if is_xdf(path) or path.suffix.lower() in video.SUFFIXES]
    rows = [
        {"task": task, "file": file.as_posix()} | _guessed(file.as_posix())
        for file, task in zip(files, likely_tasks(files), strict=True)
    ]
    return {
        "study.yml": STUDY,
        "sessions.csv": csv_text(pd.DataFrame(rows, columns=COLUMNS)),
        "annotations.csv": csv_text(pd.DataFrame(columns=annotations.COLUMNS)),
    }


def _guessed(name: str) -> dict[str, str]:
    matches = {column: re.search(form, name, re.IGNORECASE) for column, form in _GUESSES.items()}
    return {column: match[1] for column, match in matches.items() if match}
