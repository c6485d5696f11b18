"""Turn what a caller passes into checked arrays."""

import numpy as np
from numpy.typing import ArrayLike

from motorskill.errors import InputError, listing


def checked(features: ArrayLike, outcomes: ArrayLike, alphas: ArrayLike) -> tuple[np.ndarray, ...]:
    """Features (trials, features), outcomes (trials, outcomes) and penalties, as finite floats."""
    x, y, penalties = (np.asarray(values, dtype=float) for values in (features, outcomes, alphas))
    if x.ndim != 2 or y.ndim not in (1, 2) or len(x) != len(y) or not x.size or not y.size:
        raise InputError(
            "features and outcomes",
            f"Their shapes are {x.shape} and {y.shape}. Give (trials, features), and (trials,) or "
            "(trials, outcomes).",
        )
    y, penalties = y.reshape(len(y), -1), penalties.ravel()
    problems = [
        f"{name}: rows {listing(np.flatnonzero(~np.isfinite(values).all(axis=1)))} (counted from 0) hold "
        "missing or infinite values. Leave those trials out."
        for name, values in [("features", x), ("outcomes", y)]
        if not np.isfinite(values).all()
    ]
    if not penalties.size or not np.all(np.isfinite(penalties) & (penalties > 0)):
        problems.append(f"alphas: got [{listing(penalties)}]. Give one or more penalties above 0.")
    if problems:
        raise InputError("ridge regression", problems)
    return x, y, penalties


def condition_codes(conditions: ArrayLike | None, n_trials: int) -> np.ndarray:
    """Each trial's condition as 0, 1, 2, ...; all 0 where there are no conditions."""
    if conditions is None:
        return np.zeros(n_trials, dtype=np.intp)
    labels = np.asarray(conditions)
    if labels.shape != (n_trials,):
        raise InputError(
            "conditions", f"Its shape is {labels.shape}. Give one label for each of {n_trials} trials."
        )
    return np.unique(labels.astype(str), return_inverse=True)[1]
