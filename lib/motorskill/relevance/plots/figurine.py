"""Make a stick figure of any set of markers: which to join, and from where to look."""

import re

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
TURN, TILT = np.radians(30), np.radians(12)  # A three-quarter view, in which every axis shows.


def _part(name: str) -> str:
    return next((part for part, (pattern, _) in PARTS.items() if re.search(pattern, name.casefold())), "")


def bones(names: list[str], positions: np.ndarray) -> list[tuple[int, int]]:
    """Pairs of markers to join, from their names and their `positions` (poses, markers, axes).

    A marker named after a body part joins the closest marker of the next part towards the trunk, which
    settles left and right. Any other joins its closest marker that keeps its distance, if there is one.
    """
    distance = np.linalg.norm(positions[:, :, None] - positions[:, None], axis=-1)
    length, change = distance.mean(axis=0), distance.std(axis=0)
    cost = length + 3 * change
    parts = np.array([_part(name) for name in names])
    pairs = []
    for marker in np.flatnonzero(parts != ""):
        parent = PARTS[parts[marker]][1]
        while parent and parent not in parts:
            parent = PARTS[parent][1]
        if parent == "trunk" and parts[marker] == "head" or not parent:
            parent = "shoulder" if parts[marker] in ("head", "hip", "knee") else parent
        if len(options := np.flatnonzero(parts == parent)) and parent:
            pairs.append((marker, options[cost[marker, options].argmin()]))
    for girdle in ("shoulder", "hip"):
        across = np.flatnonzero(parts == girdle)
        pairs += zip(across, across[1:], strict=False)
    return [
        (int(a), int(b))
        for a, b in pairs + _rigid_tree(np.where(change < STRETCH * length, cost, np.inf), parts != "")
    ]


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
    """The matrix (axes, 2) that projects onto the page, with the movement's main level direction across it."""
    if len(up) == 2:
        return np.column_stack([1 - np.abs(up), up])
    level = positions.reshape(-1, 3) - np.outer(positions.reshape(-1, 3) @ up, up)
    main = np.linalg.eigh(np.cov(level.T) + 1e-12 * np.diag(1 - np.abs(up)))[1][:, -1]
    main *= np.sign(main[np.abs(main).argmax()])
    right = np.cos(TURN) * main + np.sin(TURN) * np.cross(main, up)
    away = np.cross(up, right)
    return np.column_stack([right, np.cos(TILT) * up + np.sin(TILT) * away])
