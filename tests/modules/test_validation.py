from dataclasses import replace

import numpy as np
import pytest

from motorskill.modules.parabola import apex, parabola_r2
from motorskill.modules.validation import corrected, validate
from motorskill.modules.variability import split_variability
from tests.modules import planted


@pytest.mark.parametrize("size", [2, 20])
def test_a_model_predicts_however_far_adaptation_carries_the_outcome(size):
    rng = np.random.default_rng(0)
    assert all(validate(*planted.drifting(rng, linked=True, size=size)).predicts for _ in range(10))


def test_adapting_side_by_side_is_no_prediction():
    rng = np.random.default_rng(0)
    results = [validate(*planted.drifting(rng, linked=False)) for _ in range(40)]
    assert np.median([result.r2 for result in results]) > 0.5
    assert sum(result.predicts for result in results) <= 2


def test_reacting_to_the_same_random_perturbation_is_no_prediction():
    rng = np.random.default_rng(0)
    perturbation = rng.choice([-3.0, 0, 3], 90)
    features, outcome = perturbation[:, None] + rng.normal(size=(90, 20)), perturbation + rng.normal(size=90)
    assert validate(features, outcome).predicts
    assert not validate(features, outcome, perturbation).predicts


def test_an_outcome_that_is_the_perturbation_leaves_nothing_to_test():
    features, _, perturbation = planted.drifting(np.random.default_rng(0), linked=True)
    assert validate(features, 2 * perturbation, perturbation).p == 1


def test_a_model_that_barely_passes_alone_fails_among_many_of_noise():
    passing = validate(*planted.drifting(np.random.default_rng(0), linked=True))
    lucky, noise = replace(passing, p=0.02), replace(passing, p=0.5)
    assert corrected([lucky])[0].predicts and corrected([lucky] + [passing] * 9)[0].predicts
    assert not corrected([lucky] + [noise] * 9)[0].predicts


def test_a_glitch_is_limited_but_a_large_real_movement_is_not():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(80, 10))
    features[::8] *= 15
    outcome = features.sum(axis=1) + rng.normal(size=80)
    assert validate(features, outcome).limit is None

    features = rng.normal(size=(80, 10))
    outcome = features.sum(axis=1) + rng.normal(size=80)
    features[40, 3] = 500
    glitched = validate(features, outcome)
    assert glitched.limit and glitched.r2 > 0.7


@pytest.mark.parametrize("variance", [0.2, 5])
def test_variability_along_the_task_is_recovered(variance):
    rng = np.random.default_rng(0)
    direction = np.full(12, 12**-0.5)
    noise = rng.normal(size=(2000, 12))
    features = noise + np.outer(noise @ direction, direction) * (variance**0.5 - 1)
    relevant, irrelevant = split_variability(features, features @ direction)
    assert relevant / irrelevant == pytest.approx(variance, rel=0.12)


def test_following_the_target_is_not_variability():
    rng = np.random.default_rng(0)
    target = rng.choice([-2.0, 2], 2000)
    features = target[:, None] + rng.normal(size=(2000, 12))
    relevant, irrelevant = split_variability(features, features.sum(axis=1), target)
    assert relevant / irrelevant == pytest.approx(1, rel=0.12)


def test_the_parabola_finds_the_top_of_a_flight():
    time, rng = np.arange(-59, 1) / 120, np.random.default_rng(0)
    top, time_to_top = rng.uniform(1.2, 1.5, 40), rng.uniform(0.1, 0.3, 40)
    height = top[:, None] - 9.81 / 2 * (time - time_to_top[:, None]) ** 2
    np.testing.assert_allclose(apex(time, height), top, atol=1e-3)
    assert parabola_r2(time, height, 100 * (top - 1)) > 0.999
