"""Predict one outcome of one session with any method, on the main study's folds and scaling."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from motorskill import stats
from motorskill.progress import progress
from motorskill.relevance.design import Design, Session
from motorskill.stats.folds import Fold
from motorskill.stats.scaling import condition_means, standardize

if TYPE_CHECKING:
    from motorskill.relevance.checks.learners import Learner

CERTAINTY = 1e-6  # No probability is nearer than this to 0 or 1, so cross-entropy stays finite.


@dataclass(frozen=True)
class Problem:
    """Features (trials, features) and what to predict from them: numbers, or 0 and 1 if `labels`."""

    features: np.ndarray
    outcome: np.ndarray
    conditions: np.ndarray
    folds: list[Fold]
    labels: bool = False

    def baseline(self) -> np.ndarray:
        """Each trial's guess without motion: the training mean of its condition, or the training rate."""
        guess = np.empty(len(self.outcome))
        for train, test in self.folds:
            if self.labels:  # Laplace's rule, which is never certain.
                guess[test] = (self.outcome[train].sum() + 1) / (len(train) + 2)
            else:
                guess[test] = self.centre(train)[test]
        return guess

    def centre(self, train: np.ndarray) -> np.ndarray:
        """What to take from each trial's outcome before learning from `train`; nothing from labels."""
        means = 0.0 if self.labels else condition_means(self.outcome, train, self.conditions)
        return np.broadcast_to(means, self.outcome.shape)

    def loss(self, predictions: np.ndarray) -> np.ndarray:
        """Each trial's squared error, or its cross-entropy for labels."""
        return cross_entropy(self.outcome, predictions) if self.labels else (self.outcome - predictions) ** 2


def regression(design: Design, session: Session, features: np.ndarray, values: ArrayLike) -> Problem:
    """Predict `values` beyond drift and conditions, so that no method can win by following those."""
    beyond = stats.remove_drift(values, conditions=session.conditions)
    return Problem(features, beyond, session.conditions, stats.make_folds(design.n_folds(session), beyond))


def classification(design: Design, session: Session, features: np.ndarray, labels: ArrayLike) -> Problem:
    """Predict `labels`. Drift cannot be subtracted from a yes or a no, so it is taken out of the features."""
    yes, conditions = np.asarray(labels, dtype=float), session.conditions
    limited, _ = standardize(features, np.arange(len(yes)), conditions, stats.WILD_LIMIT)
    steady = stats.remove_drift(limited, conditions=conditions)
    return Problem(steady, yes, conditions, stats.make_folds(design.n_folds(session), yes), labels=True)


def cross_entropy(labels: np.ndarray, probability: np.ndarray) -> np.ndarray:
    """Each trial's loss in nats: 0 for a sure and right guess, log 2 for a coin toss."""
    return -np.log(np.clip(np.where(labels == 1, probability, 1 - probability), CERTAINTY, 1))


def ridge(problem: Problem) -> np.ndarray:
    """The main study's held-out predictions."""
    return stats.nested_ridge(
        problem.features,
        problem.outcome,
        cv=problem.folds,
        conditions=problem.conditions,
        limit=stats.WILD_LIMIT,
    ).predictions


def cross_predict(
    jobs: Sequence[tuple["Learner", Problem]], label: str
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each job's held-out predictions, and its weights averaged over the folds.

    Folds go to processes on all cores, since scikit-learn's many small fits hold the interpreter lock.
    """
    calls = [delayed(_fit)(learner, problem, fold) for learner, problem in jobs for fold in problem.folds]
    with threadpool_limits(1):  # As in the workers, so that any number of cores gives the same result.
        running = Parallel(n_jobs=-1, return_as="generator")(calls)
        fits = iter(list(progress(running, label, total=len(calls))))
    results = []
    for _, problem in jobs:
        predictions, weights = zip(*islice(fits, len(problem.folds)), strict=True)
        order = np.argsort(np.concatenate([test for _, test in problem.folds]))
        results.append((np.concatenate(predictions)[order], np.mean(weights, axis=0)))
    return results


def _fit(learner: "Learner", problem: Problem, fold: Fold) -> tuple[np.ndarray, np.ndarray]:
    from scipy.linalg import LinAlgWarning
    from sklearn import config_context
    from sklearn.exceptions import ConvergenceWarning

    train, test = fold
    scaled, _ = standardize(problem.features, train, problem.conditions, stats.WILD_LIMIT)
    centre = problem.centre(train)
    with warnings.catch_warnings(), config_context(assume_finite=True, skip_parameter_validation=True):
        # On noise, tuning runs to the end of its range. The held-out score is the judge of that.
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.simplefilter("ignore", LinAlgWarning)
        predictions, weights = learner(scaled[train], (problem.outcome - centre)[train], scaled[test])
    return predictions + centre[test], weights
