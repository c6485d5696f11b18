"""How often the ranking holds the throw that scored, in scenes that the model had not seen."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from motorskill.errors import InputError, count, listing
from motorskill.judo.held_out import leave_one_out
from motorskill.judo.postures import mirror as mirrored
from motorskill.judo.scenes import Scenes
from motorskill.judo.throws import GROUPS

MIN_SCENES = 10  # With fewer, an interval for accuracy spans most of 0 to 100%.
ALPHA = 0.05
Z = 1.96  # For 95% intervals.
HOLD_OUTS = {"athlete": "new athletes", "match": "new matches"}


@dataclass(frozen=True)
class Evaluation:
    """Held-out `probabilities`, scenes by groups, with the `actual` group and the fold of each scene."""

    probabilities: pd.DataFrame
    actual: np.ndarray
    folds: np.ndarray

    @property
    def groups(self) -> list[str]:
        return list(self.probabilities.columns)

    @property
    def hits(self) -> np.ndarray:
        """Scenes by groups: true at the actual group."""
        return self.actual[:, None] == np.array(self.groups)

    @property
    def ranking(self) -> np.ndarray:
        """Scenes by places: the groups from the likeliest down."""
        return np.array(self.groups)[np.argsort(-self.probabilities.to_numpy(), axis=1, kind="stable")]


def is_enough(scenes: Scenes) -> bool:
    """Whether there is anything to learn and to test."""
    return len(scenes) >= MIN_SCENES and len(set(scenes.groups)) > 1


def evaluate(
    scenes: Scenes, *, hold_out: str | None = None, mirror: bool = False, penalty: float = 1.0
) -> Evaluation:
    """Predict each scene from the others, or from those of other `hold_out` ("athlete" or "match").

    With `mirror` the model also learns from mirror images, each held out with its original.
    Only the originals are scored.
    """
    present = sorted(set(scenes.groups.tolist()))
    if not is_enough(scenes):
        found = count(len(scenes), "scene") + (f", of {listing(present)} throws" if present else "")
        needed = f"at least {MIN_SCENES} scenes from two groups of throws"
        raise InputError("scenes", f"Found {found}. A model needs {needed}: code some more.")
    folds = scenes.clusters(hold_out)
    factors, labels = training_set(scenes, mirror=mirror)
    probabilities = leave_one_out(factors, labels, C=1 / penalty, groups=np.resize(folds, len(labels)))
    table = pd.DataFrame(probabilities[: len(scenes)], index=scenes.table.index, columns=present)
    return Evaluation(table[[group for group in GROUPS if group in present]], scenes.groups, folds)


def training_set(scenes: Scenes, *, mirror: bool) -> tuple[np.ndarray, np.ndarray]:
    """Factors and labels to learn from: the scenes, then any mirror images in the same order."""
    if not mirror:
        return scenes.factors, scenes.groups
    return np.vstack([scenes.factors, mirrored(scenes.factors)]), np.tile(scenes.groups, 2)


def gender_sets(scenes: Scenes, *, seed: int = 0) -> dict[str, Scenes]:
    """The paper's balanced, men's and women's sets, as far as each has enough scenes.

    For each technique (or group, where none is named), the gender with more scenes is thinned at
    random to the other's number. The men's and women's sets are the halves of that.
    """
    table = scenes.table.sample(frac=1, random_state=seed)
    throw = table["technique"].fillna(table["group"])
    men, women = ((table["gender"] == each).groupby(throw).transform("sum") for each in ("men", "women"))
    kept = table.groupby([throw, "gender"]).cumcount() < np.minimum(men, women)
    balanced = scenes.subset(kept.loc[scenes.table.index])
    halves = {gender: balanced.subset(balanced.table["gender"] == gender) for gender in ("men", "women")}
    return {name: part for name, part in ({"balanced": balanced} | halves).items() if is_enough(part)}


def hold_outs(scenes: Scenes) -> dict[str, str]:
    """The name of each stricter test that these scenes allow, and the column that it holds out."""
    return {name: column for column, name in HOLD_OUTS.items() if scenes.table[column].nunique() > 1}


def accuracy(evaluations: Mapping[str, Evaluation]) -> pd.DataFrame:
    """Top-k accuracy with its 95% interval (`low`, `high`), for each data set and k.

    `baseline` is the accuracy of ranking the groups by their frequency, whatever the posture.
    `p` tests, one-sided and scene by scene, whether the model does better than that.
    """
    rows = []
    for dataset, evaluation in evaluations.items():
        commonest = np.argsort(-evaluation.hits.sum(axis=0), kind="stable")
        by_model = (evaluation.ranking == evaluation.actual[:, None]).cumsum(axis=1)
        by_frequency = evaluation.hits[:, commonest].cumsum(axis=1)
        for top, (right, usual) in enumerate(zip(by_model.T, by_frequency.T, strict=True), 1):
            low, high = interval(right, evaluation.folds)
            p = _sign_flip_p(np.bincount(evaluation.folds, right - usual).astype(int))
            rows.append((dataset, top, right.mean(), usual.mean(), low, high, p, right.sum(), len(right)))
    columns = ["dataset", "top", "accuracy", "baseline", "low", "high", "p", "correct", "scenes"]
    return pd.DataFrame(rows, columns=columns)


def interval(right: np.ndarray, folds: np.ndarray) -> tuple[float, float]:
    """Wilson's 95% interval for a share, widened as far as the scenes of one fold go together."""
    share, n = right.mean(), float(len(right))
    if 0 < share < 1:
        design_effect = np.sum(np.bincount(folds, right - share) ** 2) / (n * share * (1 - share))
        n /= max(1.0, design_effect)
    centre = (share + Z**2 / (2 * n)) / (1 + Z**2 / n)
    half = Z * np.sqrt(share * (1 - share) / n + Z**2 / (4 * n**2)) / (1 + Z**2 / n)
    return max(0.0, centre - half), min(1.0, centre + half)


