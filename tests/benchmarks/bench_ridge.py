"""Nested ridge regression and its permutation test against scikit-learn, and a whole study's models."""

import time

import numpy as np
from sklearn.model_selection import KFold

from motorskill import relevance, stats
from tests.benchmarks.measure import Row, duration, seconds, speedup
from tests.relevance.studies import design_of
from tests.stats.sessions import session, sklearn_predictions

ALPHAS = np.logspace(-2, 5, 30)
PERMUTATIONS = 1000
LOOPED = 20  # Refits that are timed; looping over all the permutations is that many times longer.


def data(trials, features):
    motion, outcome, _ = session("linked", 0, trials=trials, bins=1, features=features)
    return motion[0], np.c_[outcome, np.random.default_rng(1).normal(size=trials)]


def nested(trials, features, *, at_least, repeats):
    x, y = data(trials, features)
    calls = (
        lambda: stats.nested_ridge(x, y, cv=10, alphas=ALPHAS).predictions,
        lambda: sklearn_predictions(x, y, KFold(10), ALPHAS),
    )
    what = f"nested_ridge, {trials:,} trials × {features:,} features × 2 outcomes × 30 penalties × 10 folds"
    yield speedup(what, *seconds(*calls, repeats=repeats), peer_name="scikit-learn", at_least=at_least)
    gap = float(np.abs(calls[0]() - calls[1]()).max())
    yield Row("The same: largest difference from scikit-learn", f"{gap:.0e}", "≤ 1e-06", gap <= 1e-6)


def permutations():
    x, y = data(100, 240)
    rng = np.random.default_rng(0)
    shuffled = [rng.permutation(y) for _ in range(PERMUTATIONS)]
    ours, looped, at_once = seconds(
        lambda: stats.permutation_test(x, y, cv=10, alphas=ALPHAS, n_permutations=PERMUTATIONS, seed=0),
        lambda: [sklearn_predictions(x, values, KFold(10), ALPHAS) for values in shuffled[:LOOPED]],
        lambda: sklearn_predictions(x, np.hstack(shuffled), KFold(10), ALPHAS),
    )
    what = f"permutation_test, {PERMUTATIONS:,} permutations at 100 trials × 240 features"
    loop = f"a scikit-learn loop (scaled up from {LOOPED} refits)"
    yield speedup(what, ours, looped * PERMUTATIONS / LOOPED, peer_name=loop, at_least=150)
    yield speedup(what, ours, at_once, peer_name="scikit-learn with all of them as targets", at_least=3)


def study(sessions):
    """Seconds for every score, test and weight of a study with the paper's sessions, on all cores."""
    design = design_of(people=sessions, trials=100, frames=60, bins=12, markers=8, permutations=999)
    start = time.perf_counter()
    relevance.fit_weights(relevance.pool_people(relevance.score_bins(design)))
    return time.perf_counter() - start


def run():
    yield from nested(100, 240, at_least=5, repeats=100)
    yield from nested(2000, 60, at_least=1, repeats=5)
    yield from nested(100, 20_000, at_least=1, repeats=3)
    yield from permutations()
    small, paper = study(3), study(34)
    growth = paper / small / (34 / 3)
    what = "All models of 34 sessions × 100 trials × 12 bins × 2 outcomes, 999 permutations, all cores"
    measured = f"{duration(paper)}; a session takes {growth:.2f}× as long as in a study of 3"
    yield Row(what, measured, "grows in step with the sessions (≤ 1.25×)", growth <= 1.25)
