"""Modules for a whole study, matched across its models."""

from dataclasses import dataclass

import numpy as np

from motorskill.modules import decomposition, matching, resampling
from motorskill.modules.decomposition import Basis, Modules
from motorskill.modules.models import Model, Models
from motorskill.modules.resampling import Stability
from motorskill.progress import progress


def find_task_modules(models: Models) -> list[Modules]:
    """Each model's task-relevant modules, with order and signs matched among the models of one outcome."""
    found: dict[int, Modules] = {}
    for outcome in {model.key.outcome for model in models}:
        chosen = {index: model for index, model in enumerate(models) if model.key.outcome == outcome}
        stacked = decomposition.task_modules(np.stack([model.relevance for model in chosen.values()]))
        matched = matching.match_task(stacked, trusted=np.array([model.used for model in chosen.values()]))
        found.update(
            zip(chosen, map(Modules, matched.strength, matched.spatial, matched.temporal), strict=True)
        )
    return [found[index] for index in range(len(models))]


@dataclass(frozen=True)
class MotionModules:
    """The motion-relevant modules of one participant, session and condition."""

    model: Model  # The first of that block's models: these modules owe nothing to the outcome.
    spatial: Basis
    temporal: Basis


def find_motion_modules(models: Models) -> list[MotionModules]:
    """Motion-relevant modules for each participant, session and condition, with order and signs matched."""
    blocks: dict[tuple[str, ...], Model] = {}
    for model in models:
        blocks.setdefault(model.key.block, model)

    def matched(bases: tuple[Basis, ...]) -> list[Basis]:
        stacked = Basis(np.stack([one.share for one in bases]), np.stack([one.vectors for one in bases]))
        result = matching.match_motion(stacked)
        return list(map(Basis, result.share, result.vectors))

    spatial, temporal = zip(
        *(decomposition.motion_modules(one.motion) for one in blocks.values()), strict=True
    )
    return list(map(MotionModules, blocks.values(), matched(spatial), matched(temporal)))


def resample(
    models: Models, task: list[Modules], *, n_resamples: int = 200, seed: int = 0
) -> list[Stability]:
    """The bootstrap of each model's modules."""
    return [
        resampling.bootstrap(
            model.motion, model.outcome, modules, alpha=model.alpha, n_resamples=n_resamples, seed=seed
        )
        for model, modules in zip(progress(models, "Resampling", len(models)), task, strict=True)
    ]
