"""How often the intervals of simulated studies hold the planted coefficients."""

import pandas as pd

from motorskill import juggling
from motorskill.simulate.juggling import COEFFICIENTS, simulate_days


def coverage(studies):
    """The share, for each term, of the usual and of the clustered intervals. A missing interval is a miss."""
    planted, hits = pd.Series(COEFFICIENTS), []
    for seed in range(studies):
        scores = juggling.standardize(simulate_days(seed=seed))
        table = juggling.fit(scores.modelled, scores.terms).coefficients.reindex(planted.index)
        ends = {"usual": ("low", "high"), "clustered": ("low_clustered", "high_clustered")}
        hits.append(
            pd.DataFrame(
                {kind: planted.between(table[low], table[high]) for kind, (low, high) in ends.items()}
            )
        )
    return pd.concat(hits).groupby(level=0, sort=False).mean()
