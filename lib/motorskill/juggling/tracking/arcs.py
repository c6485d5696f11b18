"""Link candidates into arcs: stretches of motion with a steady downward acceleration.

Every three candidates that could be a ball in flight start an arc, which a least-squares filter
then grows both ways in time. The best arcs take their candidates first. Lengths are in the
blob's own radius and gravity is fitted, so no scale, frame rate or playback speed is assumed.
"""

import heapq
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from motorskill.juggling.tracking.candidates import Candidates

REAL_GRAVITY = 280.0  # Ball radii per second squared, for a 70 mm ball at true speed.
GRAVITY_RANGE = (REAL_GRAVITY / 100, REAL_GRAVITY * 2.5)  # From tenfold slow motion to a small ball.
NOISE = 0.25  # Radii: the error in a blob's place.
JITTER = 0.1  # Frames: the error in its time, from blur and uneven shutters.
GATE = 11.0  # The squared, standardized distance beyond which a candidate is not on the arc.
LONGEST_HIDDEN = 0.25  # Seconds for which a ball may be missed while in the picture.
ABOVE = 0.15  # What a frame counts for while the ball is above the picture.
LONGEST_REACH = 3.0  # Seconds that an arc may grow each way.
MIN_POINTS = 3
BATCH = 500  # Frames whose arcs are grown together.


