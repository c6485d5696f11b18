"""The first files of a motion study: a trial table to fill in, and a study file that explains itself."""

import json
import math
import re
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from motorskill.errors import count, listing
from motorskill.io import arrays, names
from motorskill.io.cells import fold
from motorskill.io.recording import Recording
from motorskill.io.spreadsheet import csv_text
from motorskill.io.table import Table
from motorskill.recordings import columns, naming
from motorskill.recordings.plan import KNOWN_COLUMNS
from motorskill.recordings.survey import Survey, is_calibration, survey

EVENT_COLUMNS = ("event", "release", "takeoff", "impact", "contact", "onset")
EMPTY = Recording(time=np.empty(0), rate=1.0)
_SESSION_FOLDER = re.compile(r"(sess(ion)?|ses|day|block|visit|week)[\W_]*\d+|pre|post", re.IGNORECASE)
_FORMAT_FOLDER = re.compile(r"c3d|trc|csv|tsv|mot|xdf|raw|data|exports?", re.IGNORECASE)


def starter_files(folder: Path, notebook: str, *, extra: str = "") -> dict[str, str | bytes]:
    """`study.yml` for the recordings in `folder`, ending with the `extra` lines of one notebook.

    `trials.csv` comes with it, unless the folder already has a table with a file column.
    """
    found = survey(folder)
    study = "\n".join([*_study_lines(found, notebook), "", extra]).rstrip() + "\n"
    if found.table:
        return {"study.yml": study}
    return {"study.yml": study, "trials.csv": csv_text(_blank_table(found.files))}


def _blank_table(files: list[Path]) -> pd.DataFrame:
    table = pd.DataFrame({**_folder_columns(files), "file": [path.as_posix() for path in files]})
    return table.assign(
        event="", outcome="", exclude=["calibration" * is_calibration(path) for path in files]
    )


def _folder_columns(files: list[Path]) -> dict[str, list[str]]:
    """The participant and the session, from the levels of folders that tell the files apart."""
    found: dict[str, list[str]] = {}
    for level in zip(*(path.parent.parts for path in files), strict=False):
        if len(set(level)) > 1 and not any(map(_FORMAT_FOLDER.fullmatch, level)):
            is_session = "participant" in found or all(map(_SESSION_FOLDER.fullmatch, level))
            found.setdefault("session" if is_session else "participant", list(level))
    # A folder for each trial tells nothing about who performed it.
    return {
        name: labels for name, labels in found.items() if len(set(labels)) < len(files) or len(files) < 50
    }


def _study_lines(found: Survey, notebook: str) -> Iterator[str]:
    recording = found.example[1] if found.example else EMPTY
    table = found.table
    event = next((name for name in EVENT_COLUMNS if not table or name in table), None)
    outcomes = _likely_outcomes(table) if table else []
    yield "# Fill in the trial table, check the keys below, then:  motorskill run study.yml"
    yield f"notebook: {notebook}"
    yield ""
    yield from _comment("One row a trial, in the order performed. Many rows may name one file.")
    if found.others:
        yield from _comment(f"Not listed, as no recording or a second export: {listing(found.others)}.")
    yield f"trials: {_yaml(table.path.name if table else 'trials.csv')}"
    yield ""
    yield from _comment("The columns that hold the result of each trial: numbers, or yes and no.")
    yield f"outcomes: {_yaml_list(outcomes or ['outcome'])}"
    yield f"# target: {{{_yaml((outcomes or ['outcome'])[0])}: 0}}  # what was aimed at: a number or a column"
    yield "# condition: club  # a column whose levels shift both motion and outcome"
    unused = "# " if table and "exclude" not in table else ""
    yield f"{unused}exclude: exclude  # a column that marks trials to leave out"
    yield ""
    yield from _event_lines(recording, event or "event")
    yield ""
    yield from _content_lines(found, recording)


