"""Ridge's rivals, from scikit-learn. Each is tuned on its training trials alone.

A learner takes standardized training features (trials, features), their outcome and the features
of new trials. It returns its predictions for those, and its weights (NaN if it has none).
"""

import math
from collections.abc import Callable

import numpy as np
from scipy.special import expit
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from sklearn.linear_model import LassoCV, LogisticRegression

from motorskill.relevance.checks.held_out import cross_entropy
from motorskill.stats import make_folds

Fit = tuple[np.ndarray, np.ndarray]
Learner = Callable[[np.ndarray, np.ndarray, np.ndarray], Fit]

INNER_FOLDS = 5
LASSO_PATH = np.geomspace(1, 0.01, 20)  # Shares of the penalty that zeroes every weight; glmnet's range.
LASSO_TOLERANCE = 1e-3  # Ten times finer changes held-out R² in its third decimal.
GRAM_FEATURES = 2000  # Beyond this the features' Gram matrix costs more memory than it saves time.
TUNING_TRIALS = 400  # Enough to settle a kernel's three sizes, whose search costs the cube of the trials.
LOGISTIC_C = np.logspace(-4, 2, 7)  # Inverse penalties, from almost no model to almost no shrinkage.


def lasso(known: np.ndarray, outcome: np.ndarray, new: np.ndarray) -> Fit:
    """Least squares with an L1 penalty, chosen on contiguous inner folds."""
    strongest = np.abs(known.T @ outcome).max() / len(outcome) or 1.0
    model = LassoCV(
        alphas=strongest * LASSO_PATH,
        cv=min(INNER_FOLDS, len(outcome)),
        precompute=known.shape[1] <= GRAM_FEATURES,
        tol=LASSO_TOLERANCE,
    ).fit(known, outcome)
    return model.predict(new), model.coef_


def gaussian_process(known: np.ndarray, outcome: np.ndarray, new: np.ndarray) -> Fit:
    """A squared-exponential kernel plus noise, with the three sizes of greatest marginal likelihood."""
    axes = _span(np.vstack([known, new]))
    rotated, step = known @ axes, math.ceil(len(outcome) / TUNING_TRIALS)
    model = GaussianProcessRegressor(kernel(known.shape[1]), normalize_y=True)
    model.fit(rotated[::step], outcome[::step])
    if step > 1:
        model.set_params(kernel=model.kernel_, optimizer=None).fit(rotated, outcome)
    return model.predict(new @ axes), np.full(known.shape[1], np.nan)


def kernel(n_features: int) -> kernels.Kernel:
    """The Gaussian process's starting point and bounds, for standardized features and outcome."""
    apart = np.sqrt(2 * n_features)  # The usual distance between two trials.
    shape = kernels.RBF(apart, (apart / 30, apart * 100))
    return kernels.ConstantKernel(1.0, (1e-4, 1e4)) * shape + kernels.WhiteKernel(0.5, (1e-4, 10))


def logistic(known: np.ndarray, labels: np.ndarray, new: np.ndarray) -> Fit:
    """Ridge-logistic probabilities of a 1, with the penalty of least cross-entropy on inner folds."""
    axes = _span(known)
    rotated = known @ axes
    loss = np.zeros(len(LOGISTIC_C))
    for train, test in make_folds(min(INNER_FOLDS, len(labels)), labels):
        weights, intercepts = _logistic_path(rotated[train], labels[train], LOGISTIC_C)
        loss += cross_entropy(labels[test, None], expit(rotated[test] @ weights + intercepts)).sum(axis=0)
    weights, intercepts = _logistic_path(rotated, labels, LOGISTIC_C[[loss.argmin()]])
    return expit(new @ axes @ weights[:, 0] + intercepts[0]), axes @ weights[:, 0]


def _logistic_path(features: np.ndarray, labels: np.ndarray, inverse_penalties: np.ndarray) -> Fit:
    """Weights (features, penalties) and intercepts, each fit starting from the one before."""
    weights = np.zeros((features.shape[1], len(inverse_penalties)))
    if np.ptp(labels) == 0:  # With one class there is only its rate to learn: Laplace's rule.
        return weights, np.full(len(inverse_penalties), (2 * labels[0] - 1) * np.log(len(labels) + 1))
    intercepts = np.zeros(len(inverse_penalties))
    model = LogisticRegression(solver="newton-cholesky", warm_start=True)
    for step, inverse_penalty in enumerate(inverse_penalties):
        model.C = inverse_penalty
        model.fit(features, labels)
        weights[:, step], intercepts[step] = model.coef_[0], model.intercept_[0]
    return weights, intercepts


def _span(features: np.ndarray) -> np.ndarray:
    """Orthonormal axes (features, at most trials) that hold every trial.

    Distances and L2 penalties are the same on them, so a fit is too, and wide data costs no more.
    """
    n_trials, n_features = features.shape
    return np.linalg.qr(features.T)[0] if n_features > n_trials else np.eye(n_features)
