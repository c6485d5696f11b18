"""Whether a stated probability is how often that throw came, and the correction where it is not."""

import numpy as np
import pandas as pd

from motorskill.judo.evaluation import Evaluation, interval
from motorskill.judo.regression import softmax

TEMPERATURES = np.geomspace(1, 20, 61)  # None below 1: a model is never made surer than its fit.
BIN_EDGES = np.array([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8])


def _tempered(probabilities: np.ndarray, temperature: float) -> np.ndarray:
    return softmax(np.log(np.maximum(probabilities, np.finfo(float).tiny)) / temperature)


def best_temperature(evaluation: Evaluation) -> float:
    """The divisor of all logits that gives the held-out scenes the best Brier score.

    A fit to few scenes is too sure of itself. Dividing softens it, and changes no ranking.
    """
    probabilities, hits = evaluation.probabilities.to_numpy(), evaluation.hits
    scores = [np.sum((_tempered(probabilities, each) - hits) ** 2) for each in TEMPERATURES]
    return float(TEMPERATURES[np.argmin(scores)])


def reliability(evaluation: Evaluation, *, temperature: float = 1.0) -> pd.DataFrame:
    """Held-out probabilities in bins: their mean (`stated`), and how often the throw came (`observed`)."""
    stated = _tempered(evaluation.probabilities.to_numpy(), temperature)
    hits, bins = evaluation.hits, np.digitize(stated, BIN_EDGES)
    rows = []
    for number in np.unique(bins):
        here = bins == number
        low, high = interval(hits[here], evaluation.folds[here.nonzero()[0]])
        rows.append((stated[here].mean(), hits[here].mean(), low, high, here.sum()))
    return pd.DataFrame(rows, columns=["stated", "observed", "low", "high", "predictions"])
