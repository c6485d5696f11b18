"""From settings to trials: read, cut, align, fill and screen."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from motorskill.errors import count
from motorskill.io.recording import AXES, Recording
from motorskill.recordings import audit, screening
from motorskill.recordings.align import Aligned, align
from motorskill.recordings.arrays import read_arrays
from motorskill.recordings.cut import Cut, cut_take
from motorskill.recordings.parts import Part, as_features, fill, make_parts, too_costly
from motorskill.recordings.plan import Plan, as_table, make_plan, read_trial_table
from motorskill.recordings.settings import MotionSettings
from motorskill.recordings.takes import open_takes
from motorskill.recordings.trials import IDENTITY, MARKERS, SESSION, Quality, Trials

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
    rows = [cut.row for cut in cuts]
    trials = plan.table.loc[rows].assign(
        event_time=[cut.event_time for cut in cuts], duration=[cut.duration for cut in cuts]
    )
    peaks = pd.DataFrame(np.array([cut.peaks for cut in cuts]), rows, list(settings.heights))
    outcomes = plan.outcomes.loc[rows].join(peaks)[settings.outcomes]
    sessions = list(trials.groupby(SESSION, sort=False).indices.values())

    aligned = align(cuts, plan.mirrored[rows], settings)
    every_part = make_parts(aligned, sessions, settings)
    costly = too_costly(every_part, sessions, settings)
    parts = [part for part, left_out in zip(every_part, costly, strict=True) if not left_out]
    heights = fill(aligned.height, aligned, sessions, settings)
    body = _body(parts, aligned, sessions, settings)

    lost = {name: np.isnan(values).any(axis=(1, 2)) for name, values in body.items()}
    lost |= dict(zip(settings.heights, np.isnan(heights).any(axis=1).T, strict=True))
    for part in parts:
        lost[part.name] = part.lost | lost.get(part.name, False)
    reasons |= screening.gap_reasons(lost, cuts, settings)
    reasons |= screening.session_reasons(trials[~trials.index.isin(reasons)], outcomes, min_trials)
    kept = ~trials.index.isin(reasons)
    if not kept.any():
        raise screening.nothing_left(reasons, plan, settings)

    planned = plan.table[plan.chosen]
    dropped = planned.loc[planned.index.isin(reasons), IDENTITY]
    unwanted = pd.Series(planned.index.isin(reasons.keys() - plan.excluded), planned.index)
    left_out = [part for part, left_out in zip(every_part, costly, strict=True) if left_out]
    quality = Quality(
        coverage=audit.coverage(aligned, trials),
        glitches=audit.find_glitches(aligned, trials, [s[kept[s]] for s in sessions if kept[s].any()]),
        notes=(*plan.source.notes, *audit.notes(aligned, cuts, settings)),
        warnings=(
            *audit.warnings(left_out, planned, unwanted, trials[kept], outcomes[kept]),
            *_repeats(trials[kept], plan, settings),
        ),
    )
    return Trials(
        table=trials[kept].reset_index(drop=True),
        outcomes=outcomes[kept].reset_index(drop=True),
        binary=plan.binary,
        targets=plan.targets.loc[trials.index[kept]].reset_index(drop=True),
        motion=as_features(parts, kept, aligned.time),
        body=_labelled_body(body, kept, aligned),
        heights=xr.DataArray(
            heights[kept],
            {"time": aligned.time, "outcome": list(settings.heights)},
            ("trial", "time", "outcome"),
        ),
        up=aligned.up,
        dropped=dropped.assign(reason=[reasons[row] for row in dropped.index]).reset_index(drop=True),
        quality=quality,
        methods=audit.methods(aligned, parts, plan.mirrored[trials.index[kept]].sum(), settings),
    )


def trials_from_arrays(
    array: np.ndarray | xr.DataArray, table: pd.DataFrame, *, min_trials: int = MIN_TRIALS, **keys: Any
) -> Trials:
    """Trials from an array and a table, one row a trial, that are already in a notebook.

    `keys` are those of a study file: `outcomes`, `rate` and, for an unlabelled array, `axes`.
    """
    settings = MotionSettings.load(None, {"trials": "table", "axes": getattr(array, "dims", None), **keys})
    options = {key: getattr(settings, key) for key in ("axes", "rate", "names", "unit", "channels")}
    return load_trials(settings, min_trials=min_trials, table=table, recordings=read_arrays(array, **options))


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


def _body(
    parts: list[Part], aligned: Aligned, sessions: Sequence[np.ndarray], settings: MotionSettings
) -> dict[str, np.ndarray]:
    """The analysed markers and their origin, on the lab's axes."""
    markers = {part.name: part.values for part in parts if part.quantities == MARKERS}
    if markers and settings.origin:
        return {
            name: fill(aligned.point([name]), aligned, sessions, settings)
            for name in [*markers, settings.origin]
        }
    return markers


def _labelled_body(body: dict[str, np.ndarray], kept: np.ndarray, aligned: Aligned) -> xr.DataArray:
    axes = list(AXES[: aligned.position.shape[-1]])
    values = np.empty((kept.sum(), len(aligned.time), len(body), len(axes)))
    for column, position in enumerate(body.values()):
        values[:, :, column] = position[kept]
    coords = {"time": aligned.time, "marker": np.array(list(body), dtype=str), "axis": axes}
    return xr.DataArray(values, coords, ("trial", "time", "marker", "axis"), "body", {"units": aligned.unit})


def _repeats(trials: pd.DataFrame, plan: Plan, settings: MotionSettings) -> list[str]:
    """A warning if rows share their motion, as after a slip in copying."""
    windows = trials.assign(file=[plan.paths[row] for row in trials.index]).dropna(subset="file")
    repeats = trials.loc[windows.index[windows.duplicated([*SESSION, "file", "event_time"])]]
    if settings.axes or repeats.empty:
        return []
    first = f"trial {repeats['trial'].iloc[0]}, {repeats['file'].iloc[0]}"
    return [
        f"An earlier trial's file and event are repeated in {count(len(repeats), 'row')}, first in {first}."
    ]
