"""The occlusion protocol: which trial gets which condition, and when the shutter closes and opens."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from motorskill.errors import InputError, did_you_mean

CONDITIONS = ("apex", "none", "random")
BETWEEN_APEXES = (0.1, 0.9)  # Seconds from a trial's first apex to its second.
RANDOM_SPAN = 0.6  # Seconds after the first apex in which a random closure starts: either side of the second.
MAX_TRIALS = 100_000


@dataclass
class Trial:
    """One planned trial, and what happened in it, in seconds on the LSL clock."""

    block: int
    trial: int
    condition: str
    apex_time: float = math.nan
    detected_time: float = math.nan
    close_time: float = math.nan
    open_time: float = math.nan

    @property
    def latency(self) -> float:
        """From the second ball's apex until it was acted on."""
        return self.detected_time - self.apex_time


def plan(
    *, blocks: int = 4, trials: int = 75, conditions: Sequence[str] = CONDITIONS, seed: int = 0
) -> list[Trial]:
    """`blocks` of `trials`, each with every condition equally often, in an order of its own."""
    problems = [
        f'"{name}" is no condition. {did_you_mean(name, CONDITIONS)}'
        for name in conditions
        if name not in CONDITIONS
    ]
    if trials % len(conditions):
        problems.append(f"{trials} trials cannot be shared equally among {len(conditions)} conditions.")
    if blocks * trials > MAX_TRIALS:
        problems.append(f"{blocks * trials:,} trials are more than the limit of {MAX_TRIALS:,}.")
    if problems:
        raise InputError("live occlusion", problems)
    rng = random.Random(seed)
    return [
        Trial(block, number, condition)
        for block in range(1, blocks + 1)
        for number, condition in enumerate(
            rng.sample([*conditions] * (trials // len(conditions)), trials), start=1
        )
    ]


class Protocol:
    """Works through `trials`. Tell it each `apex`, and `advance` it by its `due` time at the latest.

    `send` puts out a marker and returns when it did. A trial starts at the first ball's apex. If
    no second apex follows, the attempt is void and the trial is run again.
    """

    def __init__(
        self,
        trials: Sequence[Trial],
        send: Callable[[str], float],
        *,
        closed: float,
        one_ball: bool,
        seed: int,
    ) -> None:
        self._waiting = list(reversed(trials))
        self._send, self._closed, self._one_ball = send, closed, one_ball
        self._rng = random.Random(seed)
        self._attempt: Trial | None = None
        self._first = (-1, -math.inf)  # The attempt's first ball, and its apex.
        self._close_at = self._open_at = self._give_up_at = math.inf

    @property
    def finished(self) -> bool:
        return not self._waiting

    @property
    def due(self) -> float:
        return min(self._close_at, self._open_at, self._give_up_at)

    def apex(self, ball: int, time: float, now: float) -> None:
        """`ball` peaked at `time`."""
        starts = self._attempt is None
        if self._attempt is None:
            planned = self._waiting[-1]
            self._attempt, self._first = Trial(planned.block, planned.trial, planned.condition), (ball, time)
            self._give_up_at = now + BETWEEN_APEXES[1]
            if planned.condition == "random":
                self._close_at = now + self._rng.uniform(0, RANDOM_SPAN)
        attempt = self._attempt
        second = ball != self._first[0] and time - self._first[1] >= BETWEEN_APEXES[0]
        if (second or self._one_ball) and self._give_up_at < math.inf:
            attempt.apex_time, attempt.detected_time, self._give_up_at = time, now, math.inf
            if attempt.condition == "apex":
                self._close(attempt)
        if starts:
            if attempt.trial == 1:
                self._send(f"block {attempt.block}")
            self._send(f"condition {attempt.condition}")

    def advance(self, now: float) -> Trial | None:
        """Do what is due. Returns the attempt, if that ends it."""
        if (attempt := self._attempt) is None:
            return None
        if now >= self._close_at:
            self._close(attempt)
        if now >= self._open_at:
            attempt.open_time, self._open_at = self._send("open"), math.inf
        if now >= self._give_up_at:
            self._give_up_at = math.inf
        if self.due < math.inf:
            return None
        if not math.isnan(attempt.apex_time):
            self._waiting.pop()
        self._attempt = None
        return attempt

    def _close(self, attempt: Trial) -> None:
        attempt.close_time = self._send("close")
        self._close_at, self._open_at = math.inf, attempt.close_time + self._closed
