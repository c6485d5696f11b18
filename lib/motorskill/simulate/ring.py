"""Ring throwing as in Furuki and Takiyama (2017): underarm, on the third beep, at a target 2 m away."""

from pathlib import Path

import numpy as np
import pandas as pd

from motorskill.io.trc import write_trc
from motorskill.simulate import flight, repetition, throwing
from motorskill.simulate.repetition import Cause, Courses
from motorskill.simulate.signals import capture, ease

TARGET = np.array([0.0, 2.0])  # metres, on the floor
BOUNCED = 0.02  # the share of rings that bounce, and so end somewhere their flight did not decide
BOUNCE = 0.3  # metres, SD
LEFT_HANDER = "p02"


def _swing(time: np.ndarray) -> Courses:
    """Bend the knees on the second beep, swing back, and rise as the arm comes through."""
    bend = ease(time, -1.0, -0.5) - ease(time, -0.45, 0.25)
    back, through = ease(time, -1.0, -0.5), ease(time, -0.5, 0.5)
    return {
        "shank": 0.3 * bend,
        "thigh": -0.4 * bend,
        "trunk": 0.05 + 0.25 * bend,
        "Spine.twist": -0.15 * back + 0.3 * through,
        "RShoulder": -0.5 * back + 1.8 * through,
        "RShoulder.abduction": 0.15 - 0.15 * through,
        "RElbow": 0.15 + 0.3 * through,
        "RWrist": -0.2 * back + 0.4 * through,
        "RWrist.abduction": 0 * time,
        "RHand": 0.5 - 0.5 * ease(time, 0, 0.08),  # the fingers open
        "RThumbBase": 0.6 * ease(time, 0, 0.08),
        "RThumbBase.abduction": 0 * time,
    }


def _landing(start: np.ndarray, velocity: np.ndarray) -> np.ndarray:
    return flight.position(start, velocity, flight.time_to_fall(start, velocity))[..., :2] - TARGET


TASK = throwing.Task(
    swing=_swing,
    markers={
        "Thumb": ("RThumbBase", (0, 0.025, -0.085)),
        "Index": ("RHand", (0, 0, -0.08)),
        "Hand": ("RWrist", (0, -0.015, -0.06)),
        "Wrist": ("RElbow", (0, -0.02, -0.24)),
        "Elbow": ("RElbow", (0.04, 0, 0)),
        "Shoulder": ("RShoulder", (0, 0, 0.04)),
        "LKnee": ("LKnee", (0, 0.05, 0)),
        "RKnee": ("RKnee", (0, 0.05, 0)),
        "Ring": ("RThumbBase", (0, -0.02, -0.16)),
    },
    held="Ring",
    landing=_landing,
    causes=(
        Cause("x", ("Thumb",), onset=0.15, angle="RThumbBase.abduction", size=0.15),
        Cause("y", ("Thumb",), onset=0.15, angle="RThumbBase", size=0.15),
    ),
    other_slips=0.005,
    grip_slip=0.06,
)


def write(
    folder: Path, *, seed: int = 0, participants: int = 5, sessions: int = 3, trials: int = 100
) -> pd.DataFrame:
    """Write one TRC file a throw, trials.csv and truth.csv into `folder`, and return the truth."""
    rng = np.random.default_rng(seed)
    tables: list[pd.DataFrame] = []
    for person, session, scale in repetition.schedule(rng, participants, sessions):
        throws = throwing.throw(rng, TASK, person, n_trials=trials, scale=scale)
        seen, landing, markers = capture(rng, throws.position), throws.landing, list(TASK.markers)
        if person.name == LEFT_HANDER:
            seen, landing = seen * [-1, 1, 1], landing * [-1, 1]
            markers = [{"LKnee": "RKnee", "RKnee": "LKnee"}.get(name, name) for name in markers]
        if not tables:
            seen[trials // 2, -60:-35, markers.index("Elbow")] = np.nan  # hidden for too long to fill
        bounced = rng.random(trials) < BOUNCED
        landing = landing + bounced[:, None] * rng.normal(0, BOUNCE, landing.shape)
        files = [f"{person.name}/day{session}/throw_{trial:03}.trc" for trial in range(1, trials + 1)]
        for file, position in zip(files, seen, strict=True):
            write_trc(folder / file, throws.time, markers, position)
        columns = {
            "hand": "left" if person.name == LEFT_HANDER else "right",
            "x": landing[:, 0],
            "y": landing[:, 1],
            "bounced": np.where(bounced, "yes", "no"),
            "true_release": throws.release,
        }
        tables.append(repetition.rows(person, session, files, columns))
    return repetition.save(folder, tables, TASK.causes)
