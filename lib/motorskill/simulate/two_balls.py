"""The motion of the two-ball task: each hand throws a ball to the other, and most are caught.

Balls fly under gravity. A ball that reaches a hand knocks it downwards; one that is missed, or
fumbled, falls to the floor and is picked up.
"""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicHermiteSpline

from motorskill.simulate import body, flight
from motorskill.simulate.signals import ease

REST = np.array([[-0.21, 0.30, 1.10], [0.21, 0.30, 1.10]])  # The left and right wrist.
PALM = np.array([0, 0.07, 0.05])  # From the wrist to a held ball.
UP = np.array([0.0, 0.0, 1.0])
WRIST_SHARE = 0.55  # Of the ball's speed at release; the fingers add the rest.
KNOCK = 0.12  # The share of a ball's speed that the hand takes on: its mass over that of hand and ball.
CUSHION = 0.05  # Seconds in which the arm absorbs the knock.
BALL_RADIUS = 0.033
STOOP = 1.0  # Radians of bending, to pick up a ball.
PICK_UP = (1.0, 1.7, 2.4)  # Seconds after a miss: start to bend, have the ball, stand again.


@dataclass(frozen=True)
class Throw:
    """One ball's throw from `hand` (0 is left) at `release`, to be met by the other wrist at `target`."""

    hand: int
    release: float
    arrival: float
    target: np.ndarray
    outcome: str  # "caught", "missed" or "fumbled"

    @property
    def start(self) -> np.ndarray:
        return REST[self.hand] + 0.04 * UP

    @property
    def velocity(self) -> np.ndarray:
        return flight.launch(self.start, self.target, self.arrival - self.release)

    @property
    def apex(self) -> float:
        return self.release + self.velocity[2] / flight.GRAVITY

    @property
    def landing_velocity(self) -> np.ndarray:
        return self.velocity - flight.GRAVITY * (self.arrival - self.release) * UP


def move(trials: list[tuple[Throw, Throw]], time: np.ndarray) -> tuple[body.Pose, np.ndarray]:
    """The body, and the balls (time, 2, 3), through `trials` of a first and a second throw."""
    throws = [throw for trial in trials for throw in trial]
    bend = np.zeros(len(time))
    for _, second in (trial for trial in trials if any(throw.outcome != "caught" for throw in trial)):
        start, lowest, end = second.arrival + np.array(PICK_UP)
        during = slice(*np.searchsorted(time, [start, end]))
        bend[during] = STOOP * (ease(time[during], start, lowest) - ease(time[during], lowest, end))
    angles = {"Pelvis": bend, "Hip": bend, "Spine.twist": 0.02 * np.sin(time)}
    trunk = body.pose(angles)
    carried = trunk["Neck"] - body.pose({})["Neck"]
    for hand, side in enumerate("LR"):
        angles |= body.reach(trunk, side, _wrist(hand, throws, time) + carried)
    pose = body.pose(angles)
    return pose, _balls(trials, time, pose.stack(["LWrist", "RWrist"]) + PALM)


def _wrist(hand: int, throws: list[Throw], time: np.ndarray) -> np.ndarray:
    """A smooth path through the places that a hand must pass, plus the knock of each ball."""
    rest, still = REST[hand], np.zeros(3)
    keys = [(time[0] - 1, rest, still), (time[-1] + 1, rest, still)]
    knocks = np.zeros((len(time), 3))
    for throw in throws:
        if throw.hand == hand:
            swing = WRIST_SHARE * throw.velocity
            keys += [
                (throw.release - 0.40, rest, still),
                (throw.release - 0.14, throw.start - 0.07 * swing, still),
                (throw.release, throw.start, swing),
                (throw.release + 0.08, throw.start + 0.04 * swing, still),
            ]
            continue
        beside = np.array([0, -0.14, 0]) if throw.outcome == "missed" else still
        keys += [(throw.arrival, throw.target + beside, -0.2 * UP), (throw.arrival + 0.55, rest, still)]
        if throw.outcome != "missed":
            after = slice(*np.searchsorted(time, [throw.arrival, throw.arrival + 12 * CUSHION]))
            since = time[after, None] - throw.arrival
            knocks[after] += KNOCK * throw.landing_velocity * since * np.exp(-since / CUSHION)
    return CubicHermiteSpline(*zip(*sorted(keys, key=lambda key: key[0]), strict=True))(time) + knocks


def _balls(trials: list[tuple[Throw, Throw]], time: np.ndarray, palms: np.ndarray) -> np.ndarray:
    """Ball 0 starts in the left hand, and the two change hands with each trial."""
    balls = palms.copy()
    ends = [first.release - 0.5 for first, _ in trials[1:]] + [np.inf]
    for number, (trial, end) in enumerate(zip(trials, ends, strict=True)):
        span = slice(*np.searchsorted(time, [trial[0].release - 0.5, end]))
        for throw in trial:
            picked_up = trial[1].arrival + PICK_UP[1]
            balls[span, (throw.hand + number) % 2] = _path(throw, time[span], palms[span], picked_up)
    return balls


def _path(throw: Throw, time: np.ndarray, palms: np.ndarray, picked_up: float) -> np.ndarray:
    path = flight.position(throw.start + PALM, throw.velocity, time - throw.release)
    before, after = time < throw.release, time >= throw.arrival
    path[before] = palms[before, throw.hand]
    held = palms[after, 1 - throw.hand]
    if throw.outcome == "caught":
        path[after] = held
        return path
    contact, velocity = throw.target + PALM, throw.landing_velocity
    if throw.outcome == "fumbled":
        velocity = velocity * [0.6, 0.6, -0.2] + [0, 0.4, 0]
    floored = flight.time_to_fall(contact, velocity, height=BALL_RADIUS)
    fallen = flight.position(contact, velocity, np.minimum(time[after] - throw.arrival, floored))
    path[after] = fallen + (held - fallen) * ease(time[after, None], picked_up - 0.4, picked_up + 0.8)
    return path
