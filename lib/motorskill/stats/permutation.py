"""Is a held-out score better than chance? Refit on shuffled outcomes, and count."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from motorskill.errors import InputError

from .arguments import checked, condition_codes
from .folds import CrossValidation, make_folds
from .nuisance import remove_drift
from .ridge import ALPHAS, HeldOut, pool, prepare_folds, r_squared

TIE = 1e-6  # Shuffled outcomes are scored in single precision, so scores this close count as equal.

Seed = int | list[int] | np.random.Generator | None


@dataclass(frozen=True)
class PermutationTest:
    """`p` compares `tested.r2` with `null`."""

    p: np.ndarray  # (outcomes,)
    null: np.ndarray  # (permutations, outcomes): R² of shuffled outcomes
    held_out: HeldOut  # of the outcomes as given
    tested: HeldOut  # of the outcomes beyond drift; the same as `held_out` where drift is off


def permutation_test(
    features: ArrayLike,
    outcomes: ArrayLike,
    *,
    cv: CrossValidation = 10,
    alphas: ArrayLike = ALPHAS,
    n_permutations: int = 999,
    seed: Seed = 0,
    drift: bool = False,
    conditions: ArrayLike | None = None,
    limit: float | None = None,
) -> PermutationTest:
    """Test `nested_ridge`'s R² against shuffles of the outcomes, tuning the penalty afresh for each.

    Trials are shuffled within `conditions`. With `drift`, what `remove_drift` leaves is tested: it is
    shuffled, and each shuffle has its drift removed in turn. The shuffles depend only on the seed and the
    conditions, so the nulls of several feature sets can be given together to `corrected_p`.
    """
    x, y, penalties = checked(features, outcomes, alphas)
    if n_permutations < 1:
        raise InputError("n_permutations", f"Got {n_permutations}. Give 1 or more; 999 is usual.")
    codes, folds, shape = condition_codes(conditions, len(y)), make_folds(cv, y), np.shape(outcomes)
    target = remove_drift(y, conditions=codes) if drift else y
    shuffled = _shuffle(target, codes, n_permutations, np.random.default_rng(seed))
    columns = (remove_drift(shuffled, conditions=codes) if drift else shuffled).astype(np.float32)

    given, beyond = [], []
    error, baseline_error = np.zeros((2, columns.shape[1]))
    for prepared in prepare_folds(x, folds, codes, limit):
        given.append(prepared.predict(y, penalties))
        beyond.append(prepared.predict(target, penalties) if drift else given[-1])
        actual, guess, _ = prepared.predict(columns, penalties)
        error += np.sum((actual - guess) ** 2, axis=0)
        baseline_error += np.sum(actual**2, axis=0)

    null = r_squared(error, baseline_error).reshape(-1, n_permutations).T.reshape(-1, *shape[1:])
    tested = pool(target, folds, beyond, shape)
    return PermutationTest(corrected_p(tested.r2, null, over=()), null, pool(y, folds, given, shape), tested)


def _shuffle(
    outcomes: np.ndarray, codes: np.ndarray, n_permutations: int, rng: np.random.Generator
) -> np.ndarray:
    """The outcomes' standard scores, (trials, outcomes × permutations), shuffled within conditions."""
    order = np.empty((len(codes), n_permutations), dtype=np.intp)
    for code in np.unique(codes):
        rows = np.flatnonzero(codes == code)
        order[rows] = rng.permuted(np.tile(rows, (n_permutations, 1)), axis=1).T
    scores = [
        (column - column.mean()) / column.std() if np.ptp(column) else 0 * column for column in outcomes.T
    ]
    return np.hstack([column[order] for column in scores])


def corrected_p(observed: np.ndarray, null: np.ndarray, *, over: int | tuple[int, ...] = 0) -> np.ndarray:
    """The share of shuffles whose best score along the axes `over` reaches each observed score.

    `null` is (permutations, *observed.shape). The chance of any false finding along those axes is then
    at most the level chosen. A missing score gives a missing p.
    """
    axes = tuple(int(axis) + 1 for axis in np.atleast_1d(over))
    best = np.fmax.reduce(null, axis=axes, keepdims=True)
    p = (1 + np.sum(best >= observed - TIE, axis=0)) / (1 + len(null))
    return np.where(np.isnan(observed), np.nan, p)
