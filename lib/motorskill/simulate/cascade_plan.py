"""Plan one run of the three-ball cascade: when each ball is thrown, and the path it then takes."""

from dataclasses import dataclass, field, replace

import numpy as np

from motorskill.simulate import flight

RADIUS = 0.035
HAND_HEIGHT = 1.08
REACH = 0.33  # How far ahead of the body the balls fly.
SIDE = {"R": 1.0, "L": -1.0}
OTHER = {"R": "L", "L": "R"}
ENDINGS = ("clean", "miss", "fumble", "collision")


@dataclass(frozen=True)
class Style:
    """How one person juggles, in seconds and metres."""

    beat: float
    dwell: float  # In beats.
    scoop: float  # How far the hand sinks while it carries a ball.
    timing_sd: float
    aim_sd: float
    bounce: float  # The balls' coefficient of restitution on the floor.

    @classmethod
    def of(cls, skill: float, rng: np.random.Generator) -> "Style":
        """Beginners (0) throw higher, slower and less evenly than experts (1)."""
        return cls(
            beat=(0.42 - 0.09 * skill) * rng.uniform(0.92, 1.08),
            dwell=rng.uniform(1.2, 1.4),
            scoop=rng.uniform(0.09, 0.18),
            timing_sd=0.05 - 0.042 * skill,
            aim_sd=0.05 - 0.04 * skill,
            bounce=rng.uniform(0.1, 0.65),
        )


@dataclass(frozen=True)
class Arc:
    """Free flight from one moment until something is touched."""

    time: float
    place: np.ndarray
    velocity: np.ndarray

    def at(self, time: float | np.ndarray) -> np.ndarray:
        return flight.position(self.place, self.velocity, time - self.time)

    def velocity_at(self, time: float) -> np.ndarray:
        return self.velocity - (0, 0, flight.GRAVITY * (time - self.time))


@dataclass(frozen=True)
class Toss:
    """One throw. `arrival` is when the other hand goes to meet it; `later` is what follows a mishap."""

    hand: str
    arc: Arc
    arrival: float
    caught: bool = True
    later: list[Arc] = field(default_factory=list)
    rest: float = np.inf  # When a dropped ball comes to lie still.

    def at(self, time: np.ndarray) -> np.ndarray:
        """The ball's place, (time, 3), for as long as no hand takes it."""
        time = np.minimum(time, self.rest)
        path = self.arc.at(time)
        for arc in self.later:
            path[time >= arc.time] = arc.at(time[time >= arc.time])
        return path


def plan_run(
    start: float, hand: str, catches: int, ending: str, style: Style, rng: np.random.Generator
) -> list[Toss]:
    """The throws of a run that begins from `hand`, has that many catches and has one of `ENDINGS`."""
    n_throws = catches + {"clean": 0, "collision": 2}.get(ending, 1)
    gaps = np.clip(rng.normal(style.beat, style.timing_sd, n_throws + 3), 0.24, None)
    times = start + np.cumsum(gaps) - gaps[0]
    tosses = []
    for k in range(n_throws):
        # The catching hand must first throw the ball that it holds, and later have time to throw this one.
        aloft = (3 - style.dwell) * style.beat + rng.normal(0, style.timing_sd)
        arrival = np.clip(times[k] + aloft, times[k + 1] + 0.14, times[k + 3] - 0.25)
        side = SIDE[hand]
        release = np.array([0.10 * side, REACH, HAND_HEIGHT]) + rng.normal(0, 0.4 * style.aim_sd, 3)
        target = np.array([-0.27 * side, REACH, HAND_HEIGHT + 0.05]) + rng.normal(0, style.aim_sd, 3) * (
            1,
            1,
            0.6,
        )
        tosses.append(
            Toss(hand, Arc(times[k], release, flight.launch(release, target, arrival - times[k])), arrival)
        )
        hand = OTHER[hand]
    if ending == "collision":
        tosses[-2:] = _collide(tosses[-2], tosses[-1], style, rng)
    elif ending != "clean":
        # The next ball is often in the air already, and is caught.
        which = -2 if n_throws > 1 and rng.random() < 0.5 else -1
        tosses[which] = _drop(tosses[which], ending, style, rng)
    return tosses


def _drop(toss: Toss, ending: str, style: Style, rng: np.random.Generator) -> Toss:
    if ending == "miss":
        return _fall(toss, [], style)
    glance = toss.arc.velocity_at(toss.arrival) * (0.5, 0.5, rng.uniform(-0.25, 0.4)) + rng.normal(
        0, 0.4, 3
    ) * (1, 1, 0)
    return _fall(toss, [Arc(toss.arrival, toss.arc.at(toss.arrival), glance)], style)


def _collide(first: Toss, second: Toss, style: Style, rng: np.random.Generator) -> list[Toss]:
    """Aim the second ball into the falling first. They swap some speed along the line of centres."""
    moment = second.arc.time + rng.uniform(0.35, 0.55) * (first.arrival - second.arc.time)
    normal = np.array([rng.normal(0, 0.5), rng.normal(0, 0.5), 1.0])
    normal /= np.linalg.norm(normal)
    contact = first.arc.at(moment) - 2 * RADIUS * normal
    arc = replace(second.arc, velocity=flight.launch(second.arc.place, contact, moment - second.arc.time))
    closing = max(0.0, float((arc.velocity_at(moment) - first.arc.velocity_at(moment)) @ normal))
    kick = (1 + style.bounce) / 2 * closing * normal
    return [
        _fall(first, [Arc(moment, first.arc.at(moment), first.arc.velocity_at(moment) + kick)], style),
        _fall(replace(second, arc=arc), [Arc(moment, contact, arc.velocity_at(moment) - kick)], style),
    ]


def _fall(toss: Toss, later: list[Arc], style: Style) -> Toss:
    """Let a ball fall to the floor and bounce until it lies still."""
    while True:
        arc = later[-1] if later else toss.arc
        landing = arc.time + float(flight.time_to_fall(arc.place, arc.velocity, height=RADIUS))
        rebound = arc.velocity_at(landing) * (0.4, 0.4, -style.bounce)
        if rebound[2] < 0.3:
            return replace(toss, caught=False, later=later, rest=landing)
        later = [*later, Arc(landing, arc.at(landing), rebound)]
