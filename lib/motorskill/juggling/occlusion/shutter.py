"""What the shutter did in each trial: its condition, or its fault."""

import re
from dataclasses import dataclass

import numpy as np

from motorskill.io.xdf import Stream

DURATION_ERROR = 0.1  # Seconds by which a closure may be longer or shorter than planned.
NEAR_APEX = 0.1  # Seconds between the apex and a closure that is locked to it.
_OPEN = re.compile(r"open", re.IGNORECASE)
_CLOSE = re.compile(r"clos|occlude", re.IGNORECASE)
_CONDITION = re.compile(r"condition\W*(apex|none|random)", re.IGNORECASE)
_BLOCK = re.compile(r"block[\W_]*(\d+)$", re.IGNORECASE)


@dataclass(frozen=True)
class Shutter:
    """`closures` (n, 2) has when each began and ended, infinite if it never did.

    `conditions` and `blocks` are the times and names of any markers that announce them.
    """

    closures: np.ndarray
    conditions: list[tuple[float, str]]
    blocks: list[tuple[float, str]]

    def block(self, time: float) -> str:
        return next((name for start, name in reversed(self.blocks) if start <= time), "")

    def judge(self, start: float, apex: float, end: float, *, closed: float) -> tuple[str, str]:
        """The condition of a trial from `start` to `end`, and the shutter's fault in it or ""."""
        during = self.closures[(self.closures[:, 0] < end) & (self.closures[:, 1] > start)]
        locked = len(during) > 0 and abs(during[0, 0] - apex) <= NEAR_APEX
        seen = (
            "none" if not len(during) else "apex" if locked else "random" if np.isfinite(apex) else "unknown"
        )
        planned = next((name for time, name in self.conditions if start <= time <= end), seen)
        if len(during) > 1:
            return planned, f"the shutter closed {len(during)} times"
        if len(during) == 0:
            return planned, "" if planned == "none" else "the shutter did not close"
        if planned == "none":
            return planned, "the shutter closed in a trial without occlusion"
        if abs((lasted := during[0, 1] - during[0, 0]) - closed) > DURATION_ERROR:
            return (
                planned,
                f"the shutter was closed for {lasted:.2f} s"
                if lasted < np.inf
                else "the shutter stayed closed",
            )
        return planned, "the shutter missed the apex" if (planned, seen) == ("apex", "random") else ""


def is_shutter(stream: Stream) -> bool:
    named = re.search(r"shutter|plato|occlu", f"{stream.name} {stream.type}", re.IGNORECASE)
    if stream.is_text:
        return bool(named) or all(any(map(word.search, _words(stream))) for word in (_OPEN, _CLOSE))
    return bool(named) and stream.values.shape[1] == 1


def read_shutter(stream: Stream) -> Shutter:
    """From markers that say "close" and "open", or from a level whose usual value means open."""
    if not stream.is_text:
        return Shutter(_closures(stream.time, _away_from_rest(stream.time, stream.values[:, 0])), [], [])
    words = _words(stream)
    closes, opens = (np.array([bool(word.search(each)) for each in words], bool) for word in (_CLOSE, _OPEN))
    conditions, blocks = (
        [
            (time, match[1].casefold())
            for time, each in zip(stream.time, words, strict=True)
            if (match := word.search(each))
        ]
        for word in (_CONDITION, _BLOCK)
    )
    return Shutter(_closures(stream.time[closes != opens], closes[closes != opens]), conditions, blocks)


def _words(stream: Stream) -> list[str]:
    return [" ".join(row) for row in stream.values]


def _away_from_rest(time: np.ndarray, level: np.ndarray) -> np.ndarray:
    """Where a two-valued `level` is in the state that it spends less time in."""
    high = level > (level.min(initial=np.inf) + level.max(initial=0)) / 2
    return high if np.diff(time)[high[:-1]].sum() <= np.diff(time)[~high[:-1]].sum() else ~high


def _closures(time: np.ndarray, closed: np.ndarray) -> np.ndarray:
    change = np.diff(closed.astype(int), prepend=0, append=0)
    time = np.append(time, np.inf)
    return np.column_stack([time[change > 0], time[change < 0]])
