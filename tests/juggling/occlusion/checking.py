"""Find the trials of a simulated recording, and hold them against its truth."""

import numpy as np
import pandas as pd

from motorskill import juggling
from motorskill.io.xdf import read_streams
from motorskill.io.xdf_writer import Source
from motorskill.juggling.occlusion.recording import read_occlusion
from motorskill.juggling.occlusion.trials import find_trials

CATCH_TOLERANCE = 0.02


def trials_of(path, video=None, **options):
    return find_trials(read_occlusion(path, video, juggling.Settings(sessions="sessions.csv", **options)))


def sources_of(path):
    """A file's streams, to change and write again."""
    return [
        Source(s.name, s.type, s.labels, s.time, s.values, s.rate, s.units[0]) for s in read_streams(path)
    ]


def check(truth, trials):
    """For each true trial: whether it was found and labelled `right`, and its catches' worst time `error`.

    A trial with a planted fault is right if it is excluded for a fault.
    """
    found = pd.merge_asof(truth[["start"]], trials, on="start", direction="nearest", tolerance=0.1)
    labels = ["first_caught", "second_caught", "success", "condition", "hand"]
    agrees = (found[labels] == truth[labels]).fillna(False).all(axis=1) & (found["excluded"] == "")
    sound = truth["fault"] == ""
    errors = [
        (found[time] - truth[time]).abs().fillna(np.inf).where(truth[caught] & sound, 0)
        for time, caught in [("first_catch_time", "first_caught"), ("catch_time", "second_caught")]
    ]
    right = np.where(sound, agrees, found["fault"].fillna("") != "").astype(bool)
    return pd.DataFrame({"right": right, "error": np.maximum(*errors)})
