import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motorskill.simulate import dart, repetition, ring, throwing

TASKS = pytest.mark.parametrize("task", [ring.TASK, dart.TASK], ids=["ring", "dart"])


def session(task, *, seed=0, n_trials=20):
    rng = np.random.default_rng(seed)
    [(person, _, scale)] = repetition.schedule(rng, 1, 1)
    throws = throwing.throw(rng, task, person, n_trials=n_trials, scale=scale)
    return throws, dict(zip(task.markers, np.moveaxis(throws.position, 2, 0), strict=True))


def flights(throws, path):
    """Each trial's polynomials in time, (3 powers, 3 axes), through the frames after its release."""
    for positions, release in zip(path, throws.release, strict=True):
        yield np.polyfit(throws.time[throws.time > release], positions[throws.time > release], 2)


@pytest.mark.parametrize(
    ("task", "pair"),
    [(ring.TASK, ("Elbow", "Wrist")), (dart.TASK, ("Shoulder", "ElbowIn")), (dart.TASK, ("Hand", "Index"))],
)
def test_markers_on_one_segment_keep_their_distance(task, pair):
    _, markers = session(task)
    assert np.ptp(np.linalg.norm(markers[pair[0]] - markers[pair[1]], axis=-1)) < 1e-12


@pytest.mark.parametrize(("task", "finger"), [(ring.TASK, "Thumb"), (dart.TASK, "Index")])
def test_the_object_stays_in_the_hand_until_its_release(task, finger):
    throws, markers = session(task)
    apart = np.linalg.norm(markers[task.held] - markers[finger], axis=-1)
    since = throws.time - throws.release[:, None]
    assert np.ptp(apart[since <= 0]) < 1e-12
    assert apart[since > 0.04].min() > apart[0, 0] + 0.01


def test_a_ring_lands_where_the_parabola_through_its_marker_meets_the_floor():
    throws, markers = session(ring.TASK)
    for flight, landing in zip(flights(throws, markers["Ring"]), throws.landing, strict=True):
        assert 2 * flight[0] == pytest.approx([0, 0, -9.81], abs=1e-6)
        assert np.polyval(flight, np.roots(flight[:, 2]).max())[:2] - [0, 2] == pytest.approx(
            landing, abs=1e-6
        )


def test_a_dart_lands_where_the_parabola_through_its_marker_meets_the_board():
    throws, markers = session(dart.TASK)
    for flight, landing in zip(flights(throws, markers["Dart"]), throws.landing, strict=True):
        x, _, z = np.polyval(flight, (2.44 - flight[2, 1]) / flight[1, 1])
        assert [x, z - 1.73] == pytest.approx(landing, abs=1e-6)


@TASKS
@settings(max_examples=10)
@given(seed=st.integers(0, 2**32 - 1))
def test_anyone_learns_to_aim_at_the_target(task, seed):
    landing = session(task, seed=seed)[0].landing
    assert (np.abs(landing.mean(axis=0)) < landing.std(axis=0)).all()
    assert landing.std(axis=0).max() < 0.35
