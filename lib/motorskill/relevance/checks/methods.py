"""Would another method do better than ridge, or tell another story? (The paper's Figure 4b and c.)"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from motorskill import stats
from motorskill.relevance.checks import held_out
from motorskill.relevance.checks.comparison import Comparison, bin_of, compare, place, score
from motorskill.relevance.checks.held_out import Problem
from motorskill.relevance.group import Group
from motorskill.relevance.weights import LABELS

NAMES = RIDGE, LASSO, PROCESS, LOGISTIC = "ridge", "lasso", "Gaussian process", "ridge-logistic"

Fits = dict[str, tuple[np.ndarray, np.ndarray]]


def compare_methods(group: Group) -> Comparison:
    """Ridge against lasso, a Gaussian process and ridge-logistic regression, in each outcome's best bin.

    Logistic regression predicts a yes/no outcome itself, and of a number whether it is above its
    running level. `sessions` also has agreement: the correlation of a method's weights with ridge's.
    `detail` has those weights, averaged over the bin's frames, a column a method.
    """
    design = group.design
    places, pairs = [], []
    for session in design.sessions:
        for name in session.outcomes:
            bin = bin_of(group, name)
            features = design.features(session, bin)
            amount = held_out.regression(design, session, features, session.outcomes[name])
            labels = session.outcomes[name] if name in design.data.binary else amount.outcome > 0
            places.append(place(session, name, bin))
            pairs.append((amount, held_out.classification(design, session, features, labels)))

    described = pd.DataFrame({name: design.data.motion[name].values for name in LABELS})
    rows, tables = [], []
    for where, (amount, side), fits in zip(places, pairs, fit_methods(pairs), strict=True):
        weights = {method: fit[1].reshape(-1, len(described)).mean(axis=0) for method, fit in fits.items()}
        for method, (predictions, _) in fits.items():
            problem = side if method == LOGISTIC else amount
            against = amount.loss(fits[RIDGE][0]) if method in (LASSO, PROCESS) else None
            scores = score(problem, problem.loss(predictions), against=against)
            agreement = _correlation(weights[method], weights[RIDGE])
            rows.append(where | {"method": method} | scores | {"agreement": agreement})
        del weights[PROCESS]
        tables.append(pd.DataFrame({**where, **described, **weights}))
    return replace(compare(group, rows), detail=pd.concat(tables, ignore_index=True))


def fit_methods(pairs: Sequence[tuple[Problem, Problem]]) -> list[Fits]:
    """Each method's held-out predictions and weights, for each regression and its classification."""
    from motorskill.relevance.checks.learners import gaussian_process, lasso, logistic

    jobs = [
        job
        for amount, side in pairs
        for job in [(lasso, amount), (gaussian_process, amount), (logistic, side)]
    ]
    fits = iter(held_out.cross_predict(jobs, "Comparing methods"))
    return [
        {RIDGE: _ridge(amount), LASSO: next(fits), PROCESS: next(fits), LOGISTIC: next(fits)}
        for amount, _ in pairs
    ]


def _ridge(problem: Problem) -> tuple[np.ndarray, np.ndarray]:
    fit = stats.fit_ridge(
        problem.features, problem.outcome, conditions=problem.conditions, limit=stats.WILD_LIMIT
    )
    return held_out.ridge(problem), fit.weights


def _correlation(one: np.ndarray, other: np.ndarray) -> float:
    """NaN where either has no weights, or only equal ones."""
    return np.corrcoef(one, other)[0, 1] if np.ptp(one) > 0 and np.ptp(other) > 0 else np.nan
