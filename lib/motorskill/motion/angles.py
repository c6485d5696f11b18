"""Joint angles in degrees from points (..., 3), and angles that wrap around."""

import numpy as np

from motorskill.motion.gaps import hold

TURN = 360.0
CLUSTER_ANGLES = ("bend", "tilt", "twist")

# A wrapping angle takes steps that are nearly a whole turn or only a small part of one.
WRAP_STEP, ORDINARY_STEP = 0.85, 0.25


def three_point_angle(first: np.ndarray, joint: np.ndarray, last: np.ndarray) -> np.ndarray:
    """The angle at `joint`, from 0 to 180 (straight)."""
    one, other = _direction(first - joint), _direction(last - joint)
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(one, other), axis=-1), _dot(one, other)))


def planar_angle(one: np.ndarray, other: np.ndarray, normal: np.ndarray) -> np.ndarray:
    """The turn from one vector to the other, anticlockwise as seen from the tip of `normal`: ±180."""
    normal = _direction(normal)
    cosine = _dot(one, other) - _dot(one, normal) * _dot(other, normal)
    return np.degrees(np.arctan2(_dot(np.cross(one, other), normal), cosine))


def plane_normal(vectors: np.ndarray, up: np.ndarray | None = None) -> np.ndarray:
    """The normal of the plane in which `vectors` (..., 3) mostly lie: an upright plane, given `up`."""
    seen = vectors[~np.isnan(vectors).any(axis=-1)]
    scatter = seen.T @ seen
    if up is not None:
        level = np.eye(3) - np.outer(up, up)
        scatter = level @ scatter @ level + (np.trace(scatter) + 1) * np.outer(up, up)
    return np.linalg.eigh(scatter).eigenvectors[:, 0]


def cluster_angles(proximal: np.ndarray, distal: np.ndarray) -> np.ndarray:
    """Cardan angles (..., 3) of one cluster (..., 3 markers, 3) relative to another.

    A cluster's x axis runs from its first marker to its second, and its third lies in the xy plane.
    The sequence is z, y', x'': bend within the proximal cluster's plane, tilt out of it, and twist
    about the distal long axis. Bend and twist cannot be told apart near a tilt of 90.
    """
    rotation = _axes(proximal) @ _axes(distal).swapaxes(-1, -2)
    bend = np.arctan2(rotation[..., 1, 0], rotation[..., 0, 0])
    tilt = np.arctan2(-rotation[..., 2, 0], np.hypot(rotation[..., 0, 0], rotation[..., 1, 0]))
    twist = np.arctan2(rotation[..., 2, 1], rotation[..., 2, 2])
    return np.degrees(np.stack([bend, tilt, twist], axis=-1))


def unwrap(angles: np.ndarray, turn: float = TURN) -> np.ndarray:
    """Take the jumps of a whole `turn` out of `angles` (..., time, series), across gaps too."""
    steps = np.diff(hold(angles), axis=-2, prepend=np.nan)
    return angles - turn * np.nancumsum(np.round(steps / turn), axis=-2)


def same_turn(angles: np.ndarray, turn: float = TURN) -> np.ndarray:
    """Shift unwrapped trials (trial, time) by whole turns, so that 179 and -179 start 2 apart."""
    first = angles[np.arange(len(angles)), np.isnan(angles).argmin(axis=1)]
    seen = first[~np.isnan(first)]
    if not len(seen):
        return angles
    centre = np.angle(np.exp(2j * np.pi * seen / turn).sum()) * turn / (2 * np.pi)
    turns = np.round((first - centre) / turn)
    return angles - turn * (turns - np.round(np.nanmedian(turns)))[:, None]


def full_turn(values: np.ndarray, unit: str) -> float:
    """A whole turn in a channel's unit, or 0 if it is no angle. With no unit, its jumps must show it."""
    if unit:
        return {"deg": TURN, "rad": 2 * np.pi}.get(unit, 0.0)
    seen = values[~np.isnan(values)]
    for turn in (2 * np.pi, TURN):
        steps = np.abs(np.diff(seen)) / turn
        wraps = steps > WRAP_STEP
        if wraps.any() and np.ptp(seen) <= 1.001 * turn and steps[~wraps].max(initial=0) < ORDINARY_STEP:
            return turn
    return 0.0


def _axes(cluster: np.ndarray) -> np.ndarray:
    """A cluster's x, y and z axes, as rows."""
    x = _direction(cluster[..., 1, :] - cluster[..., 0, :])
    z = _direction(np.cross(x, cluster[..., 2, :] - cluster[..., 0, :]))
    return np.stack([x, np.cross(z, x), z], axis=-2)


def _direction(vectors: np.ndarray) -> np.ndarray:
    """Unit vectors; NaN for two markers in one place."""
    length = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(length > 0, length, np.nan)


def _dot(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.einsum("...i,...i->...", one, other)
