"""The relevance checks: the speed of the method comparison, and the test of weights against skill."""

import numpy as np
from joblib import cpu_count, parallel_config

from motorskill.relevance.checks.methods import fit_methods
from tests.benchmarks.measure import Row, duration, seconds, speedup
from tests.relevance.checks import plain_loops
from tests.relevance.checks.groups import PAPER, finding_rate

STUDIES = 1000


def on_one_core(pairs):
    with parallel_config(backend="sequential"):
        return fit_methods(pairs)


def against_scikit_learn(trials, features, repeats):
    pair = plain_loops.problems(np.random.default_rng(0), trials, features)
    ours, *peers = seconds(
        lambda: on_one_core([pair]),
        lambda: plain_loops.predictions(*pair, solver="lbfgs"),
        lambda: plain_loops.predictions(*pair, solver="newton-cholesky"),
        repeats=repeats,
    )
    what = f"Ridge, lasso, Gaussian process and logistic on one core, {trials} trials × {features:,} features"
    return speedup(what, ours, min(peers), peer_name="tuned scikit-learn loops", at_least=1)


def on_all_cores():
    rng = np.random.default_rng(0)
    pairs = [plain_loops.problems(rng, 100, 240) for _ in range(4)]
    one, every = seconds(lambda: on_one_core(pairs), lambda: fit_methods(pairs), repeats=2)
    measured = f"{one / every:.1f}× faster than on one: {duration(every)} against {duration(one)}"
    target = "uses all cores"
    return Row(
        f"The same for 4 sessions on {cpu_count()} cores",
        measured,
        target,
        one / every > 1.3 or cpu_count() == 1,
    )


def run():
    yield against_scikit_learn(100, 240, repeats=3)
    yield against_scikit_learn(50, 1000, repeats=1)
    yield against_scikit_learn(300, 60, repeats=1)
    yield on_all_cores()
    designs = {"34 sessions of 9 people": PAPER, "10 sessions of 1 person": [10], "20 people once": [1] * 20}
    for name, counts in designs.items():
        rate = finding_rate(counts, studies=STUDIES)
        yield Row(
            f"Weights against skill: false findings, 48 weights, {name}", f"{rate:.1%}", "≤ 8%", rate <= 0.08
        )
    weaker, stronger = (finding_rate(PAPER, studies=STUDIES, within=r) for r in (0.7, 0.8))
    what = "Weights against skill: power within people, 48 weights, 34 sessions of 9 people"
    measured = f"{weaker:.1%} at r = 0.7, {stronger:.1%} at r = 0.8"
    yield Row(what, measured, "≥ 80% at r = 0.8", stronger >= 0.8)
