"""Reading text exports, against a bare `pandas.read_csv` of the same numbers."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from motorskill import read_recording
from motorskill.io.text import write_rows
from motorskill.io.trc import write_trc
from motorskill.io.wide import write_wide
from motorskill.recordings import load_recording
from tests.benchmarks.measure import Row, duration, seconds

TIME_RATIO = 1.3
MEMORY_RATIO = 4
# Run in a process of its own, whose peak counts what Arrow allocates too.
PEAK = """
import sys, pathlib, re
from motorskill import read_recording
def status(key):
    return int(re.search(key + r":\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1]) * 1024
read_recording(sys.argv[2])
before = status("VmRSS")
size = read_recording(sys.argv[1]).position.nbytes
print((status("VmHWM") - before) / size)
"""


def motion(frames, markers, rate, rng):
    time = np.arange(frames) / rate
    position = rng.uniform(0.2, 1.8, (markers, 3)) + 0.2 * np.sin(
        time[:, None, None] + rng.random((markers, 3))
    )
    for start in rng.integers(frames, size=frames // 200 + 1):
        position[start : start + 8, rng.integers(markers)] = np.nan
    return time, [f"M{index}" for index in range(markers)], position


def write_motive(path, time, markers, position):
    rate, n = round(1 / time[1]), 3 * len(markers)
    header = [
        f"Format Version,1.23,Export Frame Rate,{rate},Length Units,Millimeters\n",
        ",Type" + ",Marker" * n,
        ",Name" + "".join(f",{name}" * 3 for name in markers),
        ",ID" + ",1" * n,
        "," + ",Position" * n,
        "Frame,Time (Seconds)" + ",X,Y,Z" * len(markers) + "\n",
    ]
    values = np.column_stack([np.arange(len(time)), time, position.reshape(-1, n) * 1000])
    path.write_text(write_rows("\n".join(header), values, ["%d"] + ["%.6f"] * (n + 1), ","), encoding="utf-8")


FORMATS = {  # The writer, and what pandas must be told to reach the numbers.
    "wide CSV": (write_wide, {"skiprows": 1}),
    "TRC": (write_trc, {"skiprows": 6, "sep": "\t"}),
    "Motive CSV": (write_motive, {"skiprows": 7}),
}


def compare(what, read, files, layout):
    def ours():
        for file in files:
            read(file)

    def bare():
        for file in files:
            pd.read_csv(file, header=None, **layout)

    mine, peer = seconds(ours, bare, repeats=3 if len(files) > 1 else 9)
    measured = f"{mine / peer:.2f}× the time: {duration(mine)} against {duration(peer)} for `pandas.read_csv`"
    return Row(what, measured, f"≤ {TIME_RATIO}×", mine / peer <= TIME_RATIO)


def memory(what, file, small):
    command = [sys.executable, "-c", PEAK, str(file), str(small)]
    ratio = float(subprocess.run(command, capture_output=True, check=True).stdout)
    return Row(what, f"{ratio:.1f}× the array in peak memory", f"< {MEMORY_RATIO}×", ratio < MEMORY_RATIO)


def run():
    rng = np.random.default_rng(0)
    long, short = motion(120_000, 50, 200, rng), motion(240, 8, 120, rng)
    for name, (write, layout) in FORMATS.items():
        with tempfile.TemporaryDirectory() as folder:
            large = Path(folder, "long.txt")
            files = [Path(folder, f"{index}.txt") for index in range(3400)]
            write(large, *long)
            write(files[0], *short)
            for file in files[1:]:
                file.write_bytes(files[0].read_bytes())
            what = f"Read a {name} of 10 minutes, 200 Hz and 50 markers"
            yield compare(what, read_recording, [large], layout)
            if sys.platform == "linux":
                yield memory(what, large, files[0])
            what = f"Read 3,400 {name} files of 2 s, 120 Hz and 8 markers"
            yield compare(f"{what}, as a study does", load_recording, files, layout)
            yield compare(f"{what}, each into a Dataset", read_recording, files, layout)
