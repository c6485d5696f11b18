"""Give a user files of their own: a new study, or copies of the notebooks. Nothing is overwritten."""

import re
from collections.abc import Mapping
from pathlib import Path

from motorskill.errors import InputError
from motorskill.io import atomic
from motorskill.runner import locate, studies


def start_study(notebook: str, folder: Path, *, copy_notebook: bool = False) -> dict[Path, bool]:
    """Write a study file and a table to fill in. Returns each file, and whether it is new."""
    package = studies.package(notebook, "init")
    if not hasattr(package, "starter"):
        raise InputError("init", f'"{notebook}" needs no study file. Run: motorskill {notebook} --help')
    folder.mkdir(parents=True, exist_ok=True)
    files: dict[str, str | bytes] = package.starter(folder)
    files |= {path.name: path.read_bytes() for path in locate.NOTEBOOKS.glob(f"{notebook}_*.ipynb")}
    if copy_notebook:
        copy = locate.notebook(notebook)
        files[copy.name] = copy.read_text(encoding="utf-8").replace(
            "study = None", 'study = \\"study.yml\\"', 1
        )
        files["study.yml"] = re.sub(r"(?m)^notebook: \w+", f"notebook: {copy.name}", str(files["study.yml"]))
    return _write_new(files, folder)


def copy_notebooks(folder: Path) -> dict[Path, bool]:
    """Copy the study notebooks and the lessons. Returns each file, and whether it is new."""
    notebooks = [*sorted(locate.NOTEBOOKS.glob("*.ipynb")), *locate.lessons()]
    return _write_new(
        {str(path.relative_to(locate.NOTEBOOKS)): path.read_bytes() for path in notebooks}, folder
    )


def _write_new(files: Mapping[str, str | bytes], folder: Path) -> dict[Path, bool]:
    written = {}
    for name, content in files.items():
        path = folder / name
        written[path] = not (path.exists() or path.is_symlink())
        if written[path]:
            atomic.write(path, content)
    return written
