"""The juggling study: coverage of its intervals, its occlusion labels, and the live shutter's latency."""

import signal
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from motorskill.simulate.occlusion import Rig, record, simulate_block
from tests.benchmarks.measure import Row
from tests.juggling.coverage import coverage
from tests.juggling.occlusion.checking import CATCH_TOLERANCE, check, trials_of
from tests.live import throwing
from tests.live.isolation import run_isolated

STUDIES = 1000
THROWS = 60
HELD_SECONDS = 30
TWO_FRAMES = 2 / 60
RIGS = [Rig(), Rig(jitter=0.002, lost=0.03, camera_delay=0.06), Rig(noise=0.001, heading=2.5, camera_delay=0)]


def run() -> Iterator[Row]:
    yield intervals()
    with tempfile.TemporaryDirectory() as folder:
        yield labels(Path(folder), blocks=12, trials=75, filmed=False)
        yield labels(Path(folder), blocks=3, trials=35, filmed=True)
        yield from shutter(Path(folder))


def intervals():
    shares = coverage(STUDIES)
    clustered, usual = (
        f"{shares[kind].min():.1%} to {shares[kind].max():.1%}" for kind in ("clustered", "usual")
    )
    what = f"Juggling: clustered 95% intervals that cover each of 4 planted values, {STUDIES:,} studies of 20"
    return Row(
        what,
        f"{clustered} (statsmodels' own: {usual})",
        "91% to 98%",
        all(shares["clustered"].between(0.91, 0.98)),
    )


def labels(folder, *, blocks, trials, filmed):
    checks, invented = [], 0
    for seed in range(100, 100 + blocks):
        block = simulate_block(trials=trials, success=0.7, faults=3, seed=seed)
        path, video = folder / "block.xdf", folder / "block.mp4" if filmed else None
        record(block, path, video=video, rig=RIGS[seed % len(RIGS)], seed=seed)
        found = trials_of(path, video)
        checks.append(check(block.truth, found))
        invented += max(len(found) - trials, 0)
    checked = pd.concat(checks)
    share = (checked["right"] & (checked["error"] <= CATCH_TOLERANCE)).sum() / (len(checked) + invented)
    what = f"Occlusion trials found, labelled rightly and timed within 20 ms, {len(checked)} with balls from "
    measured = (
        f"{share:.1%}; median of a trial's worst timing error {1000 * checked['error'].median():.0f} ms"
    )
    return Row(what + ("video" if filmed else "a stream"), measured, "≥ 98%", share >= 0.98)


def shutter(folder):
    def closures(times, balls, log):
        options = ["--conditions", "apex", "--log", folder / log]
        markers, _, _ = run_isolated(
            throwing.session, times, balls, options, signal.SIGINT, timeout=times[-1] + 90
        )
        return throwing.closures(markers)

    times, balls, apexes = throwing.thrown(THROWS, seed=100, success=0.9)
    lags = closures(times, balls, "thrown.csv")[:, None] - apexes
    near = np.abs(lags) < 0.5
    share = (np.abs(lags) <= TWO_FRAMES).any(axis=0).mean()
    what = (
        f"Live occlusion over LSL: close marker received within two 60 Hz frames of the apex, {THROWS} throws"
    )
    yield Row(
        f"{what}, 10 mm noise",
        f"{share:.0%}; median {1000 * np.median(lags[near]):+z.0f} ms",
        "≥ 95%",
        share >= 0.95,
    )
    extra = (
        len(lags)
        - near.any(axis=0).sum()
        + len(closures(*throwing.held(HELD_SECONDS, seed=100)[:2], "held.csv"))
    )
    what = (
        f"Live occlusion: second or stray closures in those throws and {HELD_SECONDS} s of held, "
        "swung and lifted balls"
    )
    yield Row(what, str(extra), "0", extra == 0)
