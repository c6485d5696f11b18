import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    LeaveOneOut,
    ShuffleSplit,
    StratifiedKFold,
    cross_val_predict,
)
from sklearn.preprocessing import StandardScaler

from motorskill import InputError, stats
from tests.stats.sessions import sklearn_predictions

ALPHAS = np.logspace(-2, 5, 30)


def linear(trials, features, outcomes=2, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(trials, features))
    y = x @ rng.normal(size=(features, outcomes)) / np.sqrt(features) + rng.normal(size=(trials, outcomes))
    return x * rng.lognormal(size=features) + rng.normal(0, 50, features), y + 7


@pytest.mark.parametrize(
    "shape",
    [
        (100, 240, 2),
        (300, 20, 3),
        (30, 3000, 1),
        (50, 44, 2),
        (50, 45, 2),
        (40, 1, 1),
        (30, 60, 40),
        (60, 8, 40),
    ],
)
def test_predictions_equal_scikit_learn(shape):
    x, y = linear(*shape)
    expected = sklearn_predictions(x, y, KFold(10), ALPHAS).reshape(y.shape)
    np.testing.assert_allclose(
        stats.nested_ridge(x, y, cv=10, alphas=ALPHAS).predictions, expected, atol=1e-8
    )


@given(st.integers(12, 40), st.integers(1, 50), st.integers(2, 6), st.integers(0, 1000))
def test_any_shape_equals_scikit_learn(trials, features, folds, seed):
    x, y = linear(trials, features, seed=seed)
    expected = sklearn_predictions(x, y, KFold(folds), ALPHAS)
    np.testing.assert_allclose(
        stats.nested_ridge(x, y, cv=folds, alphas=ALPHAS).predictions, expected, atol=1e-6
    )


@pytest.mark.parametrize(
    "cv",
    [
        KFold(5, shuffle=True, random_state=1),
        LeaveOneOut(),
        StratifiedKFold(3),
        list(GroupKFold(3).split(np.zeros(24), groups=np.arange(24) % 6)),
        [(np.arange(14, 24), np.arange(12)), (np.arange(10), np.arange(12, 24))],
    ],
)
def test_any_splitter_and_a_flat_outcome(cv):
    x, y = linear(24, 30)
    yes = (y[:, 0] > 7).astype(int)
    result = stats.nested_ridge(x, yes, cv=cv, alphas=ALPHAS)
    np.testing.assert_allclose(result.predictions, sklearn_predictions(x, yes, cv, ALPHAS), atol=1e-8)
    assert result.predictions.shape == (24,)


@pytest.mark.parametrize("features", [8, 80])
def test_constant_and_repeated_features(features):
    x, y = linear(40, features)
    x[:, 0], x[:, 1], x[:, 2] = 0, 1234.1, x[:, 3]
    x[4:, 4] = 0.1  # Constant in the first fold's training trials only.
    expected = sklearn_predictions(x, y, KFold(10), ALPHAS)
    np.testing.assert_allclose(
        stats.nested_ridge(x, y, cv=10, alphas=ALPHAS).predictions, expected, atol=1e-8
    )


def test_inputs_are_left_unchanged():
    x, y = linear(30, 10)
    x.flags.writeable = y.flags.writeable = False
    assert stats.nested_ridge(x, y, limit=1).r2.shape == stats.fit_ridge(x, y, limit=1).alpha.shape == (2,)


def test_r2_is_pooled_against_the_training_mean():
    x, y = linear(53, 5, 1)
    result = stats.nested_ridge(x, y[:, 0], cv=5)
    baseline = np.concatenate([np.full(len(test), y[train].mean()) for train, test in KFold(5).split(x)])
    np.testing.assert_allclose(result.baseline, baseline)
    assert result.r2 == pytest.approx(
        1 - mean_squared_error(y, result.predictions) / mean_squared_error(y, baseline)
    )


def test_a_constant_outcome_scores_zero():
    x, _ = linear(30, 40)
    assert stats.nested_ridge(x, np.full(30, 0.1)).r2 == 0
    assert stats.permutation_test(x, np.full(30, 0.1), n_permutations=19, drift=True).p == 1


def test_a_held_out_outcome_cannot_touch_its_prediction():
    x, y = linear(50, 80)
    changed = y.copy()
    changed[:5] += 100
    options = {"conditions": np.arange(50) % 3, "limit": 2}
    before, after = (stats.nested_ridge(x, values, **options).predictions for values in (y, changed))
    np.testing.assert_allclose(before[:5], after[:5])


def test_limits_come_from_the_training_trials():
    x, y = linear(40, 6, 1)
    x[3, 0] += 500
    expected = np.empty(40)
    for train, test in KFold(4).split(x):
        median = np.median(x[train], axis=0)
        reach = 2 * 1.4826 * np.median(np.abs(x[train] - median), axis=0)
        limited = np.clip(x, median - reach, median + reach)
        scaled = StandardScaler().fit(limited[train]).transform(limited)
        expected[test] = RidgeCV(ALPHAS).fit(scaled[train], y[train, 0]).predict(scaled[test])
    np.testing.assert_allclose(
        stats.nested_ridge(x, y[:, 0], cv=4, alphas=ALPHAS, limit=2).predictions, expected
    )


