"""From sessions to people to the group, and a verdict on each outcome."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import xarray as xr

from motorskill import stats
from motorskill.relevance.design import Design
from motorskill.relevance.scores import LEVEL, Scores

MIN_WILCOXON = 6  # With fewer sessions, a two-sided signed-rank test cannot reach 0.05.
FLOOR = -0.1  # The test counts lower scores as this: how badly one model failed must not hide the others.
DRIFT_GAP = 0.1  # R² that is lost with the drift, from which a score is put down to it.

Kind = Literal["predicted", "tentative", "weak", "drift", "none"]


@dataclass(frozen=True)
class Verdict:
    """What can be said of one outcome.

    kind: "predicted"; "tentative" if it fails the further correction for several outcomes; "weak" if a
        bin beats the shuffles but not the mean; "drift" if only slow change is predicted; or "none".
    bins: those that predict. best: the bin to look at, whether or not it predicts.
    showing: the people in whom some bin predicts, out of `n_people`.
    standouts: those in whom that also holds after correcting for all people and outcomes.
    """

    outcome: str
    kind: Kind
    bins: tuple[int, ...]
    best: int
    showing: tuple[str, ...]
    standouts: tuple[str, ...]
    n_people: int


@dataclass(frozen=True)
class Group:
    """Results with every person counting once. With one session they are that session's.

    bins: over (bin, outcome): r2 and r2_margin, half its 95% interval; r2_beyond_drift; chance, the R²
        beyond drift that the best bin of 5% of shuffles exceeds; p_permutation, corrected over bins;
        p, the same unless `wilcoxon`; p_all_outcomes; predicts; people_showing; and the yes/no scores.
    people: over (participant, bin, outcome): r2, r2_beyond_drift, p, predicts and standout.
    wilcoxon: whether p is the paper's uncorrected test over sessions.
    """

    scores: Scores
    bins: xr.Dataset
    people: xr.Dataset
    verdicts: dict[str, Verdict]
    wilcoxon: bool

    def __repr__(self) -> str:
        return f"Group({ {name: verdict.kind for name, verdict in self.verdicts.items()} })"

    @property
    def design(self) -> Design:
        return self.scores.design

    def at(self, outcome: str, bin: int | None = None) -> dict[str, float]:
        """One bin's values; the best bin's by default."""
        chosen = self.bins.sel(outcome=outcome, bin=bin or self.verdicts[outcome].best)
        return {str(name): value.item() for name, value in chosen.items()}


def pool_people(scores: Scores) -> Group:
    """Average each person's sessions, then the people, and treat the shuffles likewise to get p.

    A bin predicts if p ≤ 0.05 and its held-out R² is above 0, both as it stands and beyond drift.
    """
    sessions, who = scores.sessions, scores.design.participants
    nulls = scores.null.transpose("block", "permutation", ...)
    test = stats.group_test(sessions["r2_beyond_drift"].clip(min=FLOOR), nulls.clip(min=FLOOR), who)
    beyond, _ = stats.group_mean(sessions["r2_beyond_drift"], who)
    people = _people(sessions, test)
    r2, margin = stats.group_mean(sessions["r2"], who, sessions["r2_se"])
    values = {
        "r2": r2,
        "r2_margin": margin,
        "r2_beyond_drift": beyond,
        "chance": np.broadcast_to(np.quantile(test.null.max(axis=1), 1 - LEVEL, axis=0), r2.shape),
        "p_permutation": test.p,
        "p": test.p,
        "p_all_outcomes": stats.corrected_p(test.score, test.null, over=(0, 1)),
        "predicts": (test.p <= LEVEL) & (r2 > 0) & (beyond > 0),
        "people_showing": people["predicts"].sum("participant").values,
    }
    wilcoxon = scores.design.paper and bool((sessions["r2"].count("block") >= MIN_WILCOXON).all())
    if wilcoxon:
        p = _wilcoxon(sessions)
        values |= {"p": p, "p_all_outcomes": p, "predicts": (p <= LEVEL) & (r2 > 0)}
    for name in ("auc", "accuracy", "base_rate"):
        if name in sessions:
            values[name] = stats.group_mean(sessions[name], who)[0]
    coords = {"bin": sessions["bin"], "outcome": sessions["outcome"]}
    bins = xr.Dataset({name: (("bin", "outcome"), value) for name, value in values.items()}, coords)
    verdicts = {
        name: _verdict(name, bins.sel(outcome=name), people.sel(outcome=name))
        for name in scores.design.outcomes
    }
    return Group(scores, bins, people, verdicts, wilcoxon)


def _people(sessions: xr.Dataset, test: stats.GroupTest) -> xr.Dataset:
    _, r2 = stats.person_means(sessions["r2"], sessions["participant"])
    _, beyond = stats.person_means(sessions["r2_beyond_drift"], sessions["participant"])
    beats_mean = (r2 > 0) & (beyond > 0)
    p_overall = stats.corrected_p(test.person_score, test.person_null, over=(0, 1, 2))
    values = {
        "r2": r2,
        "r2_beyond_drift": beyond,
        "p": test.person_p,
        "predicts": beats_mean & (test.person_p <= LEVEL),
        "standout": beats_mean & (p_overall <= LEVEL),
    }
    coords = {"participant": test.people, "bin": sessions["bin"], "outcome": sessions["outcome"]}
    return xr.Dataset({name: (tuple(coords), value) for name, value in values.items()}, coords)


def _wilcoxon(sessions: xr.Dataset) -> np.ndarray:
    """The published test: each session's error against its baseline's, bin by bin, uncorrected."""
    from scipy.stats import wilcoxon

    gain = (sessions["baseline_mse"] - sessions["mse"]).values
    return wilcoxon(gain, axis=0, nan_policy="omit").pvalue


def _verdict(outcome: str, bins: xr.Dataset, people: xr.Dataset) -> Verdict:
    predicts, r2, beyond = bins["predicts"], bins["r2"], bins["r2_beyond_drift"]
    beats_shuffles = bins["p_permutation"] <= LEVEL
    drifts = (r2 > bins["r2_margin"]) & (r2 - beyond > DRIFT_GAP)
    kind: Kind
    if predicts.any():
        sure = (predicts & (bins["p_all_outcomes"] <= LEVEL)).any()
        kind, merit = "predicted" if sure else "tentative", r2.where(predicts)
    elif beats_shuffles.any():
        kind, merit = "weak", beyond.where(beats_shuffles)
    elif drifts.any():
        kind, merit = "drift", r2.where(drifts)
    else:
        kind, merit = "none", r2
    names = people["participant"].values
    return Verdict(
        outcome=outcome,
        kind=kind,
        bins=tuple(bins["bin"].values[predicts.values].tolist()),
        best=int(merit.idxmax("bin")),
        showing=tuple(names[people["predicts"].any("bin").values].tolist()),
        standouts=tuple(names[people["standout"].any("bin").values].tolist()),
        n_people=int(people["r2"].notnull().any("bin").sum()),
    )
