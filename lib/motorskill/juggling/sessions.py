"""Read the sessions table: which recording is whose, of which day and task."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from motorskill.errors import did_you_mean
from motorskill.io.table import Table, read_table
from motorskill.juggling import keys, tracking

# The first that a cell matches is its task: "occlusion juggling" is the occlusion task.
TASKS = {
    "occlusion": r"occlu|shutter|(two|2).?ball",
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
    return path.name.casefold().endswith((".xdf", ".xdfz", ".xdf.gz"))


def task_named(text: str) -> str | None:
    return next((task for task, words in TASKS.items() if re.search(words, text, re.IGNORECASE)), None)


def read_sessions(path: Path) -> list[Session]:
    """The table's recordings. The video of an occlusion block is joined to its XDF file."""
    table = read_table(path, columns=["participant", "day", "file"], optional=["group", "task", "block"])
    names, files = keys.participants(table), _files(table)
    tasks = [
        _task(table, *each)
        for each in zip(range(len(table)), keys.optional_text(table, "task"), files, strict=True)
    ]
    columns = [
        names,
        keys.groups(table, names),
        keys.days(table),
        tasks,
        keys.optional_text(table, "block"),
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


def _task(table: Table, index: int, typed: str, file: Path) -> str:
    task = task_named(typed) if typed else "occlusion" if is_xdf(file) else "juggling"
    if task is None:
        table.complain(index, f'task is "{typed}". {did_you_mean(typed, TASKS)}')
    elif task == "juggling" and is_xdf(file):
        table.complain(index, "three-ball juggling is read from a video, not an XDF file. Name the video.")
    return task or ""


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
