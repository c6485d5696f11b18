"""Find the notebooks and example study files, in a checkout and in an installed wheel alike."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# The wheel holds both folders inside the package; a checkout has them beside `lib`.
_ROOT = _PACKAGE if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parents[1]

NOTEBOOKS = _ROOT / "notebooks"


def notebook(name: str) -> Path:
    return NOTEBOOKS / f"{name}.ipynb"


def lessons() -> list[Path]:
    return sorted((NOTEBOOKS / "lessons").glob("*.ipynb"))


def example(name: str) -> Path:
    return _ROOT / "data" / f"{name}.yml"
