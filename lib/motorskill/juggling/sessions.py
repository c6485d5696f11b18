"""Read the sessions table: which recording is whose, of which day and task."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from motorskill.errors import did_you_mean
from motorskill.io.cells import fold
from motorskill.io.table import Table, read_table
from motorskill.juggling import keys, tracking

# The first that a cell matches is its task: "occlusion juggling" is the occlusion task.
TASKS = {
    "occlusion": r"occlu|shutter|\b(two|2).?ball",
    "juggling": r"juggl|cascade|^(pre|post)|(three|3).?ball",
}


@dataclass(frozen=True)
class Session:
    """One recording. For the occlusion task `file` is the XDF file, and `video` shows its balls."""

    participant: str
    group: str
    day: int
    task: str
    block: str
    file: Path
    video: Path | None = None

    def input_files(self) -> list[Path]:
        if self.task == "juggling":
            return tracking.input_files(self.file)
        return [self.file, self.video] if self.video else [self.file]


def is_xdf(path: Path) -> bool:
    return path.suffix.casefold() == ".xdf"


def likely_tasks(files: list[Path]) -> list[str]:
    """The occlusion task for XDF files, for their namesakes and for files named after it."""
    recorded = {file.with_suffix("") for file in files if is_xdf(file)}
    return [
        "occlusion"
        if file.parent / file.stem in recorded or _task_named(file.name) == "occlusion"
        else "juggling"
        for file in files
    ]


def _task_named(text: str) -> str | None:
    return next((task for task, words in TASKS.items() if re.search(words, fold(text))), None)


def read_sessions(path: Path) -> list[Session]:
    """The table's recordings. The video of an occlusion block is joined to its XDF file."""
    table = read_table(path, columns=["participant", "day", "file"], optional=["group", "task", "block"])
    names, files = keys.participants(table), _files(table)
    columns = [
        names,
        keys.groups(table, names),
        keys.days(table),
        _tasks(table, files),
        keys.blocks(table),
        files,
    ]
    rows = [Session(*row) for row in zip(*columns, strict=True)]
    table.check()
    sessions = _with_videos(table, rows)
    table.check()
    return sessions


def _files(table: Table) -> list[Path]:
    first: dict[Path, int] = {}
    files = table.paths("file")
    for index, (file, typed) in enumerate(zip(files, table.text("file"), strict=True)):
        if file is None:
            table.complain(index, "file is blank. Name the recording, or delete the row.")
        elif not os.path.isfile(file):  # noqa: PTH113 - Path.is_file raises on a name that is too long.
            table.complain(index, f'there is no file "{typed}". Paths start from the folder of this table.')
        elif (earlier := first.setdefault(file.resolve(), index)) != index:
            table.complain(index, f'"{typed}" is also in row {table.rows[earlier]}, and would count twice.')
    return [file or Path() for file in files]


def _tasks(table: Table, files: list[Path]) -> list[str]:
    tasks = []
    typed = table.text("task") if "task" in table else [""] * len(table)
    for index, (word, likely, file) in enumerate(zip(typed, likely_tasks(files), files, strict=True)):
        task = _task_named(word) if word else likely
        if task is None:
            table.complain(index, f'task is "{word}". {did_you_mean(word, TASKS)}')
        elif task == "juggling" and is_xdf(file):
            table.complain(
                index, "three-ball juggling is read from a video, not an XDF file. Name the video."
            )
        tasks.append(task or "")
    return tasks


def _with_videos(table: Table, rows: list[Session]) -> list[Session]:
    """Pair by participant, day and block, or where that leaves a choice by the files' names."""
    recordings = defaultdict(list)
    for row in rows:
        if is_xdf(row.file):
            recordings[row.participant, row.day, row.block].append(row.file)
    videos: dict[Path, Path] = {}
    for index, row in enumerate(rows):
        if row.task == "occlusion" and not is_xdf(row.file):
            options = recordings[row.participant, row.day, row.block]
            options = [file for file in options if file.stem == row.file.stem] or options
            if len(options) != 1 or videos.setdefault(options[0], row.file) != row.file:
                table.complain(
                    index,
                    "an occlusion video needs one XDF file of its own with the same participant, "
                    "day and block.",
                )
    return [
        replace(row, video=videos.get(row.file)) for row in rows if row.task == "juggling" or is_xdf(row.file)
    ]
