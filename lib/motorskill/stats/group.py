"""Combine sessions into people, and people into a group, each person counting once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .permutation import corrected_p

FEW_PEOPLE = 4  # Fewer than this say next to nothing about how people differ.


@dataclass(frozen=True)
class GroupTest:
    """Scores and p values, corrected over the first axis of a session's scores (its bins)."""

    score: np.ndarray  # (bins, ...): the mean over people
    null: np.ndarray  # (permutations, bins, ...)
    p: np.ndarray  # (bins, ...)
    people: np.ndarray  # their names, in order of appearance
    person_score: np.ndarray  # (people, bins, ...): the mean over a person's sessions
    person_null: np.ndarray  # (permutations, people, bins, ...)
    person_p: np.ndarray  # (people, bins, ...)


def _mean(values: np.ndarray, axis: int = 0) -> np.ndarray:
    """The mean of the values that are present; NaN, and no warning, where there is none."""
    with np.errstate(invalid="ignore"):
        return np.nansum(values, axis=axis) / np.sum(~np.isnan(values), axis=axis)


def person_weights(participants: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The people in order of appearance, and the matrix (people, sessions) that averages their sessions."""
    names = np.asarray(participants)
    people = np.array(list(dict.fromkeys(names.tolist())))
    belongs = people[:, None] == names
    return people, belongs / belongs.sum(axis=1, keepdims=True)


def person_means(values: ArrayLike, participants: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The people, and the mean of each one's `values` (sessions, ...), passing over NaN."""
    people, weights = person_weights(participants)
    sessions = np.asarray(values, dtype=float)
    return people, np.array([_mean(sessions[own > 0]) for own in weights])


def group_mean(
    values: ArrayLike, participants: ArrayLike, errors: ArrayLike | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The mean over people of `values` (sessions, ...), and the half-width of its 95% interval.

    The interval comes from the differences between people. With too few for that, it comes from each
    session's standard `errors`, and then speaks of these people only.
    """
    from scipy.special import stdtrit

    sessions = np.asarray(values, dtype=float)
    _, each = person_means(sessions, participants)
    mean, n_people = _mean(each), np.sum(~np.isnan(each), axis=0)
    freedom = np.maximum(n_people - 1, 1)
    between = stdtrit(freedom, 0.975) * np.sqrt(_mean((each - mean) ** 2) / freedom)
    if errors is None:
        return mean, np.where(n_people >= FEW_PEOPLE, between, np.nan)
    names = np.asarray(participants)
    n_sessions = np.tensordot(names[:, None] == names, 1.0 * ~np.isnan(sessions), axes=1)
    _, variance = person_means(np.square(errors) / np.maximum(n_sessions, 1), names)
    within = 1.96 * np.sqrt(_mean(variance) / np.maximum(n_people, 1))
    return mean, np.where(n_people >= FEW_PEOPLE, between, within)


def group_test(scores: ArrayLike, nulls: ArrayLike, participants: ArrayLike) -> GroupTest:
    """Test the mean over people by averaging their sessions' shuffles in the same way.

    `scores` is (sessions, bins, ...) and `nulls` (sessions, permutations, bins, ...), from shuffles that
    are independent between sessions; NaN marks a score that a session lacks.

    Unlike a rank test over people, this can find an effect in five
    of them. It shows that the effect is present in this group, not that it is typical: for that, count
    the people with a small `person_p`.
    """
    people, person_score = person_means(scores, participants)
    person_null = person_means(nulls, participants)[1].swapaxes(0, 1)
    score, null = _mean(person_score), _mean(person_null, axis=1)
    person_p = corrected_p(person_score, person_null, over=1)
    return GroupTest(score, null, corrected_p(score, null), people, person_score, person_null, person_p)
