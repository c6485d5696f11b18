"""Follow each ball through a whole run, including the time that it spends in a hand.

In the hand a ball is half hidden and follows no law. Its path starts as a plain scoop from the
catch to the next throw, and is then drawn towards the candidates nearby, ball or hand.
"""

import numpy as np

from motorskill.juggling.tracking.candidates import Candidates
from motorskill.juggling.tracking.throws import Throw

# Flight times that a hand may take to speed a ball up or slow it down. The well supported are averaged.
SCOOPS = (0.1, 0.2, 0.3, 0.45)
CHOOSINESS = 12  # The power of a path's support that gives its weight.
UNSEEN_SCOOP = 1.0  # Below the picture, a ball flies on for a while before it is caught.
GIVE = 0.5  # The share of its speed that a ball keeps when caught.
SMOOTHING = 0.05  # Flight times.
REACHES = (3.0, 2.0)  # Radii within which candidates pull on the path, in each round.
HAND = 0.1  # How much a candidate of another colour counts: it may be the hand around the ball.
TINT = 1.0  # A squared colour distance, wide because fingers mix their colour in.
STIFFNESS = 0.25  # The pull below which the plain scoop prevails.
LONGEST = 3.0  # Flight times, before a first throw or after a last catch, for which it is followed.

End = tuple[Throw, int]  # A throw, and which end of it: its release (0) or its catch (-1).


def ball_paths(run: list[Throw], found: Candidates, frames: slice) -> np.ndarray:
    """The places (frame, ball, 2) of the run's balls, y down. A dropped ball is NaN from then on."""
    time = found.time[frames]
    paths = np.full((len(time), max(throw.ball for throw in run), 2), np.nan)
    aloft = paths.copy()
    for throw in run:
        span = slice(*np.searchsorted(time, [throw.start, throw.end + 1e-9]))
        aloft[span, throw.ball - 1] = throw.at(time[span])
    for ball in range(paths.shape[1]):
        own = [throw for throw in run if throw.ball == ball + 1]
        for caught, thrown in zip([None, *own], [*own, None], strict=True):
            ends = [(throw, end) for throw, end in [(caught, -1), (thrown, 0)] if throw]
            times = [caught.end if caught else -np.inf, thrown.start if thrown else np.inf]
            held = np.arange(*np.searchsorted(time, times))
            if ends and len(held) and (caught is None or caught.caught):
                paths[held, ball] = _carry(ends, found, held + frames.start, aloft[held])
    return np.where(np.isnan(aloft), paths, aloft)


def _carry(ends: list[End], found: Candidates, frames: np.ndarray, aloft: np.ndarray) -> np.ndarray:
    """The path (frame, 2) between a catch and a throw, or on one side of either."""
    like, time = ends[0][0], found.time[frames]
    flight_time = like.end - like.start
    since = np.abs(time[:, None] - [throw.times[end] for throw, end in ends]).min(axis=1)
    if not like.hands_seen:
        return _scoop(time, ends, UNSEEN_SCOOP * flight_time)
    paths = np.array([_scoop(time, ends, scoop * flight_time) for scoop in SCOOPS])
    near = since < LONGEST * flight_time
    frames, time, places = frames[near], time[near], found.place[frames[near]]
    flying = (np.linalg.norm(places[:, :, None] - aloft[near, None], axis=-1) < 1.5 * like.radius).any(
        axis=-1
    )
    likeness = HAND + np.exp(-((found.colour[frames] - like.colour) ** 2).sum(axis=-1) / TINT)
    appeal = np.nan_to_num(found.clarity[frames] ** 2 * likeness * ~flying)
    width = max(SMOOTHING * flight_time, 0.6 * found.interval)
    blend = np.exp(-(((time[:, None] - time) / width) ** 2) / 2)
    stiffness = STIFFNESS + 0.3 * np.exp(-((since[near] / width) ** 2) / 2)  # The ends are known.
    support = np.zeros(len(paths))
    for reach in REACHES:
        offsets = np.nan_to_num(places - paths[:, near, None])  # (scoop, frame, slot, 2)
        pull = appeal * np.exp(-(offsets**2).sum(axis=-1) / (reach * like.radius) ** 2 / 2)
        pull *= pull == pull.max(axis=-1, keepdims=True)
        total = pull.sum(axis=-1, keepdims=True)
        paths[:, near] += (
            blend @ (pull[..., None] * offsets).sum(axis=2) / (blend @ total + stiffness[:, None])
        )
        support += total.sum(axis=(1, 2))
    weights = (support / max(support.max(), 1e-9) + 1e-9) ** CHOOSINESS
    return np.average(paths, axis=0, weights=weights)


def _scoop(time: np.ndarray, ends: list[End], stroke: float) -> np.ndarray:
    """A line from the catch to the throw, which sags after the one and before the other."""
    moments = [throw.times[end] for throw, end in ends]
    places = np.array([throw.places[end] for throw, end in ends])
    path = np.column_stack([np.interp(time, moments, axis) for axis in places.T])
    for throw, end in ends:
        elapsed = time - throw.times[end]
        velocity = np.gradient(throw.places, throw.times, axis=0)[end] * (
            GIVE if end and throw.hands_seen else 1
        )
        fade = 1 - (elapsed / np.ptp(moments)) ** 2 if len(ends) == 2 else 1
        path += np.outer(elapsed * np.exp(-np.abs(elapsed) / stroke) * fade, velocity)
    return path
