"""Lay out the models of a study: one for each session, time bin and outcome."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import xarray as xr
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from motorskill import stats
from motorskill.errors import InputError, count, listing
from motorskill.progress import progress
from motorskill.recordings.trials import SESSION, Trials
from motorskill.relevance.settings import Settings

MIN_TRIALS = 15  # A smaller session leaves too little to learn from once drift is taken out.
MIN_MINORITY = 3  # Trials with the rarer answer of a yes/no outcome: two to learn from, one to predict.
MIN_PER_CONDITION = 3  # On average. Below this, the condition means use up the data.
DEFAULT_BINS = 12
OUTCOME_LIMIT = 6.0  # Robust SDs. A bad throw stays inside this; a slip of the decimal point does not.

Result = TypeVar("Result")


@dataclass(frozen=True)
class Session:
    """One participant's session: its rows of the trials, and the outcomes as they are modelled in it."""

    participant: str
    session: str
    rows: np.ndarray
    outcomes: pd.DataFrame
    conditions: np.ndarray  # (trials,): 0, 1, 2, ...
    seed: list[int]  # From its name, so that its results do not depend on who else is analysed.


@dataclass(frozen=True)
class Design:
    """The trials, split into sessions and time bins.

    bins: bin_start and bin_end on the trials' time axis, indexed by bin (1 is earliest).
    frames: each bin's frames.
    skipped: participant, session, outcome and reason, where a session cannot model an outcome.
    """

    data: Trials
    settings: Settings
    sessions: tuple[Session, ...]
    bins: pd.DataFrame
    frames: tuple[slice, ...]
    outcomes: tuple[str, ...]
    skipped: pd.DataFrame

    def __repr__(self) -> str:
        return f"Design({len(self.sessions)} sessions, {len(self.bins)} bins, outcomes {self.outcomes})"

    @property
    def paper(self) -> bool:
        return self.settings.protocol == "paper"

    @property
    def participants(self) -> np.ndarray:
        """Each session's participant."""
        return np.array([session.participant for session in self.sessions])

    def features(self, session: Session, bin: int) -> np.ndarray:
        """(trials, frames × features): every frame of the bin is a feature. Bins count from 1."""
        return self.data.motion.values[session.rows, self.frames[bin - 1]].reshape(len(session.rows), -1)

    def n_folds(self, session: Session) -> int:
        return min(self.settings.folds, len(session.rows))

    def each_model(self, work: Callable[[Session, int], Result], label: str) -> list[list[Result]]:
        """`work(session, bin)` for every session (outer list) and bin, on all cores.

        Threads suffice, since the time goes to linear algebra. Holding that to one thread each makes
        the results the same on any number of cores.
        """
        calls = [delayed(work)(session, bin) for session in self.sessions for bin in self.bins.index]
        with threadpool_limits(1):
            running = Parallel(n_jobs=-1, prefer="threads", return_as="generator")(calls)
            results = list(progress(running, label, total=len(calls)))
        return [results[start : start + len(self.bins)] for start in range(0, len(calls), len(self.bins))]

    def collect(self, results: Sequence[Sequence[dict[str, Any]]], **extra_dims: str) -> xr.Dataset:
        """Join `each_model`'s arrays, each (..., the session's outcomes), as (block, bin, ..., outcome).

        A block is a session; an outcome that it lacks is NaN. `extra_dims` names a variable's further axis.
        """
        variables = {}
        for name, first in results[0][0].items():
            shape = (len(self.sessions), len(self.bins), *np.shape(first)[:-1], len(self.outcomes))
            values = np.full(shape, np.nan)
            for block, session, by_bin in zip(values, self.sessions, results, strict=True):
                block[..., self.columns(session)] = [result[name] for result in by_bin]
            further = [extra_dims[name]] if name in extra_dims else []
            variables[name] = (["block", "bin", *further, "outcome"], values)
        labels = {key: ("block", [getattr(session, key) for session in self.sessions]) for key in SESSION}
        return xr.Dataset(
            variables, {**labels, "bin": self.bins.index.to_numpy(), "outcome": list(self.outcomes)}
        )

    def columns(self, session: Session) -> list[int]:
        """Where a session's outcomes stand among the study's."""
        return [self.outcomes.index(name) for name in session.outcomes]


