"""Goal-directed jumps under false feedback, after the protocol of Inoue, Furuki and Takiyama (2022).

The planted module is effort: to jump higher, a person dips deeper and pushes faster. Targets and learning
act through effort alone. On top of it each joint varies at random, and the markers slide with the skin.
The planted change of technique is a stiffer knee in one experiment, which lowers the knee's loading.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from motorskill.io import atomic
from motorskill.io.spreadsheet import csv_text
from motorskill.io.trc import write_trc
from motorskill.progress import progress
from motorskill.simulate import jumper, learner
from motorskill.simulate.signals import capture, smooth_noise

EFFORTS = np.linspace(-2, 2.5, 19)  # The efforts whose heights a person knows from practice; 0 gives 50%.
DEPTH_PER_EFFORT = np.array([0.1, 0.2, 0.2, 0.2])  # Toe, ankle, knee and hip, as shares of their range.
HASTE_PER_EFFORT = 0.07  # As a share of the push's duration.

DAY_SD = 0.05  # Of each joint's range and tempo, from one day to the next.
AIM_SD = 3.5  # % of the best jump.
DEPTH_SD = 0.015  # Of each joint's range, from one trial to the next.
DELAY_SD = 0.0005  # Seconds.
SKIN_SD = np.array([0.0005, 0.004, 0.004, 0.004, 0.004])  # Metres for each marker; the toe's is on a shoe.
SKIN_WIDTH = 0.025  # Seconds over which the skin's movement is smooth.

CHANGED_EXPERIMENT = "shown lower"
KNEE_CHANGE = -0.3
TRUTH = ["correction", "planted"]


@dataclass(frozen=True)
class Person:
    """A body, a way of jumping and a way of learning."""

    stature: float
    depth: np.ndarray
    depth_per_effort: np.ndarray
    retention: float
    rate: float


@dataclass(frozen=True)
class Session:
    """One experiment. `markers` is (trial, time, marker, 3), as the cameras saw them at `jumper.TIME`.

    `trials` has target, perturbation and height, and the truth: the learner's `correction`, and `planted`,
    the height that effort alone would have given. All are in % of the person's best jump.
    """

    markers: np.ndarray
    trials: pd.DataFrame


def draw_person(rng: np.random.Generator) -> Person:
    """One of a population of young adults."""
    return Person(
        stature=rng.normal(1.72, 0.07),
        depth=rng.normal(1, 0.05, 4),
        depth_per_effort=DEPTH_PER_EFFORT * rng.lognormal(0, 0.15, 4),
        retention=rng.uniform(0.96, 0.995),
        rate=rng.uniform(0.15, 0.35),
    )


def simulate_session(
    rng: np.random.Generator, person: Person, experiment: str, *, n_trials: int = 96, knee_change: float = 0.0
) -> Session:
    """One of `learner.EXPERIMENTS`. With a `knee_change` of -0.3, the knee bends 30% less than usual."""

    def jumps(depth: np.ndarray, duration: np.ndarray, delay: np.ndarray) -> jumper.Jumps:
        return jumper.jump(jumper.joint_angles(depth, duration, delay), stature=person.stature)

    percent = learner.TRAINED / jumps(person.depth[None], np.ones((1, 4)), np.zeros((1, 4))).height[0]
    habit, tempo = person.depth + rng.normal(0, DAY_SD, 4), rng.normal(1, DAY_SD, 4)

    def perform(effort: np.ndarray, slips: np.ndarray, delay: np.ndarray) -> jumper.Jumps:
        depth = (habit + effort[:, None] * person.depth_per_effort + slips) * [1, 1, 1 + knee_change, 1]
        return jumps(depth, tempo - HASTE_PER_EFFORT * effort[:, None], delay)

    practised = percent * perform(EFFORTS, *np.zeros((2, len(EFFORTS), 4))).height
    slips, delay = rng.normal(0, DEPTH_SD, (n_trials, 4)), rng.normal(0, DELAY_SD, (n_trials, 4))
    camera_error = _camera_error(rng, n_trials)

    def attempt(aim: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        done = perform(np.interp(aim, practised, EFFORTS), slips, delay)
        seen = done.markers + camera_error
        overshoot = seen[:, :, jumper.BACK, 2].max(axis=1) - done.markers[:, :, jumper.BACK, 2].max(axis=1)
        return seen, percent * (done.height + overshoot)

    target, perturbation = learner.schedule(rng, experiment, n_trials)
    aim = target + rng.normal(0, AIM_SD, n_trials)
    # Noise moves the height by nearly the same amount whatever the correction, so one rehearsal finds it.
    surprise = attempt(aim)[1] + perturbation - target
    correction = learner.adapt(surprise, retention=person.retention, rate=person.rate)
    markers, height = attempt(aim + correction)
    planted = np.clip(aim + correction, practised[0], practised[-1])
    trials = {"target": target, "perturbation": perturbation, "height": height}
    return Session(markers, pd.DataFrame(trials | {"correction": correction, "planted": planted}))


def _camera_error(rng: np.random.Generator, n_trials: int) -> np.ndarray:
    """Skin movement and camera noise, (trial, time, marker, 3)."""
    shape = (n_trials, 3, len(jumper.MARKERS), len(jumper.TIME))
    skin = SKIN_SD[:, None] * smooth_noise(rng, shape, width=SKIN_WIDTH * jumper.RATE)
    return capture(rng, skin.swapaxes(1, 3), gap_rate=0)


def write(
    folder: Path,
    *,
    seed: int = 0,
    participants: int = 13,
    trials: int = 96,
    knee_change: float = KNEE_CHANGE,
) -> pd.DataFrame:
    """Write a TRC file for each jump, `trials.csv` and `truth.csv`. Returns the trials with their truth.

    The knee changes in `CHANGED_EXPERIMENT` only. The last of three or more people misses "random".
    """
    tables = []
    for number in progress(range(1, participants + 1), "Simulating jumpers"):
        rng = np.random.default_rng([seed, number])
        person, participant = draw_person(rng), f"p{number:02}"
        first, *others = learner.EXPERIMENTS
        for day, experiment in enumerate([first, *others[:: 1 if number % 2 else -1]], 1):
            if experiment == first and number == participants > 2:
                continue
            change = knee_change if experiment == CHANGED_EXPERIMENT else 0.0
            session = simulate_session(rng, person, experiment, n_trials=trials, knee_change=change)
            numbers = range(1, trials + 1)
            files = [f"{participant}/day{day}_{trial:03}.trc" for trial in numbers]
            for file, markers in zip(files, session.markers, strict=True):
                write_trc(folder / file, jumper.TIME - jumper.TIME[0], jumper.MARKERS, markers, decimals=1)
            labels = {"participant": participant, "session": f"day {day}", "feedback": experiment}
            tables.append(
                pd.DataFrame(labels | {"trial": numbers, "file": files}).join(session.trials.round(2))
            )
    table = pd.concat(tables, ignore_index=True)
    atomic.write(folder / "trials.csv", csv_text(table.drop(columns=TRUTH)))
    atomic.write(folder / "truth.csv", csv_text(table[["participant", "session", "trial", *TRUTH]]))
    return table
