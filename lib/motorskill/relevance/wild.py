"""List the trials whose values are far outside their session's."""

import numpy as np
import pandas as pd

from motorskill import stats
from motorskill.recordings.trials import IDENTITY
from motorskill.relevance.design import OUTCOME_LIMIT, Design


def _distance(values: np.ndarray, conditions: np.ndarray) -> np.ndarray:
    """How many robust SDs each value (trials, columns) lies from its condition's median."""
    centre, spread = stats.wild_limits(values, slice(None), conditions)
    varies = spread > 1e-12 * np.abs(centre).max(axis=0)  # More than rounding.
    return np.abs(values - centre) / np.where(varies, spread, np.inf)


def wild_trials(design: Design) -> pd.DataFrame:
    """The trials with motion beyond the limits, wildest first; none under `protocol: paper`, which has none.

    Each row gives the number of values limited, and the marker, axis, quantity, time and robust_sds of the
    wildest. Trials are judged here against their whole session; each model uses its training trials.
    """
    motion = design.data.motion
    parts = []
    for session in design.sessions:
        distance = _distance(motion.values[session.rows].reshape(len(session.rows), -1), session.conditions)
        frame, feature = np.unravel_index(distance.argmax(axis=1), motion.shape[1:])
        wildest = {name: motion[name].values[feature] for name in ("marker", "axis", "quantity")}
        parts.append(
            design.data.table.loc[session.rows, IDENTITY].assign(
                values_limited=np.sum(distance > stats.WILD_LIMIT, axis=1),
                **wildest,
                time=motion["time"].values[frame],
                robust_sds=distance.max(axis=1),
            )
        )
    table = pd.concat(parts)
    limited = table[(table["values_limited"] > 0) & (not design.paper)]
    return limited.sort_values("robust_sds", ascending=False, kind="stable", ignore_index=True)


def wild_outcomes(design: Design) -> pd.DataFrame:
    """The outcomes beyond `OUTCOME_LIMIT`, wildest first, with their value as typed and its robust_sds."""
    parts = []
    for session in design.sessions:
        names = session.outcomes.columns.difference(design.data.binary, sort=False)
        values = design.data.outcomes.loc[session.rows, names].to_numpy(dtype=float)
        distance = _distance(values, session.conditions)
        trial, column = np.nonzero(distance > OUTCOME_LIMIT)
        parts.append(
            design.data.table.loc[session.rows[trial], IDENTITY].assign(
                outcome=names[column], value=values[trial, column], robust_sds=distance[trial, column]
            )
        )
    return pd.concat(parts).sort_values("robust_sds", ascending=False, kind="stable", ignore_index=True)
