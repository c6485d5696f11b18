"""All the leave-one-out refits of a logistic regression, for little more than the cost of one."""

import numpy as np
from numpy.typing import ArrayLike

from motorskill.errors import InputError
from motorskill.judo import regression
from motorskill.progress import progress

MAX_SHARED_STEPS = 12  # A fold that needs more is quicker with a Hessian of its own.
MAX_SHARED_MOVE = 5.0  # Logits. Further from the full fit, its Hessian says too little about a refit.
BATCH_CELLS = 400_000  # Logits computed at once: few enough to stay in the processor's cache.


def leave_one_out(
    factors: ArrayLike, labels: ArrayLike, *, C: float = 1.0, groups: ArrayLike | None = None
) -> np.ndarray:
    """Each scene's probabilities from a model fitted without it: scenes by sorted labels.

    Equal to refitting scikit-learn's `LogisticRegression(C=C)` for each scene or, with `groups`,
    for each group of scenes. A label that no other scene or group has gets probability 0. NaN in
    `factors` (scenes by features) is unknown: see `regression.fill_unknown`.
    """
    x, classes, folds = _checked(factors, labels, C, groups)
    if not classes.any():
        return np.ones((len(x), 1))
    full = _FullFit(_independent_columns(regression.fill_unknown(x)[0]), classes, C)
    result = np.zeros(full.targets.shape)
    for batch in progress(_batches(folds, result.size), "Holding out scenes"):
        solved = full.can_share(batch)
        if solved.any():
            result[batch[solved]], solved[solved.copy()] = full.refit_together(batch[solved])
        for fold in batch[~solved]:
            result[fold] = full.refit_alone(fold)
    return result