def _sign_flip_p(gains: np.ndarray) -> float:
    """The chance of so large a total if each fold's gain were as likely a loss.

    With one scene to a fold, this is McNemar's exact test.
    """
    chances = np.ones(1)  # Of each possible sum of the gains that come out positive.
    for size in np.abs(gains[gains != 0]):
        chances = np.convolve(chances, np.bincount([0, size]) / 2)
    return min(1.0, float(chances[gains[gains > 0].sum() :].sum()))


def _crossed(
    rows: np.ndarray, columns: np.ndarray, groups: list[str], names: tuple[str, str]
) -> pd.DataFrame:
    counts = (rows[:, None] == np.array(groups)).T.astype(int) @ (columns[:, None] == np.array(groups))
    return pd.DataFrame(counts, pd.Index(groups, name=names[0]), pd.Index(groups, name=names[1]))


def confusion(evaluation: Evaluation) -> pd.DataFrame:
    """Scenes counted by their actual group (rows) and their predicted one."""
    return _crossed(evaluation.actual, evaluation.ranking[:, 0], evaluation.groups, ("actual", "predicted"))


def f_values(counts: pd.DataFrame) -> pd.DataFrame:
    """For each cell of a confusion matrix, the harmonic mean of its shares of its row and its column."""
    return 2 * counts / np.add.outer(counts.sum(axis=1).to_numpy(), counts.sum(axis=0).to_numpy())


def runners_up(evaluation: Evaluation) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The paper's Tables 4 and 5: the scenes whose first choice was right, and those whose second was.

    Columns are the actual group, and rows the other of the first two choices.
    """
    first, second = evaluation.ranking[:, :2].T
    won, came_second = first == evaluation.actual, second == evaluation.actual
    return (
        _crossed(second[won], first[won], evaluation.groups, ("second", "actual")),
        _crossed(first[came_second], second[came_second], evaluation.groups, ("first", "actual")),
    )


def pair_totals(evaluation: Evaluation) -> pd.DataFrame:
    """For each pair of groups, the `scenes` in which they were the first two choices and one was right."""
    first_right, second_right = runners_up(evaluation)
    both = first_right + second_right
    pairs = itertools.combinations(evaluation.groups, 2)
    totals = [(one, other, both.at[one, other] + both.at[other, one]) for one, other in pairs]
    table = pd.DataFrame(totals, columns=["one", "other", "scenes"])
    return table.sort_values("scenes", ascending=False, kind="stable", ignore_index=True)
