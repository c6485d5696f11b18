"""Which parts of the motion carry the prediction, and how stable that answer is."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import xarray as xr

from motorskill import stats
from motorskill.recordings.trials import MARKERS
from motorskill.relevance.design import Design, Session
from motorskill.relevance.group import Group
from motorskill.relevance.scores import Scores

SPLITS = 5  # Random halvings of a session. Ten half-sized fits cost about as much as one cross-validation.
LABELS = ("marker", "axis", "quantity", "unit")


@dataclass(frozen=True)
class Weights:
    """Models of all of a session's trials, averaged over the frames of each bin.

    sessions: over (block, bin, feature, outcome):
        weight, in outcome units per SD of the feature, and weight_se;
        pattern, in SDs of the feature per outcome unit;
        link and link_se: the pattern as the feature's correlation with the prediction, times the root of
            the held-out R², so that it fades where a model does not predict;
        relevance, the link's root mean square over frames. Having no sign, it does not cancel between
            frames, or between people who use a feature in opposite ways.
        Over (block, bin, outcome): weight_stability and pattern_stability, the cosine between fits to
        two halves of the trials.
    bins: the means over people, each with a `_margin` for its 95% interval.
    similarity: (bin, other_bin, outcome), the correlation between two bins' weights, as a mean over people.
    """

    group: Group
    sessions: xr.Dataset
    bins: xr.Dataset
    similarity: xr.DataArray

    def __repr__(self) -> str:
        return f"Weights({self.group.design})"

    def at_best(self, outcome: str, *, markers_only: bool = False) -> xr.Dataset:
        """The group's values in an outcome's best bin, with the features in falling order of relevance."""
        chosen = self.bins.sel(outcome=outcome, bin=self.group.verdicts[outcome].best)
        if markers_only:
            chosen = chosen.isel(feature=chosen["quantity"].isin(MARKERS))
        return chosen.isel(feature=np.argsort(-chosen["relevance"].values, kind="stable"))

    def by_marker(self) -> xr.DataArray:
        """(marker, bin, outcome): the highest relevance among a marker's axes and quantities."""
        order = list(dict.fromkeys(self.bins["marker"].values.tolist()))
        return self.bins["relevance"].groupby("marker").max().sel(marker=order).transpose("marker", ...)


def fit_weights(group: Group) -> Weights:
    """Fit each session's bins to all its trials: to the outcome beyond drift, as that is what was tested."""
    design, scores = group.design, group.scores
    per_feature = dict.fromkeys(["weight", "pattern", "link", "relevance", "weight_se", "link_se"], "feature")
    sessions = design.collect(design.each_model(partial(_fit, scores), "Fitting weights"), **per_feature)
    labels = {name: ("feature", design.data.motion[name].values) for name in LABELS}
    sessions = sessions.assign_coords({"feature": range(sessions.sizes["feature"]), **labels})
    accuracy = np.sqrt(scores.sessions["r2" if design.paper else "r2_beyond_drift"].clip(min=0))
    sessions = sessions.assign(sessions[["link", "link_se", "relevance"]] * accuracy)

    bins = xr.Dataset(coords=sessions.drop_dims("block").coords)
    for name in ("weight", "link", "relevance", "weight_stability", "pattern_stability"):
        mean, margin = stats.group_mean(sessions[name], design.participants, sessions.get(f"{name}_se"))
        dims = sessions[name].dims[1:]
        bins[name], bins[f"{name}_margin"] = (dims, mean), (dims, margin)
    return Weights(group, sessions, bins, _similarity(sessions["weight"], design))


def _fit(scores: Scores, session: Session, bin: int) -> dict[str, np.ndarray]:
    design = scores.design
    features, outcomes = design.features(session, bin), session.outcomes.to_numpy(dtype=float)
    n_features = design.data.motion.sizes["feature"]
    fit: Callable[..., np.ndarray]
    if design.paper:
        block = [other is session for other in design.sessions].index(True)
        alphas = scores.sessions["alpha"].values[block, bin - 1, design.columns(session)]
        fit = partial(_published_fit, alphas=alphas)
    else:
        outcomes = stats.remove_drift(outcomes, conditions=session.conditions)
        fit = _default_fit

    def by_frame(rows: np.ndarray) -> np.ndarray:
        """Weight, pattern and link of some trials: (3, frames, features, outcomes)."""
        described = fit(features[rows], outcomes[rows], session.conditions[rows])
        return described.reshape(3, -1, n_features, outcomes.shape[1])

    rng = np.random.default_rng(session.seed)
    halves = [np.array_split(rng.permutation(len(outcomes)), 2) for _ in range(SPLITS)]
    first, second = (
        np.array([by_frame(rows).mean(axis=1) for rows in side]) for side in zip(*halves, strict=True)
    )
    weight, pattern, link = by_frame(np.arange(len(outcomes)))
    # Two halves differ by twice the standard error of the whole.
    weight_se, _, link_se = np.sqrt(np.mean((first - second) ** 2, axis=0)) / 2
    weight_stability, pattern_stability, _ = np.sum(_unit(first) * _unit(second), axis=-2).mean(axis=0)
    return {
        "weight": weight.mean(axis=0),
        "pattern": pattern.mean(axis=0),
        "link": link.mean(axis=0),
        "relevance": np.sqrt(np.mean(link**2, axis=0)),
        "weight_se": weight_se,
        "link_se": link_se,
        "weight_stability": weight_stability,
        "pattern_stability": pattern_stability,
    }


def _default_fit(features: np.ndarray, outcomes: np.ndarray, conditions: np.ndarray) -> np.ndarray:
    return _describe(stats.fit_ridge(features, outcomes, conditions=conditions, limit=stats.WILD_LIMIT))


def _published_fit(
    features: np.ndarray, outcomes: np.ndarray, _: np.ndarray, alphas: np.ndarray
) -> np.ndarray:
    """With the penalties that were picked on the scored folds, and no regard to conditions or glitches."""
    fits = [stats.fit_ridge(features, outcomes[:, [k]], alphas=[alpha]) for k, alpha in enumerate(alphas)]
    return np.concatenate([_describe(fit) for fit in fits], axis=-1)


def _describe(fit: stats.RidgeFit) -> np.ndarray:
    """Weights, patterns, and each feature's correlation with the prediction."""
    return np.array([fit.weights, fit.patterns, fit.patterns * (fit.standardized @ fit.weights).std(axis=0)])


def _unit(values: np.ndarray) -> np.ndarray:
    """Vectors along the features, the last axis but one, scaled to length 1; a zero vector stays so."""
    length = np.linalg.norm(values, axis=-2, keepdims=True)
    return values / np.where(length == 0, 1, length)


def _similarity(weight: xr.DataArray, design: Design) -> xr.DataArray:
    centred = _unit((weight - weight.mean("feature", skipna=False)).values)
    mean, _ = stats.group_mean(np.einsum("safo,sbfo->sabo", centred, centred), design.participants)
    coords = {
        "bin": weight["bin"].values,
        "other_bin": weight["bin"].values,
        "outcome": weight["outcome"].values,
    }
    return xr.DataArray(mean, coords, tuple(coords))
