import numpy as np
import pandas as pd
import pytest

from motorskill import InputError, modules
from motorskill.modules import sentences, tables
from tests.modules import planted


def trials(n_trials=60, n_frames=20, **columns):
    rng = np.random.default_rng(0)
    motion = planted.smooth_joints(rng, n_trials, n_frames)
    return pd.DataFrame({"y": planted.planted_outcome(rng, motion)[0], **columns}), motion


def fitted(table, motion, **keys):
    settings, data = planted.study(table, motion, **keys)
    return modules.fit_models(data, settings)


def test_each_condition_gets_the_model_that_scikit_learn_fits_to_it():
    models = fitted(*trials(120, day=np.repeat(["b", "a"], 60)), condition="day")
    assert [model.key.condition for model in models] == ["b", "a"]
    for model, rows in zip(models, np.split(np.arange(120), 2), strict=True):
        expected = planted.sklearn_relevance(models.series.values[rows], model.outcome, model.alpha)
        np.testing.assert_allclose(model.relevance, expected, atol=1e-10)
        assert model.trials["place"].tolist() == list(range(1, 61))


def test_contributions_and_their_correlation_are_the_planted_ones():
    rng = np.random.default_rng(0)
    motion = planted.smooth_joints(rng, 200, 20)
    outcome, added = planted.planted_outcome(rng, motion)
    push = -added[:, 0] + rng.normal(0, added[:, 0].std(), 200)
    models = fitted(pd.DataFrame({"y": outcome, "push": push}), motion, perturbation="push")
    task = modules.find_task_modules(models)
    by_trial = tables.contributions(models, task).pivot(
        index="place", columns="module", values="contribution"
    )
    np.testing.assert_allclose(by_trial[1], added[:, 0] - added[:, 0].mean(), atol=0.15 * added[:, 0].std())
    expected = np.corrcoef(push, added.T)[0, 1:]
    np.testing.assert_allclose(tables.adaptation(models, task)["r"][:2], expected, atol=0.05)


def test_blank_perturbations_are_named_and_a_constant_one_has_no_correlation():
    push = np.r_[np.zeros(40), np.nan, np.arange(39)]
    table, motion = trials(80, day=np.repeat(["still", "pushed"], 40), push=push)
    settings, data = planted.study(table, motion, condition="day", perturbation="push")
    assert any("push is blank in 1 trial" in warning for warning in data.quality.warnings)
    models = modules.fit_models(data, settings)
    adaptation = tables.adaptation(models, modules.find_task_modules(models))
    assert set(zip(adaptation["condition"], adaptation["n_trials"], strict=True)) == {("pushed", 39)}


def test_a_short_condition_is_dropped_and_listed():
    _, data = planted.study(*trials(day=["warm-up"] * 5 + ["test"] * 55), condition="day")
    assert len(data) == 55
    assert data.dropped["trial"].tolist() == list("12345")
    assert '"warm-up" has 5 usable trials' in data.dropped["reason"][0]


def test_an_outcome_that_is_constant_in_a_condition_is_skipped_and_named():
    table, motion = trials(day=np.repeat(["a", "b"], 30), hit=[1] * 30 + [0, 1] * 15)
    models = fitted(table, motion, condition="day", outcomes="y, hit")
    assert len(models) == 3
    assert "never varies: hit (a)" in sentences.cautions(models, tables.scores(models))[0]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"condition": "block"}, "The most that any has is 10"),
        ({"window": 0.02}, "modules need 3 frames"),
        ({"frames": 5000}, "the limits are 2,000 frames"),
        ({"perturbation": "blok"}, 'Did you mean "block"'),
        ({"outcomes": "half", "condition": "half"}, "No model can be fitted"),
        ({"parabola": "Back", "window": ["start", "end"]}, "needs a window in seconds"),
        ({"bins": 5}, "bins is not a setting"),
    ],
)
def test_a_study_that_cannot_work_says_why(keys, message):
    with pytest.raises(InputError, match=message):
        fitted(*trials(block=np.arange(60) // 10, half=np.arange(60) // 30 * 2), **keys)


def test_the_published_protocol_keeps_a_model_that_does_not_predict_and_still_says_so():
    table, motion = trials(n_frames=60)
    table["y"] = np.random.default_rng(1).normal(size=60)
    default, published = (
        tables.scores(fitted(table, motion, protocol=protocol)) for protocol in ("default", "paper")
    )
    assert not default["used"].item() and published["used"].item()
    assert published["r2"].item() > default["r2"].item()
    assert "cannot be interpreted" in sentences.prediction(published)
