"""Catch counts and Sequencing on rendered beginners, in rooms and sessions kept out of development."""

import tempfile
from pathlib import Path

import pandas as pd

from motorskill.juggling import tracking
from motorskill.simulate.cascade import simulate_session
from motorskill.simulate.cascade_video import Scene, render
from tests.benchmarks.measure import Row
from tests.juggling.tracking.clips import mark_runs

HELD_OUT = range(1000, 1030)  # The tracker was developed on seeds below 100.


def marks(seed, folder):
    session, path = simulate_session(runs=5, seed=seed), folder / "session.mp4"
    render(path, session.time, session.balls, session.body, scene=Scene.random(seed), rate=30, seed=seed)
    return mark_runs(tracking.track(path), session)


def run():
    with tempfile.TemporaryDirectory() as folder:
        trials = pd.concat([marks(seed, Path(folder)) for seed in HELD_OUT])
    what = f"{len(trials)} rendered beginners' trials in {len(HELD_OUT)} held-out rooms"
    exact, errors = trials["exact"].mean(), trials["error"][trials["scored"]]
    yield Row(f"Catch count in {what}", f"exact in {exact:.1%}", "≥ 95%", exact >= 0.95)
    close = (errors <= 0.02).mean()
    yield Row(
        f"Sequencing against the true tracks, in the {len(errors)} of those with a window",
        f"within .02 in {close:.1%}; median error {errors.median():.3f}",
        "within .02 in ≥ 95%",
        close >= 0.95,
    )
