"""A session of throws: the object rides on the hand, is let go at time 0, and flies to the target."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from motorskill.simulate import body, flight, repetition
from motorskill.simulate.repetition import Cause, Courses, Movement, Person
from motorskill.simulate.stance import let_go, standing

BEFORE, AFTER = 1.25, 0.25  # seconds recorded either side of the third beep


@dataclass(frozen=True)
class Task:
    """What is thrown, and how. Markers map a name to a joint and an offset in metres."""

    swing: Movement
    markers: dict[str, tuple[str, body.Offset]]
    held: str  # the marker on the object
    landing: Callable[[np.ndarray, np.ndarray], np.ndarray]  # start, velocity -> (..., 2) from the target
    causes: tuple[Cause, ...]
    other_slips: float  # radians, SD
    grip_slip: float  # m/s, SD: what the fingers add as they open, which no marker shows


@dataclass(frozen=True)
class Throws:
    """Marker positions (trial, time, marker, 3), landings (trial, 2) and the true time of each release."""

    time: np.ndarray
    position: np.ndarray
    landing: np.ndarray
    release: np.ndarray


def throw(rng: np.random.Generator, task: Task, person: Person, *, n_trials: int, scale: float) -> Throws:
    """One right-handed session, free of camera noise; `scale` multiplies the person's errors."""

    def release(movement: Movement) -> tuple[np.ndarray, np.ndarray]:
        return let_go(lambda time: pose(movement(time)).attached(*task.markers[task.held]))

    def pose(courses: Courses) -> body.Pose:
        return standing(courses, stature=person.stature)

    def attempt(tempo: float, heading: float) -> Movement:
        return lambda time: person.habit(task.swing(tempo * time)) | {"heading": np.asarray(heading)}

    habit = repetition.practise(attempt, lambda movement: task.landing(*release(movement)))
    movement = repetition.repeat(
        rng, habit, task.causes, n_trials=n_trials, scale=scale, others=task.other_slips
    )
    start, velocity = release(movement)
    velocity += rng.normal(0, task.grip_slip * scale, velocity.shape)

    time = repetition.clock(rng, n_trials, before=BEFORE, after=AFTER)
    moving = pose(repetition.wander(rng, movement(time), time, scale=scale))
    points = {name: moving.attached(*place) for name, place in task.markers.items()}
    points[task.held] = np.where(
        time[..., None] > 0, flight.position(start, velocity, time), points[task.held]
    )
    position = np.stack(list(points.values()), axis=-2)
    return Throws(time[0] - time[0, 0], position, task.landing(start, velocity)[:, 0], -time[:, 0])
