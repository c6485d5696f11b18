"""The method comparison as a careful scikit-learn user would write it."""

import warnings

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.linear_model import LassoCV, LogisticRegressionCV, RidgeCV
from sklearn.model_selection import KFold
from sklearn.preprocessing import StandardScaler

from motorskill import stats
from motorskill.relevance.checks import learners, methods
from motorskill.relevance.checks.held_out import Problem


def problems(rng, trials, features, *, folds=10):
    """A regression and its classification on five latent factors."""
    factors = rng.uniform(-1, 1, (trials, 5))
    x = factors[:, np.arange(features) % 5] + 0.3 * rng.uniform(-1, 1, (trials, features))
    y = factors[:, 0] + 0.4 * rng.normal(size=trials)
    split = np.zeros(trials, dtype=int), stats.make_folds(folds, y)
    return Problem(x, y, *split), Problem(x, 1.0 * (y > 0), *split, labels=True)


def predictions(amount, side, **logistic_options):
    """Each method's held-out predictions."""
    results = {name: np.empty(len(amount.outcome)) for name in methods.NAMES}
    for train, test in amount.folds:
        scaler = StandardScaler().fit(amount.features[train])
        known, new = scaler.transform(amount.features[train]), scaler.transform(amount.features[test])
        regressions = {
            methods.RIDGE: RidgeCV(stats.ALPHAS),
            methods.LASSO: LassoCV(alphas=20, eps=0.01, cv=5, precompute=True, tol=1e-3),
            methods.PROCESS: GaussianProcessRegressor(learners.kernel(known.shape[1]), normalize_y=True),
        }
        logistic = LogisticRegressionCV(
            Cs=learners.LOGISTIC_C, cv=KFold(5), scoring="neg_log_loss", **logistic_options
        )
        with warnings.catch_warnings(action="ignore"):
            for name, model in regressions.items():
                results[name][test] = model.fit(known, amount.outcome[train]).predict(new)
            results[methods.LOGISTIC][test] = logistic.fit(known, side.outcome[train]).predict_proba(new)[
                :, 1
            ]
    return results
