"""Look through a folder for recordings, and for a trial table that is already there."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

from natsort import natsorted, ns

from motorskill.errors import InputError
from motorskill.io import arrays
from motorskill.io.grid import WORKBOOK_SUFFIXES
from motorskill.io.recording import Recording
from motorskill.io.table import Table, read_table
from motorskill.progress import progress
from motorskill.recordings import from_video
from motorskill.recordings.read import SUFFIXES, load_recording

MAX_FILES = 200_000
MARKER_SUFFIXES = {".c3d", ".trc"}
TABLE_SUFFIXES = {".csv", ".tsv", ".txt"}  # These may hold a recording or anything else.
TABLE_BYTES = 500_000  # A text file larger than this is taken for a recording, unread.
OPENING = 24  # Bytes. A file that begins as a recording of markers did is taken for one, unread.


@dataclass(frozen=True)
class Survey:
    """What a folder holds. Paths are relative to it."""

    files: list[Path]  # In natural order: 2 before 10.
    others: list[Path]  # Named like recordings, but not listed.
    example: tuple[Path, Recording] | None
    table: Table | None


def survey(folder: Path) -> Survey:
    """Find the recordings in a folder and below it. Videos and arrays count only where nothing else does."""
    found = files_under(folder)
    exports = SUFFIXES - from_video.SUFFIXES - arrays.SUFFIXES
    tracked = [path for path in found if path.suffix.lower() in exports]
    rejected = _not_recordings(folder, tracked)
    files = _one_format_each([path for path in tracked if path not in rejected])
    by_name = sorted(files, key=is_calibration)
    example = next(((path, recording) for path in by_name if (recording := _read(folder / path))), None)
    for suffixes in (from_video.SUFFIXES, arrays.SUFFIXES):
        files = files or [path for path in found if path.suffix.lower() in suffixes]
    sheets = [path for path in found if path in rejected or path.suffix.lower() in WORKBOOK_SUFFIXES]
    table = next(filter(None, (_trial_table(folder / path) for path in sheets if not path.parent.name)), None)
    unlisted = set(tracked).difference(files, [Path(table.path.name)] if table else [])
    return Survey(files, [path for path in tracked if path in unlisted], example, table)


def is_calibration(path: Path) -> bool:
    """Whether a file is named as a static or calibration trial."""
    return any(word in path.stem.casefold() for word in ("static", "calib"))


def files_under(folder: Path) -> list[Path]:
    """The files in a folder and below it, relative and in natural order, less hidden ones and reports."""
    found: list[Path] = []
    waiting = [folder]
    while waiting:
        with contextlib.suppress(OSError):
            for path in waiting.pop().iterdir():
                if path.name.startswith((".", "~$", "__")) or path.name == "reports":
                    continue
                (waiting if path.is_dir() and not path.is_symlink() else found).append(path)
        if len(found) + len(waiting) > MAX_FILES:
            raise InputError(folder, f"It holds more than {MAX_FILES:,} files. Name one study's folder.")
    return natsorted((path.relative_to(folder) for path in found), alg=ns.PATH | ns.IGNORECASE)


def _not_recordings(folder: Path, files: list[Path]) -> set[Path]:
    """The small text files that hold something else, such as results or notes."""
    doubtful = [path for path in files if _may_be_table(folder / path)]
    has_markers, known = {}, set()
    for path in progress(doubtful, "Looking at files"):
        if (opening := _opening(folder / path)) in known:
            has_markers[path] = True
        elif recording := _read(folder / path):
            has_markers[path] = bool(recording.markers)
            known |= {opening} if recording.markers else set()
    # A sheet of results with a column named "time" reads as a recording, but one without markers.
    if any(has_markers.values()) or any(path.suffix.lower() in MARKER_SUFFIXES for path in files):
        return {path for path in doubtful if not has_markers.get(path)}
    return set(doubtful) - has_markers.keys()


def _opening(path: Path) -> bytes:
    """A file's first bytes, which the exports of one system share."""
    with contextlib.suppress(OSError), path.open("rb") as file:
        return file.read(OPENING)
    return b""


def _may_be_table(path: Path) -> bool:
    return path.suffix.lower() in TABLE_SUFFIXES and (not path.is_file() or path.stat().st_size < TABLE_BYTES)


def _one_format_each(files: list[Path]) -> list[Path]:
    """One file for a take that was exported twice, such as take.c3d and take.trc."""
    first: dict[Path, Path] = {}
    for path in sorted(files, key=lambda path: path.suffix.lower() not in MARKER_SUFFIXES):
        first.setdefault(path.with_suffix(""), path)
    return [path for path in files if first[path.with_suffix("")] == path]


def _read(path: Path) -> Recording | None:
    try:
        return load_recording(path)
    except InputError:
        return None


def _trial_table(path: Path) -> Table | None:
    try:
        return read_table(path, columns=["file"])
    except InputError:
        return None
