"""Darts as in Furuki and Takiyama (2017): on the third beep, at a bull 2.44 m away and 1.73 m high."""

from pathlib import Path

import numpy as np
import pandas as pd

from motorskill.io import atomic
from motorskill.io.text import write_rows
from motorskill.simulate import flight, repetition, throwing
from motorskill.simulate.repetition import Cause, Courses
from motorskill.simulate.signals import capture, ease

BULL = np.array([0.0, 2.44, 1.73])  # metres


def _swing(time: np.ndarray) -> Courses:
    """Take aim, draw the forearm back, and whip it through."""
    back, through = ease(time, -0.7, -0.15), ease(time, -0.135, 0.195)
    return {
        "trunk": 0.05 + 0.03 * through,
        "Spine.twist": 0.1 * through,
        "RShoulder": 1.55 + 0.3 * through,
        "RShoulder.abduction": 0.1 - 0.1 * through,
        "RShoulder.twist": 0.1 - 0.1 * through,
        "RElbow": 1.7 + 0.8 * back - 2.1 * through,
        "RWrist": 0.2 + 0.3 * back - 0.8 * through,
        "RWrist.abduction": 0 * time,
        "RWrist.twist": 0 * time,
        "RHand": -0.4 + 0.5 * ease(time, 0, 0.08),  # the finger comes off the barrel
        "RHand.abduction": 0 * time,
    }


def _landing(start: np.ndarray, velocity: np.ndarray) -> np.ndarray:
    time_to_board = (BULL[1] - start[..., 1]) / velocity[..., 1]
    return (flight.position(start, velocity, time_to_board) - BULL)[..., [0, 2]]


TASK = throwing.Task(
    swing=_swing,
    markers={
        "Shoulder": ("RShoulder", (0, 0, 0)),
        "ShoulderFront": ("Spine", (0.13, 0.07, 0.38)),
        "ShoulderBack": ("Spine", (0.13, -0.07, 0.38)),
        "ElbowOut": ("RElbow", (0.04, 0, 0)),
        "ElbowIn": ("RElbow", (-0.04, 0, 0)),
        "WristOut": ("RElbow", (0.03, 0, -0.25)),
        "WristIn": ("RElbow", (-0.03, 0, -0.25)),
        "Hand": ("RHand", (0, 0, 0)),
        "Index": ("RHand", (0, 0, -0.07)),
        "Dart": ("RHand", (0, -0.03, -0.1)),
    },
    held="Dart",
    landing=_landing,
    causes=(
        Cause("x", ("Index",), onset=0.1, angle="RHand.abduction", size=0.15),
        Cause("y", ("Index",), onset=0.1, angle="RHand", size=0.15),
    ),
    other_slips=0.003,
    grip_slip=0.05,
)


def write(
    folder: Path, *, seed: int = 0, participants: int = 5, sessions: int = 2, trials: int = 50
) -> pd.DataFrame:
    """Write one Motive CSV a throw, trials.csv and truth.csv into `folder`, and return the truth."""
    rng = np.random.default_rng(seed)
    tables: list[pd.DataFrame] = []
    for person, session, scale in repetition.schedule(rng, participants, sessions):
        throws = throwing.throw(rng, TASK, person, n_trials=trials, scale=scale)
        seen, landing = capture(rng, throws.position), throws.landing
        if not tables:
            seen[trials // 3, 100:] = np.nan  # the cameras stopped before the throw
            landing[trials // 2] = np.nan  # the dart fell out before it was measured
        files = [f"{person.name}/day{session}/dart_{trial:02}.csv" for trial in range(1, trials + 1)]
        for file, position in zip(files, seen, strict=True):
            atomic.write(folder / file, _motive_export(throws.time, position))
        columns = {"x": landing[:, 0], "y": landing[:, 1], "true_release": throws.release}
        tables.append(repetition.rows(person, session, files, columns))
    return repetition.save(folder, tables, TASK.causes)


def _motive_export(time: np.ndarray, position: np.ndarray) -> str:
    """Positions (time, marker, 3) as OptiTrack's Motive saves them: y is up, and z points backwards."""
    rate, names = repetition.RATE, [name for name in TASK.markers for _ in "XYZ"]
    header = [
        f"Format Version,1.21,Capture Frame Rate,{rate:f},Export Frame Rate,{rate:f},"
        f"Total Exported Frames,{len(time)},Length Units,Meters,Coordinate Space,Global",
        "",
        ",," + ",".join(["Marker"] * len(names)),
        ",," + ",".join(names),
        ",," + ",".join(str(column // 3 + 1) for column in range(len(names))),
        ",," + ",".join(["Position"] * len(names)),
        "Frame,Time" + ",X,Y,Z" * len(TASK.markers),
    ]
    y_up = position[..., [0, 2, 1]] * [1, 1, -1]
    values = np.column_stack([np.arange(len(time)), time, y_up.reshape(len(time), -1)])
    return write_rows("\n".join(header) + "\n", values, ["%d", "%.6f", *["%.5f"] * len(names)], ",")
