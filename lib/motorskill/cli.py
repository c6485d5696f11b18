"""The `motorskill` command."""

import io
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from motorskill.commands import inspect, live_judo, live_occlusion, reports, start, track
from motorskill.errors import InputError


class _Commands(TyperGroup):
    """Shows bad input and file errors as a message, without a traceback."""

    def invoke(self, context: Any) -> Any:
        try:
            return super().invoke(context)
        except BrokenPipeError:
            raise
        except (InputError, OSError) as error:
            typer.echo(str(error), err=True)
            raise typer.Exit(1) from None


app = typer.Typer(
    cls=_Commands,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
live = typer.Typer(
    help="Real-time uses, over Lab Streaming Layer.", no_args_is_help=True, rich_markup_mode=None
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"motorskill {version('motorskill')}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find which part of a movement decides its result."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # Not every console or log can hold "R²" or a Japanese name.
        sys.stdout.reconfigure(errors="backslashreplace")


for command in (
    reports.demo,
    start.init,
    inspect.inspect,
    reports.run,
    track.track,
    start.notebooks,
    reports.lessons,
):
    app.command()(command)
live.command()(live_occlusion.occlusion)
live.command()(live_judo.judo)
app.add_typer(live, name="live")
