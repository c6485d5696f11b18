"""One eigendecomposition of a training set, which serves every penalty and every outcome."""

from dataclasses import dataclass

import numpy as np

FEW_COLUMNS = 32  # Up to this many outcomes, all penalties are tried in one product.


@dataclass(frozen=True)
class Spectrum:
    """Ridge regression with a free intercept for each condition, in the eigenbasis of the features.

    For centred outcomes y and a penalty a, the coefficients are c = basisᵀ y / (values + a).
    Of XXᵀ and XᵀX the smaller is decomposed: `basis` (trials, components) holds the eigenvectors of
    the first, or X times the eigenvectors `axes` of the second.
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
        basis = self.basis.astype(outcomes.dtype, copy=False)
        inverse = 1 / (self.values + alphas[:, None])
        gain, slack = (part.astype(outcomes.dtype, copy=False) for part in self._leave_one_out(inverse))
        rotated = basis.T @ outcomes
        # The residual is basis·gain·rotated, less the outcome if the basis does not span every trial.
        # For a few outcomes it is cheapest to scale `rotated`; for a thousand shuffles, `basis`.
        if outcomes.shape[1] <= FEW_COLUMNS:
            shrunk = np.multiply(gain, rotated.T[:, None], order="C")
            residual = (shrunk.reshape(-1, basis.shape[1]) @ basis.T).reshape(-1, *slack.shape)
            if self.axes is not None:
                residual -= outcomes.T[:, None]
            residual /= slack
            errors = np.einsum("cat,cat->ac", residual, residual)
        else:
            errors = np.empty((len(alphas), outcomes.shape[1]))
            residual = np.empty(outcomes.shape, outcomes.dtype)
            for error, gains, slacks in zip(errors, gain, slack[..., None], strict=True):
                np.matmul(basis * gains / slacks, rotated, out=residual)
                if self.axes is not None:
                    residual -= outcomes / slacks
                error[:] = np.einsum("tc,tc->c", residual, residual)
        best = errors.argmin(axis=0)
        return rotated * inverse.T.astype(outcomes.dtype, copy=False).take(best, axis=1), alphas[best]

    def _leave_one_out(self, inverse: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each penalty's gains (alphas, components) and 1 - leverage (alphas, trials).

        A trial's leave-one-out error is its residual over 1 - leverage. With eigenvectors of XXᵀ both
        are sums over components, free of cancellation and sharing a factor that is left out.
        """
        if self.axes is None:
            gain = inverse / inverse[:, :1]
            slack = gain @ np.square(self.basis).T
        else:
            gain = inverse
            slack = 1 - self.intercept_leverage - gain @ np.square(self.basis).T
        slack[:, self.intercept_leverage == 1] = np.inf  # Alone in its condition, a trial cannot be left out.
        return gain, slack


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
