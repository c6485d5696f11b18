"""Join a ball's arcs into flights: all that it does from leaving a hand until it is held or lands."""

import itertools
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from motorskill.juggling.tracking.arcs import REAL_GRAVITY, Arc, find_arcs
from motorskill.juggling.tracking.candidates import Candidates
from motorskill.juggling.tracking.impostors import at_wrist
from motorskill.juggling.tracking.selection import ball_arcs

JOIN_DISTANCE = 3.0  # Radii between where one arc ends and the next begins.
WAVING = 2.0  # Seconds each way over which flights are compared with the wrists.
JOIN_GAP = (-0.1, 0.3)  # Seconds between them, at true speed.


@dataclass(frozen=True, eq=False)
class Flight:
    """One arc, or several where the ball was deflected, hidden, or the playback speed changed."""

    arcs: tuple[Arc, ...]

    @property
    def start(self) -> float:
        return self.arcs[0].start

    @property
    def end(self) -> float:
        return self.arcs[-1].end

    @cached_property
    def apex_time(self) -> float:
        """When the ball is highest: `start` or `end` if it only falls or only rises."""
        tops = np.array([np.clip(arc.apex_time, arc.start, arc.end) for arc in self.arcs])
        return float(tops[self.at(tops)[:, 1].argmin()])

    @cached_property
    def arrival(self) -> float:
        """When the falling ball is first slowed. A catching hand may carry it on in much the same way."""
        for arc, later in itertools.pairwise(self.arcs):
            before, after = (part.velocity(arc.end)[1] for part in (arc, later))
            first, top, here = self.at(np.array([self.start, self.apex_time, arc.end]))[:, 1]
            if (
                self.start < self.apex_time < arc.end
                and here - top > (first - top) / 2
                and after < 0.85 * before
            ):
                return arc.end
        return self.end

    @cached_property
    def main(self) -> Arc:
        """The arc that was seen for longest."""
        return max(self.arcs, key=lambda arc: len(arc.frames))

    @cached_property
    def levels(self) -> np.ndarray:
        """The y of its start, apex, arrival and end."""
        return self.at(np.array([self.start, self.apex_time, self.arrival, self.end]))[:, 1]

    @cached_property
    def cut(self) -> tuple[bool, bool]:
        """Whether the clip's first frames hold its start, and whether the last ones hold its end."""
        found = self.main.source
        return self.arcs[0].frames[0] <= 1, self.arcs[-1].frames[-1] >= len(found.time) - 2

    @cached_property
    def below_picture(self) -> tuple[bool, bool]:
        """Whether the ball is at or below the picture's lower edge in the frame before, and the one after."""
        return self.arcs[0].edge(0) == "bottom", self.arcs[-1].edge(-1) == "bottom"

    def at(self, times: np.ndarray) -> np.ndarray:
        """The ball's places (n, 2), y down, with the camera's motion taken out."""
        places = self.arcs[0].at(times)
        for earlier, later in itertools.pairwise(self.arcs):
            after = times > (earlier.end + later.start) / 2
            places[after] = later.at(times[after])
        return places


def find_flights(found: Candidates | pd.DataFrame) -> list[Flight]:
    """Every free flight of a ball in the result of `detect`: throws, but also falls and bounces."""
    if isinstance(found, pd.DataFrame):
        found = Candidates.from_detections(found)
    return _joined(ball_arcs(find_arcs(found)))


def flights_by_ball(found: Candidates) -> dict[Flight, int]:
    """The flights where each slot is one known ball, with that ball's number from 1."""
    balls = [found.slot(slot) for slot in range(found.place.shape[1])]
    arcs = ball_arcs(sorted((arc for ball in balls for arc in find_arcs(ball)), key=lambda arc: arc.start))
    return {
        flight: number
        for number, ball in enumerate(balls, 1)
        for flight in _joined([arc.trimmed() for arc in arcs if arc.source is ball])
    }


def _joined(arcs: list[Arc]) -> list[Flight]:
    starts = np.array([arc.start for arc in arcs])
    joins = []
    for arc in arcs:
        first, last = np.searchsorted(starts, arc.end + slowness(arc) * np.array(JOIN_GAP))
        joins += [(_join_cost(arc, later), arc, later) for later in arcs[first:last]]
    following: dict[Arc, Arc] = {}
    joined: set[Arc] = set()
    for cost, arc, later in sorted(joins, key=lambda join: join[0]):
        if cost < JOIN_DISTANCE and arc not in following and later not in joined:
            following[arc] = later
            joined.add(later)
    flights = []
    for chain in ([arc] for arc in arcs if arc not in joined):
        while chain[-1] in following:
            chain.append(following[chain[-1]])
        flights.append(Flight(tuple(chain)))
    return flights


def without_hands(flights: list[Flight], body: pd.DataFrame) -> list[Flight]:
    """Leave out stretches in which what rises and falls is nearly always at a wrist."""
    peaked = [flight for flight in flights if flight.main.sides.min() > 2]
    looks = [(flight.apex_time, held) for flight in peaked for held in at_wrist(flight.main, body)]
    times, held = np.reshape(looks, (-1, 2)).T
    near = (held[np.abs(times - flight.apex_time) < WAVING] for flight in flights)
    return [flight for flight, seen in zip(flights, near, strict=True) if len(seen) < 2 or seen.mean() < 0.8]


def slowness(arc: Arc) -> float:
    """Roughly how many times slower than life an arc is played, going by the ball's size."""
    return max(1.0, float(np.sqrt(REAL_GRAVITY * arc.radius / arc.gravity)))


def _join_cost(arc: Arc, later: Arc) -> float:
    """How near two arcs come, in radii, if one ball could have made both without being thrown again."""
    if later.start <= arc.start or later.end <= arc.end:
        return np.inf
    moments = np.linspace(arc.end, later.start, 9)
    distances = np.linalg.norm(arc.at(moments) - later.at(moments), axis=1)
    meeting = moments[distances.argmin()]
    rise, fall = arc.sides + np.array([0, max(0, arc.at(meeting)[1] - arc.places[-1, 1]) / arc.radius])
    rebound = later.sides[0] + max(0, later.at(meeting)[1] - later.places[0, 1]) / arc.radius
    if fall > 0.6 * rise and rebound > max(2, 0.3 * fall):
        return np.inf  # A throw, or a bounce on the floor.
    before, after = (np.linalg.norm(part.velocity(meeting)) for part in (arc, later))
    if after > 1.5 * before and rebound > max(rise, fall):
        return np.inf  # Only a hand adds so much height.
    return float(distances.min() / arc.radius + 2 * np.linalg.norm(arc.colour - later.colour))
