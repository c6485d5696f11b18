"""Limit and standardize features, learning only from the training trials."""

import numpy as np

WILD_LIMIT = 4.0  # Robust SDs. Normal data passes it once in 16,000 values; a marker glitch, by far.
MAD_TO_SD = 1.4826  # For normal data.
SAME_VALUE = 1e-3  # Equal steps between rounded positions differ by less than this share of a step.
EPSILON = np.finfo(float).eps

Rows = np.ndarray | slice


def _median(values: np.ndarray) -> np.ndarray:
    """The median of each column. NumPy sorts several times faster than `np.median` selects."""
    return _middle(np.sort(values, axis=0))


def _middle(ordered: np.ndarray) -> np.ndarray:
    return (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2


def _by_condition(values: np.ndarray, train: Rows, codes: np.ndarray) -> list[np.ndarray]:
    """The training rows of each condition. One that the fold lacks has only its own rows to go by."""
    known = [values[train][codes[train] == code] for code in range(codes.max() + 1)]
    return [rows if len(rows) else values[codes == code] for code, rows in enumerate(known)]


def condition_means(values: np.ndarray, train: Rows, codes: np.ndarray) -> np.ndarray:
    """The training mean of each trial's condition, in a shape that broadcasts against `values`."""
    if not codes.any():
        known = values[train]
        return np.ones((1, len(known)), dtype=known.dtype) @ known / len(known)  # Faster than `mean`.
    return np.array([rows.mean(axis=0) for rows in _by_condition(values, train, codes)])[codes]


def wild_limits(features: np.ndarray, train: Rows, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The centre (its condition's median) and spread (robust SD) that each value is judged by.

    Both come from the rows `train` and broadcast against `features`. A feature that mostly holds one
    value, such as an unloaded force plate, has no robust SD and gets its ordinary one.
    """
    centre = np.array([_median(rows) for rows in _by_condition(features, train, codes)])
    centre = centre[codes] if codes.any() else centre
    distance = np.abs(features - centre)[train]
    distance.sort(axis=0)
    spread = MAD_TO_SD * _middle(distance)
    flat = spread <= SAME_VALUE * distance[9 * (len(distance) - 1) // 10]  # Up to a tenth may be glitches.
    spread[flat] = np.sqrt(np.mean(distance[:, flat] ** 2, axis=0))
    return centre, spread


def standardize(
    features: np.ndarray,
    train: Rows,
    codes: np.ndarray,
    limit: float | None,
    *,
    out: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """All trials' features in SDs from their condition's mean over `train`, and those SDs.

    As in scikit-learn, a feature that is constant but for rounding is given an SD of 1.
    """
    if limit is not None:
        centre, spread = wild_limits(features, train, codes)
        features = np.clip(features, centre - limit * spread, centre + limit * spread, out=out)
    mean = condition_means(features, train, codes)
    scaled = np.subtract(features, mean, out=out)
    known = scaled[train]
    scale = np.sqrt(np.einsum("ij,ij->j", known, known) / len(known))
    scale[scale <= len(known) * EPSILON * np.abs(mean[0])] = 1
    scaled *= 1 / scale
    return scaled, scale
