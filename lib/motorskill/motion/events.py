"""Find the frame at which something happens."""

import numpy as np

from motorskill.motion.gaps import interpolate
from motorskill.motion.sampling import CLOCK_JUMP, SAME_INSTANT

AT_REST = 0.1  # Seconds at the start of a recording that give a starting distance or height.
FLIGHT = 1.5  # Seconds after the event in which a jump peaks, or a thrown object gets away.
ARC = 0.12  # Seconds before and after the top for which even a jump of 7 cm is in the air.


def starting_value(time: np.ndarray, values: np.ndarray) -> float:
    """The median of a series over the first moments in which it is seen; NaN if it never is."""
    seen = ~np.isnan(values)
    if not seen.any():
        return np.nan
    return float(np.median(values[seen & (time <= time[seen.argmax()] + AT_REST)]))


def crossings(time: np.ndarray, excess: np.ndarray, *, lasts: float = 0.05) -> np.ndarray:
    """The first frame of each stretch in which `excess` stays above zero for `lasts` seconds.

    The stretch must follow as long a one that is not above, so noise about the threshold gives
    one event. A stretch that the recording cuts short counts only where there is no other.
    """
    above = interpolate(time, excess[:, None])[:, 0] > 0
    starts = np.flatnonzero(np.diff(above, prepend=~above[0]))
    durations = np.diff(time[starts], append=2 * time[-1] - time[-2])
    lasting = starts[durations >= lasts * (1 - SAME_INSTANT)]
    found = lasting[1:][above[lasting[1:]] & ~above[lasting[:-1]]]
    if not len(found) and above[-1] and len(lasting) and not above[lasting[-1]]:
        return starts[-1:]
    return found


def unseen_for(time: np.ndarray, values: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """Seconds from the last sample seen before each of `frames` to the first seen at or after it."""
    seen = time[~np.isnan(values)]
    after = np.searchsorted(seen, time[frames]).clip(1, len(seen) - 1)
    return seen[after] - seen[after - 1]


def rounding(seconds: np.ndarray) -> float:
    """How far typed times may be from the true ones: half a unit of their last decimal."""
    typed = seconds[~np.isnan(seconds)]
    for decimals in range(1, 5):
        if np.allclose(typed, typed.round(decimals), rtol=0, atol=1e-9):
            return 10.0**-decimals / 2
    return 0.0


def frame_at(time: np.ndarray, moment: float, *, frame: float, within: float = 0.0) -> int | None:
    """The frame of an event whose time is rounded by up to `within` seconds; None if it has none.

    That is the nearest frame if rounding explains the difference, and otherwise the last one before
    the event, so that a window never ends after it.
    """
    reach = min(within + SAME_INSTANT * frame, frame / 2)
    index = int(np.searchsorted(time, moment + reach)) - 1
    if index > 0 and moment - time[index - 1] < time[index] - moment:
        index -= 1
    return index if index >= 0 and moment - time[index] < CLOCK_JUMP * frame else None


def peak(time: np.ndarray, values: np.ndarray) -> float:
    """The highest point of a flight; NaN if too little of its top was seen.

    A top that falls in a short gap is that of the parabola through the samples around it.
    """
    seen = ~np.isnan(values)
    if not seen.any():
        return np.nan
    top = int(np.nanargmax(values))
    if 0 < top < len(values) - 1 and seen[top - 1 : top + 2].all():
        return float(values[top])
    offset = time - time[top]
    near = seen & (np.abs(offset) <= ARC)
    if min(np.sum(near & (offset < 0)), np.sum(near & (offset > 0))) < 2:
        return np.nan
    return float(np.polyval(np.polyfit(offset[near], values[near], 2), offset[np.abs(offset) <= ARC]).max())
