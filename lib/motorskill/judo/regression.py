"""Multinomial logistic regression by Newton's method, in the form that `held_out` builds on.

The objective is scikit-learn's: the sum of -log p(label) over scenes, plus |W|² / 2C, with free
intercepts. Here the last class has logit 0, so `theta` is (classes - 1) by (features + 1), with
the intercepts last.
"""

import numpy as np

from motorskill.errors import InputError

TOLERANCE = 1e-4  # A fit has converged once its last step moved no logit by more than this.
MAX_NEWTON_STEPS = 200


def fill_unknown(factors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Replace NaN by its column's mean, and return those means too.

    An unseen variable then acts as its levels do on average. Zeros would make it a further level,
    from which the model could learn which throws hide a hand from the camera.
    """
    seen = ~np.isnan(factors)
    means = np.nansum(factors, axis=0) / np.maximum(seen.sum(axis=0), 1)
    return np.where(seen, factors, means), means


def softmax(logits: np.ndarray) -> np.ndarray:
    """Probabilities along the last axis."""
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def fit(factors: np.ndarray, classes: np.ndarray, *, C: float) -> tuple[np.ndarray, np.ndarray]:
    """Weights (features by classes) and intercepts, for classes numbered from 0 with none missing."""
    theta = newton(with_ones(factors), classes, C)
    coefficients = _all_logits(theta.T)
    coefficients -= coefficients.mean(axis=1, keepdims=True)
    return coefficients[:-1], coefficients[-1]


def with_ones(x: np.ndarray) -> np.ndarray:
    """The features, then a column for the intercept."""
    return np.column_stack([x, np.ones(len(x))])


def _all_logits(logits: np.ndarray) -> np.ndarray:
    return np.concatenate([logits, np.zeros((*logits.shape[:-1], 1))], axis=-1)


def class_probabilities(x: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """Scenes by classes. Leading axes of `x` and `theta` broadcast."""
    return softmax(_all_logits(x @ theta.swapaxes(-1, -2)))


def penalty_matrix(shape: tuple[int, ...], C: float) -> np.ndarray:
    """The penalty's Hessian. scikit-learn has a weight vector a class, but only one for two classes."""
    free, columns = shape
    between_classes = np.eye(free) - (1 / (free + 1) if free > 1 else 0)
    return np.kron(between_classes, np.diag(np.arange(columns) < columns - 1)) / C


def hessian_at(x: np.ndarray, probabilities: np.ndarray, penalty: np.ndarray) -> np.ndarray:
    """The objective's Hessian in the flattened `theta`, where the scenes have these probabilities."""
    weighted = (probabilities[:, :-1, None] * x[:, None, :]).reshape(len(x), -1)
    hessian = penalty - weighted.T @ weighted
    for start in range(0, len(hessian), x.shape[1]):
        block = slice(start, start + x.shape[1])
        hessian[block, block] += weighted[:, block].T @ x
    return hessian


def newton(x: np.ndarray, classes: np.ndarray, C: float, start: np.ndarray | None = None) -> np.ndarray:
    """Minimize the objective by Newton's method, halving any step that makes it worse."""
    theta = np.zeros((classes.max(), x.shape[1])) if start is None else start
    penalty = penalty_matrix(theta.shape, C)
    targets = np.eye(len(theta) + 1)[classes]

    def evaluate(theta: np.ndarray) -> tuple[np.ndarray, float]:
        probabilities = class_probabilities(x, theta)
        likelihoods = np.maximum(probabilities[np.arange(len(x)), classes], np.finfo(float).tiny)
        return probabilities, theta.ravel() @ penalty @ theta.ravel() / 2 - np.log(likelihoods).sum()

    probabilities, loss = evaluate(theta)
    for _ in range(MAX_NEWTON_STEPS):
        gradient = ((probabilities - targets)[:, :-1].T @ x).ravel() + penalty @ theta.ravel()
        step = np.linalg.solve(hessian_at(x, probabilities, penalty), gradient).reshape(theta.shape)
        if np.abs(x @ step.T).max(initial=0) < TOLERANCE:
            return theta - step
        while (trial := evaluate(theta - step))[1] > loss + 1e-12 * len(x):
            step /= 2
        theta, (probabilities, loss) = theta - step, trial
    raise InputError("C", f"The model does not settle with C = {C:g}. Use a smaller C, such as 1.")
