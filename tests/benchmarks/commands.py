"""Time whole commands, as a user would run them."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import psutil


def timed(*arguments, cwd, cache=None):
    """Seconds and peak megabytes, summed over its processes, of `python -m ...`. The cache starts empty."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command, peak = [sys.executable, "-m", *map(str, arguments)], 0
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile() as log:
        environment = os.environ | {"PATH": path, "MOTORSKILL_CACHE": str(cache or empty)}
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd, env=environment, stdout=log, stderr=log)
        waiting = threading.Thread(target=process.wait)
        waiting.start()
        while waiting.is_alive():
            peak = max(peak, _memory(process.pid))
            waiting.join(0.1)
        elapsed = time.perf_counter() - start
        if process.returncode:
            log.seek(0)
            raise subprocess.SubprocessError(log.read().decode())
    return elapsed, peak / 1e6


def _memory(pid):
    try:
        process = psutil.Process(pid)
        return sum(each.memory_info().rss for each in [process, *process.children(recursive=True)])
    except psutil.Error:  # One of them has just ended.
        return 0
