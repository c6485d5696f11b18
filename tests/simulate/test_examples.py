"""The ring, jump and dart examples, from their lab files to the study's answer."""

import numpy as np
import pandas as pd
import pytest

from motorskill.simulate import dart
from tests.simulate import recovery


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    studies = {}

    def load(name):
        if name not in studies:
            folder = tmp_path_factory.mktemp(name)
            truth, weights = recovery.study(
                name, folder, overrides={"permutations": 199}, sessions=1, trials=50
            )
            written = pd.read_csv(folder / name / "trials.csv", dtype={"trial": str})
            data = weights.group.design.data
            studies[name] = truth, weights, data, data.table.merge(written, on=["participant", "trial"])
        return studies[name]

    return load


@pytest.mark.parametrize("name", ["ring", "jump", "dart"])
def test_five_people_are_enough_to_recover_the_planted_marker_and_moment(example, name):
    truth, weights, _, _ = example(name)
    for outcome in truth["outcome"].unique():
        assert weights.group.at(outcome)["p"] <= 0.01
        assert recovery.finds_markers(truth, weights, outcome)
        assert 0 < recovery.lag(truth, weights, outcome) < 0.15


@pytest.mark.parametrize(
    ("name", "column"), [("ring", "true_release"), ("jump", "true_take_off"), ("dart", "true_release")]
)
def test_each_rule_fires_just_after_the_true_event(example, name, column):
    *_, table = example(name)
    delay = table["event_time"] - table[column]
    assert delay.median() == pytest.approx(recovery.EVENT_DELAY, abs=0.01)
    assert delay.between(0, 0.06).all()  # A gap across the event can move it by a few frames.


def test_jump_height_from_the_markers_is_the_true_height(example):
    _, _, data, table = example("jump")
    assert data.outcomes["height"].to_numpy() == pytest.approx(table["true_height"].to_numpy(), abs=0.003)


def test_the_left_hander_throws_from_the_other_side_and_is_mirrored(example):
    _, weights, data, table = example("ring")
    left = table["hand"] == "left"
    assert set(table.loc[left, "participant"]) == {"p02"}
    assert data.outcomes.loc[left, "x"].to_numpy() == pytest.approx(-table.loc[left, "x"].to_numpy())
    links = weights.sessions["link"].sel(outcome="x", bin=12)
    thumb = links.isel(feature=(links["marker"] == "Thumb") & (links["axis"] == "x"))
    assert (thumb > 0.3).all()


def test_the_bad_trials_are_dropped_and_no_others(example):
    assert list(example("dart")[2].dropped["trial"]) == ["17", "26"]
    assert example("jump")[2].dropped.empty
    reasons = example("ring")[2].dropped["reason"]
    assert reasons.str.contains("Elbow").sum() == 1
    assert reasons.str.contains("bounced").sum() == len(reasons) - 1


def test_the_dart_studys_elbow_opens_through_the_throw(example):
    angles = example("dart")[2].features("angle")
    elbow = angles.isel(feature=angles["marker"] == "elbow").mean("trial").values[:, 0]
    assert elbow.min() == pytest.approx(180 - np.degrees(2.5), abs=6)
    assert elbow[-1] > elbow.min() + 40


def test_a_seed_gives_the_same_files_and_the_saved_truth_is_the_one_returned(tmp_path):
    def files(name, seed):
        truth = dart.write(tmp_path / name, seed=seed, participants=1, sessions=1, trials=3)
        pd.testing.assert_frame_equal(pd.read_csv(tmp_path / name / "truth.csv"), truth)
        return [path.read_bytes() for path in sorted((tmp_path / name).rglob("*.csv"))]

    assert files("a", 1) == files("b", 1) != files("c", 2)
