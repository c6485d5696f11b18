"""The commands that run notebooks: `run`, `demo` and `lessons`."""

from pathlib import Path
from typing import Annotated

import typer

from motorskill.commands.options import REPORTS, Dask, Jobs, Out, build_reports


def run(
    studies: Annotated[list[Path], typer.Argument(metavar="STUDY.yml...", help="Study files.")],
    out: Out = REPORTS,
    jobs: Jobs = None,
    each_participant: Annotated[
        bool, typer.Option("--each-participant", help="Build one report for each participant.")
    ] = False,
    dask: Dask = None,
) -> None:
    """Build the report of each study file."""
    from motorskill.runner.jobs import Job, for_each_participant

    work = [Job(study) for study in dict.fromkeys(studies)]
    if each_participant:
        work = [part for job in work for part in for_each_participant(job)]
    build_reports(work, out, jobs=jobs, dask=dask)


def demo(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME]...", help="ring, jump, dart, adaptation, judo or juggling. Default: all."
        ),
    ] = None,
    out: Out = REPORTS,
    jobs: Jobs = None,
) -> None:
    """Simulate the example data and build its reports, offline."""
    from motorskill.runner import Job, examples

    folder, work = out / "demo-data", []
    for name in examples.check_names(names or []):
        typer.echo(f"Simulating {name} in {folder / name}")
        work.append(Job(examples.simulate(name, folder)))
    build_reports(work, out, jobs=jobs)


def lessons(out: Out = REPORTS / "lessons", jobs: Jobs = None) -> None:
    """Export the lessons as HTML."""
    from motorskill.runner import Job, locate

    build_reports([Job(lesson) for lesson in locate.lessons()], out, jobs=jobs)
