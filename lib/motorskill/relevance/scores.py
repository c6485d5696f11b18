"""How well each time bin predicts each outcome, session by session."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import xarray as xr

from motorskill import stats
from motorskill.relevance.design import Design, Session

LEVEL = 0.05


@dataclass(frozen=True)
class Scores:
    """Held-out results.

    sessions: over (block, bin, outcome), where a block is one participant's session:
        r2 and r2_se, its standard error; mse and baseline_mse, the mean squared errors behind it;
        r2_beyond_drift; p, which tests that and is corrected over bins; predicts; alpha, the typical
        penalty; and for yes/no outcomes auc, accuracy and base_rate.
    null: (block, bin, permutation, outcome), the R² beyond drift of shuffled outcomes.
    trials: over (trial, bin, outcome), what was observed, the prediction, and the baseline to beat.
    """

    design: Design
    sessions: xr.Dataset
    null: xr.DataArray
    trials: xr.Dataset

    def __repr__(self) -> str:
        return f"Scores({self.design})"

    def held_out(self, outcome: str, bin: int) -> pd.DataFrame:
        """One bin's observed, prediction and baseline, in a row for each row of the trials."""
        chosen = self.trials.sel(outcome=outcome, bin=bin)
        return pd.DataFrame({name: values.values for name, values in chosen.items()})


def score_bins(design: Design) -> Scores:
    """Predict held-out trials from each bin, and test the scores against shuffled outcomes."""
    results = design.each_model(partial(_score, design), "Testing bins")
    sessions = design.collect([[summary for summary, _ in bins] for bins in results], null="permutation")
    null, beyond = sessions["null"], sessions["r2_beyond_drift"]
    sessions = sessions.drop_vars("null")
    p = stats.corrected_p(beyond.values, null.transpose("permutation", ...).values, over=1)
    sessions["p"] = beyond.copy(data=p)
    sessions["predicts"] = (sessions["p"] <= LEVEL) & (sessions["r2"] > 0) & (beyond > 0)

    shape = (len(design.bins), len(design.data), len(design.outcomes))
    observed, prediction, baseline = (np.full(size, np.nan) for size in (shape[1:], shape, shape))
    for session, bins in zip(design.sessions, results, strict=True):
        rows, columns = session.rows[:, None], design.columns(session)
        observed[rows, columns] = session.outcomes
        prediction[:, rows, columns] = [held_out.predictions for _, held_out in bins]
        baseline[:, rows, columns] = [held_out.baseline for _, held_out in bins]
    dims = ("bin", "trial", "outcome")
    trials = xr.Dataset(
        {"observed": (dims[1:], observed), "prediction": (dims, prediction), "baseline": (dims, baseline)},
        {"bin": sessions["bin"], "outcome": sessions["outcome"]},
    )
    return Scores(design, sessions, null, trials.transpose("trial", ...))


def _score(design: Design, session: Session, bin: int) -> tuple[dict[str, np.ndarray], stats.HeldOut]:
    features, outcomes = design.features(session, bin), session.outcomes.to_numpy(dtype=float)
    test = stats.permutation_test(
        features,
        outcomes,
        cv=design.n_folds(session),
        n_permutations=design.settings.permutations,
        seed=session.seed,
        drift=True,
        conditions=session.conditions,
        limit=stats.WILD_LIMIT,
    )
    held_out = test.held_out
    if design.paper:
        held_out = stats.optimistic_ridge(features, outcomes, cv=shuffled_folds(design, session))
    error, baseline_error = (outcomes - held_out.predictions) ** 2, (outcomes - held_out.baseline) ** 2
    # The delta method, for a ratio of two means over the same trials.
    influence = (error - (1 - held_out.r2) * baseline_error) / baseline_error.mean(axis=0)
    summary = {
        "r2": held_out.r2,
        "r2_se": influence.std(axis=0, ddof=1) / np.sqrt(len(outcomes)),
        "mse": error.mean(axis=0),
        "baseline_mse": baseline_error.mean(axis=0),
        "r2_beyond_drift": test.tested.r2,
        "alpha": np.median(held_out.alphas, axis=0),
        "null": test.null,
    }
    if design.data.binary:
        binary = np.isin(session.outcomes.columns, design.data.binary)
        summary |= {
            name: np.where(binary, value, np.nan) for name, value in _classify(session, held_out).items()
        }
    return summary, held_out


def shuffled_folds(design: Design, session: Session) -> list[tuple[np.ndarray, np.ndarray]]:
    """Folds of trials drawn at random, as the published procedure has them."""
    order = np.random.default_rng(session.seed).permutation(len(session.rows))
    return [(order[train], order[test]) for train, test in stats.make_folds(design.n_folds(session), order)]


def _classify(session: Session, held_out: stats.HeldOut) -> dict[str, np.ndarray]:
    """Score predictions as probabilities of yes. The base rate always gives the condition's usual answer.

    Trials are ranked by how far they are predicted above the baseline. Ranked by the prediction itself,
    a model with no skill would score under 0.5, because a fold rich in yes leaves a training set poor in it.
    """
    yes = session.outcomes.to_numpy() == 1
    n_yes, n_no = yes.sum(axis=0), (~yes).sum(axis=0)
    ranks = pd.DataFrame(held_out.predictions - held_out.baseline).rank().to_numpy()
    usual = pd.DataFrame(yes).groupby(session.conditions).transform("mean").to_numpy() > 0.5
    return {
        "auc": (np.sum(ranks * yes, axis=0) - n_yes * (n_yes + 1) / 2) / np.maximum(n_yes * n_no, 1),
        "accuracy": np.mean((held_out.predictions > 0.5) == yes, axis=0),
        "base_rate": np.mean(usual == yes, axis=0),
    }
