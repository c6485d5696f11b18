"""Run an example study from its files, and set what it finds against what was planted."""

import importlib
import shutil
from pathlib import Path

from motorskill import recordings, relevance

EXAMPLES = Path(__file__).parents[2] / "data"
EVENT_DELAY = 0.03  # Seconds from the true release to the 1 cm that the rules wait for.


def study(name, folder, *, overrides=None, **sizes):
    """The planted truth, and the weights of the study that `data/<name>.yml` describes."""
    truth = importlib.import_module(f"motorskill.simulate.{name}").write(folder / name, **sizes)
    settings = relevance.Settings.load(shutil.copy(EXAMPLES / f"{name}.yml", folder), overrides)
    design = relevance.make_design(recordings.load_trials(settings), settings)
    return truth, relevance.fit_weights(relevance.pool_people(relevance.score_bins(design)))


def finds_markers(truth, weights, outcome):
    """Whether the planted markers are the most relevant ones in the outcome's best bin."""
    planted = set(truth.loc[truth["outcome"] == outcome, "marker"])
    ranking = weights.by_marker().sel(outcome=outcome, bin=weights.group.verdicts[outcome].best).to_series()
    markers = ranking[weights.group.design.data.position["marker"].values]
    return set(markers.nlargest(len(planted)).index) == planted


def lag(truth, weights, outcome):
    """Seconds from the planted onset to the end of the earliest bin that predicts; negative is too early."""
    onset = -truth.loc[truth["outcome"] == outcome, "onset"].iloc[0] - EVENT_DELAY
    return weights.group.design.bins.loc[weights.group.verdicts[outcome].bins[0], "bin_end"] - onset
