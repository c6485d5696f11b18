"""A posture from the 3D keypoints of two people. What they cannot tell is None.

Points are joint centres in metres. The two angles are the paper's; it gives no distances, so those
here come from the size of an adult. `docs/judo-coding.md` lists every rule.
"""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from motorskill.errors import InputError, listing
from motorskill.judo.postures import BY_NAME
from motorskill.judo.skeleton import RADII, SIDES, Skeleton, between, unit

DEFENSIVE_LEAN = 45.0  # Degrees from the vertical.
FRONT_ANGLE = 30.0  # Degrees to either side.
HEAD_HEIGHT = 0.23  # Chin to crown: head centres this far apart put one chin above the other crown.
CONTACT_GAP = 0.03  # Between the trunks' surfaces: two jackets.
GRIP_GAP = 0.10  # From the palm to the opponent's surface: a fistful of jacket.
FREE_GAP = 0.15  # A jacket can be pulled this far out, so only a hand further off surely holds nothing.
CLASP = 0.12  # Hands this close hold each other, or one the other's wrist: no telling who grips.
CROSS_MARGIN = 0.05  # A grip this near the spine or breastbone is on neither half.
INSIDE_MARGIN = 0.03  # An arm is nearer the centre, or lower, only by more than this.
ARMS_MEET = 0.25  # Arms further apart do not contest the inside, unless the hand has a grip.
ARMS_BLEND = 0.10  # Hooked arms wrap round each other, so the closest point alone would mislead.
MERGED = 0.10  # Two trunks cannot lie this close all along: they are one person, found twice.
MIN_LENGTH = 0.03  # A shorter line, seen from above, has no direction.
AXES = {"x": (1, 0, 0), "y": (0, 1, 0), "z": (0, 0, 1), "-x": (-1, 0, 0), "-y": (0, -1, 0), "-z": (0, 0, -1)}

Keypoints = Mapping[str, ArrayLike] | np.ndarray


def posture_from_keypoints(tori: Keypoints, uke: Keypoints, *, up: str = "z") -> dict[str, str | None]:
    """The 16 variables for one frame, in right-handed axes of which `up` is vertical.

    Each person is a mapping from the names in `JOINTS` to points, or an array (joints, 3) in that
    order. A joint may be missing or NaN.
    """
    if up not in AXES:
        raise InputError("up", f'"{up}" is not an axis. Choose from {listing(AXES, last="or")}.')
    vertical = np.array(AXES[up], dtype=float)
    bodies = {"tori": Skeleton.of(tori, "tori"), "uke": Skeleton.of(uke, "uke")}
    posture: dict[str, str | None] = dict.fromkeys(BY_NAME)
    if np.linalg.norm(bodies["tori"].spine - bodies["uke"].spine, axis=1).max() < MERGED:
        return posture
    posture["head_height"] = head_level(float((bodies["tori"]["head"] - bodies["uke"]["head"]) @ vertical))
    posture["body_contact"] = _contact(bodies["tori"], bodies["uke"])
    for who, other in (("tori", "uke"), ("uke", "tori")):
        me, opponent = bodies[who], bodies[other]
        posture[f"{who}_upper_body"] = lean_level(me.spine[1] - me.spine[0], vertical)
        posture[f"{who}_shoulders"] = _direction(me, "shoulder", opponent.navel, vertical)
        posture[f"{who}_legs"] = _direction(me, "ankle", opponent.navel, vertical)
        for side in SIDES:
            grip = posture[f"{who}_{side}_arm"] = _grip(me, side, opponent)
            posture[f"{who}_{side}_arm_place"] = _place(me, side, opponent, grip, vertical)
    return posture


def head_level(tori_above_uke: float) -> str | None:
    """Head height, from the difference in metres."""
    if math.isnan(tori_above_uke):
        return None
    if abs(tori_above_uke) <= HEAD_HEIGHT:
        return "no difference"
    return "tori higher" if tori_above_uke > 0 else "tori lower"


def lean_level(trunk: np.ndarray, vertical: np.ndarray) -> str | None:
    """Natural or defensive, from the vector between the hips' and the shoulders' midpoints."""
    cosine = unit(trunk) @ vertical
    if math.isnan(cosine):
        return None
    return "natural" if cosine > math.cos(math.radians(DEFENSIVE_LEAN)) else "defensive"


def _contact(tori: Skeleton, uke: Skeleton) -> str | None:
    gap = between(tori.points["trunk"], uke.points["trunk"])[1].min() - 2 * RADII["trunk"]
    return None if math.isnan(gap) else "touched" if gap < CONTACT_GAP else "untouched"


def _direction(me: Skeleton, joint: str, target: np.ndarray, vertical: np.ndarray) -> str | None:
    """Where `target` lies, seen from above, against the way that a pair of joints faces."""
    left, right = me[f"left_{joint}"], me[f"right_{joint}"]
    across, towards = (
        line - (line @ vertical) * vertical for line in (right - left, target - (left + right) / 2)
    )
    if not (np.linalg.norm(across) > MIN_LENGTH and np.linalg.norm(towards) > MIN_LENGTH):
        return None
    if joint == "ankle" and across @ (me["right_hip"] - me["left_hip"]) < 0:
        across = -across  # With the feet crossed, forward is still the side that the hips face.
    to_right, ahead = towards @ across, np.linalg.det([vertical, across, towards])
    angle = math.degrees(math.atan2(to_right, ahead))
    return "front" if abs(angle) < FRONT_ANGLE else "right" if angle > 0 else "left"


def _grip(me: Skeleton, side: str, opponent: Skeleton) -> str | None:
    """What a hand holds: the part of the opponent whose surface is nearest the palm."""
    palm = me.palms[side]
    gaps = opponent.gaps(palm)
    if any(math.isnan(gap) for part, gap in gaps.items() if part != "legs"):
        return None
    part = min((part for part in gaps if not math.isnan(gaps[part])), key=gaps.__getitem__)
    if gaps[part] > FREE_GAP:
        return "no effect"
    clasped = any(np.linalg.norm(palm - theirs) < CLASP for theirs in opponent.palms.values())
    if gaps[part] > GRIP_GAP or part == "legs" or (clasped and part in SIDES):
        return None
    if part in SIDES:
        return "reverse" if part == side else "arm"
    to_right, ahead = opponent.on_trunk(palm)
    if to_right * SIDES[side] > CROSS_MARGIN:
        return "reverse"
    return "front" if ahead > 0 else "back"


def _place(me: Skeleton, side: str, opponent: Skeleton, grip: str | None, vertical: np.ndarray) -> str | None:
    """Inside or outside: an arm against the opponent's facing arm, along where they come close."""
    facing = "left" if side == "right" else "right"
    offsets, distances = between(me.points[side], opponent.points[facing])
    distance = distances.min()
    weights = np.exp((distance - distances) / ARMS_BLEND)
    offset = weights @ offsets / weights.sum()
    towards_centre = -SIDES[facing] * offset @ opponent.rightwards
    if math.isnan(distance + towards_centre):
        return None
    if distance > ARMS_MEET and grip == "no effect":
        return "outside"
    if max(towards_centre, -offset @ vertical) <= INSIDE_MARGIN:
        return "outside"
    return None if distance > ARMS_MEET and grip is None else "inside"
