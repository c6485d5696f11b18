"""Cut the throws into runs, and give each throw its hand and its ball."""

from dataclasses import replace

import numpy as np
import pandas as pd

from motorskill.juggling.tracking.throws import Throw

PAUSE = 1.5  # Flight times with nothing in the air, after which a new run begins.
SHORTEST_DWELL = 0.15  # Flight times for which a hand must hold a ball.
LEAN = 0.15  # A throw from near the midline belongs to the side that it flies away from.
OTHER = {"left": "right", "right": "left"}


def split_runs(throws: list[Throw]) -> list[list[Throw]]:
    """The paper's trials: stretches of throws with no pause."""
    runs: list[list[Throw]] = []
    for throw in throws:
        recent = runs[-1][-5:] if runs else []
        flight_time = np.median([other.end - other.start for other in [*recent, throw]])
        if (
            not recent
            or throw.opens_run
            or throw.start - max(other.end for other in recent) > PAUSE * flight_time
        ):
            runs.append([])
        runs[-1].append(throw)
    return runs


def with_hands(run: list[Throw], body: pd.DataFrame) -> list[Throw]:
    """Name the throwing and catching hands. Without shoulders, the juggler is taken to face the camera."""
    ends = np.array([throw.places[[0, -1], 0] for throw in run])
    leaning = ends + LEAN * np.diff(ends) * (-1, 1)
    named = []
    for place, throw in enumerate(run):
        near = ends[max(0, place - 4) : place + 5]
        midline, left_way = _midline(near, body, throw)
        hand, catcher = ("left" if (x - midline) * left_way > 0 else "right" for x in leaning[place])
        named.append(replace(throw, hand=throw.hand or hand, catcher=catcher))
    return named


def _midline(ends: np.ndarray, body: pd.DataFrame, throw: Throw) -> tuple[float, float]:
    """The x between the hands, and the sign of x on the juggler's left."""
    middle = (np.median(ends.min(axis=1)) + np.median(ends.max(axis=1))) / 2
    middle = (middle + ends.mean()) / 2
    moment = body.iloc[slice(*np.searchsorted(body["time"], [throw.apex_time - 1, throw.apex_time + 1]))]
    sides = [moment["x"].to_numpy()[moment["landmark"].to_numpy() == f"{side}_shoulder"] for side in OTHER]
    if not all(map(len, sides)):
        return middle, 1.0
    left, right = map(np.median, sides)
    if abs(middle - (left + right) / 2) > abs(left - right):  # A bystander, or a view from the side.
        return middle, 1.0
    # A few throws, or throws in one hand only, do not show where the middle is.
    lopsided = len(ends) < 4 or np.ptp(ends) < abs(left - right)
    return (left + right) / 2 if lopsided else middle, np.sign(left - right)


def with_balls(run: list[Throw], n_balls: int | None) -> list[Throw]:
    """Number the balls: a hand throws the one that it has held longest, or else a new one.

    Without `n_balls`, there is at most one more than are ever in the air together. When all are
    in use and the hand has none, it was passed from the other hand, as in a shower.
    """
    if all(throw.ball for throw in run):
        return run
    limit = n_balls or max(3, _most_aloft(run) + 1)
    last: dict[int, Throw] = {}
    numbered = {}
    for throw in sorted(run, key=lambda throw: throw.start):
        ready = throw.start - SHORTEST_DWELL * (throw.end - throw.start)
        held = [
            other
            for other in last.values()
            if other.catcher == throw.hand and other.caught and other.end < ready
        ]
        if not held and len(last) < limit:
            ball = len(last) + 1
        else:
            ball = min(held or last.values(), key=lambda other: _reluctance(other, throw)).ball
        last[ball] = numbered[throw] = replace(throw, ball=ball)
    return [numbered[throw] for throw in run]


def _reluctance(earlier: Throw, throw: Throw) -> tuple[bool, float]:
    """Orders the balls that a throw could be: not one that is dropped or aloft; by colour, then by wait."""
    wait = (throw.start - earlier.end) / (throw.end - throw.start)
    return not earlier.caught or wait < 0, 3 * float(np.linalg.norm(earlier.colour - throw.colour)) - min(
        wait, 2
    )


def _most_aloft(run: list[Throw]) -> int:
    """How many balls are usually in the air at the fullest moments, going by the middle 90% of each flight."""
    spans = np.array([(throw.start, throw.end) for throw in run])
    starts, ends = np.sort(spans + 0.05 * np.diff(spans) * (1, -1), axis=0).T
    aloft = np.arange(1, len(run) + 1) - np.searchsorted(ends, starts)
    return int(np.quantile(aloft, 0.8, method="higher"))
