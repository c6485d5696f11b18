"""Trial-to-trial variability that changes the outcome, against variability that does not."""

import numpy as np

from motorskill import stats
from motorskill.modules.validation import N_FOLDS


def split_variability(
    features: np.ndarray, outcome: np.ndarray, asked: np.ndarray | None = None
) -> tuple[float, float]:
    """Variance for each dimension along the ridge weights, and across them, in held-out trials.

    `features` (trial, feature) are standardized, so a random direction has a variance of about 1. What is
    linear in `asked` (trial, column), such as the target, is taken out first: that change is meant.
    """
    terms = np.ones((len(outcome), 1)) if asked is None else np.column_stack([np.ones(len(outcome)), asked])
    relevant = total = 0.0
    for train, test in stats.make_folds(N_FOLDS, outcome):
        ridge = stats.fit_ridge(features[train], outcome[train])
        meant = terms[test] @ np.linalg.lstsq(terms[train], features[train])[0]
        unmeant = (features[test] - meant) / ridge.scale
        relevant += np.sum((unmeant @ ridge.weights) ** 2) / (np.sum(ridge.weights**2) or np.inf)
        total += np.sum(unmeant**2)
    n_trials, n_features = features.shape
    return relevant / n_trials, (total - relevant) / n_trials / (n_features - 1)
