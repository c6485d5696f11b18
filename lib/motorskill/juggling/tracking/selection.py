"""Tell the arcs of balls from those of hands, shadows and clutter, by what the clip itself shows.

A few arcs are beyond doubt: tall on both sides, exact, and made by something attached to nothing.
These *models* give the balls' size and colours, and gravity at each moment, which changes where a
clip turns to slow motion. Any other arc must agree with them.
"""

from typing import TypeVar

import numpy as np

from motorskill.juggling.tracking.arcs import NOISE, Arc

MODEL_LOW_SIDE = 3.5  # Radii, 12 cm: the least rise, and the least fall.
MODEL_HIGH_SIDE = 5.0
MODEL_ISOLATION = 0.45
LONE_MODEL_ISOLATION = 0.55  # With fewer than three models, one must be this clear.
MODEL_ERROR = 0.35  # Radii, root mean square.
LEAST_DROP = 2.5  # Radii that any arc must span from top to bottom.
SIZE_RATIO = 1.6
GRAVITY_RATIO = 1.25  # Perspective changes it as a ball flies nearer or farther.
KNOCKED = 6.0  # Radii that a clear, fast arc must span to be excused its size and gravity.
LEAST_ISOLATION = 0.35  # Of the models'.
LEAST_COVERAGE = 0.45
COLOUR_DISTANCE = 0.6
NEIGHBOURS = 12  # Models on each side that an arc is compared with.

Items = TypeVar("Items", list[Arc], np.ndarray)


def ball_arcs(arcs: list[Arc]) -> list[Arc]:
    """Those of `arcs`, which are in order of their start, that a ball made."""
    arcs = _without_shadows([arc for arc in arcs if np.ptp(arc.places[:, 1]) > LEAST_DROP * arc.radius])
    models = _in_agreement([arc for arc in arcs if is_model(arc)])
    whole = [arc for arc in models if min(sides(arc)) >= MODEL_LOW_SIDE]
    if len(whole) < 3 and all(arc.isolation < LONE_MODEL_ISOLATION for arc in whole):
        return []
    starts = [model.start for model in models]
    balls = [arc for arc in arcs if _matches(arc, models, int(np.searchsorted(starts, arc.start)))]
    return [
        arc
        for place, arc in enumerate(balls)
        if not any(_is_part_of(arc, other) for other in _around(balls, place, NEIGHBOURS))
    ]


def sides(arc: Arc) -> np.ndarray:
    """How far an arc rises and then falls, in radii."""
    top = np.clip(arc.apex_time, arc.start, arc.end)
    first, highest, last = arc.at(np.array([arc.start, top, arc.end]))[:, 1]
    return np.array([first - highest, last - highest]) / arc.radius


def is_model(arc: Arc) -> bool:
    """Whether an arc is a ball's beyond doubt. A side that the clip's start or end cuts off is excused."""
    heights = sides(arc)
    cut = np.array([arc.frames[0] == 0, arc.frames[-1] == len(arc.source.time) - 1]) & (len(arc.frames) >= 8)
    error = np.sqrt(np.mean((arc.at(arc.times) - arc.places) ** 2)) / arc.radius
    tall = heights.max() >= MODEL_HIGH_SIDE and ((heights >= MODEL_LOW_SIDE) | cut).all()
    return bool(tall and arc.isolation >= MODEL_ISOLATION and error <= MODEL_ERROR)


def _in_agreement(models: list[Arc]) -> list[Arc]:
    """Leave out a model of another size, or a low one that is faint or slow, as a hand's are.

    Slow motion slows everything, so a slow arc beside a fast one is carried, however tall.
    """
    traits = np.array([(arc.radius, arc.clarity, sides(arc).max() * arc.radius) for arc in models])
    kept = []
    for place, arc in enumerate(models):
        size, clarity, height = traits[place] / np.median(_around(traits, place, NEIGHBOURS), axis=0)
        near = _around(models, place, NEIGHBOURS)
        faster = [other for other in near if other.gravity > GRAVITY_RATIO**2 * arc.gravity]
        slow = len(faster) > len(near) / 4
        carried = slow and any(_overlap(other, arc) > 0.7 for other in faster)
        if (
            1 / SIZE_RATIO < size < SIZE_RATIO
            and not carried
            and (height > 0.6 or (clarity > 0.8 and not slow))
        ):
            kept.append(arc)
    return kept


def _is_part_of(arc: Arc, other: Arc) -> bool:
    """A patterned or blurred ball can give two blobs, and so a second arc alongside its own."""
    if _overlap(arc, other) < 0.6 or len(arc.frames) * arc.clarity >= len(other.frames) * other.clarity:
        return False
    return bool(np.median(np.linalg.norm(arc.places - other.at(arc.times), axis=1)) < 1.8 * other.radius)


def _overlap(arc: Arc, other: Arc) -> float:
    """The share of `arc`'s time that `other` spans."""
    return (min(arc.end, other.end) - max(arc.start, other.start)) / (arc.end - arc.start)


def _matches(arc: Arc, models: list[Arc], place: int) -> bool:
    near = _around(models, place, NEIGHBOURS)
    size = arc.radius / np.median([model.radius for model in near])
    colour = min(np.linalg.norm(arc.colour - model.colour) for model in near)
    gravities = [model.gravity for model in _around(models, place, 2)]
    # The standard error of a parabola's curvature, from evenly spaced points.
    doubt = NOISE * arc.radius * np.sqrt(720 / len(arc.times)) / (arc.end - arc.start) ** 2
    falls = min(gravities) / GRAVITY_RATIO - doubt < arc.gravity < max(gravities) * GRAVITY_RATIO + doubt
    # A ball knocked towards or away from the camera changes its size and its apparent gravity.
    free_fall = np.sqrt(2 * sides(arc).clip(0) * arc.radius / min(gravities)).sum()
    knocked = (
        arc.isolation >= LONE_MODEL_ISOLATION
        and sides(arc).max() >= KNOCKED
        and arc.end - arc.start < 1.5 * free_fall
    )
    sized = abs(np.log(size)) < np.log(SIZE_RATIO) * (2 if knocked else 1)
    free = arc.isolation > LEAST_ISOLATION * np.median([model.isolation for model in near])
    return bool(
        (falls or knocked) and sized and free and colour < COLOUR_DISTANCE and arc.coverage > LEAST_COVERAGE
    )


def _without_shadows(arcs: list[Arc]) -> list[Arc]:
    """A shadow or reflection is a fainter twin. Once most dim arcs prove to be twins, all are shadows."""
    peaked = [arc for arc in arcs if sides(arc).min() >= 1 and sides(arc).max() >= MODEL_HIGH_SIDE]
    twins = {
        arc
        for place, arc in enumerate(peaked)
        if any(_is_shadow_of(arc, other) for other in _around(peaked, place, NEIGHBOURS))
    }
    dim = [arc for arc in peaked if arc.is_dim]
    shadows = [arc.clarity for arc in dim if arc in twins]
    faintest_ball = 1.15 * np.median(shadows) if 2 * len(shadows) > len(dim) else 0
    return [arc for arc in arcs if arc not in twins and not (arc.is_dim and arc.clarity < faintest_ball)]


def _is_shadow_of(arc: Arc, ball: Arc) -> bool:
    if (
        abs(arc.apex_time - ball.apex_time) > 0.1 * (ball.end - ball.start)
        or not 0.3 < arc.gravity / ball.gravity < 3
    ):
        return False
    if np.linalg.norm(arc.at(arc.start) - ball.at(arc.start)) < 3 * ball.radius:
        return False  # Two balls that have just collided.
    if arc.is_dim and not ball.is_dim:
        return True
    alongside = arc.velocity(arc.apex_time)[0] * ball.velocity(ball.apex_time)[0] > 0
    return arc.clarity < 0.8 * ball.clarity and (arc.is_dim or alongside)


def _around(items: Items, place: int, each_side: int) -> Items:
    return items[max(0, place - each_side) : place + each_side]
