"""Simulate juggling practice, from a first day to an expert's, with every throw and drop known.

Balls fly, collide and bounce by physics. Hands scoop between catch and throw, and after a drop
the juggler steps over, bends and picks the ball up. Axes are those of `simulate.body`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.interpolate import CubicHermiteSpline

from motorskill.simulate import body, flight
from motorskill.simulate.cascade_plan import ENDINGS, HAND_HEIGHT, OTHER, REACH, SIDE, Style, Toss, plan_run
from motorskill.simulate.signals import ease, smooth_noise

RATE = 120.0
STOOP = 1.0  # Seconds to get down to a ball, and again to stand up.
_STILL = np.zeros(3)


@dataclass(frozen=True)
class Session:
    """What truly happened. `throws` and `runs` have the main columns of the tracker's tables."""

    time: np.ndarray
    balls: np.ndarray
    """(time, ball, 3), in metres."""
    body: dict[str, np.ndarray]
    """Each point of the linked body, (time, 3)."""
    throws: pd.DataFrame
    runs: pd.DataFrame


def simulate_session(
    *,
    skill: float = 0.0,
    runs: int = 5,
    catches: Sequence[int] | None = None,
    endings: Sequence[str] | None = None,
    timing_sd: float | None = None,
    seed: int = 0,
) -> Session:
    """Practice by someone with `skill` from 0 (2 to 5 catches a run) to 1 (20 to 50).

    `catches` fixes each run's count, and `endings` how each stops: "clean", "miss", "fumble" or
    "collision". `timing_sd` (seconds) overrides how uneven the throws are.
    """
    rng = np.random.default_rng(seed)
    style = Style.of(skill, rng)
    if timing_sd is not None:
        style = replace(style, timing_sd=timing_sd)
    if catches is None:
        catches = np.round(rng.uniform(1.5, 5.5, runs) * 10**skill).astype(int).tolist()
    if endings is None:
        odds = (0.2 + 0.7 * skill, *(share * (0.8 - 0.7 * skill) for share in (0.5, 0.3, 0.2)))
        endings = rng.choice(ENDINGS, len(catches), p=odds).tolist()
    practice = _Practice(style, rng)
    for count, ending in zip(catches, endings, strict=True):
        practice.juggle(count, ending)
    return practice.session()


def _home(hand: str) -> np.ndarray:
    return np.array([0.2 * SIDE[hand], REACH, HAND_HEIGHT])


