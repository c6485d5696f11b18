"""`motorskill inspect`."""

from pathlib import Path
from typing import Annotated

import typer


def inspect(
    file: Annotated[Path, typer.Argument(help="A recording, a video, or a file of arrays.")],
    stream: Annotated[
        str | None, typer.Option(help='An XDF stream\'s name or type, or "analog" in a C3D or Vicon file.')
    ] = None,
    rate: Annotated[float | None, typer.Option(help="Frames a second, for a file without a clock.")] = None,
    unit: Annotated[str | None, typer.Option(help="mm, cm or m, for a file that states none.")] = None,
) -> None:
    """Show what a recording holds: rate, length, units, names, gaps."""
    from motorskill.recordings.describe import describe_file

    typer.echo(describe_file(file, stream=stream, rate=rate, unit=unit))
