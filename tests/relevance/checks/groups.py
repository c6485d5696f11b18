"""Sessions of several people, whose weights and performance are linked only where that is planted."""

import numpy as np

from motorskill.relevance.checks.association import correlate

PAPER = [3] * 8 + [10]  # Each person's sessions in the ring experiment.
WEIGHTS = 48


def sessions(rng, counts, *, within=0.0, between=0.0):
    """Weights, performance and participants. People differ twice as much as one person's sessions do.

    `within` and `between` are the first weight's true correlations with performance at those levels.
    """
    person = np.repeat(np.arange(len(counts)), counts)
    people, days = (rng.normal(size=(n, WEIGHTS + 1)) for n in (len(counts), len(person)))
    for values, r in [(people, between), (days, within)]:
        values[:, 1] = r * values[:, 0] + np.sqrt(1 - r**2) * values[:, 1]
    values = 2 * people[person] + days
    return values[:, 1:], values[:, 0], person


def finding_rate(counts, *, studies, pooled=False, **planted):
    """The share of studies that find the planted weight, or with none planted, any weight."""
    rng = np.random.default_rng(0)
    tests = (correlate(*sessions(rng, counts, **planted), seed=k, pooled=pooled) for k in range(studies))
    return sum(bool((test.loc[[0]] if planted else test)["p"].min() <= 0.05) for test in tests) / studies
