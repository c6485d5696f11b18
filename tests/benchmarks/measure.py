"""What every benchmark shares: a row of the results table, and fair timing."""

import time
from dataclasses import dataclass

from threadpoolctl import threadpool_limits


@dataclass(frozen=True)
class Row:
    """One line of the performance page."""

    what: str  # The job and its size.
    measured: str
    target: str
    met: bool | None  # None where there is no target.


def seconds(*functions, repeats=5):
    """The best wall time of each function, taking turns, with linear algebra on one thread."""
    best = [float("inf")] * len(functions)
    with threadpool_limits(1):
        for _ in range(repeats):
            for place, function in enumerate(functions):
                start = time.perf_counter()
                function()
                best[place] = min(best[place], time.perf_counter() - start)
    return best


def duration(elapsed):
    return f"{elapsed * 1000:.3g} ms" if elapsed < 0.9995 else f"{elapsed:.3g} s"


def speedup(what, ours, peer, *, peer_name, at_least):
    """A row for two times in seconds, where ours should be `at_least` times faster."""
    measured = f"{peer / ours:,.1f}× faster: {duration(ours)} against {duration(peer)} for {peer_name}"
    return Row(what, measured, f"≥ {at_least:g}×", peer / ours >= at_least)
