"""Build reports side by side. One failure does not stop the rest."""

import contextlib
import json
import shutil
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from multiprocessing.pool import ThreadPool
from pathlib import Path

import joblib

from motorskill import cache
from motorskill.errors import InputError
from motorskill.io import atomic
from motorskill.runner import cluster, output, page
from motorskill.runner.console import Console
from motorskill.runner.jobs import Job, Plan, plan
from motorskill.runner.output import Outcome

# Linear algebra keeps to one thread, so that its rounding does not depend on the number of jobs.
ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
SHARE_OF_CORES = ("LOKY_MAX_CPU_COUNT", "OPENCV_FOR_THREADS_NUM")
KEEP_SECONDS = 30 * 24 * 3600  # How long an unused report stays in the cache.


def build_study(study: str | Path, out: str | Path = "reports") -> Outcome:
    """Build the report of one study file."""
    return build([Job(Path(study))], out)[0]


def build(
    jobs: Sequence[Job], out: str | Path = "reports", *, n_jobs: int | None = None, dask: str | None = None
) -> list[Outcome]:
    """Build reports into `out`, `n_jobs` at a time (default: one a core), and update its index.

    `dask` is the address of a scheduler that gets the notebooks' parallel work, such as videos.
    """
    out = Path(out).absolute()
    cores = joblib.cpu_count()
    n_jobs = max(1, min(n_jobs or cores, len(jobs)))
    environment = dict.fromkeys(ONE_THREAD, "1") | dict.fromkeys(SHARE_OF_CORES, str(max(1, cores // n_jobs)))
    environment |= {"MOTORSKILL_CACHE": str(cache.directory().absolute()), cluster.VARIABLE: dask or ""}
    claims = [output.claim(job, out) if job.source.is_file() else _missing(job, out) for job in jobs]
    outcomes = {}
    # Threads suffice: each waits for a kernel, which is a process of its own and ends with this one.
    with Console(len(jobs)) as console, ThreadPool(n_jobs) as pool:

        def one(place: int) -> int:
            outcomes[place] = _build(jobs[place], claims[place], environment, console.activity)
            return place

        for place in pool.imap_unordered(one, range(len(jobs))):
            console.finished(outcomes[place])
            if claims[place].source:
                _refresh_index(out, outcomes[place])
    _forget_unused()
    return [outcomes[place] for place in range(len(jobs))]


def _refresh_index(out: Path, latest: Outcome) -> None:
    try:
        output.write_index(out)
    except OSError:
        if latest.ok:  # Otherwise the report's own error, such as a full disk, says more.
            raise


def _missing(job: Job, out: Path) -> Outcome:
    error = InputError(job.source, f"There is no such file as {job.source}. Check the name and the folder.")
    return Outcome(out / job.source.stem, error=str(error))


def _build(job: Job, claim: Outcome, environment: Mapping[str, str], show: Callable[[str], None]) -> Outcome:
    if not claim.source:
        return claim
    try:
        with output.staging(claim.folder) as draft:
            (claim.folder / output.FAILED).unlink(missing_ok=True)
            checked = plan(job)
            key = checked.cache_key()
            if key and (outcome := _from_cache(key, draft)):
                return output.publish(draft, replace(outcome, folder=claim.folder, source=claim.source))
            outcome = _execute(job, checked, claim, draft, environment, show)
            if not outcome.ok:
                return outcome
            # An input that changed while the notebook ran may or may not be in the report.
            if key and key == checked.cache_key():
                _to_cache(key, draft, outcome)
            return output.publish(draft, outcome)
    except InputError as error:
        return _failed(job, claim, str(error))
    except OSError as error:
        return _failed(
            job, claim, f"{job.source.name}: {error}. Check the free space, and close any file of the report."
        )
    except Exception as error:  # Even a fault of ours must not stop the other reports.
        return _failed(job, claim, f"{job.source.name}: {type(error).__name__}: {error}")


def _execute(
    job: Job,
    checked: Plan,
    claim: Outcome,
    draft: Path,
    environment: Mapping[str, str],
    show: Callable[[str], None],
) -> Outcome:
    from motorskill.runner import kernel

    notebook, failure = kernel.execute(
        checked.notebook,
        checked.parameters,
        source=job.source,
        environment={**environment, "MOTORSKILL_REPORT_DIR": str(draft)},
        show_progress=lambda text: show(f"{claim.folder.name}: {text}" if text else ""),
    )
    notebook = page.without_traces(notebook, job.source.parent)
    text = json.dumps(notebook, indent=1, ensure_ascii=False)
    if failure:
        atomic.write(claim.folder / output.FAILED, text)
        return _failed(job, claim, failure)
    name = ", ".join(filter(None, [job.source.name, job.parameters.get("participant")]))
    atomic.write(draft / "report.ipynb", text)
    atomic.write(draft / "report.html", page.render(notebook, name))
    return Outcome(claim.folder, claim.source, error=None, **page.summary(notebook))


def _failed(job: Job, claim: Outcome, error: str) -> Outcome:
    """Note the failure beside the last good report, which stays as it is."""
    last = output.read_record(claim.folder) or claim
    outcome = replace(last, error=page.without_paths(error, job.source.parent), cached=False)
    with contextlib.suppress(OSError):  # The disk may be full; the caller is told either way.
        output.write_record(outcome, claim.folder)
    return outcome


def _entry(key: str) -> Path:
    return cache.directory() / "reports" / key


def _from_cache(key: str, draft: Path) -> Outcome | None:
    outcome = output.read_record(_entry(key))
    if outcome is None or not all((_entry(key) / name).is_file() for name in outcome.files):
        return None
    shutil.copytree(_entry(key), draft, dirs_exist_ok=True)
    _entry(key).touch()
    return replace(outcome, cached=True)


def _to_cache(key: str, draft: Path, outcome: Outcome) -> None:
    """Keep a copy if there is room: the report itself does not depend on it."""
    scratch = _entry(uuid.uuid4().hex)
    with contextlib.suppress(OSError):
        shutil.copytree(draft, scratch)
        output.write_record(replace(outcome, files=output.files(draft)), scratch)
        shutil.rmtree(_entry(key), ignore_errors=True)
        scratch.rename(_entry(key))
    shutil.rmtree(scratch, ignore_errors=True)


def _forget_unused() -> None:
    for entry in _entry("").glob("*"):
        with contextlib.suppress(OSError):
            if time.time() - entry.stat().st_mtime > KEEP_SECONDS:
                shutil.rmtree(entry)
