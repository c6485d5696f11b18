"""One eigendecomposition of a training set, which serves every penalty and every outcome."""

from dataclasses import dataclass

import numpy as np

BLOCK = 2**17  # Residuals computed at a time: few enough to stay in the processor's cache.


@dataclass(frozen=True)
class Spectrum:
    """Ridge regression with a free intercept for each condition, in the eigenbasis of the features.

    For centred outcomes y and a penalty a, the coefficients are c = basisᵀ y / (values + a).
    Of XXᵀ and XᵀX the smaller is decomposed: `basis` (trials, components)
    holds the eigenvectors of the first, or X times the eigenvectors `axes` of the second.
    """

    basis: np.ndarray
    values: np.ndarray
    axes: np.ndarray | None
    intercept_leverage: np.ndarray

    def weights(self, training: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
        """Weights (features, columns) from coefficients (components, columns)."""
        if self.axes is None:
            return training.T @ (self.basis @ coefficients)
        return self.axes @ coefficients

    def project(self, training: np.ndarray, others: np.ndarray) -> np.ndarray:
        """The matrix (other trials, components) that turns coefficients into their predictions."""
        return (training @ others.T).T @ self.basis if self.axes is None else others @ self.axes

    def tune(self, outcomes: np.ndarray, alphas: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each centred column's coefficients and penalty, by least leave-one-out error.

        The work is done in the precision of `outcomes`.
        """
        precision = outcomes.dtype
        basis = self.basis.astype(precision, copy=False)
        inverse = 1 / (self.values[:, None] + alphas)
        gain, emphasis = (part.astype(precision, copy=False) for part in self._leave_one_out(inverse))
        rotated = basis.T @ outcomes
        best = np.empty(outcomes.shape[1], dtype=np.intp)
        step = max(1, BLOCK // (len(basis) * len(alphas)))
        for start in range(0, len(best), step):
            columns = slice(start, start + step)
            shrunk = gain.T[:, None, :] * np.ascontiguousarray(rotated[:, columns].T)
            residual = shrunk.reshape(-1, shrunk.shape[2]) @ basis.T
            residual = residual.reshape(len(alphas), -1, len(basis))
            if self.axes is not None:
                residual -= outcomes[:, columns].T
            np.square(residual, out=residual)
            best[columns] = (residual @ emphasis.T[:, :, None])[..., 0].argmin(axis=0)
        return rotated * inverse.astype(precision, copy=False)[:, best], alphas[best]

    def _leave_one_out(self, inverse: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each penalty, the gain on each component and the weight of each trial's squared residual.

        A trial's leave-one-out error is its residual over 1 - leverage. With eigenvectors of XXᵀ both
        are sums over components, free of cancellation and sharing a factor that is left out.
        """
        if self.axes is None:
            gain = inverse / inverse.max(axis=0)
            slack = self.basis**2 @ gain
        else:
            gain = inverse
            slack = 1 - self.intercept_leverage[:, None] - self.basis**2 @ gain
        slack[self.intercept_leverage == 1] = np.inf  # Alone in its condition, a trial cannot be left out.
        return gain, 1 / slack**2


def decompose(features: np.ndarray, codes: np.ndarray) -> Spectrum:
    """The spectrum of training features (trials, features) that are centred within each condition."""
    sizes = np.bincount(codes)
    leverage = 1 / sizes[codes]
    rank = len(features) - np.count_nonzero(sizes)
    if features.shape[1] < rank or not rank:
        values, axes = np.linalg.eigh(features.T @ features)
        return Spectrum(features @ axes, np.maximum(values, 0), axes, leverage)
    gram = features @ features.T
    # The intercepts' directions are lifted above every eigenvalue, so that they can be cut off exactly.
    lift = (2 * gram.trace() + 1) * leverage
    gram += lift[0] if len(sizes) == 1 else lift * (codes[:, None] == codes)
    values, vectors = np.linalg.eigh(gram, "U")
    return Spectrum(vectors[:, :rank], np.maximum(values[:rank], 0), None, leverage)
