import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from motorskill.motion import angles

TRIANGLE = np.array([[0, 0, 0], [0.3, 0, 0], [0.1, 0.05, 0]])
UP = np.array([0, 0, 1.0])
seeds = st.integers(0, 2**16)


def unit(degrees):
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), 0])


@given(st.floats(0, 180), seeds)
def test_a_three_point_angle_is_exact_however_the_lab_is_turned(degrees, seed):
    points = Rotation.random(rng=seed).apply([0.3 * unit(0), [0, 0, 0], 0.2 * unit(degrees)]) + 2
    assert angles.three_point_angle(*points) == pytest.approx(degrees, abs=1e-9)


def test_two_markers_in_one_place_give_a_gap():
    assert np.isnan(angles.three_point_angle(unit(0), unit(0), unit(90)))


@given(st.floats(-179, 179), seeds)
def test_a_planar_angle_is_signed_and_ignores_what_leaves_the_plane(degrees, seed):
    vectors = Rotation.random(rng=seed).apply([unit(0) + 0.4 * UP, unit(degrees) - 0.7 * UP, 2 * UP])
    assert angles.planar_angle(*vectors) == pytest.approx(degrees, abs=1e-9)


@given(st.floats(-179, 179), st.floats(-85, 85), st.floats(-179, 179), seeds)
def test_cluster_angles_are_scipys_cardan_angles_in_any_lab(bend, tilt, twist, seed):
    distal = Rotation.from_euler("ZYX", [bend, tilt, twist], degrees=True).apply(TRIANGLE) + TRIANGLE[1]
    lab = Rotation.random(rng=seed)
    assert_allclose(
        angles.cluster_angles(lab.apply(TRIANGLE), lab.apply(distal)), [bend, tilt, twist], atol=1e-8
    )


def test_the_plane_of_movement_is_upright_given_the_vertical():
    leaning = np.array([[1, 0.2, 1], [-1, 0.2, 1.0]])
    assert_allclose(np.abs(angles.plane_normal(leaning, UP)), [0, 1, 0], atol=1e-12)
    assert_allclose(leaning @ angles.plane_normal(leaning), 0, atol=1e-12)


def test_unwrapping_crosses_a_gap():
    true = np.linspace(100, 900, 50)[:, None]
    true[[0, 4, 5, 6]] = np.nan
    assert_allclose(angles.unwrap((true + 180) % 360 - 180), true)


def test_trials_on_either_side_of_the_wrap_are_put_on_one_turn():
    trials = np.array([[179.0, 185], [178, 184], [-179, -173], [np.nan, -175]])
    assert_allclose(angles.same_turn(trials)[:, 1] % 360, [185, 184, 187, 185])
    assert np.ptp(angles.same_turn(trials)[:, 1]) == 3


def test_only_a_channel_that_wraps_is_taken_for_an_angle():
    spin = np.linspace(0, 20, 200)
    assert angles.full_turn(spin % (2 * np.pi), "") == 2 * np.pi
    assert angles.full_turn(np.degrees(spin) % 360, "") == 360
    assert angles.full_turn(np.degrees(spin) % 360, "N") == 0
    assert angles.full_turn(np.repeat([0.0, 5, 0], 20), "") == 0
    assert not any(angles.full_turn(noise, "") for noise in np.random.default_rng(0).normal(size=(500, 60)))
