"""The body on the floor, and what happens when it, or something it holds, takes flight."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from motorskill.simulate import body, flight

TILTS = ("foot", "shank", "thigh", "trunk")
TOE_HEIGHT = 0.02  # metres; the foot pivots about the ball of the foot, which is above the sole
INSTANT = 1e-6  # seconds; the step over which a velocity is taken


def standing(angles: body.Angles, *, stature: float) -> body.Pose:
    """A pose with both toes on the floor, either side of the origin.

    `angles` holds joint angles as for `body.pose`, any of the four `TILTS` as for
    `body.sagittal`, and "heading".
    """
    joints = dict(angles)
    tilts = {name: joints.pop(name, 0.0) for name in TILTS}
    heading = joints.pop("heading", 0.0)
    free = body.pose({**body.sagittal(**tilts), **joints}, stature=stature, heading=heading)
    return free.moved(np.array([0, 0, TOE_HEIGHT]) - (free["LToe"] + free["RToe"]) / 2)


def let_go(path: Callable[[np.ndarray], np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The position and velocity (..., 1, 3) with which a point reaches time 0 along `path`."""
    before, at = np.split(path(np.array([-INSTANT, 0.0])), 2, axis=-2)
    return at, (at - before) / INSTANT


def leap(
    grounded: body.Pose,
    time: np.ndarray,
    start: np.ndarray,
    velocity: np.ndarray,
    *,
    recovery: ArrayLike = 0.0,
) -> body.Pose:
    """Lift a standing movement (trial, time) so that its centre of mass flies from time 0 until it lands.

    `start` and `velocity` are those of the centre of mass at take-off, from `let_go`. The body
    stays where it lands, but for the share `recovery` of the way back that it has shuffled.
    """
    shift = flight.position(start, velocity, time) - grounded.centre_of_mass()
    airborne = (time > 0) & (shift[..., 2] > 0)
    latest = np.maximum.accumulate(np.where(airborne, np.arange(time.shape[-1]), 0), axis=-1)
    shift = np.take_along_axis(shift * airborne[..., None], latest[..., None], axis=-2)
    shift[..., 2] *= airborne
    return grounded.moved(shift * (1 - np.asarray(recovery))[..., None])
