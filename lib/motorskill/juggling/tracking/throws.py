"""Decide which flights are throws, and whether each was caught.

All is judged against the level of the hands, which is where the high flights nearby begin. A
throw leaves that level and rises above it, which a bounce does not. A drop falls on past it.
"""

from dataclasses import dataclass, replace

import numpy as np

from motorskill.juggling.tracking.flights import Flight, slowness
from motorskill.juggling.tracking.selection import ISOLATED

NEARBY = 12.0  # Seconds each way over which the hands' level is taken.
LOWEST_APEX = 3.5  # Radii above that level: 12 cm.
CLEARANCE = 2.0  # Radii above the catches, which is as high as a hand swings a ball that it holds.
LOWEST_SHARE = 0.15  # Of the usual height. A 3 among 5s is a fifth as high.
HAND_RANGE = 8.0  # Radii above or below the level within which hands throw and catch: 28 cm.
RANGE_SHARE = 0.45  # Of the usual height, if that is more: high throws are made with long strokes.
FALL_WAIT = 0.4  # Seconds, at true speed, within which a fall may belong to a lost throw.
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
    outcome_seen: bool = True
    """False where `caught` is only the likelier guess."""
    release_seen: bool = True
    hands_seen: bool = True
    """False where balls both enter and leave by the picture's lower edge."""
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
    """Where the hands work, near one moment."""

    level: float  # Of the throws.
    catch_level: float  # Usually higher.
    range: float
    span: tuple[float, float]  # The x that they can reach, from least to most.
    lowest_apex: float
    throw_in_view: bool
    catch_in_view: bool


def find_throws(balls: dict[Flight, int]) -> list[Throw]:
    """The throws, in order of their apexes, among flights that each have a ball's number, or 0."""
    flights = sorted(balls, key=lambda flight: flight.apex_time)
    peaked = [flight for flight in flights if flight.start < flight.apex_time < flight.end]
    apexes = np.array([flight.apex_time for flight in peaked])
    shapes = np.array([_shape(flight) for flight in peaked])
    nearby = np.searchsorted(apexes, apexes[:, None] + (-NEARBY, NEARBY))
    hands = {flight: _hands(shapes[first:last]) for flight, (first, last) in zip(peaked, nearby, strict=True)}
    thrown = [flight for flight in peaked if _is_throw(flight, hands[flight])]
    spans = np.array([(flight.start, flight.end) for flight in flights])
    throws = {}
    for flight in thrown:
        aloft = np.flatnonzero((spans[:, 0] < flight.end + 0.15) & (spans[:, 1] > flight.end - 0.1))
        struck = any(_meet(flight, flights[k]) for k in aloft if flights[k] is not flight)
        throws[flight] = replace(_throw(flight, hands[flight], struck), ball=balls[flight])
    ends = np.array([flight.end for flight in thrown])
    for fall in (flight for flight in flights if flight not in throws):
        recent = np.flatnonzero(
            (ends < min(fall.start + FALL_WAIT / 2, fall.end))
            & (ends > fall.start - FALL_WAIT * slowness(fall.main))
        )
        owners = {
            thrown[k]: _gap(thrown[k], fall, hands[thrown[k]]) for k in recent if throws[thrown[k]].caught
        }
        if owners and min(owners.values()) < 1:
            owner = min(owners, key=owners.__getitem__)
            throws[owner] = replace(throws[owner], caught=False, outcome_seen=False)
    return list(throws.values())


def _shape(flight: Flight) -> tuple[float, ...]:
    # Blur and glow make a ball look large. Gravity is the better ruler, short of slow motion.
    radius = flight.main.radius * max(0.6, slowness(flight.main) ** -2)
    ends = flight.arcs[0].places[0, 0], flight.arcs[-1].places[-1, 0]
    enters, leaves = flight.below_picture
    return (*flight.levels, enters, leaves and flight.arrival == flight.end, flight.cut[0], radius, *ends)


def _hands(shapes: np.ndarray) -> _Hands:
    first, top, last, _, enters, leaves, cut, radius, from_x, to_x = shapes.T
    first = np.where(cut, np.maximum(first, last), first)
    highest = top <= np.quantile(top, 0.25)
    high = highest | (top < np.median(first[highest] + top[highest]) / 2)
    level, size = np.median(first[high]), np.median(radius[high])
    height = level - np.median(top[high])
    catch_level = float(np.clip(np.median(last[high]), level - height / 2, level))
    reach = max(HAND_RANGE * size, RANGE_SHARE * height)
    x = np.append(from_x[high], to_x[high & (np.abs(last - catch_level) < reach / 2)])
    return _Hands(
        level=level,
        catch_level=catch_level,
        range=reach,
        span=(x.min() - reach / 2, x.max() + reach / 2),
        lowest_apex=min(
            level - max(LOWEST_APEX * size, LOWEST_SHARE * height), catch_level - CLEARANCE * size
        ),
        throw_in_view=enters[high].mean() < 0.5,
        # Where throws are in view, a ball that leaves is dropped, however often that happens.
        catch_in_view=min(enters[high].mean(), leaves[high].mean()) < 0.5,
    )


