"""Send joblib's work to a Dask cluster that shares this machine's files."""

import contextlib
from collections.abc import Callable, Sequence
from pathlib import Path

from motorskill.errors import InputError
from motorskill.progress import progress

VARIABLE = "MOTORSKILL_DASK"  # Tells a notebook's kernel which scheduler to use.
TIMEOUT = 10  # Seconds to wait for the scheduler.


def connect(address: str) -> contextlib.ExitStack:
    """Make the cluster joblib's default in this thread, until what is returned is closed."""
    import joblib

    try:
        from distributed import Client
    except ImportError:
        problem = 'Dask is not installed. In the clone, run: pip install ".[dask]"'
        raise InputError("--dask", problem) from None
    connection = contextlib.ExitStack()
    try:
        connection.enter_context(Client(address, timeout=TIMEOUT))
    except (OSError, ValueError):
        problem = f'No scheduler answers at "{address}". Give its address as tcp://HOST:PORT.'
        raise InputError("--dask", problem) from None
    backend = connection.enter_context(joblib.parallel_config(backend="dask"))["backend"]
    # With fewer than two cores up, as while workers wait in a queue, joblib would do it all here or give up.
    backend.effective_n_jobs = lambda _wanted: max(2, sum(backend.client.ncores().values()))
    return connection


def fill_cache(work: Callable[[Path], object], files: Sequence[Path], address: str) -> None:
    """Run cached `work` on the cluster, one task a file, so that reports find it done."""
    import joblib

    with connect(address):
        parallel = joblib.Parallel(
            n_jobs=-1, batch_size=1, pre_dispatch="all", return_as="generator_unordered"
        )
        done = parallel(joblib.delayed(_attempt)(work, file.absolute()) for file in files)
        list(progress(done, "Videos on the cluster", len(files)))


def _attempt(work: Callable[[Path], object], file: Path) -> None:
    with contextlib.suppress(InputError):  # The file's own report gives the reason.
        work(file)
