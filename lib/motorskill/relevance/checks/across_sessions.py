"""What differs between sessions: weights with skill (Figure 3b to d), and error with variability (4a)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from motorskill import stats
from motorskill.relevance.checks.association import correlate
from motorskill.relevance.checks.comparison import aimed_at, bin_of, errors, place
from motorskill.relevance.design import Design, Session
from motorskill.relevance.group import Group
from motorskill.relevance.text import phrases
from motorskill.relevance.weights import LABELS, Weights
from motorskill.stats.scaling import standardize

TINY = 1e-300  # Stands for 0 under a logarithm.


@dataclass(frozen=True)
class Association:
    """Measures of each session, tested against one score of it.

    sessions: participant, session, outcome, bin, measure and the columns that describe it, value and score.
    tests: outcome, bin, measure, level, n, r, p_uncorrected and p, strongest first. It is empty if there
        are too few sessions, and so is `sessions` if no outcome has a score.
    """

    group: Group
    sessions: pd.DataFrame
    tests: pd.DataFrame

    def __repr__(self) -> str:
        return f"Association({self.group.design})"


def weights_and_performance(weights: Weights) -> Association:
    """Correlate each weight in an outcome's best bin with how well the session went.

    The score is the root mean square error from the target, tested on a log scale, or the share of yes.
    Weights are divided by the outcome's SD. Otherwise all of them would grow with the error by definition.
    """
    group, design = weights.group, weights.group.design
    features = weights.sessions["feature"]
    measures = pd.DataFrame(
        {"measure": map(phrases.label, features), **{k: features[k].values for k in LABELS[:3]}}
    )

    def measure(block: int, session: Session, outcome: str, bin: int) -> tuple[np.ndarray, float]:
        values = session.outcomes[outcome].to_numpy(dtype=float)
        weight = weights.sessions["weight"].values[block, bin - 1, :, design.outcomes.index(outcome)]
        if not design.paper:
            weight = weight / (stats.remove_drift(values, conditions=session.conditions).std() or 1)
        if outcome in design.data.binary:
            return weight, values.mean()
        return weight, np.sqrt(np.mean(errors(design, session, [outcome]) ** 2))

    scored = [name for name in design.outcomes if name in design.data.binary or name in aimed_at(design)]
    return _associate(group, scored, measures, measure, log_values=False)


def variability_and_error(group: Group) -> Association:
    """Correlate a session's trial-to-trial variability with its prediction error, both on a log scale.

    For each kind of feature, the value is the root of its variance over trials, averaged over the bin's
    frames and the features of that kind. The score is the root of the held-out mean squared error.
    """
    design, motion = group.design, group.design.data.motion
    kind, kinds = pd.factorize(pd.MultiIndex.from_arrays([motion["quantity"].values, motion["unit"].values]))
    measures = pd.DataFrame(list(kinds), columns=["quantity", "unit"])
    measures.insert(0, "measure", [f"{quantity} ({unit})" if unit else quantity for quantity, unit in kinds])

    def measure(block: int, session: Session, outcome: str, bin: int) -> tuple[np.ndarray, float]:
        variance = _variance(design, session, bin)
        mse = group.scores.sessions["mse"].values[block, bin - 1, design.outcomes.index(outcome)]
        return np.sqrt(np.bincount(kind, variance) / np.bincount(kind)), np.sqrt(mse)

    return _associate(group, design.outcomes, measures, measure, log_values=True)


def _variance(design: Design, session: Session, bin: int) -> np.ndarray:
    """Each feature's variance over trials in its own unit: within conditions, with wild values limited."""
    features = design.features(session, bin)
    if not design.paper:
        scaled, scale = standardize(features, np.arange(len(features)), session.conditions, stats.WILD_LIMIT)
        features = scaled * scale
    return features.var(axis=0).reshape(-1, design.data.motion.sizes["feature"]).mean(axis=0)


def _associate(
    group: Group,
    outcomes: Sequence[str],
    measures: pd.DataFrame,
    measure: Callable[[int, Session, str, int], tuple[np.ndarray, float]],
    *,
    log_values: bool,
) -> Association:
    """Take `measure` of every session that has an outcome, and test its values against its score."""
    design = group.design
    tables, tests = [], []
    for outcome in outcomes:
        bin = bin_of(group, outcome)
        own = [
            (block, session) for block, session in enumerate(design.sessions) if outcome in session.outcomes
        ]
        values, scores = map(np.array, zip(*(measure(*item, outcome, bin) for item in own), strict=True))
        tables += [
            pd.DataFrame({**place(session, outcome, bin), **measures, "value": value, "score": score})
            for (_, session), value, score in zip(own, values, scores, strict=True)
        ]
        test = correlate(
            np.log(values + TINY) if log_values else values,
            scores if outcome in design.data.binary else np.log(scores + TINY),
            np.array([session.participant for _, session in own]),
            seed=design.settings.seed,
            families=len(outcomes),
            pooled=design.paper,
        )
        if len(test):
            named = pd.DataFrame({"outcome": outcome, "bin": bin, **measures})
            tests.append(named.join(test, how="inner"))
    sessions = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
    if not tests:
        return Association(group, sessions, pd.DataFrame())
    by_size = pd.concat(tests).sort_values("r", key=np.abs, ascending=False, kind="stable")
    return Association(group, sessions, by_size.sort_values("p", kind="stable", ignore_index=True))
