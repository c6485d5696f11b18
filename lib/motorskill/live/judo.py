"""Rank judo throws as keypoints or factors arrive over Lab Streaming Layer."""

import math
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass

import numpy as np

from motorskill.errors import InputError, count, listing
from motorskill.io.points import METRES, unit_name
from motorskill.judo.keypoints import AXES, posture_from_keypoints
from motorskill.judo.model import Model
from motorskill.judo.postures import FACTOR_NAMES, VARIABLES, Posture, decode, letters, read_level
from motorskill.judo.skeleton import JOINTS
from motorskill.live import lsl

KEYPOINT_CHANNELS = tuple(
    f"{who}_{joint}_{axis}" for who in ("tori", "uke") for joint in JOINTS for axis in "xyz"
)
UNKNOWN = "unknown"
_HEAD, _ANKLES = JOINTS.index("head"), [JOINTS.index("left_ankle"), JOINTS.index("right_ankle")]
MIN_STANDING = 0.5  # The share of the line from ankles to head that is height: a tilt of 60°.

Decoder = Callable[[Sequence], Posture]


@dataclass(frozen=True)
class Ranking:
    """The groups, likeliest first, from the `seen` variables of one sample; or none, and the `problem`."""

    probabilities: dict[str, float]
    seen: int = 0
    problem: str = ""


def rank(model: Model, read: Decoder, sample: Sequence) -> Ranking:
    """One sample's ranking. A bad sample has none, and does not end the run."""
    try:
        posture = read(sample)
    except InputError as error:
        return Ranking({}, problem=f"{error.source}: {error.problems[0]}")
    seen = sum(level is not None for level in posture.values())
    return Ranking(model.rank(posture), seen) if seen else Ranking({}, problem="No pair is seen.")


def run(
    model: Model,
    source: lsl.Inlet,
    read: Decoder,
    *,
    name: str = "Judo",
    network: bool = False,
) -> Generator[Ranking, None, None]:
    """Publish and yield each sample's ranking, under that sample's time stamp.

    The stream `name` has each group's probability and the number of variables seen. The marker
    stream "`name` ranking" has the groups in order, whenever that changes.
    """
    channels = [*model.groups, "seen"]
    with (
        lsl.outlet(name, "Probabilities", channels, rate=source.rate, network=network) as numbers,
        lsl.outlet(f"{name} ranking", "Markers", ["ranking"], text=True, network=network) as markers,
    ):
        yield Ranking({}, problem="Waiting for the first sample.")
        announced = None
        for stamp, sample in source.samples(patience=math.inf):
            ranking = rank(model, read, sample)
            shares = [ranking.probabilities.get(group, math.nan) for group in model.groups]
            numbers.push_sample([*shares, ranking.seen], stamp)
            order = ",".join(ranking.probabilities) or UNKNOWN
            if order != announced:
                markers.push_sample([order], stamp)
            announced = order if markers.have_consumers() else None  # So a late listener hears it too.
            yield ranking


def decoder(
    source: lsl.Inlet, *, up: str = "z", unit: str | None = None, left_handed: bool = False
) -> Decoder:
    """How to read a stream's samples, from its channels' labels or, if it has none, their number."""
    if source.text:
        names = [variable.name for variable in VARIABLES]
        if places := _places(source, names):
            return lambda sample: {names[to]: read_level(names[to], sample[at]) for to, at in places.items()}
    elif places := _places(source, FACTOR_NAMES):
        return lambda sample: decode(_gathered(sample, places, len(FACTOR_NAMES)))
    elif places := _places(source, KEYPOINT_CHANNELS):
        scale = np.full(3, _metres(source, unit, places))
        if left_handed:
            scale["xyz".index(up[-1]) - 1] *= -1  # Reversing a level axis makes them right-handed.
        size = len(KEYPOINT_CHANNELS)
        return lambda sample: _standing_pair(_gathered(sample, places, size).reshape(2, -1, 3) * scale, up)
    raise InputError(
        source.name,
        f"It has {count(len(source.channels), 'channel')} ({listing(source.channels, limit=4)}). "
        f"Send keypoints labelled like {KEYPOINT_CHANNELS[3]}, the 49 factors as numbers, "
        "or the 16 variables as text.",
    )


def _places(source: lsl.Inlet, names: Sequence[str]) -> dict[int, int]:
    """For each of `names` that the stream has, its channel."""
    if source.channels == [str(number + 1) for number in range(len(names))]:
        return {place: place for place in range(len(names))}
    channels = {letters(label): place for place, label in enumerate(source.channels)}
    return {place: channels[letters(name)] for place, name in enumerate(names) if letters(name) in channels}


def _gathered(sample: Sequence, places: dict[int, int], size: int) -> np.ndarray:
    values = np.full(size, np.nan)
    values[list(places)] = [sample[channel] for channel in places.values()]
    return values


def _metres(source: lsl.Inlet, unit: str | None, places: dict[int, int]) -> float:
    stated = unit_name(unit or source.units[next(iter(places.values()))] or "m")
    if stated not in METRES:
        problem = f'Its keypoints are in "{stated}". They must be lengths in 3D; if they are, give --unit.'
        raise InputError(source.name, problem)
    return METRES[stated]


def _standing_pair(people: np.ndarray, up: str) -> Posture:
    """The posture, unless one of the two lies on the mat, as both would seem to with the wrong `up`."""
    people[~people.any(axis=-1) | ~np.isfinite(people).all(axis=-1)] = (
        np.nan
    )  # Lost points come as zeros too.
    posture = posture_from_keypoints(people[0], people[1], up=up)
    lines = people[:, _HEAD] - people[:, _ANKLES].mean(axis=1)
    if (lines @ AXES[up] < MIN_STANDING * np.linalg.norm(lines, axis=1)).any():
        raise InputError("keypoints", f"The two are not both standing. If they are, --up is not {up}.")
    return posture
