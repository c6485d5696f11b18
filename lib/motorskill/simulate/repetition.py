"""How people differ, and how one person's trials differ, with a known cause behind each outcome.

A trial's joint angles are the person's habit, plus two kinds of error. They *wander* all the time,
but that is corrected by the release and leaves no mark on the outcome. From the cause's onset it
is too late to correct, and every joint *slips*: the planted one most, the others a little.
Time is in seconds from the release or take-off.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import root

from motorskill.io import atomic
from motorskill.simulate.signals import ease, smooth_noise

RATE = 120.0  # frames a second, as in the paper
BEEP_JITTER = 0.03  # seconds; SD of the release about the third beep
HABIT = 0.03  # SD between people of each joint's range, as a share of it
WANDER = 0.015  # radians, SD
WANDER_WIDTH = 0.06  # seconds over which it is smooth
CORRECTION = 0.12  # seconds before the release in which wander is brought to nothing

Courses = dict[str, np.ndarray]
Movement = Callable[[np.ndarray], Courses]  # time -> each angle, in radians


@dataclass(frozen=True)
class Cause:
    """What decides `outcome`: `angle` slips from `onset` seconds before release, moving `markers`."""

    outcome: str
    markers: tuple[str, ...]
    onset: float
    angle: str
    size: float  # SD over trials of the whole turn, in radians; half of it is made by the release


@dataclass(frozen=True)
class Person:
    name: str
    stature: float
    unsteadiness: float  # multiplies their errors; 1 is typical
    habit_seed: int

    def habit(self, courses: Courses) -> Courses:
        """This person's way of making a movement: each joint's range a little wider or narrower."""
        rng = np.random.default_rng(self.habit_seed)
        return {name: course * rng.normal(1, HABIT) for name, course in courses.items()}


def schedule(rng: np.random.Generator, participants: int, sessions: int) -> list[tuple[Person, int, float]]:
    """For each session: who came, the session's number from 1, and what multiplies their errors that day."""
    people = [
        Person(f"p{number:02}", rng.normal(1.72, 0.06), rng.lognormal(0, 0.2), int(rng.integers(2**32)))
        for number in range(1, participants + 1)
    ]
    days = range(1, sessions + 1)
    return [(person, day, person.unsteadiness * rng.lognormal(0, 0.2)) for person in people for day in days]


def practise(attempt: Callable[[float, float], Movement], miss: Callable[[Movement], np.ndarray]) -> Movement:
    """The `attempt(tempo, steer)` whose two errors, `miss`, are zero."""
    solution = root(lambda guess: miss(attempt(*guess)).ravel(), [1.0, 0.0], options={"eps": 1e-8})
    if not np.allclose(solution.fun, 0, atol=1e-4):
        raise RuntimeError(f"the simulated person cannot reach the target: {solution.message}")
    return attempt(*solution.x)


def repeat(
    rng: np.random.Generator,
    habit: Movement,
    causes: Sequence[Cause],
    *,
    n_trials: int,
    scale: float,
    others: float,
) -> Movement:
    """`habit` made `n_trials` times, (trial, time), each with its own slips.

    Angles that are no cause slip with SD `others`, in radians, and `scale` multiplies the planted slips.
    """
    onset = min(cause.onset for cause in causes)
    planted = {cause.angle: (cause.onset, scale * cause.size) for cause in causes}
    slips = dict.fromkeys(habit(np.zeros(1)), (onset, others)) | planted
    amounts = {name: rng.normal(0, size, (n_trials, 1)) for name, (_, size) in slips.items()}

    def movement(time: np.ndarray) -> Courses:
        courses = habit(time)
        return {
            name: courses.get(name, 0) + amounts[name] * _slip(time, lead)
            for name, (lead, _) in slips.items()
        }

    return movement


def _slip(time: np.ndarray, onset: float) -> np.ndarray:
    """Out to 1 and back again, starting `onset` before the release and fastest at it."""
    return np.sin(np.pi / 4 * np.clip(1 + time / onset, 0, 4)) ** 2


def clock(rng: np.random.Generator, n_trials: int, *, before: float, after: float) -> np.ndarray:
    """Each frame's time from the release, (trial, time), in recordings that span the third beep."""
    frames = np.arange(round((before + after) * RATE)) / RATE
    return frames - before - rng.normal(0, BEEP_JITTER, (n_trials, 1))


def wander(rng: np.random.Generator, courses: Courses, time: np.ndarray, *, scale: float) -> Courses:
    """`courses` (trial, time) with smooth errors that vanish at the release and at either end."""
    uncorrected = ease(np.abs(time), 0, CORRECTION)
    inside = ease(np.minimum(time - time[:, :1], time[:, -1:] - time), 0, CORRECTION)
    size = WANDER * scale * uncorrected * inside
    return {
        name: course + size * smooth_noise(rng, time.shape, width=WANDER_WIDTH * RATE)
        for name, course in courses.items()
    }


def rows(person: Person, session: int, files: Sequence[str], columns: Mapping[str, object]) -> pd.DataFrame:
    """One session's part of the trial table."""
    trials = range(1, len(files) + 1)
    return pd.DataFrame(
        {"participant": person.name, "session": session, "trial": trials, "file": files, **columns}
    )


def save(folder: Path, trials: Sequence[pd.DataFrame], causes: Sequence[Cause]) -> pd.DataFrame:
    """Write trials.csv and truth.csv, and return the truth: outcome, marker, onset and angle."""
    truth = pd.DataFrame(
        [(c.outcome, marker, c.onset, c.angle) for c in causes for marker in c.markers],
        columns=["outcome", "marker", "onset", "angle"],
    )
    atomic.write(folder / "trials.csv", pd.concat(trials).round(4).to_csv(index=False, lineterminator="\n"))
    atomic.write(folder / "truth.csv", truth.to_csv(index=False, lineterminator="\n"))
    return truth
