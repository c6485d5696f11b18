"""Results as tidy tables. Each row names its model, and says whether that model can be interpreted."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from natsort import natsorted

from motorskill.modules import decomposition
from motorskill.modules.decomposition import Modules
from motorskill.modules.extraction import MotionModules
from motorskill.modules.models import Key, Model, Models
from motorskill.modules.parabola import parabola_r2
from motorskill.modules.resampling import Stability
from motorskill.modules.variability import split_variability

STABLE_COSINE = 0.85  # The usual bound for "fairly similar" factors, by Tucker's congruence.
FLAGS = ["interpretable", "used"]


def scores(models: Models) -> pd.DataFrame:
    """One row a model: how well it predicts held-out trials, and how well the parabola does."""

    def row(model: Model) -> dict[str, Any]:
        height = models.series.height
        time, validation = models.series.time, model.validation
        return {
            "n_trials": len(model.trials),
            "n_limited": model.trials["limited"].sum(),
            "alpha": model.alpha,
            "r2": model.r2,
            "r_beyond_drift": validation.r_beyond_drift,
            "p": validation.p,
            "p_corrected": validation.p_corrected,
            "r2_parabola": np.nan if height is None else parabola_r2(time, height[model.rows], model.outcome),
        }

    return _stack(models, map(row, models))


def predictions(models: Models) -> pd.DataFrame:
    """One row a trial and outcome: observed, predicted when held out, target and perturbation."""
    return _stack(models, (dict(model.trials.items()) for model in models))


def relevance(models: Models) -> pd.DataFrame:
    """W of Eq. 9, for each joint and time."""
    place = {"joint": np.array(models.series.names)[:, None], "time": models.series.time}
    return _stack(models, (place | {"relevance": model.relevance} for model in models))


def loadings(
    models: Models, task: list[Modules], resampled: list[Stability] | None = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The spatial and the temporal task-relevant modules, with 95% intervals if they were `resampled`."""

    def table(part: str, place: Mapping[str, Any]) -> pd.DataFrame:
        rows = [{"module": _numbers(one)[:, None], **place, "loading": getattr(one, part)} for one in task]
        for row, stability in zip(rows, resampled or [], strict=False):
            row["low"], row["high"] = getattr(stability, part)
        return _stack(models, rows)

    return table("spatial", {"joint": models.series.names}), table("temporal", {"time": models.series.time})


def motion_loadings(models: Models, motion: list[MotionModules]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The spatial and the temporal motion-relevant modules, with the share of the motion in each."""

    def table(part: str, place: Mapping[str, Any]) -> pd.DataFrame:
        rows = (
            {"module": np.arange(len(basis.share))[:, None] + 1, "share": basis.share[:, None], **place}
            | {"loading": basis.vectors}
            for basis in (getattr(one, part) for one in motion)
        )
        return _stack([one.model for one in motion], rows).drop(columns=["outcome", *FLAGS])

    return table("spatial", {"joint": models.series.names}), table("temporal", {"time": models.series.time})


def stability(models: Models, resampled: list[Stability]) -> pd.DataFrame:
    """For each module, the median and the 5th percentile of its cosine with its resampled copies."""

    def rows(one: Stability) -> dict[str, Any]:
        low, median = np.quantile(one.cosine, [0.05, 0.5], axis=0)
        numbers = np.arange(len(median)) + 1
        return {"module": numbers, "cosine": median, "cosine_low": low, "stable": median >= STABLE_COSINE}

    return _stack(models, map(rows, resampled))


def explained(models: Models, task: list[Modules], motion: list[MotionModules]) -> pd.DataFrame:
    """The shares of the prediction and of the motion that the modules up to each one rebuild."""
    by_block = {one.model.key.block: one for one in motion}

    def rows(model: Model, modules: Modules) -> dict[str, Any]:
        own, added = by_block[model.key.block], decomposition.contributions(modules, model.motion)
        return {
            "module": _numbers(modules),
            "strength": modules.strength,
            "contribution_sd": added.std(axis=0),
            "prediction": decomposition.prediction_explained(added),
            "motion": decomposition.motion_explained(modules, model.motion).cumsum(),
            "motion_by_spatial": np.sort(own.spatial.share)[::-1].cumsum(),
            "motion_by_temporal": np.sort(own.temporal.share)[::-1].cumsum(),
        }

    return _stack(models, map(rows, models, task))


def link(models: Models) -> pd.DataFrame:
    """The terms of Eq. 5, by the `rank` of each motion-relevant spatiotemporal module."""

    def rows(model: Model) -> dict[str, Any]:
        terms = decomposition.link(model.motion, model.outcome, alpha=model.alpha)
        return {
            "rank": np.arange(len(terms.coefficient)) + 1,
            "correlation": np.abs(terms.correlation),
            "motion_share": terms.motion_share,
            "weight_share": terms.coefficient**2 / np.sum(terms.coefficient**2),
            "prediction_share": terms.prediction_share,
        }

    return _stack(models, map(rows, models))


def contributions(models: Models, task: list[Modules]) -> pd.DataFrame:
    """What each module adds to each trial's prediction, in the outcome's unit (Eq. 4)."""

    def rows(model: Model, modules: Modules) -> dict[str, Any]:
        added = decomposition.contributions(modules, model.motion).T
        return {
            "module": _numbers(modules)[:, None],
            **model.trials[["trial", "place"]],
            "contribution": added,
        }

    return _stack(models, map(rows, models, task))


def adaptation(models: Models, task: list[Modules]) -> pd.DataFrame:
    """Each module's correlation with the perturbation; none for a model in which that does not vary."""

    def rows(model: Model, modules: Modules) -> dict[str, Any]:
        perturbation = model.trials["perturbation"].dropna()
        added = pd.DataFrame(decomposition.contributions(modules, model.motion))
        r = added.assign(perturbation=perturbation).corr(min_periods=3).to_numpy()[-1, :-1]
        return {"module": _numbers(modules), "n_trials": len(perturbation), "r": r}

    return _stack(models, map(rows, models, task)).dropna(subset="r").reset_index(drop=True)


def variability(models: Models) -> pd.DataFrame:
    """One row a model: task-relevant and task-irrelevant variance for each dimension, and their ratio."""

    def row(model: Model) -> dict[str, Any]:
        asked = model.trials[["target", "perturbation"]].fillna(0).to_numpy()
        along, across = split_variability(model.motion.reshape(len(asked), -1), model.outcome, asked)
        return {"relevant": along, "irrelevant": across, "ratio": along / across if across > 0 else np.nan}

    return _stack(models, map(row, models))


def _numbers(modules: Modules) -> np.ndarray:
    return np.arange(len(modules.strength)) + 1


def _stack(models: Iterable[Model], parts: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """One table from each model's columns, which broadcast against each other."""
    flat = [
        dict(zip(part, map(np.ravel, np.broadcast_arrays(*part.values())), strict=True)) for part in parts
    ]
    labels = pd.DataFrame(
        [(*model.key, model.validation.predicts, model.used) for model in models],
        columns=[*Key._fields, *FLAGS],
    )
    labels["condition"] = pd.Categorical(labels["condition"], natsorted(set(labels["condition"])))
    sizes = [len(next(iter(part.values()))) for part in flat]
    labels = labels.loc[labels.index.repeat(sizes)].reset_index(drop=True)
    values = pd.DataFrame({name: np.concatenate([part[name] for part in flat]) for name in flat[0]})
    return pd.concat([labels[list(Key._fields)], values, labels[FLAGS]], axis=1)