def _event_lines(recording: Recording, column: str) -> Iterator[str]:
    body, rest = _points(recording)
    thrown = min(naming.objects(tuple(rest)), default="Ball")
    hand = next((name for name in body if re.search("thumb|index|fin|hand|wr", name, re.I)), "Hand")
    toe = next((name for name in body if re.search("toe|foot", name, re.I)), "Toe")
    toes = dict.fromkeys([toe, naming.twin(toe, tuple(body))])
    yield from _comment(
        "The moment at which the window ends: a column of seconds on the file's own clock, "
        "or one of the lines below in its place."
    )
    yield f"event: {column}"
    for name in list(dict.fromkeys(recording.event_names))[:8]:
        yield f"# event: {_yaml(name)}  # {count(len(recording.times_of(name)), 'time')} in the first file"
    yield f"# event: {{separate: {_yaml_list([thrown, hand])}, by: 0.01}}  # two markers part; metres"
    yield f"# event: {{rise: {_yaml_list(toes)}, by: 0.01}}  # markers leave the floor; needs up"
    yield "# event: {cross: ForceZ, below: 20}  # a channel passes a level"
    yield "window: 0.5  # seconds up to the event; or two events, as in [start, release], without event"


def _content_lines(found: Survey, recording: Recording) -> Iterator[str]:
    if found.example:
        size = f"{len(recording.time):,} frames" + (
            "" if math.isnan(recording.rate) else f" at {recording.rate:g} Hz"
        )
        yield from _comment(f"Found in {found.example[0].as_posix()}: {size}.")
    body, rest = _points(recording)
    yield from _comment(
        "By default all markers are analysed but a thrown object. To choose, shorten this list:"
    )
    yield f"# markers: {_yaml_list(body or ['Shoulder', 'Elbow', 'Wrist'])}"
    if rest:
        yield from _comment(f"Other points: {listing(rest, limit=40)}.")
    if recording.channels:
        yield f"# channels: {_yaml_list(recording.channels)}"
    yield "# angles: {elbow: [Shoulder, Elbow, Wrist]}"
    yield "# origin: Pelvis  # measure positions from this marker"
    stated = "as the file states it" if recording.up else "the files do not say, so look before you set it"
    yield f"# up: {recording.up or 'z'}  # the vertical axis: {stated}"
    is_array = any(path.suffix.lower() in arrays.SUFFIXES for path in found.files)
    if is_array:
        yield from _comment("Repeat an array file's row for each of its trials, and remove event and window.")
        yield "# axes: [trial, channel, time]  # the order of the array's axes"
    if is_array or math.isnan(recording.rate):
        yield "# rate: 30  # frames a second: needed, as the files do not state it"


def _points(recording: Recording) -> tuple[list[str], list[str]]:
    """The default markers and the other points, without their prefixes."""
    body = set(recording.default_markers) - naming.objects(recording.markers)
    named = list(zip(recording.markers, names.bare_names(recording.markers), strict=True))
    return [bare for name, bare in named if name in body], [bare for name, bare in named if name not in body]


def _likely_outcomes(table: Table) -> list[str]:
    """The columns of numbers, or of yes and no, that have no other known meaning."""
    taken = {"file", "exclude", "condition", "perturbation", *KNOWN_COLUMNS, *EVENT_COLUMNS}
    likely = []
    for name in table.columns:
        problems = len(table.problems)
        values = pd.Series(columns.outcome(table, name))
        if fold(name) not in taken and len(table.problems) == problems and values.nunique() > 1:
            likely.append(name)
    return likely


def _comment(text: str) -> list[str]:
    return textwrap.wrap(" ".join(text.split()), 100, initial_indent="# ", subsequent_indent="# ")


def _yaml(name: str) -> str:
    plain = re.fullmatch(r"\w([\w. -]*\w)?", name) and name.casefold() != "null"
    return name if plain else json.dumps(name, ensure_ascii=False)


def _yaml_list(words: Iterable[str]) -> str:
    return f"[{', '.join(map(_yaml, words))}]"
