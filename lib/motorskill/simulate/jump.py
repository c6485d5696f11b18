"""Vertical jumps as in Furuki and Takiyama (2017): on the third beep, to a tape 0.3 m above the head."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from motorskill.io.wide import write_wide
from motorskill.simulate import body, flight, repetition
from motorskill.simulate.repetition import Cause, Courses, Movement, Person
from motorskill.simulate.signals import capture, ease
from motorskill.simulate.stance import TOE_HEIGHT, leap, let_go, standing

TARGET = 0.3  # metres
BEFORE, AFTER = 1.4, 1.6  # seconds recorded either side of the third beep
PUSH = 0.22  # seconds from the bottom of the squat to take-off
EXTENDED = 0.58  # the share of their range that the legs have covered by take-off
LANDED = 0.62  # seconds after take-off by which the toes are down, and the knees give
CAUSE = Cause("height", ("LWrist", "RWrist", "LElbow", "RElbow"), onset=0.2, angle="Shoulder", size=0.4)
OTHER_SLIPS = 0.01  # radians, SD
POINTING = 0.07  # radians, SD: how the feet hang in the air, which nothing before take-off foretells
MARKERS = {
    "LFoot": "LToe",
    "RFoot": "RToe",
    **{name: name for name in ["LKnee", "RKnee", "Navel", "LWrist", "RWrist", "LElbow", "RElbow"]},
    **{name: name for name in ["LShoulder", "RShoulder", "Head"]},
}


@dataclass(frozen=True)
class Jumps:
    """Poses (trial, time), each frame's time from take-off, and how far the toes rose in each trial."""

    pose: body.Pose
    time: np.ndarray
    height: np.ndarray


def _extension(time: np.ndarray, power: int) -> np.ndarray:
    """From 0 to 1: ever faster until take-off, then braked in the air with no jump in speed."""
    braking = 2 * (1 - EXTENDED) * PUSH / (power * EXTENDED)
    pushing = EXTENDED * np.clip(1 + time / PUSH, 0, 1) ** power
    return np.where(time <= 0, pushing, 1 - (1 - EXTENDED) * np.clip(1 - time / braking, 0, 1) ** 2)


def _jump(time: np.ndarray, tempo: float, lean: float) -> Courses:
    """Squat on the second beep, push off with an arm swing, land, and stand again."""
    down, up = ease(time, -1.1, -0.45), _extension(tempo * time, power=3)
    give = ease(time, LANDED, LANDED + 0.2) - ease(time, LANDED + 0.2, 1.4)
    squat = down - up + 0.5 * give
    return {
        "foot": 0.8 * (_extension(tempo * time, power=4) - ease(time, 0.35, LANDED + 0.1)),
        "shank": (0.6 + lean) * squat,
        "thigh": -1.2 * squat,
        "trunk": 0.7 * squat,
        "Shoulder": -0.6 * down + 3.0 * ease(time, -0.3, 0.2) - 2.4 * ease(time, 0.35, 1.2),
        "Shoulder.abduction": 0.1 + 0 * time,
        "Elbow": 0.2 + 0.4 * (ease(time, -0.3, 0.2) - ease(time, 0.35, 1.2)),
    }


def jump(rng: np.random.Generator, person: Person, *, n_trials: int, scale: float) -> Jumps:
    """One session, free of camera noise; `scale` multiplies the person's errors."""

    def pose(courses: Courses) -> body.Pose:
        return standing(courses, stature=person.stature)

    def take_off(movement: Movement) -> tuple[np.ndarray, np.ndarray]:
        return let_go(lambda time: pose(movement(time)).centre_of_mass())

    def miss(movement: Movement) -> np.ndarray:
        """How far above the tape the jump goes, and how fast it drifts forwards."""
        start, velocity = take_off(movement)
        apex = velocity[..., 2] / flight.GRAVITY
        lift = flight.position(start, velocity, apex) - pose(movement(apex)).centre_of_mass()
        return np.array([lift[..., 2] - TARGET, velocity[..., 1]])

    habit = repetition.practise(lambda tempo, lean: lambda time: person.habit(_jump(time, tempo, lean)), miss)
    movement = repetition.repeat(rng, habit, [CAUSE], n_trials=n_trials, scale=scale, others=OTHER_SLIPS)
    time = repetition.clock(rng, n_trials, before=BEFORE, after=AFTER)
    courses = repetition.wander(rng, movement(time), time, scale=scale)
    courses["foot"] += rng.normal(0, POINTING, (n_trials, 1)) * (
        ease(time, 0.08, 0.25) - ease(time, 0.3, 0.5)
    )
    grounded = pose(courses)
    flying = leap(grounded, time, *take_off(movement), recovery=ease(time, 0.9, 1.4))
    return Jumps(flying, time, flying["RToe"][..., 2].max(axis=1) - TOE_HEIGHT)


def write(
    folder: Path, *, seed: int = 0, participants: int = 5, sessions: int = 2, trials: int = 50
) -> pd.DataFrame:
    """Write one wide CSV a session, trials.csv and truth.csv into `folder`, and return the truth."""
    rng = np.random.default_rng(seed)
    tables = []
    for person, session, scale in repetition.schedule(rng, participants, sessions):
        jumps = jump(rng, person, n_trials=trials, scale=scale)
        take = capture(rng, np.concatenate(jumps.pose.stack(MARKERS.values())))
        time = np.arange(len(take)) / repetition.RATE
        file = f"{person.name}_day{session}.csv"
        write_wide(folder / file, time, list(MARKERS), take, decimals=5)
        take_offs = (time.reshape(trials, -1) - jumps.time)[:, 0]
        columns = {"true_take_off": take_offs, "true_height": jumps.height}
        tables.append(repetition.rows(person, session, [file] * trials, columns))
    return repetition.save(folder, tables, [CAUSE])
