"""The trained model: from a posture to ranked throws, with its reasons."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from motorskill.judo import regression
from motorskill.judo.calibration import best_temperature
from motorskill.judo.evaluation import ALPHA, Evaluation, accuracy, evaluate, training_set
from motorskill.judo.postures import BY_NAME, FACTORS, SPANS, Posture, encode
from motorskill.judo.scenes import Scenes

MIN_SUPPORT = 5  # Scenes. A level seen less often is never offered as a change.
MIN_DROP = 0.005  # A smaller fall in probability rounds to nothing.


class Change(NamedTuple):
    """With `variable` at `level`, the probability of the likeliest `group` is `after`, not `before`."""

    variable: str
    level: str
    group: str
    before: float
    after: float


@dataclass(frozen=True)
class Record:
    """How a model did on held-out scenes. It travels with the model, so that it is always shown."""

    scenes: int
    accuracy: float
    baseline: float
    beats_baseline: bool
    simulated: bool


@dataclass(frozen=True)
class Model:
    """P(group | posture) = softmax((factors @ weights + intercepts) / temperature)."""

    groups: tuple[str, ...]
    weights: np.ndarray  # 49 factors by groups.
    intercepts: np.ndarray
    temperature: float
    means: np.ndarray  # Each factor's share of the scenes, which stands in where it was not seen.
    support: np.ndarray  # The number of scenes with each factor.
    record: Record

    @property
    def possible_changes(self) -> list[int]:
        """The factors that Uke decides (bend, facing and arms), and that were seen often enough."""
        common = np.flatnonzero(self.support >= MIN_SUPPORT).tolist()
        return [position for position in common if FACTORS[position][0].startswith("uke_")]

    def probabilities(self, factors: np.ndarray) -> np.ndarray:
        """Probabilities (..., groups) from factors (..., 49), in which NaN is not seen."""
        filled = np.where(np.isnan(factors), self.means, factors)
        return regression.softmax((filled @ self.weights + self.intercepts) / self.temperature)

    def rank(self, posture: Posture) -> dict[str, float]:
        """The probability of each group, from the likeliest down."""
        pairs = zip(self.groups, self.probabilities(encode(posture)).tolist(), strict=True)
        return dict(sorted(pairs, key=lambda pair: -pair[1]))

    def reasons(self, posture: Posture) -> pd.DataFrame:
        """For each variable seen, how much it adds to the likeliest group's probability (`effect`).

        That is the probability, less what it would be had that variable not been seen.
        """
        factors, top, probability = self._top(posture)
        seen = [FACTORS[position] for position in np.flatnonzero(factors == 1)]
        without = np.tile(factors, (len(seen), 1))
        for row, (name, _) in zip(without, seen, strict=True):
            row[SPANS[name]] = np.nan
        table = pd.DataFrame(seen, columns=["variable", "level"])
        table["effect"] = probability - self.probabilities(without)[:, top]
        return table.sort_values("effect", ascending=False, kind="stable", ignore_index=True)

    def best_change(self, posture: Posture) -> Change | None:
        """The one change of a seen variable of Uke's that most lowers the likeliest group, if any does."""
        factors, top, before = self._top(posture)
        best, lowest = None, before - MIN_DROP
        for position in self.possible_changes:
            if factors[position] == 0:
                name, level = FACTORS[position]
                after = float(self.probabilities(encode({**posture, name: level}))[top])
                if after < lowest:
                    best, lowest = Change(name, level, self.groups[top], before, after), after
        return best

    def _top(self, posture: Posture) -> tuple[np.ndarray, int, float]:
        factors = encode(posture)
        probabilities = self.probabilities(factors)
        return factors, int(probabilities.argmax()), float(probabilities.max())


def train(
    scenes: Scenes,
    evaluation: Evaluation | None = None,
    *,
    mirror: bool = False,
    penalty: float = 1.0,
    simulated: bool = False,
) -> Model:
    """Fit all scenes. Their leave-one-out `evaluation`, made here if not given, sets the temperature."""
    evaluation = evaluation or evaluate(scenes, mirror=mirror, penalty=penalty)
    factors, labels = training_set(scenes, mirror=mirror)
    filled, means = regression.fill_unknown(factors)
    classes = pd.Index(evaluation.groups).get_indexer(labels)
    weights, intercepts = regression.fit(filled, classes, C=1 / penalty)
    first = accuracy({"": evaluation}).iloc[0]
    record = Record(
        len(scenes), float(first.accuracy), float(first.baseline), bool(first.p <= ALPHA), simulated
    )
    support = (factors == 1).sum(axis=0)
    return Model(
        tuple(evaluation.groups), weights, intercepts, best_temperature(evaluation), means, support, record
    )


def typical_posture(scenes: Scenes) -> dict[str, str | None]:
    """The commonest level of each variable; None for one that was never seen."""
    counts = (scenes.factors == 1).sum(axis=0)
    return {
        name: BY_NAME[name].levels[counts[span].argmax()] if counts[span].any() else None
        for name, span in SPANS.items()
    }
