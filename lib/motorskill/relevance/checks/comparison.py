"""What the comparisons share: the bin to look at, paired scores, and their means over people."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from motorskill import stats
from motorskill.relevance.checks.held_out import Problem
from motorskill.relevance.design import Design, Session
from motorskill.relevance.group import Group

Row = dict[str, Any]


@dataclass(frozen=True)
class Comparison:
    """Held-out scores, beyond drift, of several ways to predict. Both tables are empty if none applies.

    sessions: participant, session, outcome, bin and method; loss and baseline_loss, as mean squared
        error or cross-entropy; r2, the share of the baseline's loss that is saved; gain, r2 less that
        of the method compared with; and r2_se and gain_se, from the session's trials.
    summary: the means over people, with r2_margin and gain_margin for their 95% intervals.
    detail: a further table, where the comparison has one.
    """

    group: Group
    sessions: pd.DataFrame
    summary: pd.DataFrame
    detail: pd.DataFrame = field(default_factory=pd.DataFrame)

    def __repr__(self) -> str:
        return f"Comparison({self.group.design})"


def bin_of(group: Group, *outcomes: str) -> int:
    """The latest of the outcomes' best bins. If none is predicted, its best is luck, so the last bin."""
    verdicts = [group.verdicts[name] for name in outcomes]
    return max((verdict.best for verdict in verdicts if verdict.bins), default=len(group.design.bins))


def aimed_at(design: Design) -> list[str]:
    """The outcomes that are numbers with a target."""
    return [
        name for name in design.outcomes if name in design.data.targets and name not in design.data.binary
    ]


def errors(design: Design, session: Session, outcomes: Sequence[str]) -> np.ndarray:
    """A session's signed errors from the target, (trials, outcomes)."""
    names = list(outcomes)
    return (design.data.outcomes[names] - design.data.targets[names]).to_numpy(dtype=float)[session.rows]


def place(session: Session, outcome: str, bin: int) -> Row:
    """The columns that say which model a row is about."""
    return {"participant": session.participant, "session": session.session, "outcome": outcome, "bin": bin}


def score(problem: Problem, loss: np.ndarray, *, against: np.ndarray | None = None) -> Row:
    """The scores of one method, from each trial's `loss` and that of the method it is set `against`."""
    baseline = problem.loss(problem.baseline())
    r2, r2_se = _share(baseline - loss, baseline)
    gain, gain_se = (np.nan, np.nan) if against is None else _share(against - loss, baseline)
    losses = {"loss": loss.mean(), "baseline_loss": baseline.mean()}
    return losses | {"r2": r2, "r2_se": r2_se, "gain": gain, "gain_se": gain_se}


def compare(group: Group, rows: Sequence[Row], *, by: str = "method") -> Comparison:
    """Join the sessions' rows, and average each outcome, bin and value of `by` over people."""
    sessions = pd.DataFrame(rows)
    if sessions.empty:
        return Comparison(group, sessions, pd.DataFrame())
    keys = ["outcome", "bin", by]
    values = [
        name for name in sessions.select_dtypes("number") if name not in keys and not name.endswith("_se")
    ]
    summary = []
    for key, part in sessions.groupby(keys, sort=False):
        standard_errors = part.reindex(columns=[f"{name}_se" for name in values])
        mean, margin = stats.group_mean(part[values], part["participant"], standard_errors.to_numpy())
        margins = {f"{name}_margin": margin[values.index(name)] for name in ("r2", "gain")}
        summary.append(dict(zip([*keys, *values], [*key, *mean], strict=True)) | margins)
    return Comparison(group, sessions, pd.DataFrame(summary))


def _share(saved: np.ndarray, baseline: np.ndarray) -> tuple[float, float]:
    """The ratio of two means over the same trials, and its standard error by the delta method."""
    if not baseline.any():  # Drift explained everything, so there is nothing left to save.
        return 0.0, 0.0
    share = saved.mean() / baseline.mean()
    return share, (saved - share * baseline).std(ddof=1) / baseline.mean() / np.sqrt(len(saved))
