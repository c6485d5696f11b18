"""What a report was made from: software versions and input files."""

import functools
import importlib.metadata
import platform
from pathlib import Path

from motorskill.settings import StudySettings

LIBRARIES = (
    *("motorskill", "numpy", "scipy", "pandas", "xarray", "scikit-learn", "statsmodels", "matplotlib"),
    *("opencv-python", "opencv-python-headless", "mediapipe"),
)


@functools.cache
def versions() -> dict[str, str]:
    """The versions of Python and of the installed libraries that results depend on."""
    found = {"Python": platform.python_version()}
    for name in LIBRARIES:
        for package in importlib.metadata.distributions(name=name):
            found[name] = package.version
    return found


def inputs(settings: StudySettings) -> dict[Path, str]:
    """The input files that exist, each with a name that gives away no folder above the study's."""
    study = [settings.study_file] if settings.study_file else []
    files = [path for path in dict.fromkeys([*study, *settings.input_files()]) if path.is_file()]
    folder = files[0].parent if files else Path()
    return {path: _name(path, folder) for path in files}


def _name(path: Path, folder: Path) -> str:
    above, inside = path.parts[: len(folder.parts)], path.parts[len(folder.parts) :]
    within = above == folder.parts and path.anchor == folder.anchor and ".." not in inside
    return "/".join(inside) if within else path.name