class _Practice:
    """Notes, run by run, where the hands must be and who holds each ball."""

    def __init__(self, style: Style, rng: np.random.Generator) -> None:
        self.style, self.rng, self.clock = style, rng, 0.5
        self.holding = {"R": [0, 2], "L": [1]}
        # For each hand: the time, place and velocity that its path passes through.
        self.knots = {hand: [(0.0, _home(hand), _STILL)] for hand in SIDE}
        # For each ball: from when it is in which hand, or on which toss.
        self.states: list[list[tuple[float, str | Toss]]] = [[(0.0, hand)] for hand in "RLR"]
        self.stoops: list[tuple[float, np.ndarray]] = []
        self.tosses: list[tuple[int, int, Toss]] = []

    def juggle(self, catches: int, ending: str) -> None:
        first = max(self.holding, key=lambda hand: len(self.holding[hand]))
        tosses = plan_run(self.clock + 0.5, first, catches, ending, self.style, self.rng)
        run = self.tosses[-1][0] + 1 if self.tosses else 1
        self._go_home()
        dropped = []
        for toss in tosses:
            ball = self.holding[toss.hand].pop(0)
            self.tosses.append((run, ball, toss))
            self.states[ball].append((toss.arc.time, toss))
            self._move_hands(toss)
            if toss.caught:
                self.holding[OTHER[toss.hand]].append(ball)
                self.states[ball].append((toss.arrival, OTHER[toss.hand]))
            else:
                dropped.append((ball, toss))
        self.clock = max((toss.arrival for toss in tosses), default=self.clock) + 0.6
        self._go_home()
        for ball, toss in dropped:
            self._pick_up(ball, toss)
        self.clock += self.rng.uniform(0.5, 1.0)

    def _go_home(self) -> None:
        for hand, knots in self.knots.items():
            knots.append((self.clock, _home(hand), _STILL))

    def _move_hands(self, toss: Toss) -> None:
        arc, scoop = toss.arc, self.style.scoop
        push = min(0.16, 2 * scoop / max(arc.velocity[2], 0.1))
        self.knots[toss.hand] += [
            (arc.time - push, arc.place - arc.velocity * push / 2, arc.velocity * (0.7, 0.7, 0)),
            (arc.time, arc.place, arc.velocity),
            (arc.time + 0.05, arc.place + arc.velocity * 0.03, arc.velocity * (0, 0, 0.2)),
        ]
        catcher = OTHER[toss.hand]
        meeting = arc.at(toss.arrival)
        if not toss.caught and not (toss.later and toss.later[0].time == toss.arrival):
            meeting = _home(catcher) + self.rng.normal(0, 0.06, 3)
        self.knots[catcher].append((toss.arrival, meeting, arc.velocity_at(toss.arrival) * 0.3))

    def _pick_up(self, ball: int, toss: Toss) -> None:
        hand = min(self.holding, key=lambda hand: len(self.holding[hand]))
        self.clock = max(self.clock + 0.01, toss.rest - STOOP)
        self._go_home()
        grasp, place = self.clock + STOOP, toss.at(np.array([toss.rest]))[0]
        step = (place - _home(hand)) * (1, 1, 0)
        self.knots[hand].append((grasp, place, _STILL))
        self.knots[OTHER[hand]].append((grasp, _home(OTHER[hand]) * (1, 1, 0.35) + step, _STILL))
        self.stoops.append((grasp, step))
        self.states[ball].append((grasp, hand))
        self.holding[hand].append(ball)
        self.clock = grasp + STOOP
        self._go_home()

    def session(self) -> Session:
        self._go_home()
        time = np.arange(0, self.clock, 1 / RATE)
        hands = {}
        for hand, knots in self.knots.items():
            times, places, velocities = zip(*sorted(knots, key=lambda knot: knot[0]), strict=True)
            hands[hand] = CubicHermiteSpline(times, places, velocities)(time)
        balls = np.stack([self._ball(ball, time, hands) for ball in range(3)], axis=1)
        throws = pd.DataFrame(
            [_truth(*entry) for entry in self.tosses],
            columns=["run", "ball", "hand", "throw_time", "apex_time", "catch_time", "caught"],
        )
        runs = throws.groupby("run", as_index=False).agg(
            start=("throw_time", "min"), last_apex=("apex_time", "max"), catches=("caught", "sum")
        )
        return Session(time, balls, self._body(time, hands), throws, runs)

    def _ball(self, ball: int, time: np.ndarray, hands: dict[str, np.ndarray]) -> np.ndarray:
        path = np.empty((len(time), 3))
        ends = [start for start, _ in self.states[ball][1:]] + [time[-1] + 1]
        for (start, state), end in zip(self.states[ball], ends, strict=True):
            span = slice(*np.searchsorted(time, [start, end]))
            if isinstance(state, Toss):
                path[span] = state.at(time[span])
            else:  # Balls that wait in one hand lie side by side.
                waiting = ease(time[span], start + 0.2, start + 0.5) * (
                    1 - ease(time[span], end - 0.5, end - 0.2)
                )
                path[span] = hands[state][span] + np.outer(waiting, (0.05 * (ball - 1), 0, 0))
        return path

    def _body(self, time: np.ndarray, hands: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        bend, shift = np.zeros_like(time), np.zeros((len(time), 3))
        for grasp, step in self.stoops:
            part = ease(time, grasp - STOOP, grasp) - ease(time, grasp, grasp + STOOP)
            bend += part
            shift += np.outer(part, step)
        shift[:, 0] += 0.012 * smooth_noise(self.rng, time.shape, width=0.4 * RATE)
        angles = dict(body.sagittal(foot=0.0, shank=0.7 * bend, thigh=-1.4 * bend, trunk=1.3 * bend))
        trunk = body.pose(angles)
        shift -= (trunk["RAnkle"] + trunk["LAnkle"]) / 2 - (0, 0, 0.07)
        for hand, path in hands.items():
            angles |= body.reach(trunk.moved(shift), hand, path - (0, 0.07, 0.04))
        return body.pose(angles).moved(shift).points | {f"{hand}Hand": path for hand, path in hands.items()}


def _truth(run: int, ball: int, toss: Toss) -> tuple:
    moments = np.arange(toss.arc.time, toss.arc.time + 2 * toss.arc.velocity[2] / flight.GRAVITY + 0.3, 0.001)
    apex = moments[toss.at(moments)[:, 2].argmax()]
    hand = "right" if toss.hand == "R" else "left"
    return run, ball + 1, hand, toss.arc.time, apex, toss.arrival if toss.caught else np.nan, toss.caught
