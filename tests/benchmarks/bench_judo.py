"""Judo: exact leave-one-out, false findings, and the time from keypoints to a ranking."""

import tracemalloc

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from motorskill import judo
from motorskill.live import judo as live
from motorskill.live import lsl
from tests.benchmarks.measure import Row, duration, seconds, speedup
from tests.judo.examples import as_array, facing, judoka, shuffled, simulated_scenes
from tests.judo.refits import refitted

SHUFFLES = 400
SAMPLED_FOLDS = 40
FRAME = 1 / 60


def exactness(what, scenes, rows):
    ours = judo.leave_one_out(scenes.factors, scenes.groups, C=1)[rows]
    error = np.abs(ours - refitted(scenes.factors, scenes.groups, rows, solver="lbfgs")).max()
    return Row(what, f"differs by {error:.1e} at most", "≤ 1e-4", bool(error <= 1e-4))


def timed(scenes, folds):
    """Seconds for all our folds, and for scikit-learn's first `folds`."""
    x, y = scenes.factors, scenes.groups
    (ours,) = seconds(lambda: judo.leave_one_out(x, y, C=1), repeats=3)
    if folds == len(y):
        (peer,) = seconds(
            lambda: cross_val_predict(LogisticRegression(), x, y, cv=LeaveOneOut(), method="predict_proba"),
            repeats=1,
        )
    else:
        (peer,) = seconds(
            lambda: [
                LogisticRegression().fit(np.delete(x, row, 0), np.delete(y, row)) for row in range(folds)
            ],
            repeats=1,
        )
    return ours, peer


def leave_one_out():
    usual = simulated_scenes(unseen=0, seed=1)
    yield exactness("Judo leave-one-out against 781 converged refits", usual, np.arange(781))
    yield speedup(
        "Judo leave-one-out, 781 scenes", *timed(usual, 781), peer_name="`cross_val_predict`", at_least=25
    )

    large = simulated_scenes(scenes=8000, unseen=0, seed=1)
    yield exactness("Judo leave-one-out, 8,000 scenes, against 10 refits", large, np.arange(10))
    ours, sampled = timed(large, SAMPLED_FOLDS)
    peer_name = f"scikit-learn (scaled up from {SAMPLED_FOLDS} refits)"
    yield speedup(
        "Judo leave-one-out, 8,000 scenes",
        ours,
        sampled * 8000 / SAMPLED_FOLDS,
        peer_name=peer_name,
        at_least=1,
    )
    tracemalloc.start()
    judo.leave_one_out(large.factors, large.groups, C=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    yield Row(
        "Judo leave-one-out, 8,000 scenes: peak allocation", f"{peak / 1e6:.0f} MB", "< 2 GB", peak < 2e9
    )


def false_findings(size):
    scenes = simulated_scenes(scenes=size, seed=1)
    quiet = 0
    for seed in range(SHUFFLES):
        run = shuffled(scenes, seed)
        beats = judo.accuracy({"entire": judo.evaluate(run)})["p"].iloc[0] <= 0.05
        quiet += not (beats or judo.key_factors(run, seed=seed)["key"].any())
    what = f"Judo, {size} scenes with shuffled throws: no gain over the baseline and no key factor"
    return Row(what, f"{quiet / SHUFFLES:.1%} of {SHUFFLES} runs", "≥ 92%", quiet / SHUFFLES >= 0.92)


def latency():
    model = judo.train(simulated_scenes())
    read = live.decoder(lsl.Inlet("Kumite", list(live.KEYPOINT_CHANNELS), ["m"] * 96, 60, False, None))
    rng = np.random.default_rng(0)
    pairs = np.array(
        [[as_array(judoka()), as_array(facing(distance))] for distance in rng.uniform(0.3, 0.8, 500)]
    )
    samples = (pairs + rng.normal(0, 0.05, pairs.shape)).reshape(len(pairs), -1).tolist()
    (total,) = seconds(lambda: [live.rank(model, read, sample) for sample in samples])
    each = total / len(samples)
    measured = f"{each / FRAME:.1%} of a 60 Hz frame ({duration(each)})"
    return Row("Judo, from two people's keypoints to the ranking", measured, "< 10%", each < FRAME / 10)


def run():
    yield from leave_one_out()
    yield false_findings(781)
    yield latency()