@dataclass(frozen=True, eq=False)
class Arc:
    """The candidates on one parabola, in order of time."""

    source: Candidates
    frames: np.ndarray
    slots: np.ndarray

    @cached_property
    def times(self) -> np.ndarray:
        return self.source.time[self.frames]

    @cached_property
    def places(self) -> np.ndarray:
        return self.source.place[self.frames, self.slots]

    @cached_property
    def _terms(self) -> np.ndarray:
        """A weak pull towards true gravity steadies an arc of a few frames, and leaves a long one alone."""
        pull = NOISE / REAL_GRAVITY * 2
        design = np.vstack([_powers(self.times - self.start), (0, 0, pull)])
        return np.linalg.lstsq(design, np.vstack([self.places, (0, pull * REAL_GRAVITY * self.radius)]))[0]

    @property
    def start(self) -> float:
        return float(self.times[0])

    @property
    def end(self) -> float:
        return float(self.times[-1])

    @property
    def gravity(self) -> float:
        return float(self._terms[2, 1])

    @property
    def apex_time(self) -> float:
        """When the parabola is highest, which may be outside the part that was seen."""
        return self.start - float(self._terms[1, 1]) / self.gravity

    @property
    def drift(self) -> float:
        """Its sideways speed, midway."""
        return float(self.velocity((self.start + self.end) / 2)[0])

    @cached_property
    def sides(self) -> np.ndarray:
        """How far it rises and then falls, in radii."""
        top = min(max(self.apex_time, self.start), self.end)
        first, highest, last = self.at(np.array([self.start, top, self.end]))[:, 1]
        return np.array([first - highest, last - highest]) / self.radius

    @cached_property
    def radius(self) -> float:
        return float(self._typical(self.source.radius))

    @cached_property
    def colour(self) -> np.ndarray:
        return self._typical(self.source.colour)

    @cached_property
    def clarity(self) -> float:
        return float(self._typical(self.source.clarity))

    @cached_property
    def isolation(self) -> float:
        return float(self._typical(self.source.isolation))

    @cached_property
    def is_dim(self) -> bool:
        """Whether it is mostly just a dimming of what lies behind, as a shadow or a grey ball is."""
        return bool(self._typical(self.source.shadow))

    @property
    def coverage(self) -> float:
        """The share of its frames in which it was seen. Those above the picture count for little."""
        frames = slice(self.frames[0], self.frames[-1] + 1)
        y = self.at(self.source.time[frames])[:, 1] + self.source.camera[frames, 1]
        return len(self.frames) / np.where((y < self.radius) & bool(self.source.size), ABOVE, 1).sum()

    def _typical(self, quality: np.ndarray) -> np.ndarray:
        """The median, along the arc, of one of the candidates' qualities."""
        return np.sort(quality[self.frames, self.slots], axis=0)[len(self.frames) // 2]

    def at(self, time: float | np.ndarray) -> np.ndarray:
        return _powers(np.asarray(time) - self.start) @ self._terms

    def trimmed(self) -> "Arc":
        """Without the ends that stray from its middle, which precise tracks show to be in the hand."""
        margin = len(self.frames) // 6
        if margin < 2:
            return self
        middle = Arc(self.source, self.frames[margin:-margin], self.slots[margin:-margin])
        errors = np.linalg.norm(middle.at(self.times) - self.places, axis=1)
        (close,) = np.nonzero(errors <= 5 * errors[margin:-margin].max() + 0.02 * self.radius)
        kept = slice(close[0], close[-1] + 1)
        return Arc(self.source, self.frames[kept], self.slots[kept])

    def edge(self, end: int) -> str:
        """The picture's edge that the parabola is at, one frame beyond its first (0) or last (-1), or ""."""
        frame = np.clip(self.frames[end] + (1 if end else -1), 0, len(self.source.time) - 1)
        x, y = self.at(self.source.time[frame]) + self.source.camera[frame]
        if self.source.size is None:
            return ""
        width, height = self.source.size
        return "bottom" if y > height - self.radius else "side" if min(x, width - x) < self.radius else ""

    def velocity(self, time: float) -> np.ndarray:
        return self._terms[1] + self._terms[2] * (time - self.start)


def find_arcs(found: Candidates) -> list[Arc]:
    """Arcs that curve downwards and share no candidates, in order of their start."""
    grown = []
    for first in range(1, len(found.time) - 1, BATCH):
        grown += _grow(found, *_seeds(found, np.arange(first, min(first + BATCH, len(found.time) - 1))))
    queue = [(-score, order, frames, slots) for order, (score, frames, slots) in enumerate(grown)]
    heapq.heapify(queue)
    taken = np.zeros(found.radius.shape, bool)
    arcs = []
    while queue:
        cost, order, frames, slots = heapq.heappop(queue)
        free = ~taken[frames, slots]
        n_free = np.count_nonzero(free)
        if n_free < MIN_POINTS:
            continue
        if n_free < len(free):  # What is left of it waits for its turn again.
            heapq.heappush(queue, (cost * n_free / len(free), order, frames[free], slots[free]))
            continue
        arc = Arc(found, frames, slots)
        if GRAVITY_RANGE[0] < arc.gravity / arc.radius < GRAVITY_RANGE[1]:
            taken[frames, slots] = True
            arcs.append(arc)
    return sorted(arcs, key=lambda arc: arc.start)


def _powers(elapsed: np.ndarray) -> np.ndarray:
    return np.stack([np.ones_like(elapsed), elapsed, elapsed**2 / 2], axis=-1)


def _unlikeness(found: Candidates, frames: np.ndarray, radius: np.ndarray, colour: np.ndarray) -> np.ndarray:
    """The cost (n, slot) of taking each candidate in `frames` for a ball of that radius and colour."""
    size = np.log(found.radius[frames] / radius[:, None]) ** 2
    hue = ((found.colour[frames] - colour[:, None]) ** 2).sum(axis=-1)
    return 2 * size + np.minimum(hue, 1.5)


def _seeds(found: Candidates, middles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each clear candidate with its likeliest neighbours on either side: frames (n,), slots (n, 3)."""
    row, slot = np.nonzero(found.clarity[middles] * (1 + found.isolation[middles]) > 0.55)
    frame = middles[row]
    here, radius, colour = found.place[frame, slot], found.radius[frame, slot], found.colour[frame, slot]
    gaps = [(found.time[frame + way] - found.time[frame])[:, None, None] for way in (-1, 1)]
    step = ((gaps[1] - gaps[0]) / 2).astype(np.float32)
    before, after = (
        ((found.place[frame + way] - here[:, None]) * (step / gap / radius[:, None, None])).astype(np.float32)
        for way, gap in zip((-1, 1), gaps, strict=True)
    )
    bend_x, bend_y = (after[:, None, :, axis] - before[:, :, None, axis] for axis in (0, 1))
    excess = bend_y - np.clip(bend_y, 0, GRAVITY_RANGE[1] * step**2)
    costs = [_unlikeness(found, frame + way, radius, colour) - found.clarity[frame + way] for way in (-1, 1)]
    travel = (before**2).sum(axis=-1)[:, :, None]
    cost = (
        (bend_x**2 + excess**2) / (6 * NOISE**2 + 6 * JITTER**2 * travel) / 2
        + costs[0][:, :, None]
        + costs[1][:, None]
    )
    cost = np.nan_to_num(cost, nan=np.inf).reshape(len(frame), before.shape[1] ** 2)
    first, last = np.divmod(cost.argmin(axis=1), before.shape[1])
    speed = np.hypot(*after[np.arange(len(frame)), last].T) / step.ravel()
    good = (cost.min(axis=1) < 1.5) & (speed > 3)  # Radii a second: slower things only sway.
    return frame[good], np.column_stack([first, slot, last])[good]


class _Filter:
    """Recursive least squares for many parabolas at once: place, speed and acceleration, in x and in y."""

    def __init__(self, place: np.ndarray, radius: np.ndarray, interval: float) -> None:
        self.radius, self.interval = radius[:, None], interval
        self.terms = np.zeros((len(place), 2, 3))
        self.terms[..., 0], self.terms[:, 1, 2] = place, REAL_GRAVITY / 2 * radius
        # A tilted camera, or a throw towards it, gives a little sideways acceleration.
        prior = np.array([[10, 500, 0.06 * REAL_GRAVITY], [10, 500, REAL_GRAVITY]]) * radius[:, None, None]
        self.covariance = prior[..., None] ** 2 * np.eye(3)

    def predict(self, which: np.ndarray, elapsed: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The expected place (n, 2), its variance (n, 2), and the gain (n, 2, 3) for `correct`."""
        powers, terms = _powers(elapsed), self.terms[which]
        speed = terms[..., 1] + terms[..., 2] * elapsed[:, None]
        noise = (NOISE * self.radius[which]) ** 2 + (JITTER * self.interval * speed) ** 2
        spread = np.einsum("naij,nj->nai", self.covariance[which], powers)
        variance = np.einsum("nai,ni->na", spread, powers) + noise
        return np.einsum("nai,ni->na", terms, powers), variance, spread / variance[..., None]

    def correct(self, which: np.ndarray, error: np.ndarray, variance: np.ndarray, gain: np.ndarray) -> None:
        self.terms[which] += gain * error[..., None]
        self.covariance[which] -= gain[..., :, None] * gain[..., None, :] * variance[..., None, None]


def _grow(
    found: Candidates, origin: np.ndarray, seeds: np.ndarray
) -> list[tuple[float, np.ndarray, np.ndarray]]:
    """Extend all seeds a frame at a time. Each gives a score, and the frames and slots that earned it."""
    everyone, interval = np.arange(len(origin)), found.interval
    radius, colour = found.radius[origin, seeds[:, 1]], found.colour[origin, seeds[:, 1]]
    fit = _Filter(found.place[origin, seeds[:, 1]], radius, interval)
    reach = int(LONGEST_REACH / interval) + 2
    slots = np.full((len(origin), 2 * reach + 1), -1, np.int8)
    gains = np.zeros(slots.shape, np.float32)
    for offset in (0, -1, 1):
        slots[:, reach + offset] = seeds[:, offset + 1]
        expected, variance, gain = fit.predict(everyone, found.time[origin + offset] - found.time[origin])
        fit.correct(everyone, found.place[origin + offset, seeds[:, offset + 1]] - expected, variance, gain)
    hidden = {way: np.zeros(len(origin)) for way in (-1, 1)}
    for offset in (distance * way for distance in range(2, reach + 1) for way in (-1, 1)):
        missed = hidden[np.sign(offset)]
        (live,) = np.nonzero(
            (missed <= LONGEST_HIDDEN) & (origin + offset >= 0) & (origin + offset < len(found.time))
        )
        if not len(live):
            continue
        frames = origin[live] + offset
        expected, variance, gain = fit.predict(live, found.time[frames] - found.time[origin[live]])
        slot, worth = _best_match(found, frames, expected, variance, radius[live], colour[live])
        hit = worth > -0.5
        error = found.place[frames, slot] - expected
        fit.correct(live[hit], error[hit], variance[hit], gain[hit])
        above = (expected[:, 1] + found.camera[frames, 1] < radius[live]) & bool(found.size)
        slots[live[hit], reach + offset] = slot[hit]
        gains[live, reach + offset] = np.where(hit, worth, np.where(above, 0, -1))
        missed[live] = np.where(hit, missed[live] / 2, missed[live] + interval * np.where(above, ABOVE, 1))
    back, forth = gains[:, reach - 1 :: -1].cumsum(axis=1), gains[:, reach + 1 :].cumsum(axis=1)
    scores = back.max(axis=1) + forth.max(axis=1)
    grown = []
    for seed, first, last in zip(
        everyone, reach - 1 - back.argmax(axis=1), reach + 2 + forth.argmax(axis=1), strict=True
    ):
        if scores[seed] > 0:
            (used,) = np.nonzero(slots[seed, first:last] >= 0)
            grown.append((scores[seed], origin[seed] + first - reach + used, slots[seed, first + used]))
    return grown


def _best_match(
    found: Candidates,
    frames: np.ndarray,
    expected: np.ndarray,
    variance: np.ndarray,
    radius: np.ndarray,
    colour: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Each arc's best candidate, and how much likelier it is to be the ball than clutter (a log ratio)."""
    distance = ((found.place[frames] - expected[:, None]) ** 2 / variance[:, None]).sum(axis=-1)
    vagueness = np.log(variance.prod(axis=1) / (NOISE * radius) ** 4)[:, None] / 8
    worth = (
        1 + 2 * found.clarity[frames] - distance / 4 - vagueness - _unlikeness(found, frames, radius, colour)
    )
    worth = np.where(distance < GATE, worth, -np.inf)
    return worth.argmax(axis=1), worth.max(axis=1)
