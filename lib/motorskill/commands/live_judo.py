"""`motorskill live judo`."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from motorskill.commands.options import INTERRUPTED, Axis

if TYPE_CHECKING:
    from motorskill.live.judo import Ranking


def judo(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="The model.json beside a judo report.")],
    stream: Annotated[
        str, typer.Option(metavar="NAME", help="The LSL stream of keypoints or factors, by name or type.")
    ] = "Kumite",
    up: Annotated[Axis, typer.Option(help="The keypoints' vertical axis.")] = "z",
    unit: Annotated[
        Literal["m", "cm", "mm"] | None,
        typer.Option(help="The keypoints' unit.", show_default="the stream's, or m"),
    ] = None,
    left_handed: Annotated[
        bool, typer.Option("--left-handed", help="The axes are left-handed, as in Unity.")
    ] = False,
    name: Annotated[
        str, typer.Option("--name", metavar="NAME", help="The name of the stream sent out.")
    ] = "Judo",
    wait: Annotated[float, typer.Option(min=0, metavar="SECONDS", help="Time to find the stream.")] = 10,
    network: Annotated[
        bool, typer.Option("--network", help="Find and offer streams beyond this machine.")
    ] = False,
) -> None:
    """Rank the likely throws from a stream of keypoints or factors. Ctrl-C stops."""
    from motorskill.judo import advice, load_model
    from motorskill.live import judo as live
    from motorskill.live import lsl

    if not name.strip():
        raise typer.BadParameter("It cannot be empty.", param_hint="--name")
    trained = load_model(model)
    typer.echo(advice.track_record(trained))
    try:
        with lsl.signals_as_interrupts():
            source = lsl.inlet(stream, wait=wait, network=network)
            read = live.decoder(source, up=up, unit=unit, left_handed=left_handed)
            typer.echo(f'Reading "{source.name}"; sending "{name}" and "{name} ranking". Ctrl-C stops.')
            with closing(live.run(trained, source, read, name=name, network=network)) as rankings:
                (_redraw if sys.stdout.isatty() else _log)(rankings)
    except KeyboardInterrupt:
        raise typer.Exit(INTERRUPTED) from None


def _line(ranking: Ranking) -> str:
    from motorskill.judo import VARIABLES, advice

    return (
        ranking.problem
        or f"{advice.ranking(ranking.probabilities)}  ({ranking.seen} of {len(VARIABLES)} seen)"
    )


def _redraw(rankings: Iterable[Ranking]) -> None:
    """Keep one line of the terminal up to date."""
    shown = None
    try:
        for ranking in rankings:
            if (line := _line(ranking)) != shown:
                width = shutil.get_terminal_size().columns - 1
                typer.echo(f"\r{line:{width}.{width}}", nl=False)
                shown = line
    finally:
        typer.echo()


def _log(rankings: Iterable[Ranking]) -> None:
    """Write a line whenever the order of the groups changes."""
    shown = None
    for ranking in rankings:
        if (order := list(ranking.probabilities) or ranking.problem) != shown:
            typer.echo(_line(ranking))
            shown = order
