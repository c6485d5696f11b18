"""The linked body that every simulator moves: joint angles in, named points out.

With every angle zero the body stands on z = 0 with its arms hanging; x is to its right, y ahead
and z up. Lengths are in metres and angles in radians. Angles are numbers or arrays that
broadcast together, such as (trial, time); points then have shape (trial, time, 3).
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

Offset = tuple[float, float, float]
Angles = Mapping[str, ArrayLike]


class Link(NamedTuple):
    """A point fixed to the segment that turns at the joint `parent`."""

    parent: str
    offset: Offset  # from that joint, in statures


# Proportions are rounded from Drillis and Contini (1966), and masses from Dempster (1955).
PELVIS_HEIGHT = 0.530
_MIDLINE = {
    "Spine": Link("Pelvis", (0, 0, 0.060)),
    "Navel": Link("Spine", (0, 0.060, 0.010)),
    "Neck": Link("Spine", (0, 0, 0.228)),
    "Nose": Link("Neck", (0, 0.060, 0.100)),
    "Head": Link("Neck", (0, 0, 0.182)),  # the crown
}
_RIGHT_SIDE = {
    "Eye": Link("Neck", (0.018, 0.048, 0.118)),
    "Ear": Link("Neck", (0.043, 0, 0.108)),
    "Shoulder": Link("Spine", (0.110, 0, 0.228)),
    "Elbow": Link("Shoulder", (0, 0, -0.186)),
    "Wrist": Link("Elbow", (0, 0, -0.146)),
    "Hand": Link("Wrist", (0, 0, -0.050)),  # the knuckle, where the index finger bends
    "Index": Link("Hand", (0, 0, -0.050)),
    "ThumbBase": Link("Wrist", (0, 0.015, -0.020)),
    "Thumb": Link("ThumbBase", (0, 0.015, -0.050)),
    "Hip": Link("Pelvis", (0.052, 0, 0)),
    "Knee": Link("Hip", (0, 0, -0.245)),
    "Ankle": Link("Knee", (0, 0, -0.246)),
    "Heel": Link("Ankle", (0, -0.030, -0.039)),
    "Toe": Link("Ankle", (0, 0.100, -0.039)),
}
LINKS = _MIDLINE | {
    side + name: Link(side + parent if parent in _RIGHT_SIDE else parent, (mirror * x, y, z))
    for side, mirror in [("L", -1), ("R", 1)]
    for name, (parent, (x, y, z)) in _RIGHT_SIDE.items()
}
JOINTS = frozenset(link.parent for link in LINKS.values())

# Each segment's two ends, its share of the body's mass, and how far along it that mass lies.
_MASSES = [("Pelvis", "Neck", 0.497, 0.5), ("Neck", "Head", 0.081, 0.6)] + [
    (side + near, side + far, share, along)
    for side in "LR"
    for near, far, share, along in [
        ("Shoulder", "Elbow", 0.028, 0.436),
        ("Elbow", "Wrist", 0.016, 0.430),
        ("Wrist", "Hand", 0.006, 1.0),
        ("Hip", "Knee", 0.100, 0.433),
        ("Knee", "Ankle", 0.0465, 0.433),
        ("Ankle", "Toe", 0.0145, 0.5),
    ]
]
_TURNS = ["", ".abduction", ".twist"]  # about x, y and z, in the order applied
_FLEXES_CLOCKWISE = {"Pelvis", "Spine", "Neck", "LKnee", "RKnee"}  # seen from the body's right


@dataclass(frozen=True)
class Pose:
    """Where each point is, (..., 3), and how the segment beyond each joint is turned, (..., 3, 3)."""

    stature: float
    points: dict[str, np.ndarray]
    rotations: dict[str, np.ndarray]

    def __getitem__(self, name: str) -> np.ndarray:
        return self.points[name]

    def stack(self, names: Iterable[str]) -> np.ndarray:
        """The named points, as (..., point, 3)."""
        return np.stack(np.broadcast_arrays(*(self[name] for name in names)), axis=-2)

    def attached(self, joint: str, offset: Offset) -> np.ndarray:
        """A marker or held object on the segment beyond `joint`; `offset` is in metres, as when standing."""
        return self[joint] + self.rotations[joint] @ np.array(offset, dtype=float)

    def centre_of_mass(self) -> np.ndarray:
        """The mass-weighted mean of the segments' centres, (..., 3)."""
        parts = (share * ((1 - along) * self[a] + along * self[b]) for a, b, share, along in _MASSES)
        return sum(parts, start=np.zeros(3))

    def moved(self, shift: ArrayLike) -> "Pose":
        """The same posture elsewhere. `pose.moved(spot - pose["RToe"])` plants the right toe on `spot`."""
        return replace(self, points={name: point + np.asarray(shift) for name, point in self.points.items()})


