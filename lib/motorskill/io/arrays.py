"""Arrays of numbers in MATLAB's .mat (v5 and v7.3) and NumPy's .npz and .npy. Nothing is unpickled."""

import atexit
import functools
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import Any

import numpy as np

from motorskill.errors import InputError, did_you_mean, listing
from motorskill.io.files import reading
from motorskill.io.names import find

SUFFIXES = frozenset({".mat", ".npz", ".npy"})
MAX_DEPTH = 8  # Of structs within structs.
PATIENCE = 30  # Seconds for a reader to start on a busy computer.
SLOWEST_DISK = 1e6  # Bytes a second.
_NUMERIC_CLASSES = ("double", "single", "int", "uint", "logical")
_SAVE_AS_ARRAY = "Save the numbers as one plain array, as MATLAB's table2array and cat do."

Variables = Iterator[tuple[str, np.ndarray | str]]  # Each name with its array, or with what it is instead.


def read_variable(path: Path, variable: str | None) -> np.ndarray:
    """The array of this name, with its axes as MATLAB or NumPy shows them. "a.b" is a struct's field.

    The name may be left out where the file has only one array.
    """
    found = _variables(path)
    arrays = [name for name, value in found.items() if not isinstance(value, str)]
    if variable is None and len(arrays) != 1:
        remedy = "Set `variable` to one of them." if arrays else _SAVE_AS_ARRAY
        raise InputError(path, f"It holds {_contents(found)}. {remedy}")
    index = find(variable or arrays[0], list(found))
    if index is None:
        raise InputError(path, f'It has no variable "{variable}". {did_you_mean(str(variable), found)}')
    name, value = list(found.items())[index]
    if isinstance(value, str):
        raise InputError(path, f'"{name}" is {value}. {_SAVE_AS_ARRAY}')
    return value


def contents(path: Path) -> str:
    """What a file holds, as a phrase: "angles (12 × 220) and notes (text)"."""
    return _contents(_variables(path))


def _contents(found: dict[str, np.ndarray | str]) -> str:
    shown = {name: v if isinstance(v, str) else " × ".join(map(str, v.shape)) for name, v in found.items()}
    return listing((f"{name} ({about})" for name, about in shown.items()), limit=40) or "no variables"


def _variables(path: Path) -> dict[str, np.ndarray | str]:
    with reading(path), path.open("rb") as file:
        start = file.read(16)
    try:
        if start.startswith((b"PK", b"\x93NUMPY")):
            return _collect(_numpy, path)
        return _collect_apart(_hdf5 if start.startswith((b"MATLAB 7.3", b"\x89HDF")) else _matlab, path)
    except Exception as error:  # The three libraries raise many unrelated types on a damaged file.
        problem = f"It is damaged, or is not a file of arrays ({error})"
        raise InputError(path, f"{problem}. Save it again.") from None


def _collect(reader: Callable[[Path], Variables], path: Path) -> dict[str, np.ndarray | str]:
    with warnings.catch_warnings(action="ignore"):
        return dict(reader(path))


def _collect_apart(reader: Callable[[Path], Variables], path: Path) -> dict[str, np.ndarray | str]:
    """One wrong byte can crash or hang the C code that reads MATLAB files, so it runs in another process."""
    patience = PATIENCE + path.stat().st_size / SLOWEST_DISK
    try:
        return _worker().submit(_collect, reader, path.resolve()).result(patience)
    except (BrokenExecutor, TimeoutError):
        _worker().shutdown(kill_workers=True)
        _worker.cache_clear()
        raise ValueError("its reader crashed or hung") from None


@functools.cache
def _worker() -> Any:
    from joblib.externals.loky import ProcessPoolExecutor

    atexit.register(_worker.cache_clear)  # It cannot be released once Python has begun to shut down.
    return ProcessPoolExecutor(1, timeout=10, env={"PYTHONFAULTHANDLER": ""})  # No dump of a crash.


def _numbers(value: np.ndarray) -> np.ndarray | str:
    if value.dtype.kind not in "fiub":
        return "text" if value.dtype.kind in "US" else "not an array of real numbers"
    return value if value.size else "empty"


def _numpy(path: Path) -> Variables:
    with path.open("rb") as file:
        archive = np.load(file, allow_pickle=False)
        if isinstance(archive, np.ndarray):
            yield path.stem, _numbers(archive)
            return
        for name in archive.files:
            try:
                yield name, _numbers(archive[name])
            except ValueError:
                yield name, "made of Python objects, which are not safe to load"


def _matlab(path: Path) -> Variables:
    from scipy.io import loadmat, matlab

    def walk(name: str, value: Any, depth: int) -> Variables:
        if isinstance(value, matlab.MatlabOpaque):
            name, _, kind = (bytes(value[0][part]).decode(errors="replace") for part in range(3))
            yield name, f"a MATLAB {kind}, which only MATLAB can read"
        elif not isinstance(value, np.ndarray):
            yield name, "a sparse matrix"
        elif value.dtype.names and value.size == 1 and depth < MAX_DEPTH:
            for field in value.dtype.names:
                yield from walk(f"{name}.{field}", value.flat[0][field], depth + 1)
        else:
            yield name, _numbers(value)

    with path.open("rb") as file:
        for name, value in loadmat(file).items():
            if not name.startswith("__"):
                yield from walk(name, value, 0)


def _hdf5(path: Path) -> Variables:
    import h5py

    def walk(group: h5py.Group, prefix: str, depth: int) -> Variables:
        for name in group:
            # Links may lead to other files, and names in "#" are MATLAB's own bookkeeping.
            if name.startswith("#") or not isinstance(group.get(name, getlink=True), h5py.HardLink):
                continue
            item = group[name]
            kind = np.bytes_(item.attrs.get("MATLAB_class", "double")).decode()
            if isinstance(item, h5py.Group):
                yield from walk(item, f"{prefix}{name}.", depth + 1) if depth < MAX_DEPTH else ()
            elif item.attrs.get("MATLAB_empty"):
                yield prefix + name, "empty"
            elif kind.startswith(_NUMERIC_CLASSES):
                yield prefix + name, _numbers(np.asarray(item).T)  # MATLAB stores the axes in reverse.
            else:
                yield prefix + name, "text" if kind == "char" else f"a MATLAB {kind}"

    with h5py.File(path, "r") as file:
        yield from walk(file, "", 0)
