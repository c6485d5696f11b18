"""Modules: recovery of what was planted, the comparison of conditions, and the bootstrap's speed."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from motorskill import modules
from motorskill.modules.validation import validate
from motorskill.simulate.adaptation import CHANGED_EXPERIMENT, KNEE_CHANGE
from motorskill.simulate.learner import EXPERIMENTS
from tests.benchmarks.measure import Row, seconds, speedup
from tests.modules import planted

POPULATION = 195  # Simulating people is the slow part, so each study draws its 13 from these.
N_STUDIES = 400
N_RESAMPLES = 200
DRAWN = f"{N_STUDIES} studies of 13 out of {POPULATION} jumpers"
STIFF = "stiff knee"


def run() -> Iterator[Row]:
    yield from _smooth_modules()
    experiments = {name: (name, 0.0) for name in EXPERIMENTS} | {STIFF: (CHANGED_EXPERIMENT, KNEE_CHANGE)}
    people = [planted.jumper_models(number, experiments) for number in range(POPULATION)]
    yield from _contributions(people)
    fitted = [models for models, _ in people]
    yield _power(fitted)
    yield from _false_findings(fitted)
    yield from _shared_drift()
    yield from map(_bootstrap_speed, (96, 300, 1000))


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


def _studies(people, conditions, *, relabel=False):
    """Comparisons of 13 people at a time. With `relabel`, each person's conditions are named at random."""
    rng = np.random.default_rng(0)

    def relabelled(models):
        labels = zip(models, rng.permutation(models.conditions), strict=True)
        return replace(
            models, models=[replace(one, key=one.key._replace(condition=new)) for one, new in labels]
        )

    for _ in range(N_STUDIES):
        chosen = [planted.joined([people[index]], conditions) for index in rng.permutation(POPULATION)[:13]]
        models = planted.joined(list(map(relabelled, chosen)) if relabel else chosen)
        yield modules.compare_conditions(planted.compared(models))


def _power(people):
    everyone = planted.knee_of_first_module(planted.compared(planted.joined(people)))
    loading = everyone.groupby("condition")["loading"].mean()
    studies = _studies(people, {*EXPERIMENTS, STIFF} - {CHANGED_EXPERIMENT})
    power = np.mean([planted.knee_of_first_module(one)["p_corrected"].item() <= 0.05 for one in studies])
    size = f"bent {-KNEE_CHANGE:.0%} less (loading {loading[CHANGED_EXPERIMENT]:.2f} to {loading[STIFF]:.2f})"
    return Row(f"Modules: a knee {size} is found, {DRAWN}", f"{power:.1%}", "≥ 80%", power >= 0.8)


def _false_findings(people):
    """False feedback makes people jump higher or lower, so only relabelled conditions are truly alike."""
    for relabel, null in [(True, "conditions are alike"), (False, "only feedback and targets differ")]:
        studies = _studies(people, EXPERIMENTS, relabel=relabel)
        found = pd.DataFrame([one.groupby("kind")["p_corrected"].min() <= 0.05 for one in studies])
        rate, task, motion = found.any(axis=1).mean(), found["task"].mean(), found["motion"].mean()
        measured = f"{rate:.1%}: {task:.1%} in task-relevant and {motion:.1%} in motion-relevant modules"
        yield Row(f"Modules: any change is reported when {null}, {DRAWN}", measured, "≤ 8%", rate <= 0.08)


def _shared_drift():
    rng = np.random.default_rng(0)
    rate = np.mean([validate(*planted.drifting(rng, linked=False)).predicts for _ in range(300)])
    what = "Modules: called interpretable when motion and outcome only drift together, 300 sessions"
    yield Row(what, f"{rate:.1%}", "≤ 5%", rate <= 0.05)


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
