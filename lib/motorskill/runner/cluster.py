"""Send joblib's work to a Dask cluster that shares this machine's files."""

from __future__ import annotations

from typing import TYPE_CHECKING

from motorskill.errors import InputError

if TYPE_CHECKING:
    from distributed import Client

VARIABLE = "MOTORSKILL_DASK"  # Tells a notebook's kernel which scheduler to use.
TIMEOUT = 10  # Seconds to wait for the scheduler.


def connect(address: str) -> Client:
    """Make the cluster joblib's default in this thread, and return the client."""
    import joblib

    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--dask", 'Dask is not installed. In the clone, run: pip install ".[dask]"'
        ) from None
    try:
        client = Client(address, timeout=TIMEOUT)
    except (OSError, ValueError):
        problem = f'No scheduler answers at "{address}". Give its address as tcp://HOST:PORT.'
        raise InputError("--dask", problem) from None
    joblib.parallel_config(backend="dask")
    return client
