"""Correlations over sessions that allow for one person's having several, and for the many tests.

Sessions of one person are alike, so one correlation over all sessions finds far too much. The
question is split in two. *Between people*, each person is the mean of their sessions, and people
are shuffled. *Within people*, each session is measured from its person's mean, and sessions are
shuffled within that person.
"""

import numpy as np
import pandas as pd
from scipy.special import gammaln

from motorskill.stats import corrected_p, person_means

BETWEEN, WITHIN, POOLED = "between people", "within people", "over all sessions"
N_PERMUTATIONS = 4999
# Ways to shuffle that a level needs. Five people have 120, of which at best one could pass the
# corrections, so testing them would only cost the other level its power. Six have 720.
MIN_ORDERS = 500
COLUMNS = ["level", "n", "r", "p_uncorrected", "p"]


def correlate(
    measures: np.ndarray,
    score: np.ndarray,
    participants: np.ndarray,
    *,
    seed: int = 0,
    families: int = 1,
    pooled: bool = False,
) -> pd.DataFrame:
    """Correlate each column of `measures` (sessions, measures) with the sessions' `score`.

    One row for each level that has enough sessions and each measure, whose number is the index. `p`
    is corrected over the measures by the largest |r| of each shuffle, and by Bonferroni's rule over
    the levels and over `families`, the number of such calls that are read together.
    `pooled` gives the published test instead: all sessions as if independent, and no correction.
    """
    rng = np.random.default_rng(seed)
    values, person = np.column_stack([score, measures]), pd.factorize(participants)[0]
    means = person_means(values, person)[1]
    levels = {BETWEEN: (means, np.zeros(len(means), dtype=int)), WITHIN: (values, person)}
    tests = [
        _test(rows, blocks, rng).assign(level=level)
        for level, (rows, blocks) in ({POOLED: (values, 0 * person)} if pooled else levels).items()
        if gammaln(np.bincount(blocks) + 1).sum() >= np.log(MIN_ORDERS)
    ]
    if not tests:
        return pd.DataFrame(columns=COLUMNS)
    table = pd.concat(tests)
    p = table["p_uncorrected"] if pooled else np.minimum(1, table["p"] * len(tests) * families)
    return table.assign(p=p)[COLUMNS]


def _test(values: np.ndarray, blocks: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
    """Correlate the first column with the others within `blocks`, and shuffle it within them."""
    centred = values - person_means(values, blocks)[1][blocks]
    size = np.linalg.norm(centred, axis=0)
    varies = size > 1e-12 * np.linalg.norm(values, axis=0)
    unit = np.divide(centred, size, out=np.zeros_like(centred), where=varies)[np.argsort(blocks)]
    orders = np.argsort(np.sort(blocks) + rng.random((N_PERMUTATIONS, len(blocks))), axis=1)
    r, null = unit[:, 0] @ unit[:, 1:], np.abs(unit[orders, 0] @ unit[:, 1:])
    return pd.DataFrame(
        {
            "n": np.sum(np.bincount(blocks)[blocks] > 1),
            "r": r,
            "p_uncorrected": corrected_p(np.abs(r), null, over=()),
            "p": corrected_p(np.abs(r), null),
        }
    )
