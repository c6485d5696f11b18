"""Decide which trials cannot be analysed, and say why."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from motorskill.errors import InputError, count, listing
from motorskill.motion.sampling import CLOCK_JUMP
from motorskill.recordings import naming
from motorskill.recordings.cut import Cut
from motorskill.recordings.plan import Plan
from motorskill.recordings.settings import MotionSettings
from motorskill.recordings.trials import IDENTITY, SESSION


def gap_reasons(
    needed: list[tuple[str, np.ndarray]], cuts: Sequence[Cut], settings: MotionSettings
) -> dict[int, str]:
    """The reason for each row with a gap left in one of the `needed` series (trial, time, axis), by name."""
    lost = np.column_stack([np.isnan(values).any(axis=(1, 2)) for _, values in needed])
    names = np.array([name for name, _ in needed], dtype=object)
    return {
        cuts[trial].row: _gap_reason(list(dict.fromkeys(names[lost[trial]])), cuts[trial], settings)
        for trial in np.flatnonzero(lost.any(axis=1)).tolist()
    }


def _gap_reason(missing: list[str], cut: Cut, settings: MotionSettings) -> str:
    file, too_long = cut.contents, f"for more than {settings.max_gap:g} s (max_gap)"
    if np.diff(cut.time).max(initial=0) > settings.max_gap + CLOCK_JUMP * file.frame:
        return f"The recording has no frames {too_long}."
    if settings.origin in missing:  # It takes all markers with it.
        missing = [settings.origin]
    held = (*file.all_markers, *file.all_channels, *settings.angles, *settings.heights)
    for name in missing:
        if naming.locate(naming.twin(name, held), held) is None:
            return naming.not_in(name, file.file, held)
    return f"Missing {too_long}: {listing(missing, limit=4)}."


def session_reasons(trials: pd.DataFrame, outcomes: pd.DataFrame, min_trials: int) -> dict[int, str]:
    """The reason for each of the remaining `trials` whose whole session cannot be modelled."""
    reasons: dict[int, str] = {}
    for _, session in trials.groupby(SESSION, sort=False):
        if len(session) < min_trials:
            usable = count(len(session), "usable trial")
            reason = f"Too few trials: the session has {usable}, and a model needs {min_trials}."
        elif (outcomes.loc[session.index].nunique() == 1).all():
            reason = f"Nothing to predict: {listing(outcomes.columns)} stayed constant in this session."
        else:
            continue
        reasons |= dict.fromkeys(session.index, reason)
    return reasons


def dropped(reasons: dict[int, str], plan: Plan) -> pd.DataFrame:
    """The dropped trials of the participant asked for, or of everyone, under their rows' indices."""
    rows = sorted(row for row in reasons if plan.chosen[row])
    return plan.table.loc[rows, IDENTITY].assign(reason=pd.array([reasons[row] for row in rows], dtype="str"))


def alike(reasons: pd.Series, files: pd.Series) -> pd.Series:
    """A key that is the same for reasons that differ only in their numbers and file."""
    keys = [reason.replace(file, "") if file else reason for reason, file in zip(reasons, files, strict=True)]
    return pd.Series(
        [re.sub(r"[\d.,\- ]+|(Did you mean|\(max_gap\):).*", " ", key) for key in keys], reasons.index
    )


def nothing_left(reasons: dict[int, str], plan: Plan, settings: MotionSettings) -> InputError:
    """The error for a study with no usable trial: one line for each kind of reason, commonest first."""
    listed = dropped(reasons, plan)
    kinds = listed["reason"].groupby(alike(listed["reason"], listed["file"]), sort=False)
    problems = []
    for _, kind in sorted(kinds, key=lambda group: -len(group[1])):
        others = f" and {len(kind) - 1:,} more" if len(kind) > 1 else ""
        problems.append(
            f"{plan.source.path.name}, row {plan.source.rows[kind.index[0]]}{others}: {kind.iloc[0]}"
        )
    problems[-1] += " No trial is left to analyse."
    return InputError(settings.source, problems)
