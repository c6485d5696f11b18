"""The output folder: a sub-folder for each report, swapped in whole, and the index over them."""

import contextlib
import hashlib
import itertools
import json
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from filelock import FileLock
from natsort import natsorted

from motorskill.io import atomic
from motorskill.runner.jobs import Job

RECORD = ".motorskill.json"  # Says whose a folder is, and how its last build went.
WORK = ".work"  # Locks, and reports that are not finished yet.
FAILED = "failed.ipynb"
FORMAT = 1


@dataclass(frozen=True)
class Outcome:
    """How one report went. After a failure, the findings are those of the last good report."""

    folder: Path
    source: str = ""  # Tells sources with one name apart, without giving away their paths.
    error: str | None = "The report has not been finished."
    findings: list[str] = field(default_factory=list)
    title: str | None = None
    simulated: bool = False
    cached: bool = False
    files: list[str] = field(default_factory=list)  # What we wrote; the rest is the user's.

    @property
    def ok(self) -> bool:
        return self.error is None


def read_record(folder: Path) -> Outcome | None:
    """How a report's last build went, or None if the folder is not one of ours."""
    try:
        stored = json.loads((folder / RECORD).read_bytes())
        return Outcome(folder, **stored["outcome"]) if stored["format"] == FORMAT else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def write_record(outcome: Outcome, folder: Path) -> None:
    stored = {key: value for key, value in asdict(outcome).items() if key != "folder"}
    atomic.write(folder / RECORD, json.dumps({"format": FORMAT, "outcome": stored}, indent=1))


def _lock(out: Path, name: str = "") -> FileLock:
    """The lock on one report, or with no name on the list of reports."""
    (out / WORK).mkdir(parents=True, exist_ok=True)
    return FileLock(out / WORK / f"{name}.lock")


def claim(job: Job, out: Path) -> Outcome:
    """Reserve a folder for a job: the one it had before, or the first free one of its names."""
    source = _identity(job, out)
    with _lock(out):
        for folder in (out / name for name in _names(job)):
            if not folder.exists():
                _recover(folder, source)
            record = read_record(folder)
            if record and record.source == source:
                return record
    raise AssertionError("The names never run out.")


def _recover(folder: Path, source: str) -> None:
    """Bring back a report that a killed run had just moved aside, or start an empty one."""
    old = folder.parent / WORK / f"{folder.name}.old"
    if read_record(old) is None:
        write_record(Outcome(folder, source), old)
    old.rename(folder)


def _identity(job: Job, out: Path) -> str:
    """The same for the same source, even after a project and its reports have moved together."""
    path = str(job.source.resolve())
    with contextlib.suppress(ValueError):  # On Windows no relative path leads to another drive.
        path = Path(os.path.relpath(path, out.resolve())).as_posix()
    return hashlib.sha256(json.dumps([path, job.parameters.get("participant")]).encode()).hexdigest()[:16]


def _names(job: Job) -> Iterator[str]:
    stem = job.source.stem.lstrip(".") or "report"
    if participant := job.parameters.get("participant"):
        stem += "-" + re.sub(r"[^\w-]", "_", participant)[:60]
    if stem.casefold() not in {"index.html", "demo-data"}:
        yield stem
    longer = f"{job.source.resolve().parent.name}-{stem}".lstrip(".-")
    yield longer
    yield from (f"{longer}-{number}" for number in itertools.count(2))


@contextlib.contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """An empty folder in which to build a report. Another run of the same report waits."""
    draft = folder.parent / WORK / f"{folder.name}.new"
    with _lock(folder.parent, folder.name):
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        try:
            yield draft
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def publish(draft: Path, outcome: Outcome) -> Outcome:
    """Swap a finished report in. Files that the user put beside the old one are carried over."""
    folder = outcome.folder
    outcome = replace(outcome, files=files(draft))
    write_record(outcome, draft)
    ours = {*(read_record(folder) or outcome).files, *outcome.files, FAILED}
    for name in set(files(folder)) - ours:
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(folder / name, draft / name, follow_symlinks=False)
    old = draft.with_suffix(".old")
    with _lock(folder.parent):
        shutil.rmtree(old, ignore_errors=True)
        folder.rename(old)
        draft.rename(folder)
        shutil.rmtree(old, ignore_errors=True)
    return outcome


def files(folder: Path) -> list[str]:
    paths = (path for path in folder.rglob("*") if path.is_symlink() or path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in paths if path.name != RECORD)


def write_index(out: Path) -> None:
    """List every report in the folder, from this run or an earlier one."""
    from motorskill.runner.page import TEMPLATES

    with _lock(out):
        folders = natsorted(out.iterdir(), key=lambda folder: folder.name)
        reports = list(filter(None, map(read_record, folders)))
        atomic.write(out / "index.html", TEMPLATES.get_template("index.html").render(reports=reports))
