"""Find tracking errors in aligned trials (trial, time, marker, axis), by what the other trials do."""

import numpy as np

from motorskill.motion.gaps import typical

# A spike is this many times the marker's usual departure from a smooth path at that moment,
SPIKE_FACTOR = 10.0
# and at least this share of the body's size, so that a very clean recording is not full of them.
SPIKE_SIZE = 0.02
# A pair is swapped where it differs this much less from the usual vector once it is turned round.
SWAP_FIT = 0.4
NEIGHBOURS = 6  # Labels are confused between markers that are near each other.


def spikes(position: np.ndarray) -> np.ndarray:
    """Where a marker leaps off its path: a mask (trial, time, marker)."""
    kink = np.diff(position, n=2, axis=1) / 2
    size = _length(kink - typical(kink))
    usual = np.maximum(typical(size), typical(typical(size))) if size.size else 0.0
    found = size > np.maximum(SPIKE_FACTOR * usual, SPIKE_SIZE * _extent(typical(position)))
    # A leap also bends the path half as much in the frames on either side.
    padded = np.pad(np.nan_to_num(size), [(0, 0), (1, 1), (0, 0)])
    found &= (size >= padded[:, :-2]) & (size > padded[:, 2:])
    return np.pad(found, [(0, 0), (1, 1), (0, 0)])[:, : position.shape[1]]


def swaps(position: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where two markers have each other's place: the pairs (pair, 2) and a mask (trial, time, pair)."""
    centre = typical(typical(position))
    nearest = np.argsort(_length(centre[:, None] - centre), axis=1)[:, : NEIGHBOURS + 1]
    pairs = sorted({(min(a, b), max(a, b)) for a, row in enumerate(nearest.tolist()) for b in row if a != b})
    first, second = np.array(pairs, dtype=int).reshape(-1, 2).T
    usual = typical(position)
    apart, usual_apart = position[:, :, first] - position[:, :, second], usual[:, first] - usual[:, second]
    tolerance = SWAP_FIT * _length(usual_apart)
    # Only a pair that keeps its arrangement in most trials can be seen to lose it.
    steady = (_length(apart - usual_apart) < tolerance).mean(axis=0) > 0.75
    return np.column_stack([first, second]), steady & (_length(apart + usual_apart) < tolerance)


def _extent(points: np.ndarray) -> float:
    """The size of the space that the markers move in."""
    flat = points.reshape(-1, points.shape[-1])
    seen = flat[~np.isnan(flat).any(axis=1)]
    return float(np.ptp(seen, axis=0).max()) if len(seen) else 0.0


def _length(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
