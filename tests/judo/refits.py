"""The slow, plain way to hold scenes out."""

import numpy as np
from sklearn.linear_model import LogisticRegression


def refitted(factors, labels, rows, *, C=1.0, groups=None, solver="newton-cholesky"):
    """The probabilities of `rows`, each from a converged scikit-learn fit without its group."""
    groups = np.arange(len(labels)) if groups is None else np.asarray(groups)
    classes = np.unique(labels)
    result = np.zeros((len(rows), len(classes)))
    for place, row in enumerate(rows):
        rest = groups != groups[row]
        fit = LogisticRegression(C=C, tol=1e-10, max_iter=10_000, solver=solver).fit(
            factors[rest], labels[rest]
        )
        result[place, np.searchsorted(classes, fit.classes_)] = fit.predict_proba(factors[[row]])[0]
    return result
