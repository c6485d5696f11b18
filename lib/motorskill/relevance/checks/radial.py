"""Is the distance from the target as predictable as its signed parts? (The paper's Figure 5.)"""

from dataclasses import replace

import numpy as np
import pandas as pd

from motorskill.relevance.checks import held_out
from motorskill.relevance.checks.comparison import (
    Comparison,
    Row,
    aimed_at,
    bin_of,
    compare,
    errors,
    place,
    score,
)
from motorskill.relevance.checks.held_out import Problem
from motorskill.relevance.design import MIN_MINORITY, Design, Session
from motorskill.relevance.group import Group

RADIAL = "radial error"
DIRECT, INDIRECT, PROCESS, HIT = "directly", "by way of its parts", "Gaussian process", "hit or miss"
SIGNED = "signed"


def radial_error(group: Group, *, hit_radius: float | None = None) -> Comparison:
    """Predict the distance from the target in four ways, beside the signed outcomes that make it up.

    The ways are ridge on the distance, which the gains are measured from; the length of ridge's
    predicted errors; a Gaussian process; and ridge-logistic regression on whether the distance is
    under `hit_radius`, by default the session's median. `detail` has each trial's distance, what is
    left of it beyond drift, and the first two predictions of that.
    """
    design, parts = group.design, aimed_at(group.design)
    if not parts:
        return compare(group, [])
    from motorskill.relevance.checks.learners import Learner, gaussian_process, logistic

    bin = bin_of(group, *parts)
    jobs: list[tuple[Learner, Problem]] = []
    rows, tables, waiting = [], [], []
    for session in design.sessions:
        features, distance = design.features(session, bin), radial(design, session)
        problem = held_out.regression(design, session, features, distance)
        direct, indirect = held_out.ridge(problem), _by_way_of_parts(design, session, problem)
        where, against = place(session, RADIAL, bin), problem.loss(direct)
        rows += [_signed(design, session, name, bin) for name in parts if name in session.outcomes]
        rows.append(where | {"method": DIRECT} | score(problem, against))
        rows.append(where | {"method": INDIRECT} | score(problem, problem.loss(indirect), against=against))

        jobs.append((gaussian_process, problem))
        waiting.append((where | {"method": PROCESS}, against))
        hit = distance < (hit_radius or np.median(distance))
        if min(hit.sum(), (~hit).sum()) >= MIN_MINORITY:
            jobs.append((logistic, held_out.classification(design, session, features, hit)))
            waiting.append((where | {"method": HIT}, against))

        trials = {"trial": design.data.table["trial"].to_numpy()[session.rows], "distance": distance}
        predicted = {"beyond_drift": problem.outcome, "direct": direct, "indirect": indirect}
        tables.append(pd.DataFrame(where | trials | predicted))

    fits = held_out.cross_predict(jobs, "Predicting radial error")
    for (row, against), (_, problem), (predictions, _) in zip(waiting, jobs, fits, strict=True):
        rows.append(
            row | score(problem, problem.loss(predictions), against=None if problem.labels else against)
        )
    return replace(compare(group, rows), detail=pd.concat(tables, ignore_index=True))


def radial(design: Design, session: Session) -> np.ndarray:
    """Each trial's distance from the target, over all outcomes that have one."""
    return np.linalg.norm(errors(design, session, aimed_at(design)), axis=1)


def _signed(design: Design, session: Session, outcome: str, bin: int) -> Row:
    problem = held_out.regression(design, session, design.features(session, bin), session.outcomes[outcome])
    return (
        place(session, outcome, bin)
        | {"method": SIGNED}
        | score(problem, problem.loss(held_out.ridge(problem)))
    )


def _by_way_of_parts(design: Design, session: Session, problem: Problem) -> np.ndarray:
    """Predict the signed errors, and then the distance from their length.

    The second step puts this way on the same footing as the others, which predict the distance beyond
    drift. It also makes up for shrunken errors being too short.
    """
    parts = aimed_at(design)
    outcomes = design.data.outcomes[parts].to_numpy(dtype=float)[session.rows]
    targets = outcomes - errors(design, session, parts)
    length = np.linalg.norm(
        held_out.ridge(replace(problem, outcome=outcomes)) - targets, axis=1, keepdims=True
    )
    return held_out.ridge(replace(problem, features=length))
