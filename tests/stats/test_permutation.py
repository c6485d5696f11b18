import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import kstest, ttest_1samp, wilcoxon
from sklearn.model_selection import KFold

from motorskill import stats
from tests.stats.sessions import NULLS, p_by_bin, session, sklearn_predictions

SMALL = {"trials": 60, "bins": 2, "features": 12}


@pytest.mark.parametrize("features", [6, 50])
def test_every_shuffle_is_tuned_and_scored_as_scikit_learn_would(features):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(30, features)), rng.normal(size=30)
    y += x[:, 0] / 2
    test = stats.permutation_test(x, y, cv=5, n_permutations=50, seed=4)
    shuffled = y[np.random.default_rng(4).permuted(np.tile(np.arange(30), (50, 1)), axis=1).T]
    targets = np.c_[y, shuffled]
    error = np.sum((targets - sklearn_predictions(x, targets, KFold(5), stats.ALPHAS)) ** 2, axis=0)
    baseline = sum(np.sum((targets[b] - targets[a].mean(axis=0)) ** 2, axis=0) for a, b in KFold(5).split(x))
    observed, *null = 1 - error / baseline
    np.testing.assert_allclose(test.null, null, atol=1e-4)
    assert test.p == (1 + np.sum(null >= observed)) / 51


def test_one_p_an_outcome_whatever_its_units():
    motion, linked, _ = session("linked", 0)
    noise = np.random.default_rng(1).normal(size=100)
    test = stats.permutation_test(
        motion[-1], np.c_[linked, noise, 1e-25 * noise, 1e9 + noise], n_permutations=99
    )
    assert test.p[0] == 0.01
    assert test.p[1] == test.p[2] == test.p[3] > 0.05


def test_p_is_uniform_on_noise():
    rng = np.random.default_rng(0)
    p = [
        stats.permutation_test(
            rng.normal(size=(30, 8)), rng.normal(size=30), cv=3, n_permutations=99, seed=k
        ).p
        for k in range(200)
    ]
    assert kstest(p, "uniform").pvalue > 0.05


def test_drift_removal_is_a_regression_on_cosines_conditions_and_the_previous_outcome():
    _, y, conditions = session("two conditions", 1)
    deviation = y - np.array([y[conditions == k].mean() for k in (0, 1)])[conditions]
    cosines = [np.cos(np.pi * k * (np.arange(100) + 0.5) / 100) for k in range(1, 8)]
    design = sm.add_constant(np.column_stack([conditions, *cosines, np.r_[0, deviation[:-1]]]))
    np.testing.assert_allclose(
        stats.remove_drift(y, conditions=conditions), sm.OLS(y, design).fit().resid, atol=1e-10
    )


def share_found(kind, n_sessions, **options):
    found = []
    for seed in range(n_sessions):
        motion, outcome, conditions = session(kind, seed, **SMALL)
        found.append(
            p_by_bin(motion, outcome, seed=seed, cv=5, **{"conditions": conditions} | options).min() <= 0.05
        )
    return np.mean(found)


@pytest.mark.parametrize("kind", NULLS)
def test_false_findings_are_rare(kind):
    assert share_found(kind, 120) <= 0.11  # 5%, and three standard errors.


def test_drift_and_conditions_fool_plain_shuffling():
    assert share_found("shared learning curve", 20, drift=False) > 0.5
    assert share_found("two conditions", 20, drift=False, conditions=None) > 0.5


def test_conditions_fake_no_score():
    motion, outcome, conditions = session("two conditions", 1)
    assert stats.nested_ridge(motion[0], outcome).r2 > 0.2
    assert stats.nested_ridge(motion[0], outcome, conditions=conditions).r2 < 0.05


def test_a_link_is_found_in_its_own_bin():
    p = np.array([p_by_bin(*session("linked", seed, bins=4, features=40), seed=seed) for seed in range(25)])
    assert np.mean(p[:, -1] <= 0.05) >= 0.85
    assert np.mean(p[:, :-1] <= 0.05) <= 0.05


def test_tuning_on_the_scored_folds_finds_effects_in_noise_and_nesting_does_not():
    rng = np.random.default_rng(0)
    noise = [(rng.normal(size=(50, 60)), rng.normal(size=(50, 10))) for _ in range(34)]

    def studies_with_an_effect(ridge):
        r2 = np.array([ridge(x, y).r2 for x, y in noise])
        return np.sum(wilcoxon(r2, alternative="greater").pvalue < 0.05)

    assert studies_with_an_effect(stats.optimistic_ridge) >= 5
    assert studies_with_an_effect(stats.nested_ridge) == 0


def test_correction_takes_each_shuffles_best_bin():
    null = np.array([[0.1, 0.5], [0.3, 0.0], [0.0, 0.1]])
    np.testing.assert_allclose(stats.corrected_p(np.array([0.3, 0.6]), null), [3 / 4, 1 / 4])
    np.testing.assert_allclose(stats.corrected_p(np.array([0.3, np.nan]), null, over=()), [2 / 4, np.nan])


def test_five_people_are_enough_where_a_rank_test_cannot_pass():
    tests = []
    for person in range(5):
        motion, outcome, _ = session("linked", person, features=12)
        tests.append(
            [stats.permutation_test(x, outcome, n_permutations=199, seed=person, drift=True) for x in motion]
        )
    scores = np.array([[test.tested.r2 for test in bins] for bins in tests])
    nulls = np.array([[test.null for test in bins] for bins in tests]).swapaxes(1, 2)
    group = stats.group_test(scores, nulls, list("abcde"))
    assert group.p[11] == 1 / 200 < group.p[:11].min()
    assert np.sum(group.person_p[:, 11] <= 0.05) >= 4
    assert 12 * wilcoxon(scores[:, 11], alternative="greater").pvalue > 0.05


def test_people_count_equally_and_missing_scores_are_passed_over():
    scores = np.array([[0.9, np.nan], [0.7, np.nan], [0.8, np.nan], [0.0, 0.2]])
    nulls = np.broadcast_to(0 * scores[:, None], (4, 19, 2))
    group = stats.group_test(scores, nulls, ["b", "b", "b", "a"])
    np.testing.assert_allclose(group.score, [0.4, 0.2])
    assert group.people.tolist() == ["b", "a"]
    np.testing.assert_allclose(group.person_p, [[0.05, np.nan], [1, 0.05]])


def test_intervals_come_from_people_or_else_from_sessions():
    values = np.array([1.0, 3, 4, 8, 9, 20])
    mean, margin = stats.group_mean(values, list("aabcde"))
    assert (mean - margin, mean + margin) == pytest.approx(
        ttest_1samp([2, 4, 8, 9, 20], 0).confidence_interval()
    )
    _, margin = stats.group_mean(values[:3], list("aab"), errors=[3, 4, 6])
    assert margin == pytest.approx(1.96 * np.sqrt((3 / 4) ** 2 + (4 / 4) ** 2 + (6 / 2) ** 2))
