"""Modules: recovery of what was planted, the comparison of conditions, and the bootstrap's speed."""

from collections.abc import Iterator

import numpy as np

from motorskill import modules
from motorskill.modules.validation import validate
from motorskill.simulate.adaptation import CHANGED_EXPERIMENT, KNEE_CHANGE
from motorskill.simulate.learner import EXPERIMENTS
from tests.benchmarks.measure import Row, seconds, speedup
from tests.modules import planted

POPULATION = 195  # Simulating people is the slow part, so each study draws its 13 from these.
N_STUDIES = 200
N_RESAMPLES = 200
STIFF = "stiff knee"


def run() -> Iterator[Row]:
    yield from _smooth_modules()
    experiments = {name: (name, 0.0) for name in EXPERIMENTS} | {STIFF: (CHANGED_EXPERIMENT, KNEE_CHANGE)}
    people = [planted.jumper_models(number, experiments) for number in range(POPULATION)]
    yield from _contributions(people)
    yield from _comparisons([models for models, _ in people])
    yield from _shared_drift()
    yield from _bootstrap()


def _smooth_modules():
    worst = np.median([planted.recovery(seed) for seed in range(100)], axis=0).min()
    what = "Modules: two planted in 4 smooth joints, 300 trials, R² .99; the worst of their four parts"
    yield Row(what, f"median absolute cosine {worst:.3f}", "≥ .95", worst >= 0.95)


def _contributions(people):
    rng, of_effort, of_weights = np.random.default_rng(0), [], []
    for models, truths in people:
        for model, found, truth in zip(models, modules.find_task_modules(models), truths, strict=True):
            effort = truth["planted"].iloc[model.trials["place"] - 1]
            of_effort.append(np.corrcoef(modules.contributions(found, model.motion)[:, 0], effort)[0, 1])
            outcome, added = planted.planted_outcome(rng, model.motion)
            found, _ = planted.fitted_modules(model.motion, outcome)
            of_weights.append(
                np.corrcoef(modules.contributions(found, model.motion)[:, 0], added[:, 0])[0, 1]
            )
    for truth, r in [
        ("the height that effort gave", of_effort),
        ("weights planted on its angles", of_weights),
    ]:
        what = f"Modules: the jumper's first contributions against {truth}, {len(r)} sessions of 96 trials"
        measured = f"median r {np.median(r):.3f}; at least .9 in {np.mean(np.array(r) >= 0.9):.0%}"
        yield Row(what, measured, "median ≥ .9", np.median(r) >= 0.9)


def _comparisons(people):
    rng = np.random.default_rng(0)

    def studies(conditions):
        for _ in range(N_STUDIES):
            chosen = [people[index] for index in rng.choice(len(people), 13, replace=False)]
            yield modules.compare_conditions(planted.compared(planted.joined(chosen, conditions)))

    everyone = planted.knee_of_first_module(planted.compared(planted.joined(people)))
    loading = everyone.groupby("condition")["loading"].mean()
    changed = {*EXPERIMENTS, STIFF} - {CHANGED_EXPERIMENT}
    power = np.mean(
        [planted.knee_of_first_module(one)["p_corrected"].item() <= 0.05 for one in studies(changed)]
    )
    size = f"bent {-KNEE_CHANGE:.0%} less (loading {loading[CHANGED_EXPERIMENT]:.2f} to {loading[STIFF]:.2f})"
    drawn = f"{N_STUDIES} studies of 13 out of {POPULATION} jumpers"
    yield Row(f"Modules: a knee {size} is found, {drawn}", f"{power:.1%}", "≥ 80%", power >= 0.8)
    corrected, plain = np.mean(
        [one[["p_corrected", "p"]].min() <= 0.05 for one in studies(EXPERIMENTS)], axis=0
    )
    measured = f"{corrected:.1%} ({plain:.0%} without correction)"
    yield Row(
        f"Modules: any change is reported with none planted, {drawn}", measured, "≤ 8%", corrected <= 0.08
    )


def _shared_drift():
    rng = np.random.default_rng(0)
    rate = np.mean([validate(*planted.drifting(rng, linked=False)).predicts for _ in range(300)])
    what = "Modules: called interpretable when motion and outcome only drift together, 300 sessions"
    yield Row(what, f"{rate:.1%}", "≤ 5%", rate <= 0.05)


def _bootstrap():
    for n_trials in (96, 300, 1000):
        yield _bootstrap_speed(n_trials)


def _bootstrap_speed(n_trials):
    rng = np.random.default_rng(0)
    motion = planted.smooth_joints(rng, n_trials)
    outcome, _ = planted.planted_outcome(rng, motion, r2=0.8)
    found, alpha = planted.fitted_modules(motion, outcome)

    def refitting():
        for rows in rng.integers(n_trials, size=(N_RESAMPLES, n_trials)):
            np.linalg.svd(planted.sklearn_relevance(motion[rows], outcome[rows], alpha), full_matrices=False)

    ours, peer = seconds(
        lambda: modules.bootstrap(motion, outcome, found, alpha=alpha, n_resamples=N_RESAMPLES),
        refitting,
        repeats=3,
    )
    what = f"Modules: {N_RESAMPLES} bootstrap resamples, {n_trials:,} trials of 4 joints by 60 frames"
    return speedup(what, ours, peer, peer_name="scikit-learn's Ridge at a fixed penalty", at_least=5)
