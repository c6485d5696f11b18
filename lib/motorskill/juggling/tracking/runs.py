"""Cut the throws into runs, and give each throw its hand and its ball."""

from dataclasses import replace

import numpy as np
import pandas as pd

from motorskill.juggling.tracking.throws import Throw

PAUSE = 1.5  # Flight times with nothing in the air, after which a new run begins.
SHORTEST_DWELL = 0.15  # Flight times for which a hand must hold a ball.
CENTRAL = 0.12  # Of the pattern's width.
WIND_UP = 0.45  # Of the height of the throws that follow.
GOES_ON = 3  # Further throws. Two balls can make two more after the third is lost.
IN_HAND = 1.2  # Balls, on average: two hands that are each full 60% of the time.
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
    return [_without_false_drops(_without_wind_up(run)) for run in runs]


def _without_wind_up(run: list[Throw]) -> list[Throw]:
    """Jugglers swing their full hands before they start, and the balls trace low arcs."""
    level = np.median([throw.places[0, 1] for throw in run[:8]])
    heights = np.array([level - throw.places[:, 1].min() for throw in run[:8]])
    sure = [throw.corrected or not throw.release_seen for throw in run[:8]]
    return run[np.argmax((heights >= WIND_UP * np.quantile(heights, 0.75)) | sure) :]


def _without_false_drops(run: list[Throw]) -> list[Throw]:
    """A ball that only went out of sight was caught if the juggling goes on."""
    settled = len(run) if any(throw.caught is None for throw in run) else len(run) - GOES_ON
    return [
        replace(throw, caught=True)
        if throw.caught is False and not throw.outcome_seen and place < settled
        else throw
        for place, throw in enumerate(run)
    ]


def with_hands(run: list[Throw], body: pd.DataFrame) -> list[Throw]:
    """Name the throwing and catching hands. Without shoulders, the juggler is taken to face the camera."""
    ends = np.array([throw.places[[0, -1], 0] for throw in run])
    named = []
    for place, throw in enumerate(run):
        near = ends[max(0, place - 4) : place + 5]
        midline, left_way = _midline(near, body, throw)
        release, catch = (ends[place] - midline) * left_way
        central = CENTRAL * np.ptp(near)
        # Many jugglers release at the midline. There, a throw's neighbours show which side it is on.
        neighbours = [ends[other, 0] for other in (place - 1, place + 1) if 0 <= other < len(run)]
        if abs(release) < central and neighbours:
            release = (ends[place, 0] - np.mean(neighbours)) * left_way
        hand = throw.hand or _side(release)
        named.append(
            replace(throw, hand=hand, catcher=OTHER[hand] if abs(catch) < central / 2 else _side(catch))
        )
    return named


def _side(leftness: float) -> str:
    return "left" if leftness > 0 else "right"


def _midline(ends: np.ndarray, body: pd.DataFrame, throw: Throw) -> tuple[float, float]:
    """The x between the hands, and the sign of x on the juggler's left."""
    middle = (np.quantile(ends, [0.15, 0.85]).mean() + ends.mean()) / 2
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

    When all the balls are in use and the hand has none, it was passed one from the other hand, as
    in a shower.
    """
    if all(throw.ball for throw in run):
        return run
    limit = n_balls or _most_balls(run)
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


def _most_balls(run: list[Throw]) -> int:
    """Shannon's relation: the balls in the air on average, plus those in the hands. At least three."""
    starts, ends = np.sort([(throw.start, throw.end) for throw in run], axis=0).T
    moments = np.linspace(run[0].apex_time, run[-1].apex_time, 20 * len(run))
    aloft = np.searchsorted(starts, moments) - np.searchsorted(ends, moments)
    return max(3, round(aloft.mean() + IN_HAND), int(np.quantile(aloft, 0.9)))
