"""What one camera can tell about a posture: little, and only while the two stand apart.

MediaPipe gives each person's depth on its own, and blends two people in contact into one skeleton.
So grips and directions are never suggested, and nothing is unless two separate people were found.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from motorskill.judo.keypoints import DEFENSIVE_LEAN, head_level
from motorskill.video.pose import LANDMARKS, Pose

VISIBLE = 0.5
TRUNK = 0.5  # Metres from hips to shoulders: the scale of the picture. The next three are in trunks.
MIN_GAP = 0.4  # Between the two trunks, across the picture. Any closer, the skeletons borrow limbs.
MAX_GAP = 3.0  # Further apart is out of reach: one of the two is probably the referee.
SAME_FLOOR = 0.4  # Feet further apart in height stand at different distances from the camera.
LEAN_DOUBT = 10.0  # Degrees, and
HEAD_DOUBT = 0.07  # metres, around a threshold, within which the picture does not decide.


@dataclass(frozen=True)
class Suggestion:
    """The `levels` that could be seen, and why no more. `trunks` has each person's four corners in pixels."""

    levels: dict[str, str]
    reason: str
    trunks: dict[str, np.ndarray]


def suggest(poses: Sequence[Pose], *, tori_on_left: bool) -> Suggestion:
    """Levels from the poses found in one frame of a level camera."""
    found = [pose for pose in poses if pose.visibility[_rows("shoulder", "hip")].min() > VISIBLE]
    if len(found) != 2:
        return Suggestion({}, "Two separate people were not found. In contact, they are seen as one.", {})
    left, right = sorted(found, key=lambda pose: _middle(pose.pixels, "hip")[0])
    trunk = max(np.linalg.norm(_spine(pose.pixels)) for pose in found)
    if problem := _not_a_pair(left, right, float(trunk)):
        return Suggestion({}, problem, {})
    tori, uke = (left, right) if tori_on_left else (right, left)
    above = (_middle(uke.pixels, "ear") - _middle(tori.pixels, "ear"))[1] * TRUNK / trunk
    heads = {head_level(above - HEAD_DOUBT), head_level(above + HEAD_DOUBT)}
    levels = {
        "head_height": heads.pop() if len(heads) == 1 else None,
        "body_contact": "untouched",
        "tori_upper_body": _lean(tori),
        "uke_upper_body": _lean(uke),
    }
    corners = np.array(_rows("shoulder", "hip"))[[0, 1, 3, 2]]
    return Suggestion(
        {name: level for name, level in levels.items() if level},
        "Check that the outlines are on Tori and Uke. One camera cannot tell grips or directions.",
        {"Tori": tori.pixels[corners], "Uke": uke.pixels[corners]},
    )


def _rows(*joints: str) -> list[int]:
    return [LANDMARKS.index(f"{side}_{joint}") for joint in joints for side in ("left", "right")]


def _middle(points: np.ndarray, joint: str) -> np.ndarray:
    return points[_rows(joint)].mean(axis=0)


def _spine(points: np.ndarray) -> np.ndarray:
    return _middle(points, "shoulder") - _middle(points, "hip")


def _not_a_pair(left: Pose, right: Pose, trunk: float) -> str | None:
    def gap(*joints: str) -> float:
        return (right.pixels[_rows(*joints), 0].min() - left.pixels[_rows(*joints), 0].max()) / trunk

    if gap("shoulder", "hip") < MIN_GAP or gap("ear", "shoulder", "hip", "knee", "ankle") < 0:
        return "The two are too close for one camera to tell apart."
    floors = [pose.pixels[_rows("ankle"), 1].max() for pose in (left, right)]
    if gap("shoulder", "hip") > MAX_GAP or abs(floors[0] - floors[1]) > SAME_FLOOR * trunk:
        return "The two people found do not stand side by side in the picture. One may be the referee."
    return None


def _lean(pose: Pose) -> str | None:
    """The picture misses a lean towards the camera, and depth is a guess: the two must agree."""
    spines = _spine(pose.pixels), _spine(pose.world)
    leans = [np.degrees(np.arccos(-spine[1] / np.linalg.norm(spine))) for spine in spines]  # y is down.
    if max(leans) < DEFENSIVE_LEAN - LEAN_DOUBT:
        return "natural"
    return "defensive" if min(leans) > DEFENSIVE_LEAN + LEAN_DOUBT else None
