"""Loading a study's trials: against bare reading, and at ten times the usual size."""

import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd

from motorskill.io.wide import write_wide
from motorskill.recordings import MotionSettings, load_trials
from tests.benchmarks.measure import Row, duration, seconds

MARKERS = ["Thumb", "Index", "Hand", "Wrist", "Elbow", "Shoulder", "LKnee", "RKnee", "Ring"]
TIME = np.arange(120) / 120
DISTINCT = 100


def write_study(folder, n_trials):
    """The ring paper's design, one file a trial. Each session's files are links to the first session's."""
    rng = np.random.default_rng(0)
    posture = rng.uniform(0, 1, (len(MARKERS), 3))
    posture[-1] = posture[0] + 0.02
    files = [folder / f"{trial}.csv" for trial in range(n_trials)]
    for file in files[:DISTINCT]:
        position = posture + np.sin(3 * TIME)[:, None, None] * rng.normal(0.3, 0.02, 3)
        position[:, -1, 1] += 3 * np.maximum(TIME - rng.uniform(0.7, 0.8), 0)
        position += rng.normal(0, 0.0003, position.shape)
        position[rng.integers(20, 70) + np.arange(3), rng.integers(8)] = np.nan
        write_wide(file, TIME, MARKERS, position, decimals=4)
    for trial in range(DISTINCT, n_trials):
        files[trial].hardlink_to(files[trial % DISTINCT])
    table = {"session": np.arange(n_trials) // DISTINCT, "file": [file.name for file in files]}
    pd.DataFrame(table).assign(x=rng.normal(size=n_trials)).to_csv(folder / "trials.csv", index=False)
    return files, MotionSettings(
        trials=folder / "trials.csv", outcomes="x", event={"separate": ["Ring", "Thumb"]}
    )


def run():
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        files, usual = write_study(Path(small), 3_400)
        ours, bare = seconds(lambda: load_trials(usual), lambda: [pd.read_csv(f) for f in files], repeats=2)
        yield Row(
            "3,400 trial files read, cut at a release rule, aligned, filled and checked",
            f"{ours / bare:.2f}× a bare `pandas.read_csv` loop: {duration(ours)} against {duration(bare)}",
            "≤ 2×",
            ours / bare <= 2,
        )
        tracemalloc.start()
        result = load_trials(usual).motion.nbytes
        peak = tracemalloc.get_traced_memory()[1] / result
        tracemalloc.stop()
        yield Row("Peak memory of that", f"{peak:.1f}× the features returned", "≤ 5×", peak <= 5)

        _, tenfold = write_study(Path(large), 34_000)
        (longer,) = seconds(lambda: load_trials(tenfold), repeats=1)
        growth = longer / ours
        yield Row(
            "The same with 34,000 files", f"{growth:.1f}× as long: {duration(longer)}", "≤ 12×", growth <= 12
        )
