"""Join a ball's arcs into flights: all that it does from leaving a hand until it is held or lands."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from motorskill.juggling.tracking.arcs import REAL_GRAVITY, Arc, find_arcs
from motorskill.juggling.tracking.candidates import Candidates
from motorskill.juggling.tracking.selection import ball_arcs, sides

JOIN_DISTANCE = 3.0  # Radii between where one arc ends and the next begins.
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
    def main(self) -> Arc:
        """The arc that was seen for longest."""
        return max(self.arcs, key=lambda arc: len(arc.frames))

    def at(self, times: np.ndarray) -> np.ndarray:
        """The ball's places (n, 2), y down, with the camera's motion taken out."""
        places = self.arcs[0].at(times)
        for earlier, later in zip(self.arcs, self.arcs[1:], strict=False):
            after = times > (earlier.end + later.start) / 2
            places[after] = later.at(times[after])
        return places


def find_flights(found: Candidates | pd.DataFrame) -> list[Flight]:
    """Every free flight of a ball in the result of `detect`: throws, but also falls and bounces."""
    if isinstance(found, pd.DataFrame):
        found = Candidates.from_detections(found)
    arcs = ball_arcs(find_arcs(found))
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


def slowness(arc: Arc) -> float:
    """Roughly how many times slower than life an arc is played, going by the ball's size."""
    return max(1.0, float(np.sqrt(REAL_GRAVITY * arc.radius / arc.gravity)))


def _join_cost(arc: Arc, later: Arc) -> float:
    """How near two arcs come, in radii, if one ball could have made both without being thrown again."""
    if later.start <= arc.start or later.end <= arc.end:
        return np.inf
    moments = np.linspace(arc.end, later.start, 9)
    distances = np.linalg.norm(arc.at(moments) - later.at(moments), axis=1)
    before, after = (part.velocity(moments[distances.argmin()]) for part in (arc, later))
    rise, fall = sides(arc)
    came_down = before[1] > 0 and fall > 0.6 * rise
    if came_down and -after[1] > 0.6 * before[1]:
        return np.inf
    return float(distances.min() / arc.radius + 2 * np.linalg.norm(arc.colour - later.colour))
