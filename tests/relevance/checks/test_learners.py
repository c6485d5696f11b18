import numpy as np
import pytest
from joblib import parallel_config
from sklearn.metrics import log_loss

from motorskill import stats
from motorskill.relevance.checks import held_out, learners, methods
from tests.relevance.checks import plain_loops


@pytest.mark.parametrize("features", [10, 60])
def test_every_method_equals_scikit_learn_on_narrow_and_wide_data(features, monkeypatch):
    monkeypatch.setattr(stats, "WILD_LIMIT", None)
    pair = plain_loops.problems(np.random.default_rng(0), 50, features, folds=2)
    [ours] = methods.fit_methods([pair])
    for name, expected in plain_loops.predictions(*pair, tol=1e-8).items():
        assert ours[name][0] == pytest.approx(expected, abs=1e-3), name


def test_worker_processes_give_the_same_result_as_one():
    amount, side = plain_loops.problems(np.random.default_rng(0), 30, 40, folds=2)
    jobs = [(learners.gaussian_process, amount), (learners.logistic, side)]
    alone = held_out.cross_predict(jobs, "")
    with parallel_config(backend="loky"):
        np.testing.assert_equal(held_out.cross_predict(jobs, ""), alone)


def test_a_gaussian_process_tuned_on_some_trials_still_learns_from_all(monkeypatch):
    features = np.random.default_rng(0).uniform(-2, 2, (250, 2))
    outcome = np.sin(2 * features).prod(axis=1) + np.random.default_rng(1).normal(0, 0.1, 250)
    fully, _ = learners.gaussian_process(features[:200], outcome[:200], features[200:])
    monkeypatch.setattr(learners, "TUNING_TRIALS", 70)
    quickly, _ = learners.gaussian_process(features[:200], outcome[:200], features[200:])
    assert np.std(quickly - fully) < 0.03


def test_cross_entropy_is_the_usual_one():
    labels, probability = np.array([1, 0, 0, 1]), np.array([0.9, 0.2, 0.7, 0.5])
    assert held_out.cross_entropy(labels, probability).mean() == pytest.approx(log_loss(labels, probability))


def test_logistic_regression_on_one_class_follows_the_rule_of_succession():
    features = np.random.default_rng(0).normal(size=(10, 3))
    probability, weights = learners.logistic(features[:8], np.zeros(8), features[8:])
    assert probability == pytest.approx(1 / 10)
    assert not weights.any()
