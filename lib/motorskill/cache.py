"""The one cache, for what is slow: video detections and whole reports.

An entry is named by the content of its inputs, its settings and our source, so it is never
stale. Nothing a user typed lives here, and deleting the folder loses only time.
"""

import functools
import hashlib
import json
import os
import time
from collections.abc import Iterable
from pathlib import Path

import platformdirs

CLOCK_TICK = 2.0  # Seconds. On the coarsest file systems, two writes this close get the same date.
_hashes: dict[tuple, str] = {}


def directory() -> Path:
    """The cache folder: `MOTORSKILL_CACHE`, or the usual place on this system."""
    return Path(os.environ.get("MOTORSKILL_CACHE") or platformdirs.user_cache_path("motorskill"))


def file_hash(path: Path) -> str:
    """The SHA-256 of a file's content. A process reads an untouched file once, as videos are large."""
    status = path.stat()
    state = (path.absolute(), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    if state in _hashes:
        return _hashes[state]
    settled = time.time() - max(status.st_mtime, status.st_ctime) > CLOCK_TICK
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    if settled:
        _hashes[state] = digest
    return digest


@functools.cache
def _source_hashes() -> list[str]:
    files = sorted(Path(__file__).parent.rglob("*"))
    return [file_hash(file) for file in files if file.is_file() and file.suffix != ".pyc"]


def key(inputs: Iterable[Path], settings: object) -> str:
    """A name that changes with the content of `inputs`, with `settings` and with our source."""
    parts = [[file_hash(path) for path in inputs], settings, _source_hashes()]
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:32]


def entry(kind: str, inputs: Iterable[Path], settings: object) -> Path:
    """The folder for one result, made if new. Write into it with `io.atomic.replacing`."""
    folder = directory() / kind / key(inputs, settings)
    folder.mkdir(parents=True, exist_ok=True)
    return folder
