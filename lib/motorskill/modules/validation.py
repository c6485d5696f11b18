"""Does a model predict? Only then do its modules describe the task."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import false_discovery_control, norm

from motorskill import stats
from motorskill.modules.decomposition import ROUNDING

N_FOLDS = 10
LEVEL = 0.05
MIN_R2 = 0.1
MIN_R_BEYOND_DRIFT = 0.3  # About the same share of variance as MIN_R2.
NUISANCE_TERMS = 10  # At most: a mean, seven slow cosines, the previous trial and the perturbation.
LIMIT_GAIN = 0.01  # The rise in held-out R² for which wild values are taken to be glitches.


@dataclass(frozen=True)
class Validation:
    """Held-out `predictions` and their scores. `limit` is the bound put on wild values, in robust SDs.

    `p` tests `r_beyond_drift`, and `p_corrected` allows for any other models that were tested with this one.
    """

    predictions: np.ndarray
    limit: float | None
    r2: float
    r_beyond_drift: float
    p: float
    p_corrected: float

    @property
    def predicts(self) -> bool:
        """Whether the motion predicts the outcome, and does so from one trial to the next."""
        return self.r2 >= MIN_R2 and self.r_beyond_drift >= MIN_R_BEYOND_DRIFT and self.p_corrected <= LEVEL


def validate(features: np.ndarray, outcome: np.ndarray, perturbation: np.ndarray | None = None) -> Validation:
    """Predict runs of consecutive trials from the rest, for `features` (trial, feature).

    Wild values are limited only where that predicts better. A glitch spoils predictions, whereas the large
    movements that a probe or a perturbation calls for improve them, and must stay as they are.
    """
    plain = stats.nested_ridge(features, outcome, cv=N_FOLDS)
    limited = stats.nested_ridge(features, outcome, cv=N_FOLDS, limit=stats.WILD_LIMIT)
    held_out, limit = (limited, stats.WILD_LIMIT) if limited.r2 > plain.r2 + LIMIT_GAIN else (plain, None)
    r, p = beyond_drift(outcome, held_out.predictions - held_out.baseline, perturbation)
    return Validation(held_out.predictions, limit, float(held_out.r2), r, p, p)


def corrected(validations: Sequence[Validation]) -> list[Validation]:
    """Control the false discovery rate: among forty models of noise, one would often pass by itself."""
    adjusted = false_discovery_control([validation.p for validation in validations])
    return [replace(one, p_corrected=float(p)) for one, p in zip(validations, adjusted, strict=True)]


def beyond_drift(
    outcome: np.ndarray, predicted: np.ndarray, perturbation: np.ndarray | None = None
) -> tuple[float, float]:
    """The partial correlation of held-out predictions with the outcome, and its one-sided p.

    Slow drift, the previous outcome and the perturbation are taken out of both, since any motion that drifts
    would predict an outcome that drifts. They stay in the model: adaptation is such a drift, and a model of
    the outcome without it would score badly just where the motion follows the perturbation best.
    """
    imposed = np.zeros_like(outcome) if perturbation is None else np.nan_to_num(perturbation)
    both, imposed = np.split(stats.remove_drift(np.column_stack([outcome, predicted, imposed])), [2], axis=1)
    left = both - imposed @ np.linalg.lstsq(imposed, both)[0]
    sizes = np.linalg.norm(left, axis=0)
    if np.any(sizes <= ROUNDING * np.linalg.norm(both, axis=0)):
        return 0.0, 1.0
    r = float(np.clip(left[:, 0] @ left[:, 1] / sizes.prod(), ROUNDING - 1, 1 - ROUNDING))
    # Each fold's outcomes train the other folds' models, which can double the chance variance of Fisher's z.
    variance = 2 / max(len(outcome) - NUISANCE_TERMS - 2, 1)
    return r, float(norm.sf(np.arctanh(r) / np.sqrt(variance)))
