import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from motorskill.modules import matching
from motorskill.modules.decomposition import Basis, Modules, task_modules
from tests.modules import planted


def people(rng, strengths, noise=0.005):
    """Each person's modules, from the two planted ones at their own strengths."""
    relevance = np.einsum("pr,ri,rj->pij", strengths, planted.SPATIAL, planted.planted_temporal())
    return task_modules(relevance + rng.normal(0, noise, relevance.shape))


def test_near_equal_modules_that_swapped_are_put_back():
    found = people(np.random.default_rng(0), np.array([[1, 0.8]] * 6 + [[0.8, 1]] * 3))
    assert abs(found.spatial[-1, 0] @ planted.SPATIAL[1]) > 0.9
    matched = matching.match_task(found)
    assert np.einsum("pri,ri->pr", matched.spatial[:, :2], planted.SPATIAL).min() > 0.95
    assert np.einsum("prj,rj->pr", matched.temporal[:, :2], planted.planted_temporal()).min() > 0.95


@given(st.integers(0, 1000))
def test_signs_and_order_going_in_change_nothing(seed):
    rng = np.random.default_rng(seed)
    found = people(rng, rng.uniform(0.5, 1, (8, 2)), noise=0.05)
    who, which, signs = rng.permutation(8), rng.permutation(4), rng.choice([-1, 1], (8, 4, 1))
    parts = found.strength, found.spatial * signs, found.temporal * signs
    scrambled = Modules(*(part[who][:, which] for part in parts))
    before, after = matching.match_task(found), matching.match_task(scrambled)
    np.testing.assert_array_equal(after.spatial, before.spatial[who])
    np.testing.assert_array_equal(after.temporal, before.temporal[who])
    motion = matching.match_motion(Basis(found.strength, found.temporal))
    again = matching.match_motion(Basis(scrambled.strength, scrambled.temporal))
    np.testing.assert_array_equal(again.vectors, motion.vectors[who])


def test_matching_leaves_each_model_as_it_was():
    rng = np.random.default_rng(0)
    relevance = rng.normal(size=(7, 5, 9))
    matched = matching.match_task(task_modules(relevance))
    rebuilt = np.einsum("pr,pri,prj->pij", matched.strength, matched.spatial, matched.temporal)
    np.testing.assert_allclose(rebuilt, relevance)


def test_untrusted_models_do_not_shape_the_consensus():
    found = people(np.random.default_rng(0), np.array([[1, 0.8]] * 2 + [[0.8, 1]] * 5))
    matched = matching.match_task(found, trusted=np.arange(7) < 2)
    assert (matched.spatial[:, 0] @ planted.SPATIAL[0]).min() > 0.95
