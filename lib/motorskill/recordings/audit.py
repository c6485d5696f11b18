"""Measure how well the windows were tracked."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from motorskill.errors import listing
from motorskill.motion import glitches
from motorskill.recordings.align import Aligned
from motorskill.recordings.trials import IDENTITY

COMPARED_TRIALS = 200  # A glitch is judged against at most this many neighbouring trials.


def coverage(aligned: Aligned, trials: pd.DataFrame) -> pd.DataFrame:
    """The share of each trial's window in which each marker and channel was seen."""
    window = slice(aligned.lead, None)
    missing = np.isnan(aligned.position[:, window]).any(axis=-1), np.isnan(aligned.signal[:, window])
    seen = 1 - np.hstack([mask.mean(axis=1) for mask in missing])
    return pd.DataFrame(
        seen, pd.MultiIndex.from_frame(trials[IDENTITY]), [*aligned.markers, *aligned.channels]
    )


def find_glitches(aligned: Aligned, trials: pd.DataFrame, sessions: Sequence[np.ndarray]) -> pd.DataFrame:
    """The first spike of each marker, and the first swap of each pair, in the trials of `sessions`."""
    found = []
    for session in sessions if aligned.markers else []:
        for rows in np.array_split(session, -(-len(session) // COMPARED_TRIALS)):
            position = aligned.position[rows, aligned.lead :].astype(np.float32)
            pairs, swapped = glitches.swaps(position)
            spiked = glitches.spikes(position)
            for trial, pair in np.argwhere(swapped.any(axis=1)):
                spiked[trial, :, pairs[pair]] = False
                markers = listing(aligned.markers[marker] for marker in pairs[pair])
                found.append((rows[trial], "swap", markers, swapped[trial, :, pair].argmax()))
            for trial, marker in np.argwhere(spiked.any(axis=1)):
                found.append(
                    (rows[trial], "spike", aligned.markers[marker], spiked[trial, :, marker].argmax())
                )
    listed = pd.DataFrame(sorted(found), columns=["row", "kind", "markers", "frame"])
    where = trials[IDENTITY].iloc[listed["row"].to_numpy(int)].reset_index(drop=True)
    time = aligned.time.values[listed["frame"].to_numpy(int)]
    return where.assign(kind=listed["kind"], markers=listed["markers"], time=time)
