"""Compute the joint angles that a study names from its aligned markers."""

from collections.abc import Sequence

import numpy as np

from motorskill.errors import InputError
from motorskill.io.recording import AXES
from motorskill.motion import angles
from motorskill.recordings.align import Aligned
from motorskill.recordings.rules import Angle
from motorskill.recordings.settings import MotionSettings


def joint_angles(
    aligned: Aligned, sessions: Sequence[np.ndarray], settings: MotionSettings
) -> dict[str, np.ndarray]:
    """Each angle in degrees, unwrapped: (trial, frame, 1), or (trial, frame, 3) between clusters."""
    planar = {name: angle for name, angle in settings.angles.items() if angle.sagittal}
    found = _sagittal(planar, aligned, sessions, settings) if planar else {}
    for name, angle in settings.angles.items():
        if angle.between:
            found[name] = angles.three_point_angle(*_points(aligned, angle.between))[..., None]
        elif angle.proximal:
            clusters = (np.stack(_points(aligned, cluster), -2) for cluster in (angle.proximal, angle.distal))
            found[name] = _continuous(angles.cluster_angles(*clusters))
    return {name: found[name] for name in settings.angles}


def _sagittal(
    planar: dict[str, Angle], aligned: Aligned, sessions: Sequence[np.ndarray], settings: MotionSettings
) -> dict[str, np.ndarray]:
    """Signed angles in the plane of movement, whichever way each session faced.

    A joint's usual bend is below 180, and a segment's usual lean is forwards, below 90.
    """
    up = _axis(aligned.up) if aligned.up else None
    arms = {name: _arms(name, angle, aligned, up, settings) for name, angle in planar.items()}
    lateral = "z" if aligned.position.shape[-1] == 2 else settings.lateral
    normal = np.empty((len(aligned.position), 1, 3))
    for rows in sessions:
        segments = (arm[rows] for pair in arms.values() for arm in pair)
        normal[rows] = _axis(lateral) if lateral else angles.plane_normal(np.concatenate([*segments]), up)
    turns = np.empty((*aligned.position.shape[:2], len(planar)))
    for column, (name, angle) in enumerate(planar.items()):
        across = np.subtract(*_points(aligned, angle.across)) if angle.across else normal
        turns[..., column] = angles.planar_angle(*arms[name], across)

    unsigned = np.array([not angle.across for angle in planar.values()])
    reference = np.zeros(len(planar))
    for rows in sessions:
        if (_bend(turns[rows]) * reference)[unsigned].sum() < 0:
            turns[rows] *= np.where(unsigned, -1, 1)
        reference += _bend(turns[rows])
    turns *= np.where(reference < 0, -1, 1)
    return {
        name: _continuous(90 - turn if len(angle.sagittal) == 2 else turn % angles.TURN)
        for (name, angle), turn in zip(planar.items(), np.split(turns, len(planar), axis=-1), strict=True)
    }


def _arms(
    name: str, angle: Angle, aligned: Aligned, up: np.ndarray | None, settings: MotionSettings
) -> tuple[np.ndarray, np.ndarray]:
    """The two vectors whose angle is meant. A lone segment is measured against the vertical."""
    points = _points(aligned, angle.sagittal)
    if len(points) > 2:
        return points[0] - points[1], points[-1] - points[-2]
    if up is None:
        problem = f'up: {name} needs the vertical axis, and no file states it. Add "up: y" or "up: z".'
        raise InputError(settings.source, problem)
    return np.broadcast_to(up, points[0].shape), points[1] - points[0]


def _bend(turns: np.ndarray) -> np.ndarray:
    """To which side, and how clearly, each angle (trial, frame, angle) bends."""
    return np.nan_to_num(np.sin(np.radians(turns))).mean(axis=(0, 1))


def _continuous(degrees: np.ndarray) -> np.ndarray:
    return np.stack([angles.same_turn(one) for one in np.moveaxis(angles.unwrap(degrees), -1, 0)], axis=-1)


def _points(aligned: Aligned, points: list[list[str]]) -> list[np.ndarray]:
    """Each point in three dimensions: a picture's points have no depth."""
    depth = [(0, 0), (0, 0), (0, 3 - aligned.position.shape[-1])]
    return [np.pad(aligned.point(markers), depth) for markers in points]


def _axis(name: str) -> np.ndarray:
    return np.eye(3)[AXES.index(name[-1])] * (-1 if name.startswith("-") else 1)
