"""Decide which trials cannot be analysed, and say why."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from motorskill.errors import InputError, count, listing
from motorskill.recordings import naming
from motorskill.recordings.cut import Cut
from motorskill.recordings.plan import Plan
from motorskill.recordings.settings import MotionSettings
from motorskill.recordings.trials import SESSION


def gap_reasons(lost: dict[str, np.ndarray], cuts: Sequence[Cut], settings: MotionSettings) -> dict[int, str]:
    """The reason for each row in which something, by name, is `lost` for too long."""
    reasons = {}
    for trial in np.flatnonzero(np.any(list(lost.values()), axis=0)):
        missing = [name for name, mask in lost.items() if mask[trial]]
        if settings.origin in missing:  # It takes all markers with it.
            missing = [settings.origin]
        file = cuts[trial].contents
        held = (*file.all_markers, *file.all_channels, *settings.angles, *settings.heights)
        absent = [name for name in missing if naming.locate(naming.twin(name, held), held) is None]
        reasons[cuts[trial].row] = (
            naming.not_in(absent[0], file.file, held)
            if absent
            else f"A gap of more than {settings.max_gap:g} s (max_gap) in {listing(missing, limit=4)}."
        )
    return reasons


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


def alike(reasons: pd.Series, files: pd.Series) -> pd.Series:
    """A key that is the same for reasons that differ only in their numbers and file."""
    keys = [reason.replace(file, "") if file else reason for reason, file in zip(reasons, files, strict=True)]
    return pd.Series([re.sub(r"[\d.,\- ]+|Did you mean.*", " ", key) for key in keys], reasons.index)


def nothing_left(reasons: dict[int, str], plan: Plan, settings: MotionSettings) -> InputError:
    """The error for a study with no usable trial: one line for each kind of reason, commonest first."""
    listed = pd.Series({row: reason for row, reason in sorted(reasons.items()) if plan.chosen[row]})
    kinds = listed.groupby(alike(listed, plan.table["file"][listed.index]), sort=False)
    problems = []
    for _, kind in sorted(kinds, key=lambda group: -len(group[1])):
        others = f" and {len(kind) - 1:,} more" if len(kind) > 1 else ""
        problems.append(
            f"{plan.source.path.name}, row {plan.source.rows[kind.index[0]]}{others}: {kind.iloc[0]}"
        )
    problems[-1] += " No trial is left to analyse."
    return InputError(settings.source, problems)
