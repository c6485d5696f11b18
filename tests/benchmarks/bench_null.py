"""False findings and power of the relevance test, with the options that a study uses."""

import numpy as np
from joblib import Parallel, delayed

from tests.benchmarks.measure import Row
from tests.stats.sessions import NULLS, p_by_bin, session

SESSIONS = 1000
FEW = 39  # Shuffles. The test is as exact with few as with many, but less powerful.
DEFAULT = 999
SIZE = f"{SESSIONS:,} sessions of 100 trials × 12 bins × 240 features"


def p_values(kind, seed, shuffles):
    return p_by_bin(*session(kind, seed), seed=seed, n_permutations=shuffles)


def findings(kind, shuffles):
    """(sessions, bins): whether p ≤ 0.05."""
    return (
        np.array(Parallel(n_jobs=-1)(delayed(p_values)(kind, seed, shuffles) for seed in range(SESSIONS)))
        <= 0.05
    )


def run():
    for kind in NULLS:
        share = float(findings(kind, FEW).any(axis=1).mean())
        yield Row(f"Relevance, any false finding under {kind}: {SIZE}", f"{share:.1%}", "≤ 8%", share <= 0.08)
    power, with_few = (float(findings("linked", shuffles)[:, -1].mean()) for shuffles in (DEFAULT, FEW))
    measured = f"{power:.1%} with the default {DEFAULT} shuffles; {with_few:.1%} with {FEW}"
    yield Row(f"Relevance, power for a bin that explains 30%: {SIZE}", measured, "≥ 90%", power >= 0.9)
