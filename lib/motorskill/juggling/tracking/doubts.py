"""Flag the stretches that a person should check against the video."""

import itertools
from collections.abc import Iterator

import numpy as np
import pandas as pd

from motorskill.juggling.tracking.throws import Throw

DOUBT_COLUMNS = {"run": int, "start": float, "end": float, "reason": str}
SHANNON_TOLERANCE = 0.15
STEADY = 10  # Throws in a run long enough for its averages to be checked.

Doubt = tuple[float, float, str]


def doubt_table(runs: list[list[Throw]], throws: pd.DataFrame) -> pd.DataFrame:
    """One row a doubt, in order of time."""
    rows = [
        (number, *doubt)
        for run, (number, own) in zip(runs, throws.groupby("run"), strict=True)
        for doubt in itertools.chain(_unseen(run), _breaks(run), _shannon(own))
    ]
    table = pd.DataFrame(rows, columns=list(DOUBT_COLUMNS)).astype(DOUBT_COLUMNS)
    return table.sort_values("start", ignore_index=True)


def _unseen(run: list[Throw]) -> Iterator[Doubt]:
    """A ball that is thrown again was caught, whether or not that was seen."""
    for throw in {throw.ball: throw for throw in run}.values():
        if not throw.outcome_seen and throw.caught is not None:
            guess = "caught" if throw.caught else "dropped"
            yield throw.start, throw.end, f"The ball went out of sight, and is counted as {guess}."


def _breaks(run: list[Throw]) -> Iterator[Doubt]:
    """Where the hands otherwise take turns, one hand throwing twice means a throw too few or too many."""
    pairs = list(itertools.pairwise(run))
    repeats = [(first, second) for first, second in pairs if first.hand == second.hand]
    if len(repeats) <= max(1, len(pairs) / 5) and len(pairs) > 1:
        for first, second in repeats:
            yield (
                first.apex_time,
                second.apex_time,
                "One hand throws twice in a row: a throw may be missing or false.",
            )


def _shannon(throws: pd.DataFrame) -> Iterator[Doubt]:
    """In steady juggling, flight plus dwell lasts as many beats as there are balls."""
    steady = throws[~throws["slow_motion"]]
    if steady["dwell"].count() < STEADY or (steady["hand"] == steady["hand"].shift()).any():
        return
    cycle = (steady["catch_time"] - steady["throw_time"] + steady["dwell"]).mean()
    implied, balls = cycle / np.median(np.diff(steady["apex_time"])), steady["ball"].nunique()
    if abs(implied / balls - 1) > SHANNON_TOLERANCE:
        reason = f"The timing fits {implied:.1f} balls (Shannon's relation), but {balls} were followed."
        yield steady["apex_time"].min(), steady["apex_time"].max(), reason
