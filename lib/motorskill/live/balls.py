"""The height of each ball, moment by moment, from a stream of positions or from pictures."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from statistics import median
from typing import NamedTuple

import numpy as np

from motorskill.errors import InputError, listing
from motorskill.live import lsl

UNITS = {"m": 1.0, "meters": 1.0, "metres": 1.0, "cm": 0.01, "mm": 0.001, "millimeters": 0.001, "": 1.0}
MAX_BALLS = 16
MAX_BLOBS = 6  # The most ball-like of a frame: two balls, two hands and some to spare.
FASTEST = 6.0  # Metres a second; a ball that fast would rise 1.8 m.
LOST_AFTER = 0.1  # Seconds without a sighting that end a ball's trail.


class Sighting(NamedTuple):
    """One `ball` at a `height`, of which one unit is `scale` metres."""

    ball: int
    height: float
    scale: float


Moments = Iterator[tuple[float, list[Sighting]]]


@dataclass(frozen=True)
class BallSource:
    """`moments` come as they happen. With `one_ball`, only the second ball of each trial is seen."""

    moments: Moments
    exact_scale: bool
    one_ball: bool


def from_stream(inlet: lsl.Inlet, *, up: str | None = None, scale: float | None = None) -> BallSource:
    """Balls from a stream with x, y and z for each, or x and y, or heights alone.

    `up` is the vertical axis, such as "z" or "-y"; by default the last one. `scale` is the metres
    in one unit, by default from the stream's own unit.
    """
    if inlet.text:
        raise InputError(inlet.name, "It carries text. Choose a stream of ball positions.")
    channels = height_channels(inlet, (up or "").removeprefix("-"))
    unit = inlet.units[channels[0]].casefold()
    if scale is None and unit not in UNITS:
        raise InputError(inlet.name, f'Its unit is "{unit}". Give the metres in one of them with --scale.')
    metres, sign = scale or UNITS[unit], -1 if up and up.startswith("-") else 1
    moments = (
        (time, [Sighting(ball, sign * sample[channel], metres) for ball, channel in enumerate(channels)])
        for time, sample in inlet.samples()
    )
    return BallSource(moments, exact_scale=True, one_ball=len(channels) == 1)


def height_channels(inlet: lsl.Inlet, axis: str) -> list[int]:
    """Where each ball's height is in a sample: by labels such as "Ball1_z", or else by their number."""
    endings = [label.casefold()[-1] for label in inlet.channels]
    if not set(endings) & set("xyz"):
        width = 3 if len(endings) % 3 == 0 else 2 if len(endings) > 2 or axis else 1
        endings = list("xyz"[:width] * len(endings))[: len(endings)]
    axis = axis or max(set(endings) & set("xyz"))
    channels = [place for place, ending in enumerate(endings) if ending == axis or len(endings) == 1]
    if not 0 < len(channels) <= MAX_BALLS:
        problem = f"Its channels ({listing(inlet.channels)}) must hold {axis} for 1 to {MAX_BALLS} balls."
        raise InputError(inlet.name, f"{problem} Check --stream and --up.")
    return channels


def from_frames(
    frames: Iterable[tuple[float, np.ndarray]], *, ball_diameter: float = 0.065, scale: float | None = None
) -> BallSource:
    """Balls seen by a fixed camera. Without `scale`, in metres a pixel, each ball's size gives it."""
    from motorskill.juggling.tracking import BallDetector

    detector = BallDetector()
    blobs = ((time, detector(image, time)[:MAX_BLOBS]) for time, image in frames)
    return BallSource(_follow(blobs, ball_diameter, scale), exact_scale=scale is not None, one_ball=False)


@dataclass
class _Trail:
    ball: int
    time: float
    place: np.ndarray
    velocity: np.ndarray = field(default_factory=lambda: np.zeros(2))
    radii: deque[float] = field(default_factory=lambda: deque(maxlen=9))

    def expected(self, time: float) -> np.ndarray:
        return self.place + self.velocity * (time - self.time)

    def extend(self, time: float, blob: np.ndarray) -> None:
        if time > self.time:
            self.velocity = (blob[:2] - self.place) / (time - self.time)
        self.time, self.place = time, blob[:2]
        self.radii.append(blob[2])


def _follow(frames: Iterable[tuple[float, np.ndarray]], diameter: float, scale: float | None) -> Moments:
    """Give each blob (x, y down, radius) to the trail that expects one nearest to it, or to a new one."""
    trails: list[_Trail] = []
    numbers = count()
    for time, blobs in frames:
        trails = [trail for trail in trails if time - trail.time < LOST_AFTER]
        owners = _nearest(trails, time, blobs, diameter)
        sightings = []
        for place, blob in enumerate(blobs):
            if place not in owners:
                owners[place] = _Trail(next(numbers), time, blob[:2])
                trails.append(owners[place])
            trail = owners[place]
            trail.extend(time, blob)
            sightings.append(Sighting(trail.ball, -blob[1], scale or diameter / 2 / median(trail.radii)))
        yield time, sightings


def _nearest(trails: list[_Trail], time: float, blobs: np.ndarray, diameter: float) -> dict[int, _Trail]:
    """The trail for each blob that has one within reach, closest pairs first."""
    pairs = []
    for trail in trails:
        # A new trail has no velocity yet, so its ball may be anywhere that a throw could take it.
        reach = diameter + (FASTEST * (time - trail.time) if len(trail.radii) == 1 else 0)
        distances = (
            np.linalg.norm(blobs[:, :2] - trail.expected(time), axis=1) * diameter / 2 / median(trail.radii)
        )
        pairs += [
            (len(trail.radii) == 1, far, place, trail) for place, far in enumerate(distances) if far < reach
        ]
    owners: dict[int, _Trail] = {}
    for *_, place, trail in sorted(pairs, key=lambda pair: pair[:2]):
        if place not in owners and all(trail is not other for other in owners.values()):
            owners[place] = trail
    return owners
