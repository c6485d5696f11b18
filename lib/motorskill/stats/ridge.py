"""Ridge regression: held-out predictions, and weights from all trials.

Each outcome's weights w minimize ‖y - b - Xw‖² + a‖w‖², where X is standardized and the intercept b
is free. `conditions` (one label a trial) gives each condition its own intercept, and `limit` clips
features to that many robust SDs from their training median. Results keep the outcomes' last axis:
a 1-D outcome gives none.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arguments import checked, condition_codes
from .folds import CrossValidation, Fold, make_folds
from .scaling import condition_means, standardize
from .spectrum import Spectrum, decompose

ALPHAS = np.logspace(-2, 6, 13)  # For standardized features: from almost no shrinkage to almost no model.


@dataclass(frozen=True)
class HeldOut:
    """Out-of-fold results. `baseline` is what is predicted without features: the training mean."""

    predictions: np.ndarray  # (trials, outcomes)
    baseline: np.ndarray  # (trials, outcomes)
    r2: np.ndarray  # (outcomes,): pooled squared errors, against the baseline's
    alphas: np.ndarray  # (folds, outcomes)


@dataclass(frozen=True)
class RidgeFit:
    """A model of all trials. Weights and patterns refer to the standardized features."""

    weights: np.ndarray  # (features, outcomes): outcome units per SD
    patterns: np.ndarray  # (features, outcomes): Cov(X)·w / Var(Xw), in SDs per outcome unit
    alpha: np.ndarray  # (outcomes,)
    fitted: np.ndarray  # (trials, outcomes), with the intercept
    standardized: np.ndarray  # (trials, features): X, after any limits
    scale: np.ndarray  # (features,): the SDs that X was divided by


@dataclass(frozen=True)
class PreparedFold:
    """All of a fold's work that does not depend on the outcome."""

    train: np.ndarray
    test: np.ndarray
    codes: np.ndarray
    spectrum: Spectrum
    projection: np.ndarray

    def predict(self, outcomes: np.ndarray, alphas: np.ndarray) -> tuple[np.ndarray, ...]:
        """The held-out trials' outcomes and predictions, both less the baseline, and the penalties chosen."""
        centred = outcomes - condition_means(outcomes, self.train, self.codes)
        coefficients, chosen = self.spectrum.tune(centred[self.train], alphas)
        return centred[self.test], self.projection.astype(outcomes.dtype, copy=False) @ coefficients, chosen


def prepare_folds(
    features: np.ndarray, folds: list[Fold], codes: np.ndarray, limit: float | None
) -> Iterator[PreparedFold]:
    """Scale and decompose each fold by its training trials alone.

    The folds take turns in one buffer, training rows first: fresh memory costs more than the arithmetic.
    """
    buffer = np.empty((max(len(train) + len(test) for train, test in folds), features.shape[1]))
    for train, test in folds:
        rows, n_train = np.concatenate([train, test]), len(train)
        scaled = features.take(rows, axis=0, out=buffer[: len(rows)], mode="clip")
        standardize(scaled, slice(n_train), codes[rows], limit, out=scaled)
        spectrum = decompose(scaled[:n_train], codes[train])
        yield PreparedFold(train, test, codes, spectrum, spectrum.project(scaled[:n_train], scaled[n_train:]))


def r_squared(error: np.ndarray, baseline_error: np.ndarray) -> np.ndarray:
    """1 - error / baseline_error; 0 for an outcome that does not vary, as there is nothing to explain."""
    return 1 - np.divide(error, baseline_error, out=np.ones_like(error), where=baseline_error > 0)


def pool(
    outcomes: np.ndarray, folds: list[Fold], results: Sequence[tuple[np.ndarray, ...]], shape: tuple[int, ...]
) -> HeldOut:
    """Join the folds' results from `PreparedFold.predict`, and score them once."""
    order = np.argsort(np.concatenate([test for _, test in folds]))
    observed, predicted, alphas = zip(*results, strict=True)
    actual, guess = np.concatenate(observed)[order], np.concatenate(predicted)[order]
    varies = np.ptp(outcomes, axis=0) > 0
    r2 = r_squared(np.sum((actual - guess) ** 2, axis=0), np.sum(actual**2, axis=0) * varies)
    baseline = outcomes - actual
    return HeldOut(
        predictions=(baseline + guess).reshape(shape),
        baseline=baseline.reshape(shape),
        r2=r2.reshape(shape[1:]),
        alphas=np.reshape(alphas, (-1, *shape[1:])),
    )


