import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motorskill import InputError, judo
from tests.judo.examples import simulated_scenes
from tests.judo.refits import refitted


def problem(n, classes, seed=0, strength=0.5):
    rng = np.random.default_rng(seed)
    factors = np.hstack([np.eye(3)[rng.choice(3, n, p=[0.7, 0.25, 0.05])] for _ in range(4)])
    logits = factors @ rng.normal(0, strength, (12, classes)) + rng.gumbel(size=(n, classes))
    return factors, np.array(list("dcbae"))[logits.argmax(axis=1)]


def assert_equals_refits(factors, labels, rows=None, **options):
    rows = np.arange(len(labels)) if rows is None else rows
    ours = judo.leave_one_out(factors, labels, **options)
    np.testing.assert_allclose(ours[rows], refitted(factors, labels, rows, **options), atol=2e-5)
    return ours


def test_equals_refits_at_the_papers_size():
    scenes = simulated_scenes(unseen=0)
    assert_equals_refits(scenes.factors, scenes.groups, np.arange(0, 781, 40), C=1.0)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("C", [1e-4, 1.0, 1e4])
def test_equals_refits_for_any_penalty_and_number_of_classes(classes, C):
    assert_equals_refits(*problem(50, classes), C=C)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_class_with_one_scene_gets_no_probability_there(classes):
    factors, labels = problem(40, classes)
    labels[7] = "a"
    assert assert_equals_refits(factors, labels, C=1.0)[7, 0] == 0


def test_a_fold_that_leaves_one_class_is_sure_of_it():
    probabilities = judo.leave_one_out(np.eye(4), ["a", "a", "a", "b"], C=1)
    assert probabilities[3].tolist() == [1, 0]


@given(seed=st.integers(0, 999), n_groups=st.integers(4, 60), C=st.sampled_from([0.05, 1.0, 50.0]))
def test_equals_refits_for_groups_of_mixed_sizes(seed, n_groups, C):
    factors, labels = problem(120, 3, seed)
    groups = np.random.default_rng(seed).integers(n_groups, size=120).astype(str)
    assert_equals_refits(factors, labels, np.arange(5), C=C, groups=groups)


def test_equals_refits_for_unscaled_features_and_more_features_than_scenes():
    rng = np.random.default_rng(1)
    assert_equals_refits(rng.normal(5, [1, 30, 0.01], (40, 3)), np.arange(40) % 3, C=1.0)
    assert_equals_refits(rng.normal(size=(12, 30)), np.arange(12) % 3, C=1.0)


def test_bad_arguments_are_listed_together():
    with pytest.raises(InputError, match=r"(?s)2 problems.*\(3, 3\).*C is 0"):
        judo.leave_one_out(np.eye(3), ["a", "b"], C=0)
    with pytest.raises(InputError, match="two groups"):
        judo.leave_one_out(np.eye(3), ["a", "b", "a"], C=1, groups=[1, 1, 1])
