"""One person's keypoints, fleshed out so that distances to the body's surface can be taken."""

from collections.abc import Mapping
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from motorskill.errors import InputError, listing

#: Each side's sign along a person's own left-to-right axis.
SIDES = {"left": -1, "right": 1}
_PAIRED = ("shoulder", "elbow", "wrist", "hip", "ankle", "knee", "hand")
#: `head` is the centre of the head and `hand` the palm. The last five are optional.
JOINTS = ("head", *(f"{side}_{joint}" for joint in _PAIRED for side in SIDES), "navel")
_ROWS = {joint: row for row, joint in enumerate(JOINTS)}

#: Metres of flesh around each part. An arm is named by its side.
RADII = {"trunk": 0.11, "neck": 0.07, "left": 0.045, "right": 0.045, "legs": 0.07}
TRUNK_LENGTHS = (0.15, 1.0)  # Metres from hips to shoulders: a small child's, and more than anyone's.
NAVEL = 0.25  # The share of the way from the hips to the shoulders, where no navel is given.
PALM = 0.07  # Metres beyond the wrist, where no hand is given.
HEAD = 1.4  # The share of the way from the hips to the shoulders, where no head is given.
_ALONG = np.linspace(0, 1, 13)[:, None]  # Points a few centimetres apart along a limb.
# Three lines up the trunk. With its radius, they make it half as wide again as it is deep.
_ACROSS = np.array([0.3, 0.5, 0.7])[:, None, None]


def unit(vector: np.ndarray) -> np.ndarray:
    """`vector` at length 1, or NaN if it has no direction."""
    return vector / (np.sqrt(vector @ vector) or np.nan)


def between(these: np.ndarray, those: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The vectors from each of those points to each of these, and their lengths."""
    offsets = (these[:, None] - those).reshape(-1, 3)
    return offsets, np.sqrt(np.einsum("ij,ij->i", offsets, offsets))


def _line(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    return start + _ALONG * (end - start)


def _or(point: np.ndarray, estimate: np.ndarray) -> np.ndarray:
    return estimate if np.isnan(point).any() else point


class Skeleton:
    """Each part of the body is the space within its radius of its `points`."""

    def __init__(self, joints: np.ndarray) -> None:
        self._joints = joints
        left, right = (_line(self[f"{side}_hip"], self[f"{side}_shoulder"]) for side in SIDES)
        hips, shoulders = self.spine = (left[[0, -1]] + right[[0, -1]]) / 2
        self.navel = _or(self["navel"], hips + NAVEL * (shoulders - hips))
        self.rightwards = unit(self["right_shoulder"] - self["left_shoulder"])
        self._sides = left, right
        self.points = {
            "trunk": (left + _ACROSS * (right - left)).reshape(-1, 3),
            "neck": _line(shoulders, _or(self["head"], hips + HEAD * (shoulders - hips))),
        }
        self.palms, legs = {}, []
        for side in SIDES:
            shoulder, elbow, wrist, hip, ankle, knee, hand = (self[f"{side}_{joint}"] for joint in _PAIRED)
            self.palms[side] = _or(hand, wrist + PALM * unit(wrist - elbow))
            self.points[side] = np.concatenate([_line(shoulder, elbow), _line(elbow, wrist)])
            knee = _or(knee, (hip + ankle) / 2)
            legs += [_line(hip, knee)[4:], _line(knee, ankle)]  # The top of a thigh is under the jacket.
        self.points["legs"] = np.concatenate(legs)

    @classmethod
    def of(cls, keypoints: Mapping[str, ArrayLike] | np.ndarray, who: str) -> Self:
        """Check one person's keypoints, given by name or as an array in the order of `JOINTS`."""
        if isinstance(keypoints, Mapping):
            if keypoints and not _ROWS.keys() & keypoints.keys():
                raise InputError(
                    who, f"None of these names is a joint. Use {listing(JOINTS, limit=len(JOINTS))}."
                )
            rows = [np.asarray(keypoints.get(joint, [np.nan] * 3), dtype=float) for joint in JOINTS]
        else:
            rows = list(np.asarray(keypoints, dtype=float))
        if len(rows) != len(JOINTS) or any(row.shape != (3,) for row in rows):
            raise InputError(who, f"Give x, y and z for each joint: by name, or as {len(JOINTS)} rows.")
        skeleton = cls(np.where(np.isfinite(rows).all(axis=1, keepdims=True), rows, np.nan))
        length = np.linalg.norm(skeleton.spine[1] - skeleton.spine[0])
        if length < TRUNK_LENGTHS[0] or length > TRUNK_LENGTHS[1]:
            raise InputError(who, f"The trunk is {length:.3g} m long. Give keypoints in metres.")
        return skeleton

    def __getitem__(self, joint: str) -> np.ndarray:
        return self._joints[_ROWS[joint]]

    def gaps(self, point: np.ndarray) -> dict[str, float]:
        """The distance from `point` to the surface of each part; NaN for a part that is not all known."""
        return {part: between(point[None], self.points[part])[1].min() - RADII[part] for part in RADII}

    def on_trunk(self, point: np.ndarray) -> tuple[float, float]:
        """How far `point` is to the right of the spine and ahead of it, allowing for the trunk's twist."""
        left, right = self._sides
        offsets, distances = between(point[None], (left + right) / 2)
        level = distances.argmin()
        rightwards, upwards = unit(right[level] - left[level]), unit(self.spine[1] - self.spine[0])
        return float(offsets[level] @ rightwards), float(np.linalg.det([upwards, rightwards, offsets[level]]))
