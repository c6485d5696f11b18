"""One ridge model for each participant, session, condition and outcome."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from natsort import natsorted

from motorskill import stats
from motorskill.errors import InputError, count
from motorskill.modules.decomposition import rescale, spread
from motorskill.modules.loading import BLOCK
from motorskill.modules.series import Series, select_series
from motorskill.modules.settings import Settings
from motorskill.modules.validation import N_FOLDS, Validation, corrected, validate
from motorskill.progress import progress
from motorskill.recordings.trials import SESSION, Trials


class Key(NamedTuple):
    """Whose model it is, and of what."""

    participant: str
    session: str
    condition: str
    outcome: str

    @property
    def block(self) -> tuple[str, str, str]:
        """What the models of one set of trials share."""
        return self.participant, self.session, self.condition


@dataclass(frozen=True)
class Model:
    """The ridge regression of one outcome on `motion` (trial, joint, frame), after any limit on wild values.

    `trials` has trial, place (from 1 within the condition), observed, predicted (held out), target,
    perturbation and limited. `relevance` (joint, frame) is W of Eq. 9, in outcome units per SD of a joint.
    `r2` scores `predicted`.
    """

    key: Key
    rows: np.ndarray  # Its trials' positions in the study's `Trials`.
    trials: pd.DataFrame
    motion: np.ndarray
    alpha: float
    relevance: np.ndarray
    r2: float
    validation: Validation
    published: bool

    @property
    def used(self) -> bool:
        """Whether it enters averages and group tests. Under the published protocol every model does."""
        return self.published or self.validation.predicts

    @property
    def outcome(self) -> np.ndarray:
        """The observed outcome of each trial."""
        return self.trials["observed"].to_numpy()


@dataclass(frozen=True)
class Models:
    """A study's models, the `series` that they were fitted to, and those `skipped` because nothing varies."""

    models: list[Model]
    series: Series
    skipped: list[Key]

    def __iter__(self) -> Iterator[Model]:
        return iter(self.models)

    def __len__(self) -> int:
        return len(self.models)

    @property
    def conditions(self) -> list[str]:
        """The conditions in natural order, which does not depend on who came first."""
        return natsorted({model.key.condition for model in self})

    def __repr__(self) -> str:
        return f"Models({count(len(self), 'model')} of {', '.join(self.series.names)})"


def fit_models(data: Trials, settings: Settings) -> Models:
    """Fit and validate every model, on trials from `load`."""
    series = select_series(data, settings)
    places = _places(data.table)
    models, skipped = [], []
    blocks = data.table.groupby(BLOCK, sort=False)
    for (participant, session, condition), table in progress(blocks, "Fitting models"):
        rows = table.index.to_numpy()
        motion = series.values[rows]
        for outcome in data.outcomes:
            key = Key(participant, session, condition, outcome)
            trials = _trials(data, rows, places, outcome, settings)
            if trials["observed"].nunique() == 1 or np.isinf(spread(motion)).all():
                skipped.append(key)
            else:
                models.append(_fit(key, rows, trials, motion, settings))
    if not models:
        raise InputError(
            settings.source,
            "No model can be fitted: within each participant, session and condition, the outcome or the "
            "motion is the same in every trial. Check outcomes, condition, and the angles or channels.",
        )
    return Models(_judged_together(models), series, skipped)


def _judged_together(models: list[Model]) -> list[Model]:
    judged: dict[Key, Validation] = {}
    for outcome in {model.key.outcome for model in models}:
        family = {model.key: model.validation for model in models if model.key.outcome == outcome}
        judged.update(zip(family, corrected(list(family.values())), strict=True))
    return [replace(model, validation=judged[model.key]) for model in models]


def _places(table: pd.DataFrame) -> pd.Series:
    """Each trial's place on its learning curve. Conditions that share a session each start from 1."""
    shared = table.groupby(SESSION)["condition"].transform("nunique") > 1
    return table["order"] - shared * (table.groupby(BLOCK)["order"].transform("min") - 1)


def _trials(
    data: Trials, rows: np.ndarray, places: pd.Series, outcome: str, settings: Settings
) -> pd.DataFrame:
    table = data.table.iloc[rows]
    columns = {
        "trial": table["trial"],
        "place": places.iloc[rows],
        "observed": data.outcomes[outcome].iloc[rows].astype(float),
        "target": data.targets[outcome].iloc[rows] if outcome in data.targets else np.nan,
        "perturbation": table[settings.perturbation] if settings.perturbation else np.nan,
    }
    return pd.DataFrame(columns).reset_index(drop=True)


def _fit(key: Key, rows: np.ndarray, trials: pd.DataFrame, motion: np.ndarray, settings: Settings) -> Model:
    features, outcome = motion.reshape(len(motion), -1), trials["observed"].to_numpy()
    validation = validate(features, outcome, trials["perturbation"].to_numpy())
    published = settings.protocol == "paper"
    alphas, r2, predicted, limited = stats.ALPHAS, validation.r2, validation.predictions, features
    if published:
        shuffled = np.random.default_rng(settings.seed).permutation(len(outcome))
        folds = [(shuffled[train], shuffled[test]) for train, test in stats.make_folds(N_FOLDS, outcome)]
        held_out = stats.optimistic_ridge(features, outcome, cv=folds)
        alphas, r2, predicted = held_out.alphas[:1], float(held_out.r2), held_out.predictions
    elif validation.limit:
        everyone = np.arange(len(outcome))
        centre, robust_sd = stats.wild_limits(features, everyone, np.zeros_like(everyone))
        limited = features.clip(centre - validation.limit * robust_sd, centre + validation.limit * robust_sd)
    ridge = stats.fit_ridge(limited, outcome, alphas=alphas)
    motion = limited.reshape(motion.shape)
    return Model(
        key=key,
        rows=rows,
        trials=trials.assign(predicted=predicted, limited=(limited != features).any(axis=1)),
        motion=motion,
        alpha=float(ridge.alpha),
        relevance=rescale(ridge.weights.reshape(motion.shape[1:]), motion),
        r2=r2,
        validation=validation,
        published=published,
    )
