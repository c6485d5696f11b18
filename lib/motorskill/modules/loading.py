"""Load the trials of a modules study."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from motorskill.errors import InputError, count
from motorskill.io.names import find
from motorskill.io.recording import Recording
from motorskill.modules.settings import Settings
from motorskill.recordings.load import MIN_TRIALS, load_trials
from motorskill.recordings.trials import IDENTITY, MARKERS, SESSION, Trials

BLOCK = [*SESSION, "condition"]


def load(
    settings: Settings, *, table: pd.DataFrame | None = None, recordings: Sequence[Recording] | None = None
) -> Trials:
    """As `recordings.load_trials`, with the perturbation. A condition too short for a model is dropped."""
    markers = settings.analysed_markers  # Markers that no result needs must cost no trial.
    only_for_parabola = settings.parabola and markers is not None and find(settings.parabola, markers) is None
    data = load_trials(
        settings.model_copy(
            update={"markers": [*(markers or []), settings.parabola] if only_for_parabola else markers}
        ),
        columns=[settings.perturbation] if settings.perturbation else [],
        table=table,
        recordings=recordings,
    )
    if only_for_parabola:
        extra = (data.motion["marker"] == settings.parabola) & data.motion["quantity"].isin(MARKERS)
        data = replace(data, motion=data.motion.isel(feature=~extra.values))
    return _warn_of_blanks(_without_short_conditions(data, settings), settings)


def _without_short_conditions(data: Trials, settings: Settings) -> Trials:
    sizes = data.table.groupby(BLOCK)["order"].transform("size")
    short = sizes < MIN_TRIALS
    if short.all():
        raise InputError(
            settings.source,
            "condition: a model is fitted for each participant, session and condition, and needs "
            f"{MIN_TRIALS} trials. The most that any has is {sizes.max()}. Name a column with fewer levels, "
            "or none.",
        )
    if not short.any():
        return data
    reasons = [
        f'Condition "{condition}" has {count(size, "usable trial")} here, and a model needs {MIN_TRIALS}.'
        for condition, size in zip(data.table["condition"][short], sizes[short], strict=True)
    ]
    dropped = pd.concat([data.dropped, data.table.loc[short, IDENTITY].assign(reason=reasons)])
    lost = count(len(data.table.loc[short, BLOCK].drop_duplicates()), "condition")
    kept = replace(data.select(~short), dropped=dropped.reset_index(drop=True))
    return _warned(kept, f"No model was fitted for {lost} with fewer than {MIN_TRIALS} trials in a session.")


def _warn_of_blanks(data: Trials, settings: Settings) -> Trials:
    blanks = data.table[settings.perturbation].isna().sum() if settings.perturbation else 0
    if not blanks:
        return data
    return _warned(
        data,
        f"{settings.perturbation} is blank in {count(blanks, 'trial')}. These count in the models, but not "
        "in the correlations with the perturbation. Write 0 where there was none.",
    )


def _warned(data: Trials, warning: str) -> Trials:
    return replace(data, quality=replace(data.quality, warnings=(*data.quality.warnings, warning)))
