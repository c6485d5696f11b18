"""The options that several commands share, and how a command that builds reports ends."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from motorskill.runner import Job

INTERRUPTED = 130  # The exit status that shells expect after Ctrl-C.
REPORTS = Path("reports")

Axis = Literal["x", "y", "z", "-x", "-y", "-z"]
Out = Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="Where the reports go.")]
Jobs = Annotated[
    int | None,
    typer.Option(
        "--jobs", "-j", min=1, metavar="N", help="Reports to build at once.", show_default="one a core"
    ),
]
Dask = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="A Dask scheduler to send videos to, such as tcp://HOST:8786."),
]


def build_reports(work: Sequence[Job], out: Path, *, jobs: int | None, dask: str | None = None) -> None:
    """Build the reports, and exit with status 1 if any of them failed."""
    from motorskill.runner import build

    outcomes = build(work, out, n_jobs=jobs, dask=dask)
    built = sum(outcome.ok for outcome in outcomes)
    if len(outcomes) > 1 and built:
        typer.echo(f"{built} of {len(outcomes)} reports are ready: {out / 'index.html'}")
    if built < len(outcomes):
        raise typer.Exit(1)
