"""Look for a ball that falls on from where it seemed to be caught.

A fumbled ball is seen briefly, blurred and in front of the legs, so it often makes no arc of its
own. But its gravity is known, and then any two sightings give its whole path.
"""

from dataclasses import dataclass

import numpy as np

from motorskill.juggling.tracking.candidates import Candidates
from motorskill.juggling.tracking.selection import SIZE_RATIO

LONGEST = 1.0  # Seconds, at true speed, from the fumble to the last sighting that is used.
HELD = 0.3  # Seconds for which the ball may stay in the hand first.
LEAST_DROP = 4.0  # Radii of free fall that give the least speed, which no sinking hand keeps up.
DEEPEST = 16.0  # Radii below the hands to which a fall is followed: about the knees.
LEAST_CLARITY = 0.45
COLOUR_DISTANCE = 1.2  # Wide, as blur mixes in what lies behind.
LEAST_SIGHTINGS = 3
LEAST_SHARE = 0.7  # Of the frames in which it should be seen.
NEAR = 0.8  # Radii from the path.


@dataclass(frozen=True)
class Catch:
    """Where and when a flight ended, and how that ball falls. `slowness` is the playback's."""

    time: float
    place: np.ndarray
    gravity: float
    radius: float
    colour: np.ndarray
    slowness: float


def fall_from(
    catch: Catch, found: Candidates, free: np.ndarray, *, below: float, reach: float
) -> tuple[float, list[tuple[int, int]]] | None:
    """The fall that starts nearest to a catch: that distance, and the frame and slot of each sighting.

    Only candidates that are `free` (frame, slot) and lower than `below` count. The ball must pass
    `reach` further down, or else leave the picture.
    """
    frames = np.arange(*np.searchsorted(found.time, catch.time + catch.slowness * np.array([0, LONGEST])))
    elapsed, places = found.time[frames] - catch.time, found.place[frames]
    row, slot = np.nonzero(free[frames] & _is_like(catch, found, frames) & (places[..., 1] > below))
    # With gravity taken out, a fall is a straight line.
    sag = np.outer(catch.gravity * elapsed**2 / 2, (0, 1))
    straight = places[row, slot] - sag[row]
    first, second = np.nonzero((row[:, None] < row) & (row <= row[:, None] + 2))
    velocity = (straight[second] - straight[first]) / (elapsed[row[second]] - elapsed[row[first]])[:, None]
    speed = velocity[:, 1] + catch.gravity * elapsed[row[second]]
    fast = speed > np.sqrt(2 * catch.gravity * LEAST_DROP * catch.radius)
    # A fumble sends a ball neither far up nor far aside.
    gentle = velocity[:, 0] ** 2 + velocity[:, 1].clip(max=0) ** 2 < 1.5 * catch.gravity * reach
    first, velocity = first[fast & gentle], velocity[fast & gentle]
    paths = straight[first, None] + velocity[:, None] * (elapsed - elapsed[row[first], None])[..., None] + sag
    starts = np.linalg.norm(paths - catch.place, axis=-1).min(
        axis=1, initial=np.inf, where=elapsed < HELD * catch.slowness
    )
    falls = []
    for path, start in zip(paths[starts < reach / 2], starts[starts < reach / 2], strict=True):
        sinking = np.arange(len(path)) > path[:, 1].argmin()
        low = sinking & (path[:, 1] > below) & (path[:, 1] < below + DEEPEST * catch.radius)
        due = low & _in_picture(path + found.camera[frames], found, catch.radius)
        hit = due[row] & (np.linalg.norm(places[row, slot] - path[row], axis=1) < NEAR * catch.radius)
        seen = np.unique(row[hit])
        clear = due & (path[:, 1] > below + reach / 2)  # Any higher, it may merge with the hand.
        if (
            len(seen) >= max(LEAST_SIGHTINGS, LEAST_SHARE * clear.sum())
            and path[low, 1].max() > below + reach
        ):
            falls.append((float(start), list(zip(frames[row[hit]], slot[hit], strict=True))))
    return min(falls, key=lambda fall: fall[0], default=None)


def _is_like(catch: Catch, found: Candidates, frames: np.ndarray) -> np.ndarray:
    """Which candidates (frame, slot) have about the ball's size and colour."""
    sized = np.abs(np.log(found.radius[frames] / catch.radius)) < np.log(SIZE_RATIO)
    coloured = np.linalg.norm(found.colour[frames] - catch.colour, axis=-1) < COLOUR_DISTANCE
    return sized & coloured & (found.clarity[frames] > LEAST_CLARITY)


def _in_picture(pixels: np.ndarray, found: Candidates, radius: float) -> np.ndarray:
    if found.size is None:
        return np.ones(len(pixels), bool)
    return np.all((pixels > radius) & (pixels < np.subtract(found.size, radius)), axis=1)
