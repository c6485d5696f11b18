"""Put the three sub-skills on one scale (Eq. 5 to 7), and decide which days can be modelled."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from motorskill.errors import InputError, listing

SKILLS = {"S": "Sequencing", "P": "Prediction", "A": "Accuracy"}
PAPER_TEST_DAYS = [1, 5, 10]
MIN_PEOPLE = 3  # With fewer, three days each are too few for the model.
EPSILON = 1e-4  # Eq. 5 keeps P this far from 0 and 1.
MAD_TO_SD = 1.4826
MEAN_DEVIATION_TO_SD = 1.2533  # √(π/2)
ROUNDING = 1e-9  # A spread below this is floating-point error.
MIN_COVERAGE = 0.5  # An index known on a smaller share of days would cost the model most of its days.


class Scale(NamedTuple):
    """The centre and spread of a robust z-score, and the `rule` that gave the spread."""

    centre: float
    spread: float
    rule: str

    def z(self, values: pd.Series) -> pd.Series:
        return (values - self.centre) / self.spread


@dataclass(frozen=True)
class Scores:
    """Standardized days.

    `days` adds to its input `test` (a test day), `T_S`, `T_P`, `T_A` (transformed), `Z_S`, `Z_P`,
    `Z_A`, and `left_out`: why a test day is not modelled, or "". `indices` are those in the model,
    and `unused` says why each other one is not. `cutoff` is the fewest windows that give a valid S.
    """

    days: pd.DataFrame
    test_days: list[int]
    indices: list[str]
    unused: dict[str, str]
    scales: dict[str, Scale]
    cutoff: float

    @property
    def terms(self) -> list[str]:
        return [f"Z_{index}" for index in self.indices]

    @property
    def tested(self) -> pd.DataFrame:
        return self.days[self.days["test"]]

    @property
    def modelled(self) -> pd.DataFrame:
        return self.tested[self.tested["left_out"] == ""]

    @property
    def left_out(self) -> pd.DataFrame:
        """Each participant's test day that is not in the model, with its `reason`, absent days included."""
        keys = ["participant", "day"]
        expected = pd.MultiIndex.from_product([self.days["participant"].unique(), self.test_days], names=keys)
        reason = self.tested.set_index(keys)["left_out"].reindex(expected).fillna("nothing was recorded")
        return reason[reason != ""].rename("reason").reset_index()


def transform(days: pd.DataFrame) -> pd.DataFrame:
    """S as it is, the logit of P (Eq. 5) and the negative log of A (Eq. 6): higher is better in each."""
    share = days["P"].clip(EPSILON, 1 - EPSILON)
    return pd.DataFrame({"T_S": days["S"], "T_P": np.log(share / (1 - share)), "T_A": -np.log(days["A"])})


def robust_scale(values: pd.Series) -> Scale:
    """The median and 1.4826 MAD of `values` (Eq. 7).

    When over half of the values are equal the MAD is zero, and the mean absolute deviation stands
    in for it. When all are equal there is no spread, and every z-score is NaN.
    """
    known = values.dropna().to_numpy(float)
    if not known.size:
        return Scale(np.nan, np.nan, "none")
    centre = float(np.median(known))
    deviation = np.abs(known - centre)
    if (spread := MAD_TO_SD * np.median(deviation)) > ROUNDING:
        return Scale(centre, float(spread), "MAD")
    if (spread := MEAN_DEVIATION_TO_SD * deviation.mean()) > ROUNDING:
        return Scale(centre, float(spread), "mean absolute deviation")
    return Scale(centre, np.nan, "none")


def window_cutoff(n_windows: pd.Series) -> float:
    """exp(mean − 3 SD) of the log counts, over the days that have any window; 1 if it would be less."""
    logs = np.log(n_windows[n_windows > 0])
    return max(1.0, round(float(np.exp(logs.mean() - 3 * logs.std())), 6)) if len(logs) > 1 else 1.0


def standardize(
    days: pd.DataFrame, *, test_days: Sequence[int] | None = None, min_windows: int | None = None
) -> Scores:
    """Robust z-scores for a table of participant, day, perf and any of group, S, P, A and n_windows.

    The test days set the scales and the window cut-off, which `min_windows` replaces. By default
    they are days 1, 5 and 10 if the table has those and three people, and otherwise every day.
    """
    absent = {name: np.nan for name in [*SKILLS, "n_windows"] if name not in days}
    days = days.assign(**absent, group=days.get("group", "")).reset_index(drop=True)
    chosen = _test_days(days, test_days)
    test = days["day"].isin(chosen)
    cutoff = min_windows or window_cutoff(days.loc[test, "n_windows"])
    days["S"] = days["S"].mask(days["n_windows"] == 0)
    days = days.assign(test=test, **transform(days))
    days["T_S"] = days["T_S"].mask(test & (days["n_windows"] < cutoff))
    scales = {index: robust_scale(days.loc[test, f"T_{index}"]) for index in SKILLS}
    days = days.assign(**{f"Z_{index}": scale.z(days[f"T_{index}"]) for index, scale in scales.items()})
    unused = {index: why for index in SKILLS if (why := _why_unused(days.loc[test], index))}
    indices = [index for index in SKILLS if index not in unused]
    days["left_out"] = [_why_left_out(day, indices) if day["test"] else "" for day in days.to_dict("records")]
    return Scores(days, chosen, indices, unused, scales, cutoff)


def _test_days(days: pd.DataFrame, asked: Sequence[int] | None) -> list[int]:
    present = sorted(days["day"].unique().tolist())
    if not asked:
        like_paper = set(PAPER_TEST_DAYS) <= set(present) and days["participant"].nunique() >= MIN_PEOPLE
        return PAPER_TEST_DAYS.copy() if like_paper else present
    if not set(asked) & set(present):
        raise InputError("test_days", f"The data has none of {listing(asked)}. It has {listing(present)}.")
    return sorted(set(asked))


def _why_unused(tested: pd.DataFrame, index: str) -> str:
    known = tested[f"T_{index}"].notna()
    if not known.any():
        return "it was not measured"
    if known.sum() < MIN_COVERAGE * tested["perf"].count():
        return f"it is known on only {known.sum()} of {len(known)} test days"
    return "it does not vary" if tested[f"Z_{index}"].isna().all() else ""


def _why_left_out(day: dict, indices: list[str]) -> str:
    reasons = []
    if np.isnan(day["perf"]):
        reasons.append("performance is missing")
    elif day["perf"] == 0:
        reasons.append("performance is 0, which a Gamma model cannot hold")
    for index in indices:
        if np.isnan(day[index]):
            no_window = index == "S" and day["n_windows"] == 0
            reasons.append("no Sequencing window" if no_window else f"{SKILLS[index]} is missing")
        elif np.isnan(day[f"T_{index}"]):
            reasons.append(f"too few Sequencing windows ({day['n_windows']:.0f})")
    return "; ".join(reasons)
