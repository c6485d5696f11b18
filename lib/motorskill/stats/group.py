"""Combine sessions into people, and people into a group, each person counting once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .permutation import corrected_p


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


def person_weights(participants: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The people in order of appearance, and the matrix (people, sessions) that averages their sessions."""
    names = np.asarray(participants)
    people = np.array(list(dict.fromkeys(names.tolist())))
    belongs = people[:, None] == names
    return people, belongs / belongs.sum(axis=1, keepdims=True)


def group_test(scores: ArrayLike, nulls: ArrayLike, participants: ArrayLike) -> GroupTest:
    """Test the mean over people by averaging their sessions' shuffles in the same way.

    `scores` is (sessions, bins, ...) and `nulls` (sessions, permutations, bins, ...), from shuffles that
    are independent between sessions. Unlike a rank test over people, this can find an effect in five
    of them. It shows that the effect is present in this group, not that it is typical: for that, count
    the people with a small `person_p`.
    """
    people, weights = person_weights(participants)
    person_score = np.tensordot(weights, np.asarray(scores), axes=1)
    person_null = np.tensordot(weights, np.asarray(nulls), axes=1).swapaxes(0, 1)
    score, null = person_score.mean(axis=0), person_null.mean(axis=1)
    person_p = corrected_p(person_score, person_null, over=1)
    return GroupTest(score, null, corrected_p(score, null), people, person_score, person_null, person_p)