def nested_ridge(
    features: ArrayLike,
    outcomes: ArrayLike,
    *,
    cv: CrossValidation = 10,
    alphas: ArrayLike = ALPHAS,
    conditions: ArrayLike | None = None,
    limit: float | None = None,
) -> HeldOut:
    """Predict each trial from a model that was scaled, tuned and fitted without it.

    `features` is (trials, features); `outcomes` is (trials,) or (trials, outcomes). `cv` is a number of
    contiguous folds, a scikit-learn splitter or a list of splits. By default the predictions equal
    scikit-learn's `cross_val_predict` of `StandardScaler` then `RidgeCV(alphas, alpha_per_target=True)`.
    """
    x, y, penalties = checked(features, outcomes, alphas)
    codes, folds = condition_codes(conditions, len(y)), make_folds(cv, y)
    results = [fold.predict(y, penalties) for fold in prepare_folds(x, folds, codes, limit)]
    return pool(y, folds, results, np.shape(outcomes))


def optimistic_ridge(
    features: ArrayLike, outcomes: ArrayLike, *, cv: CrossValidation = 10, alphas: ArrayLike = ALPHAS
) -> HeldOut:
    """The published procedure: scale on all trials, and pick the penalty on the folds that are scored.

    Its scores are too high, even on pure noise. It is here for comparison; use `nested_ridge`.
    """
    x, y, penalties = checked(features, outcomes, alphas)
    codes, folds = condition_codes(None, len(y)), make_folds(cv, y)
    x, _ = standardize(x, np.arange(len(y)), codes, None)
    observed, candidates = [], []
    for train, test in folds:
        centred_x, centred_y = x - x[train].mean(axis=0), y - y[train].mean(axis=0)
        spectrum = decompose(centred_x[train], codes[train])
        coefficients = spectrum.basis.T @ centred_y[train] / (spectrum.values + penalties[:, None])[..., None]
        observed.append(centred_y[test])
        candidates.append(
            spectrum.project(centred_x[train], centred_x[test]) @ coefficients
        )  # (alphas, trials, outcomes)
    best = np.sum((np.concatenate(candidates, axis=1) - np.concatenate(observed)) ** 2, axis=1).argmin(axis=0)
    results = [
        (actual, guesses[best, :, np.arange(len(best))].T, penalties[best])
        for actual, guesses in zip(observed, candidates, strict=True)
    ]
    return pool(y, folds, results, np.shape(outcomes))


def fit_ridge(
    features: ArrayLike,
    outcomes: ArrayLike,
    *,
    alphas: ArrayLike = ALPHAS,
    conditions: ArrayLike | None = None,
    limit: float | None = None,
) -> RidgeFit:
    """Fit all trials, each outcome with the penalty of least leave-one-out error.

    The pattern (Haufe et al. 2014) says how each feature moves with the prediction. Unlike its weight,
    it is near 0 for a feature that serves only to cancel the noise of others.
    """
    x, y, penalties = checked(features, outcomes, alphas)
    codes, everyone = condition_codes(conditions, len(y)), np.arange(len(y))
    scaled, scale = standardize(x, everyone, codes, limit)
    intercept = condition_means(y, everyone, codes)
    spectrum = decompose(scaled, codes)
    coefficients, alpha = spectrum.tune(y - intercept, penalties)
    weights = spectrum.weights(scaled, coefficients)
    signal = scaled @ weights
    power = np.sum(signal**2, axis=0)
    patterns = np.divide(scaled.T @ signal, power, out=np.zeros_like(weights), where=power > 0)
    last = np.shape(outcomes)[1:]
    return RidgeFit(
        weights=weights.reshape(-1, *last),
        patterns=patterns.reshape(-1, *last),
        alpha=alpha.reshape(last),
        fitted=(signal + intercept).reshape(-1, *last),
        standardized=scaled,
        scale=scale,
    )
