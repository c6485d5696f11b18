"""Small studies with a known truth, in memory or as files."""

import numpy as np
import pandas as pd

from motorskill.io.recording import Recording
from motorskill.io.wide import write_wide
from motorskill.recordings import MotionSettings, load_trials


def clock(seconds=2.0, rate=100):
    return np.arange(round(seconds * rate)) / rate


def path(time, x=0.0, y=0.0, z=0.0):
    return np.stack(np.broadcast_arrays(x, y, z, time)[:3], axis=-1).astype(float)


def recording(time, markers=None, channels=None, **fields):
    """A recording from {name: (time, 3)} and {name: (time,)}."""
    markers, channels = markers or {}, channels or {}
    return Recording(
        time,
        1 / np.median(np.diff(time)),
        markers=tuple(markers),
        position=np.stack(list(markers.values()), axis=1) if markers else np.empty(0),
        channels=tuple(channels),
        signal=np.column_stack(list(channels.values())).astype(float) if channels else np.empty(0),
        **fields,
    )


def arm(time, speed=1.0, names=("Wrist", "Elbow")):
    """Markers that move steadily along x, the first at `speed`."""
    return {name: path(time, x=speed * time / k, y=0.3 * k, z=1.0) for k, name in enumerate(names, 1)}


def in_memory(recordings, columns=None, *, kind=MotionSettings, **keys):
    """Trials from one recording each. The outcome counts up, and the event is at 1 s unless set."""
    table = pd.DataFrame({"score": np.arange(len(recordings)) + 2.0, "release": 1.0, **(columns or {})})
    settings = kind.load(None, {"trials": "table", "outcomes": "score", "event": "release", **keys})
    return load_trials(settings, table=table, recordings=recordings, min_trials=2)


def save(file, take):
    channels = dict(zip(take.channels, take.signal.T, strict=True))
    write_wide(file, take.time, take.markers, take.position, channels)


def on_disk(folder, table, *, min_trials=2, kind=MotionSettings, **keys):
    """Trials from a table, given as text, of files that are already in `folder`."""
    (folder / "trials.csv").write_text(table, encoding="utf-8")
    keys = {"trials": folder / "trials.csv", "outcomes": "score", "event": "release", **keys}
    return load_trials(kind.load(None, keys), min_trials=min_trials)
