"""The planted marker and moment of the ring, jump and dart examples, on fresh seeds."""

import tempfile
from pathlib import Path

from tests.benchmarks.measure import Row
from tests.simulate import recovery

SEEDS = range(1, 6)


def run():
    for name in ("ring", "jump", "dart"):
        found, lags = [], []
        for seed in SEEDS:
            with tempfile.TemporaryDirectory() as folder:
                truth, weights = recovery.study(name, Path(folder), seed=seed, sessions=1)
            for outcome in truth["outcome"].unique():
                found.append(recovery.finds_markers(truth, weights, outcome))
                lags.append(recovery.lag(truth, weights, outcome))
        measured = (
            f"marker in {sum(found)} of {len(found)}; first predicted "
            f"{1000 * min(lags):.0f} to {1000 * max(lags):.0f} ms after the onset"
        )
        met = all(found) and all(0 < lag < 0.15 for lag in lags)
        yield Row(
            f"Planted cause of {name}: 5 people once, {len(SEEDS)} seeds", measured, "all, within 150 ms", met
        )
