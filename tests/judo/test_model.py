import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from motorskill import InputError, judo
from motorskill.judo import advice, postures
from motorskill.simulate.judo import COUNTS, level_shares
from tests.judo.examples import random_posture, shuffled, simulated_scenes


@pytest.mark.parametrize("groups", [["hip", "foot"], ["hand", "hip", "foot", "sacrifice"]])
def test_the_fit_is_scikit_learns(groups):
    scenes = simulated_scenes(scenes=200, unseen=0)
    scenes = scenes.subset(np.isin(scenes.groups, groups))
    ours = replace(judo.train(scenes, penalty=2), temperature=1.0).probabilities(scenes.factors)
    peer = LogisticRegression(C=0.5, tol=1e-10, solver="newton-cholesky").fit(scenes.factors, scenes.groups)
    np.testing.assert_allclose(ours[:, np.argsort(groups)], peer.predict_proba(scenes.factors), atol=1e-6)


def true_probabilities(factors):
    """Bayes' rule on the simulator's own tables, over the variables that were seen."""
    shares = np.array(
        [np.concatenate([level_shares(each, group) for each in judo.VARIABLES]) for group in COUNTS]
    )
    odds = np.exp(np.nan_to_num(factors) @ np.log(shares).T) * np.sum(list(COUNTS.values()), axis=1)
    return odds / odds.sum(axis=1, keepdims=True)


def test_softening_brings_a_small_studys_probabilities_nearer_the_truth(scenes):
    small = judo.train(simulated_scenes(scenes=120, seed=1))
    truth = true_probabilities(scenes.factors)
    softened, fitted = (
        each.probabilities(scenes.factors) for each in (small, replace(small, temperature=1.0))
    )
    assert np.mean((softened - truth) ** 2) < 0.7 * np.mean((fitted - truth) ** 2)
    np.testing.assert_array_equal(softened.argsort(axis=1), fitted.argsort(axis=1))


def test_stated_probabilities_are_how_often_the_throw_came(scenes, model):
    table = judo.reliability(judo.evaluate(scenes), temperature=model.temperature)
    assert table["predictions"].sum() == 4 * 781
    assert np.average(abs(table["stated"] - table["observed"]), weights=table["predictions"]) < 0.03


def test_an_unseen_variable_counts_as_the_average_of_its_levels(scenes, model):
    touched = np.nanmean(scenes.factors[:, judo.FACTOR_NAMES.index("body_contact_touched")])
    ranked = [model.rank({"body_contact": level}) for level in (None, "touched", "untouched")]
    unseen, yes, no = (np.log(each["hip"] / each["foot"]) for each in ranked)
    assert unseen == pytest.approx(touched * yes + (1 - touched) * no)


def test_the_reason_and_ukes_change_are_the_planted_ones(scenes, model):
    posture = judo.typical_posture(scenes) | {"uke_upper_body": "defensive", "uke_legs": "left"}
    assert next(iter(model.rank(posture))) == "sacrifice"
    assert model.reasons(posture).loc[0, "variable"] == "uke_upper_body"
    change = model.best_change(posture)
    assert change[:3] == ("uke_upper_body", "natural", "sacrifice")
    assert change.after == model.rank(posture | {"uke_upper_body": "natural"})["sacrifice"]
    assert "association" in advice.for_posture(model, posture)[-1]


def test_no_change_is_offered_for_tori_the_unseen_or_a_rare_level(model):
    assert model.best_change({"body_contact": "touched", "tori_right_arm": "back"}) is None
    assert model.best_change({"uke_upper_body": "defensive"})
    support = model.support.copy()
    support[postures.SPANS["uke_upper_body"]] = [4, 777]
    assert replace(model, support=support).best_change({"uke_upper_body": "defensive"}) is None


def test_a_model_carries_its_warnings(scenes, model):
    assert "nothing about real judo" in advice.track_record(model)
    assert "do not coach" not in advice.track_record(model)
    assert "do not coach" in advice.track_record(judo.train(shuffled(scenes, 0)))


def test_a_saved_model_ranks_as_before(model, tmp_path):
    judo.save_model(model, tmp_path / "model.json")
    loaded = judo.load_model(tmp_path / "model.json")
    posture = random_posture(np.random.default_rng(0))
    assert loaded.rank(posture) == pytest.approx(model.rank(posture), abs=1e-14)
    assert (loaded.record, loaded.possible_changes) == (model.record, model.possible_changes)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2, "factors": None}, "reads format 1, not 2"),
        ({"kind": "other"}, "not a judo model"),
        ({"groups": ["hand", "<script>", "foot", "hip"]}, "groups must be"),
        ({"intercepts": [0, 0]}, "one number for each group"),
        ({"intercepts": [0, 0, 0, float("nan")]}, "intercepts.3"),
        ({"temperature": 0}, "temperature"),
        ({"factors": {}}, "missing"),
        ({"padding": " " * 10**6}, "too large"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(model, tmp_path, change, message):
    path = tmp_path / "model.json"
    judo.save_model(model, path)
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change), encoding="utf-8")
    with pytest.raises(InputError, match=message):
        judo.load_model(path)
