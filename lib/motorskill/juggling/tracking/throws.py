"""Decide which flights are throws, and whether each was caught.

All is judged against the level of the hands, which is where the high flights nearby begin. A
throw leaves that level and rises above it, which a bounce does not. A drop falls on past it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from motorskill.juggling.tracking.falls import Catch, fall_from
from motorskill.juggling.tracking.flights import Flight, slowness
from motorskill.juggling.tracking.selection import ISOLATED

NEARBY = 12.0  # Seconds each way over which the hands' level is taken.
LOWEST_APEX = 3.5  # Radii above that level: 12 cm.
CLEARANCE = 2.0  # Radii above the catches, which is as high as a hand swings a ball that it holds.
LOWEST_SHARE = 0.15  # Of the usual height. A 3 among 5s is a fifth as high.
HAND_RANGE = 8.0  # Radii above or below the level within which hands throw and catch: 28 cm.
RANGE_SHARE = 0.45  # Of the usual height, if that is more: high throws are made with long strokes.
MANY = 5  # Flights, of which some must have been caught.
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
    height: float  # Of the usual throw.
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
        aloft = np.flatnonzero((spans[:, 0] < flight.end + 0.15) & (spans[:, 1] > flight.start))
        struck = any(_meet(flight, flights[k]) for k in aloft if flights[k] is not flight)
        throws[flight] = replace(_throw(flight, hands[flight], struck), ball=balls[flight])
    for flight in _fumbled(throws, hands):
        throws[flight] = replace(throws[flight], caught=False, outcome_seen=False)
    return list(throws.values())


def _fumbled(throws: dict[Flight, Throw], hands: dict[Flight, _Hands]) -> Iterator[Flight]:
    """The flights that ended at a hand, but whose ball then fell. Each fall has one owner: the nearest."""
    sources = {flight.main.source for flight in throws}
    free = {source: np.ones(source.radius.shape, bool) for source in sources}
    for flight, throw in throws.items():
        for arc in flight.arcs:  # What follows a catch may be the start of a fall.
            free[arc.source][arc.frames, arc.slots] = (arc.times > throw.end) & bool(throw.caught)
    falls = {}
    for flight, throw in throws.items():
        if throw.caught and hands[flight].throw_in_view:
            catch = Catch(
                throw.end, throw.places[-1], throw.gravity, throw.radius, throw.colour, slowness(flight.main)
            )
            found, level, reach = flight.main.source, hands[flight].level, hands[flight].range
            if fall := fall_from(catch, found, free[found], below=level, reach=reach):
                falls[flight] = fall
    for flight, (_, sightings) in sorted(falls.items(), key=lambda item: item[1][0]):
        unclaimed = free[flight.main.source]
        frames, slots = np.transpose(sightings)
        if unclaimed[frames, slots].mean() > 0.5:
            unclaimed[frames, slots] = False
            yield flight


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
    if (landed := last[high & (leaves == 0)]).size >= MANY:
        # Balls that rise in front of a shirt of their own colour are first seen well above the hands.
        level = np.clip(np.quantile(landed, 0.3), level, level + height)
        height = level - np.median(top[high])
    catch_level = float(np.clip(np.median(last[high]), level - height / 2, level))
    reach = max(HAND_RANGE * size, RANGE_SHARE * height)
    x = np.append(from_x[high], to_x[high & (np.abs(last - catch_level) < reach / 2)])
    return _Hands(
        level=level,
        catch_level=catch_level,
        height=height,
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
    # A throwing hand rises and stops. A falling ball can be linked to a hand that rose just before.
    stops = last - top < radius and not flight.cut[1] and first - top < hands.height / 2
    slips = first - top < 2 * radius and not flight.cut[0] and not appears_aloft and _fell(flight, hands)
    return bool(rises and high and not (from_floor or stops or slips))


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
    fell |= (
        edge == "side" and flight.arcs[-1].sides[1] > LOWEST_APEX and flight.arrival < flight.arcs[-1].start
    )
    if fell:
        end = _passing(flight, hands.level + hands.range, 1)
    times, arc = np.linspace(start, end, SAMPLES), flight.main
    return Throw(
        *(times, flight.at(times), flight.apex_time, arc.gravity, arc.radius, arc.colour),
        caught=False if fell else None if flight.cut[1] and end == flight.end else True,
        outcome_seen=_depth(flight, hands) > 1 or not (lost or edge),
        hands_seen=hands.catch_in_view,
        release_seen=not flight.cut[0],
    )


def _meet(flight: Flight, other: Flight) -> bool:
    """Whether another ball is within touching distance where a flight ends, or where that ball turns."""
    turns = [arc.end for arc in other.arcs[:-1] if flight.start < arc.end < min(flight.end, other.arrival)]
    ends = [flight.end] if other.end > flight.end - 0.1 else []
    moments = np.add.outer(turns + ends, np.linspace(0, 2 * flight.main.source.interval, 5)).ravel()
    return bool(
        (np.linalg.norm(flight.at(moments) - other.at(moments), axis=1) < 4 * flight.main.radius).any()
    )


def _passing(flight: Flight, level: float, way: int) -> float:
    """When the flight, extended if need be, is at `level` before (-1) or after (1) its apex."""
    times = flight.apex_time + way * np.linspace(0, 2 * (flight.end - flight.start) + 0.5, 400)
    return float(times[np.argmax(np.append(flight.at(times[:-1])[:, 1] >= level, True))])
