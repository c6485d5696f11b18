"""Movements and studies whose modules are known, for the tests and the benchmark."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from motorskill import modules, stats
from motorskill.io.recording import Recording
from motorskill.modules import tables
from motorskill.simulate import adaptation, jumper, learner
from motorskill.simulate.signals import smooth_noise

DEMO = Path(__file__).parents[2] / "data" / "adaptation.yml"
JOINTS = ("toe", "ankle", "knee", "hip")
SPATIAL = np.array([[0.2, 0.4, 0.8, 0.4], [0.8, 0.4, -0.2, -0.4]])  # Orthonormal rows.
STRENGTH = np.array([1.0, 0.5])


def smooth_joints(rng, n_trials, n_frames=60):
    """Four joints that vary smoothly and independently, each about its own course and on its own scale."""
    course = np.sin(np.outer([1, 2, 3, 4], np.linspace(0, 1, n_frames)))
    motion = course + smooth_noise(rng, (n_trials, 4, n_frames), width=n_frames / 12)
    return 90 + motion * np.array([2, 5, 10, 20])[:, None]


def planted_temporal(n_frames=60):
    """Two smooth orthonormal courses: a late bump, and an earlier one."""
    bumps = np.exp(-0.5 * ((np.linspace(0, 1, n_frames)[:, None] - [0.7, 0.3]) / 0.15) ** 2)
    return np.linalg.qr(bumps).Q.T


def planted_outcome(rng, motion, *, r2=0.99, spatial=SPATIAL):
    """An outcome that is two modules plus noise, and those modules' contributions (trial, module)."""
    standard = (motion - motion.mean(axis=(0, 2), keepdims=True)) / motion.std(axis=(0, 2), keepdims=True)
    added = np.einsum("r,ri,kij,rj->kr", STRENGTH, spatial, standard, planted_temporal(motion.shape[2]))
    signal = added.sum(axis=1)
    return signal + rng.normal(0, signal.std() * np.sqrt(1 / r2 - 1), len(signal)), added


def fitted_modules(motion, outcome):
    """The task-relevant modules and the penalty, by the steps that a study takes."""
    ridge = stats.fit_ridge(motion.reshape(len(motion), -1), outcome)
    relevance = modules.rescale(ridge.weights.reshape(motion.shape[1:]), motion)
    return modules.task_modules(relevance), float(ridge.alpha)


def recovery(seed):
    """|cosine| of both modules' spatial and temporal parts with the planted ones: 300 trials, R² .99."""
    rng = np.random.default_rng(seed)
    motion = smooth_joints(rng, 300)
    found, _ = fitted_modules(motion, planted_outcome(rng, motion)[0])
    pairs = [(found.spatial, SPATIAL), (found.temporal, planted_temporal())]
    return np.abs([np.sum(ours[:2] * truth, axis=1) for ours, truth in pairs]).ravel()


def sklearn_relevance(motion, outcome, alpha):
    """W from scikit-learn's weights on the raw values."""
    pipeline = make_pipeline(StandardScaler(), Ridge(alpha)).fit(motion.reshape(len(motion), -1), outcome)
    for_each_unit = pipeline[1].coef_ / pipeline[0].scale_
    return for_each_unit.reshape(motion.shape[1:]) * motion.std(axis=(0, 2))[:, None]


def study(table, motion, **keys):
    """The settings and trials of a study of `motion` (trial, joint, frame) at 100 Hz, with outcome "y"."""
    time = np.arange(motion.shape[2]) / 100
    names = tuple(keys.pop("channels", JOINTS[: motion.shape[1]]))
    recordings = [Recording(time, 100.0, channels=names, signal=trial.T) for trial in motion]
    keys = {"trials": "table", "outcomes": "y", "channels": names, "window": time[-1], **keys}
    settings = modules.Settings.load(None, {"event": "end", **keys})
    return settings, modules.load(settings, table=table.assign(end=time[-1]), recordings=recordings)


def jumper_models(number, experiments, *, n_trials=96):
    """One person's models, from markers as in the demo, and each model's trials with their truth.

    `experiments` maps a label to an experiment and its change of the knee.
    """
    rng = np.random.default_rng([1, number])
    person, truths, recordings = adaptation.draw_person(rng), [], []
    for label, (experiment, knee_change) in experiments.items():
        session = adaptation.simulate_session(
            rng, person, experiment, n_trials=n_trials, knee_change=knee_change
        )
        truths.append(session.trials.assign(participant=f"p{number}", session=label, feedback=label))
        recordings += [
            Recording(jumper.TIME, jumper.RATE, jumper.MARKERS, trial) for trial in session.markers
        ]
    settings = modules.Settings.load(DEMO)
    data = modules.load(settings, table=pd.concat(truths, ignore_index=True), recordings=recordings)
    return modules.fit_models(data, settings), truths


def joined(parts, conditions=None):
    """Several people's models as one study, with only some of their conditions."""
    chosen = [
        model for part in parts for model in part if not conditions or model.key.condition in conditions
    ]
    return replace(parts[0], models=chosen)


def compared(models):
    """The measures that the report compares between conditions."""
    task = tables.loadings(models, modules.find_task_modules(models))
    return modules.measures(task, tables.motion_loadings(models, modules.find_motion_modules(models)))


def knee_of_first_module(table):
    return table.query("kind == 'task' and module == 1 and measure == 'knee'")


def drifting(rng, *, linked, n_trials=90, size=4.0):
    """Features, an outcome and a gradual perturbation to which both adapt, by `size` trial-to-trial SDs.

    If `linked`, the outcome is the motion's doing. Otherwise the two share nothing but the adaptation.
    """
    perturbation = np.clip(np.arange(n_trials) / 10 - 3, 0, 1)
    correction = size * learner.adapt(perturbation, retention=0.99, rate=0.2)
    pattern = np.outer(SPATIAL[0], planted_temporal(30)[0]).ravel()
    noise = smooth_noise(rng, (n_trials, 4, 30), width=2.5).reshape(n_trials, -1)
    features = noise + np.outer(correction, pattern) * (noise @ pattern).std()
    signal = features @ pattern / (noise @ pattern).std()
    outcome = signal + rng.normal(0, 0.3, n_trials) if linked else correction + rng.normal(size=n_trials)
    return features, outcome, perturbation