def _checked(
    factors: ArrayLike, labels: ArrayLike, C: float, groups: ArrayLike | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The factors as floats, and the labels and groups as numbers from 0."""
    x = np.asarray(factors, dtype=float)
    classes = np.unique(np.asarray(labels), return_inverse=True)[1]
    folds = (
        np.arange(classes.size) if groups is None else np.unique(np.asarray(groups), return_inverse=True)[1]
    )
    problems = []
    if x.ndim != 2 or not x.shape[:1] == classes.shape == folds.shape:
        shapes = f"factors is {x.shape}, labels {classes.shape} and groups {folds.shape}"
        problems.append(f"{shapes}. Give a row of factors, a label and a group for each scene.")
    if np.isinf(x).any():
        problems.append("factors holds an infinite value. Use NaN for what is unknown.")
    if not 0 < C < np.inf:
        problems.append(f"C is {C}, but must be a positive number.")
    if not folds.any():
        problems.append("Holding one out takes at least two scenes, in at least two groups.")
    if problems:
        raise InputError("leave_one_out", problems)
    return x, classes, folds


def _independent_columns(x: np.ndarray) -> np.ndarray:
    """The same model in fewer columns (33 for the 49 factors): a rotation leaves the penalty as it is."""
    u, sizes, _ = np.linalg.svd(x - x.mean(axis=0), full_matrices=False)
    return (u * sizes)[:, sizes > 1e-12 * sizes.max(initial=0)]


def _batches(folds: np.ndarray, cells_per_fold: int) -> list[np.ndarray]:
    """Row numbers as arrays of folds by rows, in which all folds have the same size."""
    order = np.argsort(folds, kind="stable")
    sizes = np.bincount(folds)[folds[order]]
    step = max(16, BATCH_CELLS // cells_per_fold)
    alike = [order[sizes == size].reshape(-1, size) for size in np.unique(sizes)]
    return [rows[start : start + step] for rows in alike for start in range(0, len(rows), step)]


class _FullFit:
    """The fit to all scenes, from which each refit starts. `folds` is an array of folds by rows."""

    def __init__(self, features: np.ndarray, classes: np.ndarray, C: float) -> None:
        self.x, self.classes, self.C = regression.with_ones(features), classes, C
        self.targets = np.eye(classes.max() + 1)[classes]
        self.theta = regression.newton(self.x, classes, C)
        self.penalty = regression.penalty_matrix(self.theta.shape, C)
        self.fitted = regression.class_probabilities(self.x, self.theta)
        self.inverse = np.linalg.inv(regression.hessian_at(self.x, self.fitted, self.penalty))
        typical = np.sqrt(np.mean(self.x**2, axis=0))
        self.scale = typical * np.linalg.norm(self.x / typical, axis=1).max()

    def can_share(self, folds: np.ndarray) -> np.ndarray:
        """Which folds are small enough to gain from the full fit's Hessian, and leave every class."""
        leaves_all = (self.targets[folds].sum(axis=1) < np.bincount(self.classes)).all(axis=1)
        return leaves_all & (folds.shape[1] < self.x.shape[1])

    def refit_alone(self, fold: np.ndarray) -> np.ndarray:
        """One fold's probabilities from a plain refit, over the classes that remain."""
        remaining, renumbered = np.unique(np.delete(self.classes, fold), return_inverse=True)
        result = np.zeros_like(self.targets[fold])
        start = self.theta if len(remaining) == result.shape[1] else None
        theta = regression.newton(np.delete(self.x, fold, axis=0), renumbered, self.C, start)
        result[:, remaining] = regression.class_probabilities(self.x[fold], theta)
        return result

    def refit_together(self, folds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Probabilities (folds, rows, classes), and which folds converged.

        Each fold takes Newton steps from the full fit. Its gradients are exact, and so is the
        point it ends at; only its Hessian is never brought up to date.
        """
        left, right = self._inverse_updates(folds)
        thetas = np.repeat(self.theta[None], len(folds), axis=0)
        gradients = (self.targets[folds] - self.fitted[folds])[..., :-1].swapaxes(1, 2) @ self.x[folds]
        converged = np.zeros(len(folds), dtype=bool)
        active = np.arange(len(folds))
        for _ in range(MAX_SHARED_STEPS):
            flat = gradients.reshape(len(active), -1)
            steps = flat @ self.inverse + (left[active] @ (right[active] @ flat[..., None]))[..., 0]
            steps = steps.reshape(gradients.shape)
            thetas[active] -= steps
            near = self._reach(thetas[active] - self.theta) < MAX_SHARED_MOVE
            converged[active] = near & (self._reach(steps) < regression.TOLERANCE)
            active = active[near & ~converged[active]]
            if not active.size:
                break
            gradients = self._gradients(thetas[active], folds[active])
        return regression.class_probabilities(self.x[folds], thetas), converged

    def _reach(self, steps: np.ndarray) -> np.ndarray:
        """For each fold's step, a bound on how far it moves any scene's logit (Cauchy-Schwarz)."""
        return np.linalg.norm(steps * self.scale, axis=-1).max(axis=-1)

    def _inverse_updates(self, folds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Without a fold, the inverse Hessian is `inverse + left @ right` (Woodbury's identity)."""
        (n_folds, size), free = folds.shape, len(self.theta)
        shape = (n_folds, size * free, -1)
        p = self.fitted[folds, :-1]
        to_logits = np.einsum("kl,frc->frklc", np.eye(free), self.x[folds]).reshape(shape)
        curvature = p[..., None] * (np.eye(free) - p[..., None, :])
        curvature = np.einsum("rs,frkl->frksl", np.eye(size), curvature).reshape(shape)
        influence = (to_logits.reshape(-1, self.theta.size) @ self.inverse).reshape(shape)
        leverage = curvature @ influence @ to_logits.swapaxes(1, 2)
        gain = np.linalg.solve(np.eye(size * free) - leverage, curvature)
        return influence.swapaxes(1, 2), gain @ influence

    def _gradients(self, thetas: np.ndarray, folds: np.ndarray) -> np.ndarray:
        """The gradient of each fold's objective. Nearly all the time goes here, so it works in place."""
        n_scenes, n_columns = self.x.shape
        residuals = (thetas.reshape(-1, n_columns) @ self.x.T).reshape(len(folds), -1, n_scenes)
        np.exp(np.minimum(residuals, 700, out=residuals), out=residuals)  # exp(710) overflows.
        residuals /= 1 + residuals.sum(axis=1, keepdims=True)
        residuals -= np.ascontiguousarray(self.targets.T[:-1])
        residuals[np.arange(len(folds))[:, None], :, folds] = 0
        from_scenes = (residuals.reshape(-1, n_scenes) @ self.x).reshape(thetas.shape)
        return from_scenes + (thetas.reshape(len(folds), -1) @ self.penalty).reshape(thetas.shape)