def pose(angles: Angles, *, stature: float = 1.75, heading: ArrayLike = 0.0) -> Pose:
    """Forward kinematics, with the pelvis at its standing height above the origin.

    `angles` holds flexion under a joint's name ("RElbow"), and its other two turns under
    "RShoulder.abduction" and "RShoulder.twist" (inwards). A name without its side ("Knee") sets
    both sides. "Pelvis", "Spine" and "Neck" bend forwards, lean to the right and twist to the left;
    the ankle flexes toes up. `heading` turns the whole body to its left, about the vertical.
    """
    known = {name + turn for joint in JOINTS for name in (joint, _sideless(joint)) for turn in _TURNS}
    if unknown := angles.keys() - known:
        raise KeyError(f"no such joint angle: {sorted(unknown)}")
    points = {"Pelvis": np.array([0, 0, PELVIS_HEIGHT * stature])}
    rotations = {"Pelvis": _turned(_about(2, heading), "Pelvis", angles)}
    for name, (parent, offset) in LINKS.items():
        points[name] = points[parent] + rotations[parent] @ (stature * np.array(offset))
        if name in JOINTS:
            rotations[name] = _turned(rotations[parent], name, angles)
    return Pose(stature, points, rotations)


def sagittal(*, foot: ArrayLike, shank: ArrayLike, thigh: ArrayLike, trunk: ArrayLike) -> Angles:
    """Joint angles of a four-link body, from how far each link is tipped forwards from standing.

    Rising on the toes tips the foot forwards; a squat tips the shank forwards and the thigh back.
    """
    return {
        "Pelvis": trunk,
        "Hip": np.subtract(trunk, thigh),
        "Knee": np.subtract(shank, thigh),
        "Ankle": np.subtract(shank, foot),
    }


def reach(body: Pose, side: str, target: ArrayLike, *, elbow_towards: Offset = (0.3, -0.3, -1.0)) -> Angles:
    """Angles of the "L" or "R" arm that put its wrist on `target` (..., 3), or stretch towards it.

    The elbow points as nearly as it can along `elbow_towards`: outwards, ahead and up from the chest.
    """
    upper, lower = (-body.stature * _RIGHT_SIDE[name].offset[2] for name in ("Elbow", "Wrist"))
    aim = np.einsum("...ji,...j->...i", body.rotations["Spine"], np.subtract(target, body[side + "Shoulder"]))
    aim = aim * (1 if side == "R" else -1, 1, 1)  # solve as a right arm; the angles mirror themselves
    distance = np.linalg.norm(aim, axis=-1)
    flexion = np.arccos(np.clip((distance**2 - upper**2 - lower**2) / (2 * upper * lower), -1, 1))
    off_line = np.arctan2(lower * np.sin(flexion), upper + lower * np.cos(flexion))[..., None]
    along = aim / distance[..., None]
    hinge = np.cross(elbow_towards, along)
    hinge /= np.linalg.norm(hinge, axis=-1, keepdims=True)
    up_arm = -along * np.cos(off_line) - np.cross(along, hinge) * np.sin(off_line)
    front = np.cross(up_arm, hinge)
    return {
        f"{side}Shoulder": np.arctan2(-up_arm[..., 1], up_arm[..., 2]),
        f"{side}Shoulder.abduction": -np.arcsin(np.clip(up_arm[..., 0], -1, 1)),
        f"{side}Shoulder.twist": np.arctan2(-front[..., 0], hinge[..., 0]),
        f"{side}Elbow": flexion,
    }


def _sideless(joint: str) -> str:
    return joint[1:] if joint[1:] in _RIGHT_SIDE else joint


def _turned(rotation: np.ndarray, joint: str, angles: Angles) -> np.ndarray:
    """`rotation` followed by the turns of `joint`, signed so that the two sides mirror each other."""
    signs = [
        -1 if joint in _FLEXES_CLOCKWISE else 1,
        -1 if joint.startswith("R") else 1,
        -1 if joint.startswith("L") else 1,
    ]
    for axis, (turn, sign) in enumerate(zip(_TURNS, signs, strict=True)):
        angle = angles.get(joint + turn, angles.get(_sideless(joint) + turn))
        if angle is not None:
            rotation = rotation @ _about(axis, np.multiply(sign, angle))
    return rotation


def _about(axis: int, angle: ArrayLike) -> np.ndarray:
    """Rotation matrices (..., 3, 3) about one coordinate axis."""
    first, second = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.zeros((*np.shape(angle), 3, 3))
    matrix[..., axis, axis] = 1
    matrix[..., first, first] = matrix[..., second, second] = np.cos(angle)
    matrix[..., second, first] = np.sin(angle)
    matrix[..., first, second] = -matrix[..., second, first]
    return matrix
