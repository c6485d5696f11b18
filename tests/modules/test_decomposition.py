import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

from motorskill.modules import decomposition
from tests.modules import planted

EXACT = {"atol": 1e-10, "rtol": 0}


@st.composite
def problems(draw):
    """Motion whose every value has its own mean and SD, an outcome, a penalty, and scikit-learn's ridge."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    shape = draw(st.integers(5, 60)), draw(st.integers(1, 6)), draw(st.integers(2, 30))
    motion = rng.normal(rng.normal(0, 50, shape[1:]), rng.lognormal(0, 1, shape[1:]), shape)
    outcome, alpha = rng.normal(3, 1, len(motion)), 10 ** draw(st.floats(-1, 3))
    features = StandardScaler().fit_transform(motion.reshape(len(motion), -1))
    ridge = Ridge(alpha).fit(features, outcome)
    return motion, outcome, alpha, ridge.coef_.reshape(shape[1:]), ridge.predict(features)


@given(problems())
def test_equation_9_changes_the_prediction_by_a_constant(problem):
    motion, _, _, weights, predicted = problem
    by_joint = np.stack([(joint - joint.mean()) / joint.std() for joint in motion.swapaxes(0, 1)], axis=1)
    inner = np.einsum("ij,kij->k", decomposition.rescale(weights, motion), by_joint)
    assert np.ptp(predicted - inner) < 1e-10


@given(problems())
def test_equation_4_contributions_sum_to_the_prediction(problem):
    motion, outcome, _, weights, predicted = problem
    modules = decomposition.task_modules(decomposition.rescale(weights, motion))
    added = decomposition.contributions(modules, motion)
    np.testing.assert_allclose(added.sum(axis=1), predicted - outcome.mean(), **EXACT)
    assert decomposition.prediction_explained(added)[-1] == pytest.approx(1)


@given(problems())
def test_equation_5_rebuilds_the_ridge_weights(problem):
    motion, outcome, alpha, weights, _ = problem
    link = decomposition.link(motion, outcome, alpha=alpha)
    np.testing.assert_allclose(np.tensordot(link.coefficient, link.vectors, axes=1), weights, **EXACT)


def test_the_link_agrees_with_principal_components():
    rng = np.random.default_rng(0)
    motion = planted.smooth_joints(rng, 50)
    outcome, _ = planted.planted_outcome(rng, motion)
    pca = PCA(5, svd_solver="full")
    scores = pca.fit_transform(StandardScaler().fit_transform(motion.reshape(50, -1)))
    link = decomposition.link(motion, outcome, alpha=1.0)
    np.testing.assert_allclose(link.motion_share[:5], pca.explained_variance_ratio_)
    np.testing.assert_allclose(np.abs(link.correlation[:5]), np.abs(np.corrcoef(outcome, scores.T)[0, 1:]))


def test_motion_modules_are_the_singular_vectors_of_the_unfolded_motion():
    motion = planted.smooth_joints(np.random.default_rng(0), 30, 20)
    standard = decomposition.standardize_joints(motion)
    for basis, axis in zip(decomposition.motion_modules(motion), (1, 2), strict=True):
        vectors, sizes, _ = np.linalg.svd(np.moveaxis(standard, axis, 0).reshape(motion.shape[axis], -1))
        np.testing.assert_allclose(np.abs(basis.vectors @ vectors[:, :4]), np.eye(4), atol=1e-8)
        np.testing.assert_allclose(basis.share, sizes[:4] ** 2 / motion.size)


def test_a_module_explains_all_of_a_motion_that_lies_along_it_and_none_across():
    along = np.outer(np.full(4, 0.5), [1, -1]) / np.sqrt(2)
    motion = np.arange(1, 6)[:, None, None] * along
    across = np.outer([0.5, 0.5, -0.5, -0.5], [1, 1]) / np.sqrt(2)
    shares = decomposition.motion_explained(decomposition.task_modules(2 * along + across), motion)
    np.testing.assert_allclose(shares, [1, 0], atol=1e-12)


def test_planted_modules_come_back():
    assert np.median([planted.recovery(seed) for seed in range(9)], axis=0).min() >= 0.95


def test_a_dead_channel_and_a_frame_that_never_varies_get_no_weight():
    rng = np.random.default_rng(0)
    motion = planted.smooth_joints(rng, 60)
    outcome, _ = planted.planted_outcome(rng, motion)
    motion[:, 0] = 0.1
    motion[:, 1, -1] = 20 + 1e-14 * rng.normal(size=60)
    modules, _ = planted.fitted_modules(motion, outcome)
    assert np.abs([modules.spatial[0, 0], modules.temporal[0, -1]]).max() < 0.1
    assert np.isfinite(decomposition.contributions(modules, motion)).all()