def _is_throw(flight: Flight, hands: _Hands) -> bool:
    (first, top, _, last), radius = flight.levels, flight.main.radius
    if not hands.catch_in_view and all(flight.below_picture):
        return bool(min(first, last) - top > radius)
    appears_aloft = first < hands.catch_level - hands.range / 2 and flight.main.isolation >= ISOLATED
    rises = first - top > radius or flight.cut[0] or appears_aloft
    high = top < hands.lowest_apex and max(first, last) - top > LOWEST_APEX * radius
    from_floor = first > hands.level + hands.range * (
        1 if flight.below_picture[0] and hands.throw_in_view else 2
    )
    return bool(rises and high and not from_floor)


def _depth(flight: Flight, hands: _Hands) -> float:
    """How far below the hands a flight ends: 1 is as far as they could reach."""
    return float((flight.levels[-1] - hands.level) / hands.range)


def _fell(flight: Flight, hands: _Hands) -> bool:
    """Whether it went below the hands' reach, or left the picture on its way there."""
    edge = flight.arcs[-1].edge(-1)
    untouched = flight.arrival == flight.end and flight.levels[1] < hands.lowest_apex
    # Where the hands dip out of the picture, they take a caught ball with them.
    left_alone = hands.throw_in_view or (hands.catch_in_view and untouched)
    return _depth(flight, hands) > (0.25 if edge == "side" else 1) or (edge == "bottom" and left_alone)


def _throw(flight: Flight, hands: _Hands, struck: bool) -> Throw:
    edge = flight.arcs[-1].edge(-1)
    mid_air = hands.catch_level - hands.range / 2
    knocked = struck or any(arc.places[0, 1] < mid_air for arc in flight.arcs[1:])
    aloft = flight.levels[-1] < (mid_air if edge == "side" else hands.catch_level - hands.range)
    lost = aloft and not flight.cut[1]
    start, end = flight.start, flight.end if flight.levels[2] < mid_air else flight.arrival
    if lost:
        end = _passing(flight, hands.catch_level, 1)
    if flight.levels[0] < hands.catch_level - hands.range / 2 and not flight.cut[0]:
        start = _passing(flight, hands.level, -1)
    x = flight.at(np.array([end]))[0, 0]
    astray = (lost or edge == "side") and not hands.span[0] < x < hands.span[1]
    fell = astray or (knocked and (lost or edge == "side")) or _fell(flight, hands)
    if fell:
        end = _passing(flight, hands.level + hands.range, 1)
    times, arc = np.linspace(start, end, SAMPLES), flight.main
    return Throw(
        *(times, flight.at(times), flight.apex_time, arc.gravity, arc.radius, arc.colour),
        caught=False if fell else None if flight.cut[1] else True,
        outcome_seen=_depth(flight, hands) > 1 or not (lost or edge),
        hands_seen=hands.catch_in_view,
        release_seen=not flight.cut[0],
    )


def _meet(flight: Flight, other: Flight) -> bool:
    """Whether another ball is within touching distance just where a flight ends."""
    moments = flight.end + np.linspace(0, 2 * flight.main.source.interval, 5)
    return bool(np.linalg.norm(flight.at(moments) - other.at(moments), axis=1).min() < 4 * flight.main.radius)


def _passing(flight: Flight, level: float, way: int) -> float:
    """When the flight, extended if need be, is at `level` before (-1) or after (1) its apex."""
    times = flight.apex_time + way * np.linspace(0, 2 * (flight.end - flight.start) + 0.5, 400)
    return float(times[np.argmax(np.append(flight.at(times[:-1])[:, 1] >= level, True))])


def _gap(throw: Flight, fall: Flight, hands: _Hands) -> float:
    """How near, in hand ranges, a throw comes to a ball that then falls past the hands: a fumble, say."""
    moments = np.linspace(throw.end, fall.start, 12)
    places = throw.at(moments), fall.at(moments)
    possible = (places[0][:, 1] < hands.level + hands.range) & _fell(fall, hands)
    return float(
        np.linalg.norm(places[0] - places[1], axis=1).min(initial=np.inf, where=possible) / hands.range
    )
