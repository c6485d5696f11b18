"""Small studies held in memory, whose outcomes are functions of the motion that a test chooses."""

import numpy as np
import pandas as pd

from motorskill import recordings, relevance
from motorskill.io.recording import Recording

RATE = 100


def wander(rng, trials, frames, markers, axes=3):
    """Markers (trial, time, marker, axis) that jitter by a centimetre about places of their own."""
    return rng.uniform(0.2, 1.5, (markers, axes)) + 0.01 * rng.normal(size=(trials, frames, markers, axes))


def design_from(motion, table, *, names=None, **keys):
    """The design for `motion`, whose first frame is spent on the first velocity."""
    labels = ["participant", "session", "club"]
    keys = {"outcomes": [name for name in table if name not in labels], "permutations": 99, "bins": 3} | keys
    names = names or [f"M{place}" for place in range(motion.shape[2])]
    length = (motion.shape[1] - 1) / RATE
    window = {"trials": "table", "event": "event", "window": length}
    settings = relevance.Settings.load(None, window | keys)
    fields = ("markers", "position") if motion.ndim == 4 else ("channels", "signal")
    time = np.arange(motion.shape[1]) / RATE
    takes = [Recording(time, RATE, **dict(zip(fields, (tuple(names), take), strict=True))) for take in motion]
    data = recordings.load_trials(
        settings, table=pd.DataFrame(table).assign(event=length), recordings=takes, min_trials=10
    )
    return relevance.make_design(data, settings)


def planted(*, people=1, trials=60, frames=6, markers=3, axes=3, seed=0):
    """Motion and a table: `linked` falls as M0 moves towards +y in the last frame; `noise` is noise."""
    rng = np.random.default_rng(seed)
    motion = wander(rng, people * trials, frames + 1, markers, axes)
    cause, error, noise = rng.normal(size=(3, people * trials))
    motion[:, -1, 0, 1] += 0.05 * cause
    who = np.repeat([f"p{person}" for person in range(people)], trials)
    return motion, {"participant": who, "linked": 0.3 * error - cause, "noise": noise}


def design_of(*, bins=3, permutations=99, **sizes):
    return design_from(*planted(**sizes), bins=bins, permutations=permutations)


def analyse(design):
    return relevance.fit_weights(relevance.pool_people(relevance.score_bins(design)))


def findings(weights):
    return " ".join(relevance.text.findings(weights))
