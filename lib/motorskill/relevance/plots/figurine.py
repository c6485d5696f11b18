"""Make a stick figure of any set of markers: which to join, and from where to look."""

import re
from itertools import pairwise

import numpy as np

# Each body part: what its markers are commonly called, and the part that it hangs from.
PARTS = {
    "finger": (r"thumb|index|finger|pinky|[lr]fin", "hand"),
    "hand": (r"hand", "wrist"),
    "wrist": (r"wrist|[lr]wr", "elbow"),
    "elbow": (r"elb", "shoulder"),
    "shoulder": (r"shoulder|[lr]sho|acrom", "neck"),
    "head": (r"head|nose|eye|ear$|[fb]hd", "neck"),
    "neck": (r"neck|c7|clav|stern|strn|chest|thorax", "trunk"),
    "toe": (r"toe|foot|hee", "ankle"),
    "ankle": (r"ank|malle", "knee"),
    "knee": (r"kne", "hip"),
    "hip": (r"hip|[ap]si|troch", "trunk"),
    "trunk": (r"navel|pelvis|sacr|spine|trunk|waist|^com$", ""),
}
STRETCH = 0.1  # Two unnamed markers are joined only if their distance varies by less than this share.
THIGH = 0.45  # Of the way from knee to shoulder.
NECK = 0.36  # From shoulder to the middle of the head, in trunk lengths.
UPRIGHT = 0.5  # The cosine of the most that a trunk may lean.
TURN, TILT = np.radians(30), np.radians(12)  # A three-quarter view, in which every axis shows.


def part(name: str) -> str:
    """The body part that a marker's name suggests, if any."""
    return next((key for key, (pattern, _) in PARTS.items() if re.search(pattern, name.casefold())), "")


def sketch(names: list[str], positions: np.ndarray, up: np.ndarray) -> dict[str, np.ndarray]:
    """Paths (poses, axes) for a pelvis and a head where no marker shows one, if the rest is an upright body.

    They are only for drawing: without them, shoulders joined to knees look like a tripod.
    """
    parts = np.array([part(name) for name in names])
    place = {name: positions[:, parts == name].mean(axis=1) for name in set(parts)}
    base = next((name for name in ("hip", "trunk", "knee") if name in place), None)
    if "shoulder" not in place or base is None:
        return {}
    pelvis = place[base] + (base == "knee") * THIGH * (place["shoulder"] - place[base])
    trunk = place["shoulder"] - pelvis
    if np.mean(trunk @ up / np.linalg.norm(trunk, axis=1).clip(min=1e-12)) < UPRIGHT:
        return {}
    added = {"head": place["shoulder"] + NECK * trunk} if "head" not in place else {}
    return added | ({"pelvis": pelvis} if base == "knee" else {})


def bones(names: list[str], positions: np.ndarray) -> np.ndarray:
    """Pairs (bones, 2) of markers to join, from their names and their `positions` (poses, markers, axes).

    A marker named after a body part joins the closest marker of the next part towards the trunk, which
    settles left and right. Any other joins its closest marker that keeps its distance, if there is one.
    """
    distance = np.linalg.norm(positions[:, :, None] - positions[:, None], axis=-1)
    length, change = distance.mean(axis=0), distance.std(axis=0)
    cost = length + 3 * change  # Markers on one limb keep their distance, which tells more than being near.
    parts = np.array([part(name) for name in names])
    pairs = []
    for marker, name in enumerate(parts):
        if parent := _parent(name, set(parts)):
            options = np.flatnonzero(parts == parent)
            pairs.append((marker, options[cost[marker, options].argmin()]))
    for girdle in ("shoulder", "hip"):
        pairs += pairwise(np.flatnonzero(parts == girdle))
    pairs += _rigid_tree(np.where(change < STRETCH * length, cost, np.inf), parts != "")
    return np.array(pairs, dtype=int).reshape(-1, 2)


def _parent(name: str, present: set[str]) -> str:
    """The next part towards the trunk that has a marker. Shoulders stand in for a missing trunk."""
    if name == "head" and "neck" not in present:
        return ""
    if name == "hip" and "trunk" not in present and "shoulder" in present:
        return "shoulder"
    parent = PARTS[name][1] if name else ""
    while parent and parent not in present:
        parent = PARTS[parent][1]
    return parent


def _rigid_tree(cost: np.ndarray, joined: np.ndarray) -> list[tuple[int, int]]:
    """Grow the cheapest tree outwards from the markers already `joined`, by Prim's rule."""
    pairs = []
    joined = joined.copy()
    while not joined.all():
        open_links = np.where(joined[:, None] & ~joined, cost, np.inf)
        inside, outside = np.unravel_index(open_links.argmin(), cost.shape)
        if np.isfinite(open_links[inside, outside]):
            pairs.append((int(inside), int(outside)))
        else:
            outside = np.argmin(joined)
        joined[outside] = True
    return pairs


def upward(up: str | None, axes: list[str], positions: np.ndarray, *, pixels: bool) -> np.ndarray:
    """The unit vector that points up: as stated, or else along the pose's longest side.

    Pixels count downwards. Otherwise the floor is taken to be near 0, so the body is on the positive side.
    """
    if up and up[-1] in axes:
        return np.eye(len(axes))[axes.index(up[-1])] * (-1 if up.startswith("-") else 1)
    if len(axes) == 2:
        return np.array([0.0, -1.0 if pixels else 1.0])
    extent = np.ptp(positions, axis=1).mean(axis=0)[1:]  # No lab points x upwards.
    return np.eye(3)[1 if extent[0] > extent[1] else 2]


def view(up: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """The matrix (axes, 2) that projects onto the page, with the main level movement across it."""
    if len(up) == 2:
        return np.column_stack([1 - np.abs(up), up])
    level = positions - (positions @ up)[..., None] * up
    travel, shape = (
        np.cov((level - level.mean(axis=axis, keepdims=True)).reshape(-1, 3).T) for axis in (0, 1)
    )
    main = np.linalg.eigh(travel + 0.1 * shape + 1e-12 * np.diag(1 - np.abs(up)))[1][:, -1]
    if np.sum((positions[-1] - positions[0]) @ main) < 0:  # The movement runs from left to right.
        main = -main
    right = np.cos(TURN) * main + np.sin(TURN) * np.cross(main, up)
    away = np.cross(up, right)
    return np.column_stack([right, np.cos(TILT) * up + np.sin(TILT) * away])
