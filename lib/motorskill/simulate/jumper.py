"""A four-link jumper (foot, shank, thigh and trunk) with its arms crossed.

It dips, then extends from the hip down to the toes. It leaves the floor when staying there would need
the floor to pull, and its centre of mass then flies freely. The jump height follows from that alone.
"""

import functools
from dataclasses import dataclass

import numpy as np

from motorskill.simulate import stance
from motorskill.simulate.flight import GRAVITY
from motorskill.simulate.signals import ease

RATE = 120.0
TIME = np.arange(-96, 24) / RATE  # Seconds from full extension: from the dip until past the top of the jump.
MARKERS = ("Toe", "Ankle", "Knee", "Hip", "Back")
BACK = MARKERS.index("Back")

# For the toe, ankle, knee and hip: the flexion at the bottom of a typical dip and when fully extended (the
# toe's is the heel's rise), and the seconds that the extension takes.
SQUAT = np.radians([0.0, 28.0, 85.0, 90.0])
EXTENDED = np.radians([50.0, -48.0, 4.0, 6.0])
PUSH = np.array([0.36, 0.36, 0.44, 0.48])
DIP = 0.55  # Seconds.
BOTTOM = 0.55  # The share of the push that is left when the dip ends: the two overlap.
CROSSED_ARMS = {"Shoulder": 0.3, "Shoulder.twist": 1.2, "Elbow": 2.2}


@dataclass(frozen=True)
class Jumps:
    """`markers` is (trial, time, marker, 3) in metres, with y ahead and z up.

    `centre` (trial, time) is the height of the centre of mass, `takeoff` (trial,) the first frame in the air,
    and `height` (trial,) the rise of the back marker above standing.
    """

    markers: np.ndarray
    centre: np.ndarray
    takeoff: np.ndarray
    height: np.ndarray


def joint_angles(depth: np.ndarray, duration: np.ndarray, delay: np.ndarray) -> np.ndarray:
    """Flexion (trial, joint, time) in radians.

    The arguments are (trial, joint). `depth` scales a joint's range, `duration` scales the time that its
    extension takes, and `delay` puts that off, in seconds.
    """
    push = (PUSH * duration)[..., None]
    bottom = -BOTTOM * push.max(axis=1, keepdims=True)
    # Squaring the clock puts a joint's peak speed late, shortly before take-off, as in a real jump.
    extension = ease(np.clip(1 + (TIME - delay[..., None]) / push, 0, 1) ** 2, 0, 1)
    squat = (depth * SQUAT)[..., None]
    extended = EXTENDED[:, None] * np.where(SQUAT, 1, depth)[..., None]  # The toe has no dip to scale.
    return squat * ease(TIME, bottom - DIP, bottom) + (extended - squat) * extension


def jump(angles: np.ndarray, *, stature: float) -> Jumps:
    """The jumps that joint `angles` (trial, joint, time) bring about."""
    toe, ankle, knee, hip = angles.swapaxes(0, 1)
    tilts = np.cumsum(np.stack([toe, ankle, -knee, hip], axis=-1), axis=-1)
    geometry = _geometry(stature)
    points = np.tensordot(_terms(tilts), geometry, axes=1)
    markers, planted = points[:, :, :-1], points[:, :, -1, 2]

    # The floor pushes for as long as it adds to the velocity that gravity alone would leave.
    velocity = np.gradient(planted, TIME, axis=1)
    takeoff = np.argmax((velocity + GRAVITY * TIME)[:, TIME <= 0], axis=1)
    trials, elapsed = np.arange(len(angles)), TIME - TIME[takeoff, None]
    start, speed = planted[trials, takeoff, None], velocity[trials, takeoff, None]
    flying = np.maximum(start + speed * elapsed - GRAVITY / 2 * elapsed**2, planted)
    centre = np.where(elapsed > 0, flying, planted)
    markers[..., 2] += (centre - planted)[..., None]
    standing = np.tensordot(_terms(np.zeros(4)), geometry, axes=1)[BACK, 2]
    return Jumps(markers, centre, takeoff, markers[:, :, BACK, 2].max(axis=1) - standing)


def posed(tilts: np.ndarray, *, stature: float) -> np.ndarray:
    """The markers, then the centre of mass, (..., 6, 3), of the body on its toes with links at `tilts`."""
    links = dict(zip(stance.TILTS, np.moveaxis(tilts, -1, 0), strict=True))
    pose = stance.standing(links | CROSSED_ARMS, stature=stature)
    back = pose.attached("Spine", (0, -0.06 * stature, 0.13 * stature))
    points = [*(pose["R" + name] for name in MARKERS[:-1]), back, pose.centre_of_mass()]
    return np.stack(points, axis=-2)


def _terms(tilts: np.ndarray) -> np.ndarray:
    return np.concatenate([np.ones_like(tilts[..., :1]), np.cos(tilts), np.sin(tilts)], axis=-1)


@functools.lru_cache(maxsize=1)
def _geometry(stature: float) -> np.ndarray:
    """`posed` as a linear map of `_terms`, which is exact for a chain in a plane and many times faster."""
    tilts = np.vstack([np.zeros(4), np.eye(4) * np.pi / 2, np.eye(4) * np.pi])
    points = posed(tilts, stature=stature)
    return np.linalg.solve(_terms(tilts), points.reshape(len(tilts), -1)).reshape(points.shape)
