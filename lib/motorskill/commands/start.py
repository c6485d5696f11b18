"""The commands that give users files of their own: `init` and `notebooks`."""

from pathlib import Path
from typing import Annotated

import typer


def init(
    notebook: Annotated[str, typer.Argument(help="relevance, modules, judo or juggling.")],
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The folder that holds the recordings.")
    ] = Path(),
    copy_notebook: Annotated[
        bool, typer.Option("--copy-notebook", help="Also write a copy of the notebook to edit.")
    ] = False,
) -> None:
    """Start a study from the recordings in a folder. Never overwrites."""
    from motorskill.runner.start import start_study

    _list(start_study(notebook.casefold(), folder, copy_notebook=copy_notebook))
    typer.echo(f"Fill in the table, check the study file, then run: motorskill run {folder / 'study.yml'}")


def notebooks(folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the copies go.")]) -> None:
    """Copy the notebooks and the lessons, to edit in JupyterLab. Never overwrites."""
    from motorskill.runner.start import copy_notebooks

    _list(copy_notebooks(folder))


def _list(files: dict[Path, bool]) -> None:
    for path, new in files.items():
        typer.echo(f"Wrote {path}" if new else f"Kept {path}, which was already there")