def test_one_glitch_wrecks_a_model_only_without_limits():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(80, 5))
    y = x[:, 0] + 0.5 * rng.normal(size=80)
    x[30, 0] = 60
    assert stats.nested_ridge(x, y).r2 < 0
    assert stats.nested_ridge(x, y, limit=stats.WILD_LIMIT).r2 > 0.5


def test_limits_keep_a_feature_that_is_mostly_zero():
    rng = np.random.default_rng(0)
    force = np.where(rng.random(100) < 0.3, rng.uniform(5, 10, 100), 0)
    assert stats.nested_ridge(force[:, None], force + rng.normal(size=100), limit=stats.WILD_LIMIT).r2 > 0.8


@pytest.mark.parametrize("features", [6, 60])
def test_conditions_are_free_intercepts_even_when_tuning(features):
    """Against refitting without each trial, with unpenalized columns for the conditions."""
    x, y = linear(24, features, 1, seed=3)
    conditions = np.arange(24) % 3
    y, dummies = y[:, 0] + 5 * conditions, np.eye(3)[conditions]
    fit = stats.fit_ridge(x, y, alphas=ALPHAS, conditions=conditions)
    design = np.c_[dummies, fit.standardized]

    def solve(rows, alpha):
        penalty = np.diag(np.r_[np.zeros(3), np.full(features, alpha)])
        return np.linalg.solve(design[rows].T @ design[rows] + penalty, design[rows].T @ y[rows])

    trials = np.arange(24)
    errors = [sum((y[k] - design[k] @ solve(trials != k, alpha)) ** 2 for k in trials) for alpha in ALPHAS]
    assert fit.alpha == ALPHAS[np.argmin(errors)]
    np.testing.assert_allclose(fit.weights, solve(trials, fit.alpha)[3:], atol=1e-9)


@pytest.mark.parametrize("features", [4, 90])
def test_conditions_that_a_fold_lacks_or_that_hold_one_trial(features):
    x, y = linear(40, features)
    conditions = np.r_[np.zeros(4), 1, np.full(35, 2)]
    shifted = stats.nested_ridge(
        x + 9 * conditions[:, None], y + 9 * conditions[:, None], conditions=conditions, limit=4
    )
    np.testing.assert_allclose(
        shifted.r2, stats.nested_ridge(x, y, conditions=conditions, limit=4).r2, atol=1e-9
    )


@pytest.mark.parametrize("features", [10, 100])
def test_weights_and_patterns_of_all_trials(features):
    x, y = linear(40, features)
    scaled = StandardScaler().fit_transform(x)
    reference = RidgeCV(ALPHAS, alpha_per_target=True).fit(scaled, y)
    fit = stats.fit_ridge(x, y, alphas=ALPHAS)
    np.testing.assert_allclose(fit.weights, reference.coef_.T, atol=1e-9)
    np.testing.assert_allclose(fit.alpha, reference.alpha_)
    np.testing.assert_allclose(fit.fitted, reference.predict(scaled))
    w = reference.coef_[0]
    np.testing.assert_allclose(
        fit.patterns[:, 0], np.cov(scaled.T) @ w / np.var(scaled @ w, ddof=1), atol=1e-8
    )


def test_a_noise_canceller_has_a_weight_but_no_pattern():
    signal, noise = np.random.default_rng(0).normal(size=(2, 2000))
    fit = stats.fit_ridge(np.c_[signal + noise, noise], signal)
    assert abs(fit.weights[1]) > 0.6 * abs(fit.weights[0])
    assert abs(fit.patterns[1]) < 0.1 * abs(fit.patterns[0])


def test_the_published_procedure_equals_a_grid_search_on_the_scored_folds():
    x, y = linear(40, 60)
    scaled, alphas = StandardScaler().fit_transform(x), ALPHAS[::4]
    candidates = np.array([cross_val_predict(Ridge(alpha), scaled, y, cv=5) for alpha in alphas])
    best = ((candidates - y) ** 2).sum(axis=1).argmin(axis=0)
    expected = np.c_[candidates[best[0], :, 0], candidates[best[1], :, 1]]
    np.testing.assert_allclose(stats.optimistic_ridge(x, y, cv=5, alphas=alphas).predictions, expected)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"features": np.zeros((19, 3))}, r"shapes are \(19, 3\) and \(20,\)"),
        ({"outcomes": np.r_[np.nan, np.ones(19)]}, "outcomes: rows 0 "),
        ({"alphas": [0, 1]}, "penalties above 0"),
        ({"cv": 21}, "21 folds for 20 trials"),
        ({"cv": ShuffleSplit(3, random_state=0)}, "every trial exactly once"),
        ({"conditions": [1, 2]}, "one label for each of 20 trials"),
    ],
)
def test_bad_arguments(change, message):
    with pytest.raises(InputError, match=message):
        stats.nested_ridge(**{"features": np.eye(20), "outcomes": np.arange(20), **change})
