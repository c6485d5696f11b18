"""`motorskill live occlusion`."""

from __future__ import annotations

import math
import secrets
import time
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from motorskill.commands.options import INTERRUPTED, Axis
from motorskill.errors import InputError, count

if TYPE_CHECKING:
    from motorskill.live.shutter import Trial


def occlusion(
    stream: Annotated[
        str | None, typer.Option(metavar="NAME", help="An LSL stream of ball positions, by name or type.")
    ] = None,
    camera: Annotated[int | None, typer.Option(min=0, metavar="N", help="A camera; 0 is the first.")] = None,
    video: Annotated[Path | None, typer.Option(metavar="FILE", help="A video to play in real time.")] = None,
    blocks: Annotated[int, typer.Option(min=1, metavar="N", help="Blocks of trials.")] = 4,
    trials: Annotated[int, typer.Option(min=1, metavar="N", help="Trials in a block.")] = 75,
    conditions: Annotated[
        str, typer.Option(metavar="LIST", help="The conditions to mix.")
    ] = "apex,none,random",
    closed: Annotated[
        float, typer.Option(min=0.01, max=2, metavar="SECONDS", help="How long a closure lasts.")
    ] = 0.5,
    up: Annotated[
        Axis | None, typer.Option(help="The stream's vertical axis.", show_default="its last")
    ] = None,
    scale: Annotated[
        float | None,
        typer.Option(min=1e-6, max=1e3, metavar="METRES", help="The size of a stream's unit, or of a pixel."),
    ] = None,
    ball_diameter: Annotated[
        float, typer.Option(min=0.01, max=0.5, metavar="METRES", help="Gives pictures their scale.")
    ] = 0.065,
    name: Annotated[
        str, typer.Option("--name", metavar="NAME", help="The name of the marker stream.")
    ] = "Shutter",
    log: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new CSV file.", show_default="occlusion-TIME.csv")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Fixes the order.", show_default="a new one")
    ] = None,
    wait: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="Time to find the stream and a listener.")
    ] = 10,
    network: Annotated[
        bool, typer.Option("--network", help="Find and offer streams beyond this machine.")
    ] = False,
) -> None:
    """Close shutter glasses at the second ball's apex, by LSL markers. Ctrl-C stops and opens them."""
    from motorskill.live import balls, lsl, occlusion, shutter

    _check(sources=[stream, camera, video], numbers=[closed, scale or 1, ball_diameter, wait], name=name)
    seed = secrets.randbelow(10**6) if seed is None else seed
    mixed = [word.strip().casefold() for word in conditions.split(",")]
    planned = shutter.plan(blocks=blocks, trials=trials, conditions=mixed, seed=seed)
    log = log or Path(time.strftime("occlusion-%Y%m%d-%H%M%S.csv"))
    attempts: list[Trial] = []
    try:
        with occlusion.shutter(name, network=network) as outlet, ExitStack() as stack:
            _await_listener(outlet, name, wait)
            if stream is not None:
                source = balls.from_stream(lsl.inlet(stream, wait=wait, network=network), up=up, scale=scale)
            else:
                from motorskill.live import camera as cameras

                frames = cameras.replay(video) if video else stack.enter_context(cameras.camera(camera or 0))
                source = balls.from_frames(frames, ball_diameter=ball_diameter, scale=scale)
            write = stack.enter_context(occlusion.log_file(log, seed=seed))

            def record(attempt: Trial) -> None:
                write(attempt)
                attempts.append(attempt)
                typer.echo(_describe(attempt))

            typer.echo(f"Ready for {count(len(planned), 'trial')}, logging to {log}. Ctrl-C stops.")
            stack.callback(lambda: typer.echo(_summary(attempts)))
            occlusion.run(source, outlet, planned, record, closed=closed, seed=seed)
    except KeyboardInterrupt:
        raise typer.Exit(INTERRUPTED) from None


def _check(*, sources: list[object], numbers: list[float], name: str) -> None:
    problems = []
    if sum(source is not None for source in sources) != 1:
        problems.append("Give one source of ball positions: --stream, --camera or --video.")
    if not all(map(math.isfinite, numbers)):
        problems.append("--closed, --scale, --ball-diameter and --wait must be finite numbers.")
    if not name.strip():
        problems.append("--name cannot be empty.")
    if problems:
        raise InputError("live occlusion", problems)


def _await_listener(outlet: object, name: str, wait: float) -> None:
    from motorskill.live import lsl

    typer.echo(f'Offering the marker stream "{name}".')
    if not lsl.has_listener(outlet, wait=wait):
        typer.echo("Nothing is listening to it yet, so no shutter will move until something does.", err=True)


def _describe(attempt: Trial) -> str:
    place = f"Block {attempt.block}, trial {attempt.trial} ({attempt.condition})"
    if math.isnan(attempt.latency):
        return f"{place}: only one throw was seen. It will be run again."
    return f"{place}: latency {1000 * attempt.latency:+.0f} ms"


def _summary(attempts: list[Trial]) -> str:
    import numpy as np

    latencies = [1000 * each.latency for each in attempts if not math.isnan(each.latency)]
    if not latencies:
        return "No trial was completed. The shutter is told to open."
    middle, high = np.percentile(latencies, [50, 95])
    timing = f"median latency {middle:+.0f} ms, 95% under {high:+.0f} ms"
    return f"{count(len(latencies), 'trial')} completed: {timing}. The shutter is told to open."
