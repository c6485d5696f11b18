"""Run code that uses Lab Streaming Layer where it cannot reach a network.

It runs in a new process with a loopback configuration and, where the system allows one, in a new
network namespace that has only the loopback interface. Processes that it starts share both.
"""

import functools
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
CONFIG = Path(__file__).with_name("lsl_api.cfg")


@functools.cache
def namespace():
    """The words that run a command in a new network namespace; empty where there can be none."""
    options = ["--net"] if hasattr(os, "geteuid") and os.geteuid() == 0 else ["--net", "--map-root-user"]
    words = ["unshare", *options, "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    allowed = (
        shutil.which("unshare") and subprocess.run([*words, "true"], capture_output=True).returncode == 0
    )
    return words if allowed else []


def run_isolated(function, *arguments, timeout=120):
    """Call a module-level `function` in isolation and return its result. Both are pickled."""
    with tempfile.TemporaryDirectory() as folder:
        call = Path(folder, "call.pickle")
        call.write_bytes(pickle.dumps((function, arguments)))
        done = subprocess.run(
            [*namespace(), sys.executable, "-m", "tests.live.isolation", str(call)],
            cwd=ROOT,
            env={**os.environ, "LSLAPICFG": str(CONFIG)},
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return pickle.loads(call.read_bytes())


if __name__ == "__main__":
    call = Path(sys.argv[1])
    function, arguments = pickle.loads(call.read_bytes())
    call.write_bytes(pickle.dumps(function(*arguments)))
