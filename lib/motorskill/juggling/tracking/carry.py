"""Follow each ball through a whole run, including the time that it spends in a hand.

In the hand a ball is half hidden and follows no law. Its path starts as a plain scoop from the
catch to the next throw, and is then drawn towards the candidates nearby, ball or hand.
"""

import numpy as np

from motorskill.juggling.tracking.candidates import Candidates
from motorskill.juggling.tracking.throws import Throw

SCOOP = 0.15  # Flight times that a hand takes to speed a ball up or slow it down.
GIVE = 0.4  # The share of its speed that a ball keeps when caught.
SMOOTHING = 0.05  # Flight times.
REACHES = (4.0, 2.5, 1.5)  # Radii within which candidates pull on the path, in each round.
LONGEST = 3.0  # Flight times, before a first throw or after a last catch, for which it is followed.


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
            if caught and not caught.caught:
                continue
            span = slice(
                *np.searchsorted(
                    time, [caught.end if caught else -np.inf, thrown.start if thrown else np.inf]
                )
            )
            if span.stop > span.start:
                paths[span, ball] = _carry(
                    caught, thrown, found, np.arange(span.start, span.stop) + frames.start, aloft[span]
                )
    return np.where(np.isnan(aloft), paths, aloft)


def _carry(
    caught: Throw | None, thrown: Throw | None, found: Candidates, frames: np.ndarray, aloft: np.ndarray
) -> np.ndarray:
    ends = [(throw, end) for throw, end in [(caught, -1), (thrown, 0)] if throw]
    time, like = found.time[frames], ends[0][0]
    flight_time = like.end - like.start
    fixed = np.array([throw.times[end] for throw, end in ends])
    path = _scoop(time, ends, flight_time)
    near = np.abs(time[:, None] - fixed).min(axis=1) < LONGEST * flight_time
    frames, time, places = frames[near], time[near], found.place[frames[near]]
    flying = (np.linalg.norm(places[:, :, None] - aloft[near, None], axis=-1) < 1.5 * like.radius).any(
        axis=-1
    )
    likeness = 0.1 + np.exp(-((found.colour[frames] - like.colour) ** 2).sum(axis=-1) / 0.3)
    appeal = np.nan_to_num(found.clarity[frames] ** 2 * likeness * ~flying)
    width = max(SMOOTHING * flight_time, 0.6 * found.interval)
    blend = np.exp(-(((time[:, None] - time) / width) ** 2) / 2)
    anchor = np.exp(-(((time[:, None] - fixed) / width) ** 2) / 2).sum(axis=1)
    for reach in REACHES:
        offsets = np.nan_to_num(places - path[near, None])
        pull = appeal * np.exp(-(offsets**2).sum(axis=-1) / (reach * like.radius) ** 2 / 2)
        rows, best = np.arange(len(frames)), pull.argmax(axis=1)
        weights = blend * pull[rows, best]
        path[near] += weights @ offsets[rows, best] / (weights.sum(axis=1) + 0.3 * anchor + 0.02)[:, None]
    return path


def _scoop(time: np.ndarray, ends: list[tuple[Throw, int]], flight_time: float) -> np.ndarray:
    """A line from the catch to the throw, which sags after the one and before the other."""
    moments = [throw.times[end] for throw, end in ends]
    places = np.array([throw.places[end] for throw, end in ends])
    path = np.column_stack([np.interp(time, moments, axis) for axis in places.T])
    for throw, end in ends:
        elapsed = time - throw.times[end]
        velocity = np.gradient(throw.places, throw.times, axis=0)[end] * (GIVE if end else 1)
        fade = 1 - (elapsed / np.ptp(moments)) ** 2 if len(ends) == 2 else 1
        path += np.outer(elapsed * np.exp(-np.abs(elapsed) / (SCOOP * flight_time)) * fade, velocity)
    return path
