import numpy as np
import pytest

from motorskill.modules.resampling import bootstrap, refit
from tests.modules import planted


@pytest.mark.parametrize("n_trials", [40, 200])  # Fewer trials than features, and more.
def test_a_resample_equals_refitting_scikit_learn(n_trials):
    rng = np.random.default_rng(0)
    motion = planted.smooth_joints(rng, n_trials, 24)
    outcome, _ = planted.planted_outcome(rng, motion, r2=0.8)
    motion[1:, 0, 0] = 5  # Constant in any resample without the first trial.
    motion[:, 3] = 7
    draws = rng.integers(n_trials, size=(8, n_trials))
    counts = np.array([np.bincount(rows, minlength=n_trials) for rows in draws])
    assert (counts[:, 0] == 0).any()
    expected = np.array([planted.sklearn_relevance(motion[rows], outcome[rows], 3.0) for rows in draws])
    np.testing.assert_allclose(refit(motion, outcome, counts, alpha=3.0), expected, atol=1e-6)


def stability(n_trials, r2, seed=0):
    rng = np.random.default_rng(1)
    motion = planted.smooth_joints(rng, n_trials)
    outcome, _ = planted.planted_outcome(rng, motion, r2=r2)
    found, alpha = planted.fitted_modules(motion, outcome)
    return found, bootstrap(motion, outcome, found, alpha=alpha, n_resamples=100, seed=seed)


def test_planted_modules_are_stable_and_the_rest_are_not():
    found, result = stability(300, 0.99)
    cosine = np.median(result.cosine, axis=0)
    assert cosine[:2].min() > 0.95 > 0.85 > cosine[2:].max()
    low, high = result.spatial[:, 0] * np.sign(found.spatial[0] @ planted.SPATIAL[0])
    assert np.abs(high - low).max() < 0.1
    np.testing.assert_allclose((low + high) / 2, planted.SPATIAL[0], atol=0.03)


def test_a_module_from_few_noisy_trials_is_not_stable():
    assert np.median(stability(30, 0.3)[1].cosine[:, 0]) < 0.85


def test_the_seed_decides_the_resamples():
    first, same, other = (stability(30, 0.5, seed)[1].cosine for seed in (1, 1, 2))
    assert np.array_equal(first, same) and not np.array_equal(first, other)
