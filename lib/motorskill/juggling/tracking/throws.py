"""Decide which flights are throws, and whether each was caught.

All is judged against the level of the hands, which is where the high flights nearby begin. A
throw leaves that level and rises above it, which a bounce does not. A drop falls on past it.
"""

from dataclasses import dataclass, replace

import numpy as np

from motorskill.juggling.tracking.flights import Flight, slowness

NEARBY = 12.0  # Seconds each way over which the hands' level is taken.
LOWEST_APEX = 3.5  # Radii above that level: 12 cm.
LOWEST_SHARE = 0.15  # Of the usual height. A 3 among 5s is a fifth as high.
HAND_RANGE = 8.0  # Radii above or below the level within which hands throw and catch: 28 cm.
FALL_WAIT = 0.6  # Seconds, at true speed, within which a fall may belong to a lost throw.
SAMPLES = 48  # Along each throw's path.


@dataclass(frozen=True, eq=False)
class Throw:
    """A throw's path, y down, and what is known of it. `caught` is None if the clip ends first."""

    times: np.ndarray
    places: np.ndarray
    apex_time: float
    gravity: float
    radius: float
    colour: np.ndarray
    caught: bool | None
    release_seen: bool = True
    hands_seen: bool = True
    doubt: str = ""
    corrected: bool = False
    opens_run: bool = False
    hand: str = ""  # "left" or "right": the juggler's own.
    catcher: str = ""
    ball: int = 0  # From 1.

    @property
    def start(self) -> float:
        return float(self.times[0])

    @property
    def end(self) -> float:
        return float(self.times[-1])

    @property
    def height(self) -> float:
        """From the release to the apex."""
        return float(self.places[0, 1] - self.places[:, 1].min())

    def at(self, times: np.ndarray) -> np.ndarray:
        return np.column_stack([np.interp(times, self.times, axis) for axis in self.places.T])


@dataclass(frozen=True)
class _Hands:
    level: float
    usual_height: float
    in_view: bool


def find_throws(balls: dict[Flight, int]) -> list[Throw]:
    """The throws, in order of their apexes, among flights that each have a ball's number, or 0."""
    flights = sorted(balls, key=lambda flight: flight.apex_time)
    peaked = [flight for flight in flights if flight.start < flight.apex_time < flight.end]
    apexes = np.array([flight.apex_time for flight in peaked])
    shapes = np.array([(*_heights(flight), _enters(flight), _is_cut(flight, 0)) for flight in peaked])
    thrown = {}
    for flight, (first, top, last, _, _) in zip(peaked, shapes, strict=True):
        hands = _hands(
            shapes[slice(*np.searchsorted(apexes, flight.apex_time + np.array([-NEARBY, NEARBY])))]
        )
        radius = flight.main.radius
        lowest = max(LOWEST_APEX * radius, LOWEST_SHARE * hands.usual_height)
        rises = first - top > radius or _is_cut(flight, 0)
        if (
            rises
            and min(hands.level, max(first, last)) - top > lowest
            and first < hands.level + HAND_RANGE * radius
        ):
            thrown[flight] = hands
    throws = {flight: replace(_throw(flight, hands), ball=balls[flight]) for flight, hands in thrown.items()}
    for fall in flights:
        if fall not in thrown and (flight := _owner(fall, thrown, throws)):
            throws[flight] = replace(throws[flight], caught=False, doubt="")
    return list(throws.values())


def _heights(flight: Flight) -> np.ndarray:
    """The y of a flight's start, apex and end."""
    return flight.at(np.array([flight.start, flight.apex_time, flight.end]))[:, 1]


def _hands(shapes: np.ndarray) -> _Hands:
    first, top, last, enters, cut = shapes.T
    first = np.where(cut, np.maximum(first, last), first)
    highest = top <= np.quantile(top, 0.25)
    high = top < np.median(first[highest] + top[highest]) / 2
    high |= highest
    level = np.median(first[high])
    return _Hands(level, level - np.median(top[high]), enters[high].mean() < 0.5)


def _is_cut(flight: Flight, end: int) -> bool:
    """Whether the clip's first (0) or last (-1) frames hold that end of the flight."""
    arc = flight.arcs[end]
    return bool(abs(arc.times[end] - arc.source.time[end]) < 1.5 * arc.source.interval)


def _at_edge(flight: Flight, end: int) -> bool:
    """Whether the ball would be out of the picture just beyond that end of the flight."""
    arc = flight.arcs[end]
    beyond = arc.at(arc.times[[end]] + arc.source.interval * (1.5 if end else -1.5))
    return bool(arc.source.room(arc.frames[[end]], beyond)[0] < arc.radius)


def _enters(flight: Flight) -> bool:
    return _at_edge(flight, 0)


def _fell(flight: Flight, hands: _Hands) -> bool:
    depth = (_heights(flight)[2] - hands.level) / flight.main.radius
    return depth > HAND_RANGE or (hands.in_view and depth > 0 and _at_edge(flight, -1))


def _throw(flight: Flight, hands: _Hands) -> Throw:
    first, _, last = (hands.level - _heights(flight)) / flight.main.radius
    start, end, doubt = flight.start, flight.end, ""
    caught: bool | None = not _fell(flight, hands)
    if first > HAND_RANGE and not _is_cut(flight, 0):
        start = _passing(flight, 0, hands.level)
    if caught and _is_cut(flight, -1):
        caught = None
    elif last > HAND_RANGE or not caught:
        end = _passing(flight, -1, hands.level)
        doubt = "A ball was lost in mid-air, and is counted as caught." if caught else ""
    times = np.linspace(start, end, SAMPLES)
    arc = flight.main
    return Throw(
        *(times, flight.at(times), flight.apex_time, arc.gravity, arc.radius, arc.colour, caught),
        release_seen=not _is_cut(flight, 0),
        hands_seen=hands.in_view,
        doubt=doubt,
    )


def _passing(flight: Flight, end: int, level: float) -> float:
    """When the flight, extended if need be, is at the hands' level on its way up (0) or down (-1)."""
    span = 2 * (flight.end - flight.start) + 0.5
    times = flight.apex_time + np.linspace(0, span if end else -span, 400)
    return float(times[np.argmax(np.append(flight.at(times[:-1])[:, 1] >= level, True))])


def _owner(fall: Flight, thrown: dict[Flight, _Hands], throws: dict[Flight, Throw]) -> Flight | None:
    """The throw whose ball this is, if it falls past the hands after being fumbled or lost from sight."""
    wait = FALL_WAIT * slowness(fall.main)
    best, nearest = None, HAND_RANGE * fall.main.radius
    for flight, hands in thrown.items():
        if -0.1 < fall.start - flight.end < wait and throws[flight].caught and _fell(fall, hands):
            moments = np.linspace(flight.end, fall.start, 12)
            distance = np.linalg.norm(flight.at(moments) - fall.at(moments), axis=1).min()
            if distance < nearest:
                best, nearest = flight, distance
    return best
