"""A day's performance and sub-skills from its trials (Eq. 3 and 4 of Cho et al. 2026)."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

DAY = ["participant", "day"]
CATCH_POSITION = ["catch_right", "catch_ahead", "catch_up"]
CHI2_95 = 7.814727903251179  # The 95% point of chi-squared with three degrees of freedom.
MIN_AXIS_RATIO = 0.01  # A cloud of catches a hundred times longer than thick is a plane or a line.


def performance(runs: pd.DataFrame, *, best_trials: int = 10) -> pd.DataFrame:
    """Per participant and day, `perf`: the mean `catches` of the best runs, or of all if there are fewer.

    `n_attempts` comes with it, because the mean of the best grows with the number tried.
    """
    catches = runs.groupby(DAY, sort=False)["catches"]
    return catches.agg(perf=lambda each: each.nlargest(best_trials).mean(), n_attempts="size")


def pooled_sequencing(windows: pd.DataFrame) -> pd.DataFrame:
    """Per participant and day, `S`: the mean `score` of all windows, whichever run they are from."""
    return windows.groupby(DAY, sort=False)["score"].agg(S="mean", n_windows="count")


def prediction(trials: pd.DataFrame, *, by_condition: bool = False) -> pd.DataFrame:
    """Per participant and day, `P`: the share of valid trials in which both balls were caught (Eq. 3)."""
    valid = trials[trials["excluded"] == ""].astype({"success": float})
    keys = [*DAY, "condition"] if by_condition else DAY
    return valid.groupby(keys, sort=False)["success"].agg(P="mean", n_trials="size")


def ellipsoid_volume(points: ArrayLike) -> float:
    """The volume of the 95% probability ellipsoid of `points` (n, 3): 4/3 π χ²^1.5 √det Σ."""
    return float(4 / 3 * np.pi * np.prod(np.sqrt(CHI2_95) * _axes(points)))


def _axes(points: ArrayLike) -> np.ndarray:
    """Standard deviations along the principal axes, shortest first."""
    return np.sqrt(np.linalg.eigvalsh(np.cov(np.asarray(points), rowvar=False)).clip(min=0))


def second_catches(trials: pd.DataFrame) -> pd.DataFrame:
    """The valid trials whose second ball was caught at a known place."""
    caught = trials["second_caught"].astype("boolean").fillna(False)
    return trials[caught & (trials["excluded"] == "")].dropna(subset=CATCH_POSITION)


def ellipsoids(trials: pd.DataFrame, *, min_catches: int = 8) -> pd.DataFrame:
    """The `volume` in m³ of the second catches of each block and hand, or why its fit is `unstable`."""
    rows = []
    keys = [*DAY, "block", "hand"]
    for key, catches in second_catches(trials).groupby(keys, sort=False):
        points = catches[CATCH_POSITION].to_numpy(float)
        unstable = _instability(points, min_catches)
        rows.append((*key, len(points), np.nan if unstable else ellipsoid_volume(points), unstable))
    return pd.DataFrame(rows, columns=[*keys, "catches", "volume", "unstable"]).astype({"volume": float})


def _instability(points: np.ndarray, min_catches: int) -> str:
    if len(points) < min_catches:
        return f"fewer than {min_catches} catches"
    shortest, _, longest = _axes(points)
    return "the catches lie in a plane" if shortest <= MIN_AXIS_RATIO * longest else ""


def accuracy(volumes: pd.DataFrame) -> pd.DataFrame:
    """Per participant and day, `A`: the geometric mean of the stable ellipsoids' volumes (Eq. 4).

    Hands count equally, as in the equation, even where one has lost a block to an unstable fit.
    """
    logs = volumes.assign(A=np.log(volumes["volume"])).groupby([*DAY, "hand"], sort=False)["A"].mean()
    return np.exp(logs.groupby(DAY, sort=False).mean()).to_frame()
