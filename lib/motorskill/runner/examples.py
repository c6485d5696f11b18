"""Simulate the example studies."""

import importlib
import shutil
from pathlib import Path

from filelock import FileLock

from motorskill import cache
from motorskill.errors import InputError, did_you_mean
from motorskill.io import atomic
from motorskill.runner import locate

DEMOS = ("ring", "jump", "dart", "adaptation", "judo", "juggling")
STAMP = ".simulated"  # Marks a folder as ours, and holds the version of the source that filled it.


def check_names(names: list[str]) -> list[str]:
    """The demos asked for, in lower case; all of them if none is named."""
    wanted = list(dict.fromkeys(name.casefold() for name in names))
    if unknown := [name for name in wanted if name not in DEMOS]:
        raise InputError(
            "demo", [f'There is no demo "{name}". {did_you_mean(name, DEMOS)}' for name in unknown]
        )
    return wanted or list(DEMOS)


def simulate(name: str, folder: Path) -> Path:
    """Put an example's study file and its simulated recordings in `folder`; return the study file.

    A study file that is already there is kept, since its owner may have edited it.
    """
    study, data = folder / f"{name}.yml", folder / name
    stamp, version = data / STAMP, cache.key([], name)
    if data.exists() and not stamp.exists():
        raise InputError(data, f"The demo needs the folder {data}, which is in use. Choose another --out.")
    data.mkdir(parents=True, exist_ok=True)
    stamp.touch()
    with FileLock(data / ".lock"):
        if stamp.read_text(encoding="utf-8") != version:
            importlib.import_module(f"motorskill.simulate.{name}").write(data)
            atomic.write(stamp, version)
        if not study.exists():
            with atomic.replacing(study) as scratch:
                shutil.copyfile(locate.example(name), scratch)
    return study


def for_exploring(name: str) -> Path:
    """An example for a notebook that was given no study, kept in the cache."""
    return simulate(name, cache.entry("examples", [locate.example(name)], name))
