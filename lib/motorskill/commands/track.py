"""`motorskill track`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from motorskill.commands.options import REPORTS, Dask, Jobs, Out, build_reports


def track(
    videos: Annotated[
        list[Path],
        typer.Argument(metavar="VIDEO...", help="Videos, or ball tracks: CSV, MOT or motion capture."),
    ],
    out: Out = REPORTS,
    balls: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="How many balls.", show_default="worked out")
    ] = None,
    annotate: Annotated[
        bool, typer.Option("--annotate", help="Also write annotated.mp4, which shows the person.")
    ] = False,
    pose: Annotated[bool, typer.Option(help="Use body pose, whose model is downloaded once.")] = True,
    rate: Annotated[
        float | None,
        typer.Option(metavar="HZ", help="For tracks that only number their frames.", show_default="30"),
    ] = None,
    markers: Annotated[
        str | None, typer.Option(metavar="A,B,C", help="The balls, in a motion-capture file.")
    ] = None,
    jobs: Jobs = None,
    dask: Dask = None,
) -> None:
    """Find the runs, throws, catches and Sequencing in videos of juggling."""
    from motorskill.runner import Job

    options = {"balls": balls, "annotate": annotate, "pose": pose, "rate": rate, "markers": markers}
    given = {key: value for key, value in options.items() if value is not None}
    work = [Job(path, "track", {"video": path.name, **given}) for path in dict.fromkeys(videos)]
    if dask:
        from motorskill.juggling.tracking import detect
        from motorskill.juggling.tracking.settings import is_video
        from motorskill.runner import cluster

        cluster.fill_cache(
            partial(detect, pose=pose), [job.source for job in work if is_video(job.source)], dask
        )
    build_reports(work, out, jobs=jobs)
