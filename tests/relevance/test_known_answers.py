"""The whole study on simulated lab files with a planted cause, and on real data."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from motorskill import recordings, relevance
from motorskill.runner import build_study
from motorskill.simulate import dart, jump, ring
from tests.relevance.studies import analyse, design_from, findings, planted

DATA = Path(__file__).parents[2] / "data"
DETECTION_DELAY = 0.04  # Seconds by which an event rule may trail the true event.


def analyse_file(study, **keys):
    settings = relevance.Settings.load(study, {"permutations": 99, **keys})
    return analyse(relevance.make_design(recordings.load_trials(settings), settings))


@pytest.mark.parametrize(("name", "simulator"), [("ring", ring), ("jump", jump), ("dart", dart)])
def test_the_planted_marker_and_moment_are_recovered(name, simulator, tmp_path):
    truth = simulator.write(tmp_path / name, participants=5, sessions=1, trials=50)
    weights = analyse_file(shutil.copy(DATA / f"{name}.yml", tmp_path))
    bins = weights.group.design.bins
    for outcome, cause in truth.groupby("outcome"):
        verdict, onset = weights.group.verdicts[outcome], -cause["onset"].iloc[0]
        assert verdict.kind == "predicted" and len(verdict.showing) >= 4
        earliest = bins.loc[verdict.bins[0]]
        assert onset - DETECTION_DELAY < earliest["bin_end"] and earliest["bin_start"] < onset + 0.1
        assert weights.at_best(outcome, markers_only=True)["marker"].values[0] in set(cause["marker"])


def test_an_outcome_that_shows_only_after_the_event_is_not_predicted():
    motion, table = planted(frames=80)
    motion[:, 51:] += 0.5 * table["noise"][:, None, None, None]
    study = (motion, {"late": table["noise"], "moment": [0.5] * len(motion)})
    keys = {"outcomes": "late", "event": "moment", "window": 0.2, "bins": 4}
    assert findings(analyse(design_from(*study, **keys))).startswith("Nothing predicts late")
    assert analyse(design_from(*study, **keys, protocol="paper")).group.at("late")["r2"] > 0.5


def test_the_walking_report_is_near_the_reference(real_data, tmp_path):
    built = build_study(real_data / "walking" / "walking.yml", tmp_path)
    assert built.ok, built.error
    assert built.findings[0].startswith("The motion predicts step_width")
    r2 = pd.read_csv(built.folder / "tables" / "scores.csv").set_index(["outcome", "bin"])["r2"]
    for outcome, reference in [
        ("step_width", [0.08, 0.41, 0.68, 0.68, 0.77]),
        ("step_length", [0.24, 0.34, 0.42, 0.46, 0.46]),
    ]:
        assert r2[outcome, 5] == pytest.approx(reference[-1], abs=0.1)
        assert r2[outcome].tolist() == pytest.approx(reference, abs=0.15)


def test_free_throws_do_not_predict_the_landing(real_data):
    outcomes = ["landing_x", "landing_y", "entry_angle", "made"]
    weights = analyse_file(real_data / "free-throws" / "free-throws.yml", outcomes=outcomes, permutations=199)
    said = findings(weights)
    assert "Nothing predicts landing_x" in said and "Nothing predicts landing_y" in said
    assert weights.group.design.data.binary == ("made",) and "base rate" in said
