"""What became of each thrown ball, from the arcs of free flight in the ball tracks."""

from bisect import bisect_left
from dataclasses import dataclass, replace

import numpy as np

from motorskill.juggling.occlusion.hands import (
    Hands,
    Throw,
    cut_trials,
    find_throws,
    is_proper,
    knock,
    mean_knock,
)
from motorskill.juggling.tracking.arcs import Arc

GRAVITY = 9.81
RISE_TIME = (0.15, 0.7)  # Seconds from release to apex: throws from 0.1 to 2.4 m high.
RECOVERY = 0.15  # Seconds after a throw in which the hand brakes harder than any ball could knock it.
KNOCK_WITHIN = 0.05  # Seconds between the arrival that the tracks predict and the knock on the wrist.
MAX_DELAY = 0.15  # Seconds by which a camera's time stamps may be late.
SEEN_UNTIL = 0.15  # Seconds before its arrival until which a caught ball must have been followed.
DROP_DEPTH = 0.22  # Metres below the catching hand. No hand gives way so far at the speed of free fall.
DROP_WITHIN = 0.9  # Seconds after its arrival in which a ball that falls counts as dropped.
FALL_TIME = 0.4  # Seconds in which even a ball that stopped dead would pass that depth.
BLIND = 0.15  # Seconds without a frame, in which a ball could fall unseen.


@dataclass(frozen=True)
class Outcome:
    """One ball's apex and arrival at the other hand. `caught` is None where the tracks leave it unclear."""

    apex_time: float = np.nan
    arrival: float = np.nan
    caught: bool | None = None


@dataclass(frozen=True)
class _Toss:
    """A throw's arc, and when it comes down to the other hand's height."""

    arc: Arc
    crossing: float

    @property
    def drop_line(self) -> np.ndarray:
        """The place in the picture DROP_DEPTH below the hand. Gravity gives the picture's scale."""
        return self.arc.at(self.crossing) + np.array([0, DROP_DEPTH * self.arc.gravity / GRAVITY])


def judge(throws: list[Throw], hands: Hands, flights: list[Arc]) -> list[Outcome]:
    """The outcomes of a trial's two `throws`. `flights` are all the balls' arcs, in order of their start.

    A ball arrives when it knocks the hand or, if no knock stands out, when it reaches the hand's height.
    """
    nearby = _nearby(throws, flights)
    tosses = _tosses(throws, hands, nearby)
    dropped = {_dropped_from(arc, list(tosses.values())) for arc in nearby}
    outcomes = []
    for throw in throws:
        if toss := tosses.get(throw):
            struck = _knock(throw, throws, hands, toss.crossing - KNOCK_WITHIN, toss.crossing + KNOCK_WITHIN)
            caught = _caught(toss, fell=toss in dropped)
            outcomes.append(
                Outcome(toss.arc.apex_time, toss.crossing if np.isnan(struck) else struck, caught)
            )
        else:
            outcomes.append(
                Outcome(arrival=_knock(throw, throws, hands, *(throw.time + 2 * np.array(RISE_TIME))))
            )
    return outcomes


def track_delay(hands: Hands, flights: list[Arc]) -> float:
    """How many seconds late the tracks are stamped, as a camera's frames usually are; 0 if it cannot be told.

    The second catches' knocks are averaged around their predicted times. A late apex seems higher as
    well, so the prediction follows the knock by twice the delay.
    """
    trials = list(filter(is_proper, cut_trials(find_throws(hands))))
    delay = 0.0
    for _ in range(2):  # By a late prediction the hand has given way, which a second pass allows for.
        shifted = earlier(flights, delay)
        seconds = (
            (throws[0].hand, _tosses(throws, hands, _nearby(throws, shifted)).get(throws[1]))
            for throws in trials
        )
        catches = [(hand, toss.crossing) for hand, toss in seconds if toss]
        delay -= np.nan_to_num(mean_knock(hands, catches, -2 * MAX_DELAY, MAX_DELAY)) / 2
    return delay


def earlier(flights: list[Arc], seconds: float) -> list[Arc]:
    """The same arcs, all of which are from one recording, that much earlier."""
    if not flights:
        return []
    source = replace(flights[0].source, time=flights[0].source.time - seconds)
    return [replace(arc, source=source) for arc in flights]


def _nearby(throws: list[Throw], flights: list[Arc]) -> list[Arc]:
    span = throws[0].time - 0.3, throws[-1].time + 2 * RISE_TIME[1] + DROP_WITHIN
    first, last = (bisect_left(flights, time, key=lambda arc: arc.start) for time in span)
    return flights[first:last]


def _tosses(throws: list[Throw], hands: Hands, arcs: list[Arc]) -> dict[Throw, _Toss]:
    """Give each throw the first arc that peaks after it, where there is one."""
    free = sorted((arc for arc in arcs if arc.start < arc.apex_time < arc.end), key=lambda arc: arc.apex_time)
    tosses = {}
    for throw in throws:
        if arc := next(
            (arc for arc in free if RISE_TIME[0] < arc.apex_time - throw.time < RISE_TIME[1]), None
        ):
            free.remove(arc)
            if np.isfinite(crossing := _crossing(throw, arc.apex_time, hands)):
                tosses[throw] = _Toss(arc, crossing)
    return tosses


def _crossing(throw: Throw, apex: float, hands: Hands) -> float:
    """When a ball that peaks at `apex` falls to the other hand. It needs no calibration of the camera."""
    falling = hands.between(apex, apex + 2 * RISE_TIME[1])
    time = hands.time[falling]
    risen = GRAVITY / 2 * ((apex - throw.time) ** 2 - (time - apex) ** 2)
    reached = (
        hands.height[hands.index(throw.time), throw.hand] + risen <= hands.height[falling, 1 - throw.hand]
    )
    return time[reached.argmax()] if reached.any() else np.nan


def _knock(throw: Throw, throws: list[Throw], hands: Hands, start: float, end: float) -> float:
    (catcher,) = (each for each in throws if each.hand != throw.hand)
    return knock(hands, catcher.hand, max(start, catcher.time + RECOVERY), end)


def _dropped_from(arc: Arc, tosses: list[_Toss]) -> _Toss | None:
    """The toss whose ball `arc` shows falling past the hands, if it does."""
    own = [toss for toss in tosses if toss.arc is arc]
    fallen = [
        toss
        for toss in own or tosses
        if toss.arc.apex_time < arc.end
        and arc.start < toss.crossing + DROP_WITHIN
        and arc.places[-1, 1] > toss.drop_line[1]
    ]
    # A ball that bounced off a hand began its new arc where and when the old one ended.
    return min(
        fallen, key=lambda toss: np.hypot(*(arc.at(toss.crossing) - toss.arc.at(toss.crossing))), default=None
    )


def _caught(toss: _Toss, *, fell: bool) -> bool | None:
    """None unless a fall was sure to be seen, even if one was: counting only drops would bias P."""
    arc, span = toss.arc, [toss.crossing, toss.crossing + FALL_TIME]
    frames = arc.source.time[slice(*np.searchsorted(arc.source.time, span))]
    watched = np.diff([span[0], *frames, span[1]]).max() < BLIND
    bottom = arc.source.size[1] - arc.source.camera[arc.frames[-1], 1] if arc.source.size else np.inf
    in_view = toss.drop_line[1] + 2 * arc.radius < bottom
    followed = arc.end > toss.crossing - SEEN_UNTIL
    return not fell if watched and in_view and (fell or followed) else None
