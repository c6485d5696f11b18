"""Things other than a ball that trace a ball's arc: shadows, people who jump, and waving hands."""

import bisect

import numpy as np
import pandas as pd

from motorskill.juggling.tracking.arcs import Arc

SAME_MOMENT = 0.1  # Of an arc's duration, between two apexes.
FAINTER = 0.8
SINE_LIKE = 0.22  # See `_flattening`. Balls stay below this even when a catch is blurred into the arc.
AT_WRIST = 0.4  # Shoulder widths: about the length of a hand.


def without_shadows(arcs: list[Arc]) -> list[Arc]:
    """A shadow or reflection is a fainter twin. Once most dim arcs prove to be twins, all are shadows."""
    peaked = [arc for arc in arcs if arc.sides.min() >= 1 and arc.sides.max() >= 5]
    twins = {arc for arc in peaked if any(_is_shadow_of(arc, other) for other in _peaking_with(arc, peaked))}
    dim = [arc for arc in peaked if arc.is_dim]
    shadows = [arc.clarity for arc in dim if arc in twins]
    faintest_ball = 1.15 * np.median(shadows) if 2 * len(shadows) > len(dim) else 0
    return [arc for arc in arcs if arc not in twins and not (arc.is_dim and arc.clarity < faintest_ball)]


def is_jumping(arc: Arc, arcs: list[Arc]) -> bool:
    """Each part of a person who jumps makes the same parabola."""
    drift = 2 * arc.radius / (arc.end - arc.start)
    alike = [
        other
        for other in _peaking_with(arc, arcs)
        if 0.7 < other.gravity / arc.gravity < 1.4
        and abs(other.drift - arc.drift) < drift
        and not other.is_dim
    ]
    return len(alike) >= 2


def are_waved(arcs: list[Arc]) -> bool:
    """A hand pumped up and down goes nowhere sideways, and slows as a sine does rather than a parabola."""
    long = [arc for arc in arcs if len(arc.times) >= 8]
    if len(long) < 3:
        return False
    sideways = np.median([abs(arc.drift) * (arc.end - arc.start) / arc.radius for arc in long])
    return bool(sideways < 2 and np.median([_flattening(arc) for arc in long]) > SINE_LIKE)


def at_wrist(arc: Arc, body: pd.DataFrame) -> list[bool]:
    """For each pose seen near the arc's apex, whether a wrist was there too. `body` is in order of time."""
    margin = (arc.end - arc.start) / 4
    near = body.iloc[slice(*np.searchsorted(body["time"], [arc.apex_time - margin, arc.apex_time + margin]))]
    times, places, names = near["time"].to_numpy(), near[["x", "y"]].to_numpy(), near["landmark"].tolist()
    answers = []
    for time in np.unique(times):
        wrists, shoulders = (
            places[(times == time) & [part in name for name in names]] for part in ("wrist", "shoulder")
        )
        if len(wrists) and len(shoulders) == 2:
            distance = np.linalg.norm(wrists - arc.at(time), axis=1).min()
            answers.append(bool(distance < AT_WRIST * np.linalg.norm(shoulders[0] - shoulders[1])))
    return answers


def _peaking_with(arc: Arc, arcs: list[Arc]) -> list[Arc]:
    """The others of `arcs`, which are in order of their start, that peak when `arc` does."""
    duration = arc.end - arc.start
    first, last = (
        bisect.bisect(arcs, time, key=lambda other: other.start) for time in (arc.start - duration, arc.end)
    )
    return [
        other
        for other in arcs[first:last]
        if other is not arc
        and abs(other.apex_time - arc.apex_time) < SAME_MOMENT * max(duration, other.end - other.start)
        and other.start < other.apex_time < other.end
    ]


def _is_shadow_of(arc: Arc, ball: Arc) -> bool:
    collided = np.linalg.norm(arc.at(arc.start) - ball.at(arc.start)) < 3 * ball.radius
    if collided or not 0.3 < arc.gravity / ball.gravity < 3:
        return False
    fainter = arc.clarity < FAINTER * ball.clarity
    return (fainter or not ball.is_dim) if arc.is_dim else fainter and arc.drift * ball.drift > 0


def _flattening(arc: Arc) -> float:
    """The fourth-power term that a fit needs, against the square: 0 for a parabola, 0.3 for half a sine."""
    elapsed = arc.times - arc.apex_time
    powers = (elapsed / np.abs(elapsed).max())[:, None] ** np.array([4, 2, 1, 0])
    fourth, square = np.linalg.lstsq(powers, arc.places[:, 1])[0][:2]
    return float(-fourth / square)
