"""From settings to trials: read, cut, align, fill and screen."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from motorskill.io.recording import Recording
from motorskill.recordings import audit, prose, screening
from motorskill.recordings.align import align
from motorskill.recordings.cut import Cut, cut_take
from motorskill.recordings.parts import as_body, as_features, body_positions, fill, make_parts, without_costly
from motorskill.recordings.plan import Plan, as_table, make_plan, read_trial_table
from motorskill.recordings.settings import MotionSettings
from motorskill.recordings.takes import from_array, open_takes
from motorskill.recordings.trials import SESSION, Quality, Trials

MIN_TRIALS = 20  # Two held-out trials in each of ten folds.


def load_trials(
    settings: MotionSettings,
    *,
    columns: Sequence[str] = (),
    min_trials: int = MIN_TRIALS,
    table: pd.DataFrame | None = None,
    recordings: Sequence[Recording] | None = None,
) -> Trials:
    """Cut the trials that the settings describe, with further `columns` of numbers from their table.

    A bad trial is dropped and listed, and so is a session of fewer than `min_trials`. `InputError`
    is for mistakes in the settings or the table, and for when no trial is left.
    In a notebook, `table` may stand in for the trial table and `recordings`, one a row, for its files.
    """
    plan = make_plan(read_trial_table(settings) if table is None else as_table(table), settings, columns)
    cuts, reasons = _cut(plan, settings, recordings)
    trials, outcomes = _tables(cuts, plan, settings)
    sessions = list(trials.groupby(SESSION, sort=False).indices.values())

    aligned = align(cuts, plan.mirrored[trials.index], settings)
    parts, left_out = without_costly(make_parts(aligned, sessions, settings), sessions, settings)
    body = body_positions(parts, aligned, sessions, settings)
    heights = fill(aligned.height, aligned, sessions, settings)

    needed = [*body.items(), *((part.name, part.values) for part in parts)]
    needed += [(name, heights[..., [column]]) for column, name in enumerate(settings.heights)]
    reasons |= screening.gap_reasons(needed, cuts, settings)
    reasons |= screening.session_reasons(trials[~trials.index.isin(reasons)], outcomes, min_trials)
    kept = ~trials.index.isin(reasons)
    if not kept.any():
        raise screening.nothing_left(reasons, plan, settings)

    quality = Quality(
        coverage=audit.coverage(aligned, trials),
        glitches=audit.find_glitches(aligned, trials, [s[kept[s]] for s in sessions if kept[s].any()]),
        notes=(*plan.source.notes, *prose.notes(aligned, cuts, settings)),
        warnings=tuple(prose.warnings(left_out, plan, trials[kept], outcomes[kept], settings)),
    )
    coords = {"time": aligned.time, "outcome": list(settings.heights)}
    return Trials(
        table=trials[kept].reset_index(drop=True),
        outcomes=outcomes[kept].reset_index(drop=True),
        binary=plan.binary,
        targets=plan.targets.loc[trials.index[kept]].reset_index(drop=True),
        motion=as_features(parts, kept, aligned.time),
        body=as_body(body, kept, aligned),
        heights=xr.DataArray(heights[kept], coords, ("trial", "time", "outcome")),
        up=aligned.up,
        dropped=screening.dropped(reasons, plan).reset_index(drop=True),
        quality=quality,
        methods=prose.methods(aligned, parts, plan.mirrored[trials.index[kept]].sum(), settings),
    )


def trials_from_arrays(
    array: np.ndarray | xr.DataArray, table: pd.DataFrame, *, min_trials: int = MIN_TRIALS, **keys: Any
) -> Trials:
    """Trials from an array and a table, one row a trial, that are already in a notebook.

    `keys` are those of a study file: `outcomes`, `rate` and, for an unlabelled array, `axes`.
    """
    settings = MotionSettings.load(None, {"trials": "table", "axes": getattr(array, "dims", None), **keys})
    return load_trials(settings, min_trials=min_trials, table=table, recordings=from_array(array, settings))


def _cut(
    plan: Plan, settings: MotionSettings, recordings: Sequence[Recording] | None
) -> tuple[list[Cut], dict[int, str]]:
    """The cuts in the table's order, and the reason for each row that has none."""
    results: dict[int, Cut | str] = dict(plan.reasons)
    for rows, take in open_takes(plan, settings, recordings):
        if isinstance(take, str):
            results |= dict.fromkeys(filter(plan.wants, rows), take)
        else:
            results.update(cut_take(take, plan, settings))
    reasons = {row: result for row, result in results.items() if isinstance(result, str)}
    cuts = [result for _, result in sorted(results.items()) if isinstance(result, Cut)]
    if not cuts:
        raise screening.nothing_left(reasons, plan, settings)
    return cuts, reasons


def _tables(cuts: list[Cut], plan: Plan, settings: MotionSettings) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows of the cut trials and their outcomes, with what the recordings added."""
    rows = [cut.row for cut in cuts]
    timed = {"event_time": [cut.event_time for cut in cuts], "duration": [cut.duration for cut in cuts]}
    peaks = pd.DataFrame(np.array([cut.peaks for cut in cuts]), rows, list(settings.heights))
    return plan.table.loc[rows].assign(**timed), plan.outcomes.loc[rows].join(peaks)[settings.outcomes]
