"""Would more trials help? R² against the number of trials that a model learns from."""

import numpy as np

from motorskill import stats
from motorskill.progress import progress
from motorskill.relevance.checks import held_out
from motorskill.relevance.checks.comparison import Comparison, bin_of, compare, place, score
from motorskill.relevance.checks.held_out import Problem
from motorskill.relevance.group import Group
from motorskill.stats.ridge import prepare_folds

SHARES = (0.125, 0.25, 0.375, 0.5, 0.75, 1.0)  # Of each fold's training trials.
HALF = 0.5
FEWEST = 5  # Trials to learn from. Leave-one-out tuning means nothing on fewer.
DRAWS = 3  # Random subsets of each size, for each fold.


def learning_curve(group: Group) -> Comparison:
    """Ridge in each outcome's best bin, learning from a share of each fold's training trials.

    The held-out trials and the baseline stay the same. In place of method, the tables have share
    and n_trials, and the gain is that over learning from half of the trials.
    """
    design, rows = group.design, []
    for session in progress(design.sessions, "Drawing learning curves"):
        for name in session.outcomes:
            bin = bin_of(group, name)
            problem = held_out.regression(
                design, session, design.features(session, bin), session.outcomes[name]
            )
            available = np.mean([len(train) for train, _ in problem.folds])
            losses = {share: _loss(problem, share, session.seed) for share in SHARES}
            rows += [
                place(session, name, bin)
                | {"share": share, "n_trials": max(FEWEST, share * available)}
                | score(problem, loss, against=losses[HALF])
                for share, loss in losses.items()
            ]
    return compare(group, rows, by="share")


def _loss(problem: Problem, share: float, seed: list[int]) -> np.ndarray:
    """Each trial's squared error, averaged over draws. With one seed, larger subsets hold the smaller."""
    rng, draws = np.random.default_rng(seed), DRAWS if share < 1 else 1
    folds = [
        (rng.permutation(train)[: max(FEWEST, round(share * len(train)))], test)
        for train, test in problem.folds * draws
    ]
    loss = np.zeros(len(problem.outcome))
    for fold in prepare_folds(problem.features, folds, problem.conditions, stats.WILD_LIMIT):
        actual, guess, _ = fold.predict(problem.outcome[:, None], stats.ALPHAS)
        loss[fold.test] += (actual - guess)[:, 0] ** 2 / draws
    return loss
