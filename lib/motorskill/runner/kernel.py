"""Run a notebook through papermill, in a kernel of this very Python."""

import contextlib
import io
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpec
from jupyter_core.utils import ensure_event_loop, run_sync

Notebook = dict[str, Any]

# The kernel loads these while this process loads papermill.
WARM_UP = "__import__('xarray'), __import__('motorskill.report.document')"
OPTIONS = (f"--IPKernelApp.code_to_run={WARM_UP}; None", "--HistoryManager.enabled=False")


class _Kernel(AsyncKernelManager):
    """Uses the running environment, whatever kernel the notebook was saved with."""

    @property
    def kernel_spec(self) -> KernelSpec:
        command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}", *OPTIONS]
        return KernelSpec(argv=command, language="python")

    def client(self, **options: Any) -> Any:
        self.last_client = super().client(**options)
        return self.last_client


class _Relay(io.TextIOBase):
    """Passes on the latest state of a progress bar that the notebook draws."""

    def __init__(self, show: Callable[[str], None]) -> None:
        self._show = show

    def write(self, text: str) -> int:
        if "\r" in text:
            self._show(text.rstrip("\r").rpartition("\r")[2].strip())
        return len(text)


def execute(
    notebook: Path,
    parameters: Mapping[str, Any],
    *,
    source: Path,
    environment: Mapping[str, str],
    show_progress: Callable[[str], None],
) -> tuple[Notebook, str | None]:
    """Run a notebook beside `source`. Returns it as far as it ran, and what went wrong, if anything."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        _running(source.parent, environment, Path(scratch)) as kernel,
    ):
        import nbformat
        import papermill
        from nbclient.exceptions import DeadKernelError

        output, failure = Path(scratch, "executed.ipynb"), None
        try:
            papermill.execute_notebook(
                nbformat.read(notebook, as_version=4),  # Given a path, papermill would expand its braces.
                output,
                dict(parameters),
                kernel_name="python3",
                language="python",
                km=kernel,
                progress_bar=False,
                request_save_on_cell_execute=False,
                stderr_file=_Relay(show_progress),
            )
        except papermill.PapermillExecutionError as error:
            place = f"{source.name}: cell {error.exec_count} of {notebook.name} raised {error.ename}: "
            failure = error.evalue if error.ename == "InputError" else place + error.evalue
        except DeadKernelError:
            output = notebook
            failure = f"{source.name}: Python stopped part-way, perhaps for lack of memory. Try --jobs 1."
        return json.loads(output.read_bytes()), failure


@contextlib.contextmanager
def _running(folder: Path, environment: Mapping[str, str], scratch: Path) -> Iterator[_Kernel]:
    # Sockets in a private folder cannot be reached by other users, or clash with another kernel's port.
    sockets = {} if sys.platform == "win32" else {"transport": "ipc", "ip": str(scratch / "kernel")}
    kernel = _Kernel(connection_file=str(scratch / "kernel.json"), **sockets)
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with contextlib.closing(ensure_event_loop(prefer_selector_loop=True)):
        run_sync(kernel.start_kernel)(cwd=str(folder), env={**os.environ, **environment}, **quiet)
        try:
            yield kernel
        finally:
            if hasattr(kernel, "last_client"):
                kernel.last_client.stop_channels()
            run_sync(kernel.shutdown_kernel)()
