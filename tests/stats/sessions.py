"""Sessions with a known link from motion to outcome, or none, and the scikit-learn reference."""

import numpy as np
from scipy.signal import lfilter
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from motorskill import stats

NULLS = (
    "independent trials",
    "lag-one correlation 0.5",
    "random walk",
    "shared learning curve",
    "two conditions",
)
FACTORS = 5


def sklearn_predictions(features, outcomes, cv, alphas):
    model = make_pipeline(StandardScaler(), RidgeCV(alphas, alpha_per_target=True))
    return cross_val_predict(model, features, outcomes, cv=cv)


def session(kind, seed, *, trials=100, bins=12, features=240):
    """Motion (bins, trials, features), an outcome and conditions. `kind` is one of NULLS, or "linked".

    Each bin's features mix five factors, with noise of a tenth of their variance. In a linked session
    the first factor of the last bin explains 30% of the outcome's variance.
    """
    rng = np.random.default_rng(seed)
    series = rng.normal(size=(trials, bins * FACTORS + 1))
    conditions = None
    if kind == "lag-one correlation 0.5":
        series = lfilter([1], [1, -0.5], series, axis=0)
    elif kind == "random walk":
        series = series.cumsum(axis=0)
    elif kind == "shared learning curve":
        series += 3 * np.outer(np.exp(-4 * np.arange(trials) / trials), rng.choice([-1, 1], series.shape[1]))
    elif kind == "two conditions":
        conditions = np.arange(trials) * 2 // trials
        if seed % 2:  # Half of the sessions mix their conditions, and half run them in blocks.
            conditions = rng.permutation(conditions)
        series += 2 * np.outer(conditions, rng.choice([-1, 1], series.shape[1]))
    outcome, factors = series[:, 0], series[:, 1:].reshape(trials, bins, FACTORS).swapaxes(0, 1)
    if kind == "linked":
        outcome = np.sqrt(0.3) * factors[-1, :, 0] + np.sqrt(0.7) * outcome
    motion = factors @ rng.normal(size=(bins, FACTORS, features))
    motion += np.sqrt(0.1) * motion.std(axis=1, keepdims=True) * rng.normal(size=motion.shape)
    return motion, outcome, conditions


def p_by_bin(motion, outcome, conditions=None, *, seed, n_permutations=39, **options):
    """Each bin's p, corrected over bins, with the options that a study uses unless others are given."""
    options = {"drift": True, "conditions": conditions, "limit": stats.WILD_LIMIT} | options
    tests = [
        stats.permutation_test(x, outcome, n_permutations=n_permutations, seed=[seed, 1], **options)
        for x in motion
    ]
    return stats.corrected_p(
        np.array([test.tested.r2 for test in tests]), np.array([test.null for test in tests]).T
    )