def make_design(data: Trials, settings: Settings | None = None, **keys: Any) -> Design:
    """Cut the window into bins of whole frames, and the trials into sessions.

    Trials that came from arrays have no settings; give `keys` such as `bins` and `permutations` instead.
    """
    if settings and keys:
        raise InputError("make_design", f"Got both settings and {listing(keys)}. Put these in the settings.")
    implied = {"trials": "table", "outcomes": list(data.outcomes), "event": "end"}
    settings = settings or Settings.load(None, implied | keys)
    time = data.motion["time"]
    n_bins = settings.bins or min(DEFAULT_BINS, len(time))
    if n_bins > len(time):
        problem = f"bins: got {n_bins}, but the window holds {count(len(time), 'frame')}."
        raise InputError(settings.source, f"{problem} Give at most {len(time)} bins, or a longer window.")
    edges = np.round(np.linspace(0, len(time), n_bins + 1)).astype(int)
    moments = np.round(np.r_[time.values[0] - time.attrs["step"], time.values][edges], 9) + 0.0
    bins = pd.DataFrame(
        {"bin_start": moments[:-1], "bin_end": moments[1:]}, pd.RangeIndex(1, n_bins + 1, name="bin")
    )
    sessions, skipped = _sessions(data, settings)
    if not sessions:
        reasons = [
            f"outcomes: {row.outcome} cannot be modelled: {row.reason}" for row in skipped.itertuples()
        ]
        raise InputError(settings.source, reasons)
    outcomes = tuple(name for name in data.outcomes if any(name in session.outcomes for session in sessions))
    return Design(data, settings, sessions, bins, tuple(map(slice, edges, edges[1:])), outcomes, skipped)


def _sessions(data: Trials, settings: Settings) -> tuple[tuple[Session, ...], pd.DataFrame]:
    sessions, skipped = [], []
    for key, table in data.table.groupby(SESSION, sort=False):
        participant, name = map(str, key)
        rows, conditions = table.index.to_numpy(), pd.factorize(table["condition"])[0]
        outcomes = data.outcomes.iloc[rows]
        reasons = {
            outcome: reason
            for outcome in outcomes
            if (reason := _obstacle(outcomes[outcome], conditions, binary=outcome in data.binary))
        }
        skipped += [(participant, name, *item) for item in reasons.items()]
        if len(reasons) == outcomes.shape[1]:
            continue
        outcomes = outcomes.drop(columns=list(reasons))
        if settings.protocol != "paper":
            outcomes = _limited(outcomes, conditions, data.binary)
        seed = [settings.seed, zlib.crc32(participant.encode()), zlib.crc32(name.encode())]
        sessions.append(Session(participant, name, rows, outcomes, conditions, seed))
    return tuple(sessions), pd.DataFrame(skipped, columns=[*SESSION, "outcome", "reason"])


def _limited(outcomes: pd.DataFrame, conditions: np.ndarray, binary: tuple[str, ...]) -> pd.DataFrame:
    """Outcomes with wild values pulled in: one slip of typing would otherwise hide any link."""
    values = outcomes.to_numpy(dtype=float)
    centre, spread = stats.wild_limits(values, slice(None), conditions)
    reach = np.where(outcomes.columns.isin(binary), np.inf, OUTCOME_LIMIT * spread)
    return pd.DataFrame(np.clip(values, centre - reach, centre + reach), outcomes.index, outcomes.columns)


def _obstacle(outcome: pd.Series, conditions: np.ndarray, *, binary: bool) -> str:
    """Why an outcome cannot be modelled in a session; empty if it can."""
    n_conditions = conditions.max() + 1
    if len(outcome) < MIN_TRIALS:
        return f"the session has {count(len(outcome), 'trial')}, and at least {MIN_TRIALS} are needed."
    if len(outcome) < MIN_PER_CONDITION * n_conditions:
        return (
            f"{len(outcome)} trials fall into {n_conditions} conditions. Name as condition only columns "
            f"whose values repeat, {MIN_PER_CONDITION} times or more."
        )
    if outcome.groupby(conditions).nunique().max() == 1:
        return f"it is the same in every trial{' of a condition' if n_conditions > 1 else ''}."
    if binary and (rarer := int(outcome.value_counts().min())) < MIN_MINORITY:
        return f"its rarer answer occurs in {count(rarer, 'trial')}, and at least {MIN_MINORITY} are needed."
    return ""
