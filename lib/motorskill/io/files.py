"""Find the files that users name, and explain why one cannot be read."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

from motorskill.errors import InputError, did_you_mean
from motorskill.io.cells import fold

_WINDOWS_ROOT = re.compile(r"[A-Za-z]:/|//")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn a failure to open or decode `path` into an `InputError` that says what to do."""
    try:
        yield
    except FileNotFoundError:
        near = [other.stem for other in _entries(path.parent) if other.suffix == path.suffix]
        remedy = did_you_mean(path.stem, near) if near else "Check its name and folder."
        raise InputError(path, f"There is no such file. {remedy}") from None
    except OSError as error:
        reason = "It is a folder" if _entries(path) else error.strerror or error
        raise InputError(path, f"It cannot be opened. {reason}.") from None
    except UnicodeDecodeError:
        raise InputError(
            path, 'It is not UTF-8 text. In Excel, choose File > Save As and the type "CSV UTF-8".'
        ) from None


def locate(typed: Iterable[str], folder: Path) -> dict[str, Path]:
    """The file that each typed path means, relative to `folder`. It may not exist.

    Paths typed on Windows work everywhere: backslashes, any letter case, and a drive and folders
    that the data has since been moved out of.
    """
    listings: dict[Path, dict[str, list[Path]]] = {}

    def search(parts: tuple[str, ...]) -> Path | None:
        here = folder
        for part in parts:
            if here not in listings:
                listings[here] = {}
                for entry in _entries(here):
                    listings[here].setdefault(fold(entry.name), []).append(entry)
            matches = listings[here].get(fold(part), [])
            here = matches[0] if len(matches) == 1 else here / part
        return here if _exists(here) else None

    texts = {cell: cell.strip('"').replace("\\", "/") for cell in typed}
    moved = {text: PureWindowsPath(text).parts for text in texts.values() if _WINDOWS_ROOT.match(text)}
    # Only folders that all such paths share may be left out, or p02's file could stand in for p01's.
    shared = _shared_depth([parts[:-1] for parts in moved.values()])
    found = {}
    for cell, text in texts.items():
        found[cell] = folder / text
        if not _exists(found[cell]):
            tails = [moved[text][n:] for n in range(1, shared + 1)] if text in moved else [Path(text).parts]
            found[cell] = next(filter(None, map(search, tails)), found[cell])
    return found


def _shared_depth(folders: list[tuple[str, ...]]) -> int:
    levels = [len(set(map(fold, level))) == 1 for level in zip(*folders, strict=False)]
    return [*levels, False].index(False)


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # A cell too long to be a file name.
        return False


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []
