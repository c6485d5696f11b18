"""Tell the arcs of balls from those of hands, shadows and clutter, by what the clip itself shows.

A few arcs are beyond doubt: tall on both sides, exact, and made by something attached to nothing.
These *models* give the balls' size and colours, and gravity at each moment, which changes where a
clip turns to slow motion. Any other arc must agree with them.
"""

from typing import TypeVar

import numpy as np

from motorskill.juggling.tracking.arcs import MIN_POINTS, NOISE, Arc
from motorskill.juggling.tracking.impostors import are_waved, is_jumping, without_shadows

MODEL_LOW_SIDE = 3.5  # Radii, 12 cm: the least rise, and the least fall.
MODEL_HIGH_SIDE = 5.0
LONE_HIGH_SIDE = 7.0  # Where there are only one or two.
# One model must be as isolated as the first of these, or two as the second, and so on.
MODEL_ISOLATION = (0.55, 0.48, 0.42, 0.38, 0.34, 0.3)
ISOLATED = 0.45  # Enough in any clip.
MODEL_ERROR = 0.35  # Radii, root mean square.
LEAST_DROP = 2.5  # Radii that any arc must span from top to bottom.
SIZE_RATIO = 1.6
GRAVITY_RATIO = 1.25  # Perspective changes it as a ball flies nearer or farther.
STRAY_HEIGHT = 6.0
LEAST_ISOLATION = 0.35  # Of the models'.
LEAST_COVERAGE = 0.45
COLOUR_DISTANCE = 0.6
NEIGHBOURS = 12  # Models on each side that an arc is compared with.

Items = TypeVar("Items", list[Arc], np.ndarray)


def ball_arcs(arcs: list[Arc]) -> list[Arc]:
    """Those of `arcs`, which are in order of their start, that a ball made."""
    moving = [arc for arc in arcs if np.ptp(arc.places[:, 1]) > LEAST_DROP * arc.radius]
    arcs = without_shadows(moving)
    models = _models([arc for arc in arcs if _is_tall_and_exact(arc) and not is_jumping(arc, moving)])
    if not models:
        return []
    starts = [model.start for model in models]
    balls = [arc for arc in arcs if _matches(arc, models, int(np.searchsorted(starts, arc.start)))]
    if are_waved([arc for arc in balls if arc.sides.min() >= MODEL_LOW_SIDE]):
        return []
    return [
        arc
        for place, arc in enumerate(balls)
        if not any(_is_part_of(arc, other) for other in _around(balls, place, NEIGHBOURS))
    ]


def _models(exact: list[Arc]) -> list[Arc]:
    """Those of the tall, exact arcs that are most isolated, if together they are evidence of juggling."""
    whole = [arc.sides.max() for arc in exact if arc.sides.min() >= MODEL_LOW_SIDE]
    isolations = sorted((arc.isolation for arc in exact), reverse=True)
    isolated = any(found >= needed for found, needed in zip(isolations, MODEL_ISOLATION, strict=False))
    if not isolated or (len(whole) < 3 and max(whole, default=0) < LONE_HIGH_SIDE):
        return []
    least = np.clip(0.75 * np.quantile(isolations, 0.75), MODEL_ISOLATION[-1], ISOLATED)
    return _in_agreement([arc for arc in exact if arc.isolation >= least])


def _is_tall_and_exact(arc: Arc) -> bool:
    """A side that the clip's start or end cuts off is excused."""
    heights = arc.sides
    cut = np.array([arc.frames[0] == 0, arc.frames[-1] == len(arc.source.time) - 1]) & (len(arc.frames) >= 8)
    if heights.max() < MODEL_HIGH_SIDE or not ((heights >= MODEL_LOW_SIDE) | cut).all():
        return False
    error = np.sqrt(np.mean((arc.at(arc.times) - arc.places) ** 2)) / arc.radius
    return bool(error <= MODEL_ERROR and len(arc.frames) > MIN_POINTS and arc.coverage > LEAST_COVERAGE)


def _in_agreement(models: list[Arc]) -> list[Arc]:
    """Leave out a model of another size, or a low one that is faint or slow, as a hand's are.

    Slow motion slows everything, so a slow arc beside a fast one is carried, however tall.
    """
    traits = np.array([(arc.radius, arc.clarity, arc.sides.max() * arc.radius) for arc in models])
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
    colour = min(float(np.linalg.norm(arc.colour - model.colour)) for model in near)
    blurred = arc.sides[0] < 1 and arc.sides[1] >= STRAY_HEIGHT  # A fast fall mixes with what lies behind.
    if colour > COLOUR_DISTANCE * (1.5 if blurred else 1) or arc.coverage < LEAST_COVERAGE:
        return False
    size = abs(np.log(arc.radius / np.median([model.radius for model in near]))) / np.log(SIZE_RATIO)
    gravities = [model.gravity for model in _around(models, place, 2)]
    if size < 2 and _is_stray(arc, colour, min(gravities)):
        return True
    # The standard error of a parabola's curvature, from evenly spaced points.
    doubt = NOISE * arc.radius * np.sqrt(720 / len(arc.times)) / (arc.end - arc.start) ** 2
    falls = min(gravities) / GRAVITY_RATIO - doubt < arc.gravity < max(gravities) * GRAVITY_RATIO + doubt
    free = arc.isolation > LEAST_ISOLATION * np.median([model.isolation for model in near])
    return bool(size < 1 and falls and free)


def _is_stray(arc: Arc, colour: float, gravity: float) -> bool:
    """A ball knocked towards the camera changes its size and apparent gravity, and one that falls past
    the legs is not isolated. Either is known by covering a long way as fast as free fall does.
    """
    heights = arc.sides.clip(0)
    fast = arc.end - arc.start < 1.3 * np.sqrt(2 * heights * arc.radius / gravity).sum()
    plain = arc.isolation >= MODEL_ISOLATION[0] or (heights[0] < 1 and colour < COLOUR_DISTANCE / 3)
    return bool(fast and plain and heights.max() >= STRAY_HEIGHT)


def _around(items: Items, place: int, each_side: int) -> Items:
    return items[max(0, place - each_side) : place + each_side]
