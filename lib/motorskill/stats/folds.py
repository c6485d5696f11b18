"""Splits of the trials into a part to learn from and a part to predict."""

from collections.abc import Iterable
from typing import Any, Protocol

import numpy as np

from motorskill.errors import InputError, count

Fold = tuple[np.ndarray, np.ndarray]


class Splitter(Protocol):
    """A scikit-learn cross-validator."""

    def split(self, features: Any, outcomes: Any, /) -> Iterable[Fold]: ...


CrossValidation = int | Splitter | Iterable[Fold]


def make_folds(cv: CrossValidation, outcomes: np.ndarray) -> list[Fold]:
    """The (training, held-out) row numbers of each fold; every trial is held out exactly once.

    A number gives that many runs of consecutive trials, as `KFold` does. Neighbouring trials are
    alike, so shuffled folds would let a model look up the answer next door.
    """
    trials = np.arange(len(outcomes))
    if isinstance(cv, int | np.integer):
        if not 2 <= cv <= len(trials):
            raise InputError(
                "cv", f"Got {cv} folds for {count(len(trials), 'trial')}. Give from 2 to one a trial."
            )
        held_out = np.array_split(trials, cv)
        folds = [(np.concatenate([trials[: test[0]], trials[test[-1] + 1 :]]), test) for test in held_out]
    else:
        splits = cv.split(trials[:, None], outcomes.squeeze()) if hasattr(cv, "split") else cv
        folds = [(trials[train], trials[test]) for train, test in splits]
    if not folds or not np.array_equal(np.sort(np.concatenate([test for _, test in folds])), trials):
        raise InputError("cv", "The folds must hold out every trial exactly once, as KFold's do.")
    if min(len(train) for train, _ in folds) < 2:
        raise InputError(
            "cv", "A fold has fewer than 2 trials to learn from. Give more trials or more folds."
        )
    return folds
