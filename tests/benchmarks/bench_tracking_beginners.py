"""Catch counts and Sequencing on rendered beginners, in rooms and sessions kept out of development."""

import tempfile
from pathlib import Path

import pandas as pd
from joblib import Parallel, delayed

from motorskill.juggling import tracking
from motorskill.simulate.cascade import RATE, simulate_session
from motorskill.simulate.cascade_video import Scene, render
from tests.benchmarks.measure import Row
from tests.juggling.tracking.clips import mark_runs

HELD_OUT = range(1000, 1060)  # The tracker was developed on seeds below 200.


def marks(seed, folder):
    session, path = simulate_session(runs=5, seed=seed), folder / f"{seed}.mp4"
    render(path, session.time, session.balls, session.body, scene=Scene.random(seed), rate=30, seed=seed)
    result = tracking.track(path)
    true = tracking.sequencing(session.balls[..., 2], RATE)["score"].mean()
    return mark_runs(result, session), abs(result.windows["score"].mean() - true)


def run():
    with tempfile.TemporaryDirectory() as folder:
        results = Parallel(n_jobs=-1)(delayed(marks)(seed, Path(folder)) for seed in HELD_OUT)
    trials, pooled = pd.concat(runs for runs, _ in results), pd.Series([error for _, error in results])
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
    yield Row(
        "Sequencing pooled over each of those sessions, as the skill model uses it",
        f"within .02 in {(pooled <= 0.02).sum()} of {len(pooled)}; largest error {pooled.max():.3f}",
        "within .02",
        (pooled <= 0.02).all(),
    )
