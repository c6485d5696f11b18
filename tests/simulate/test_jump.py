import numpy as np
import pytest

from motorskill.simulate import jump, repetition
from motorskill.simulate.repetition import RATE


@pytest.fixture(scope="module", params=range(3))
def jumps(request):
    rng = np.random.default_rng(request.param)
    [(person, _, scale)] = repetition.schedule(rng, 1, 1)
    return jump.jump(rng, person, n_trials=20, scale=scale)


def acceleration(jumps):
    return np.diff(jumps.pose.centre_of_mass(), 2, axis=1) * RATE**2, jumps.time[:, 1:-1]


def test_the_centre_of_mass_falls_freely_in_the_air(jumps):
    values, time = acceleration(jumps)
    assert np.abs(values[(time > 0.02) & (time < 0.45)] - [0, 0, -9.81]).max() < 1e-6


def test_the_floor_pushes_and_never_pulls(jumps):
    values, time = acceleration(jumps)
    force = 1 + values[time < -1 / RATE][:, 2] / 9.81  # In body weights.
    assert force.min() > -0.1
    assert 2 < force.max() < 4


def test_the_toes_stay_put_until_take_off_and_are_back_by_the_end(jumps):
    toe = jumps.pose["RToe"]
    assert np.ptp(toe[jumps.time <= 0], axis=0).max() < 1e-12
    assert toe[:, -1] == pytest.approx(toe[:, 0], abs=1e-3)
    assert toe[..., 2].min() == pytest.approx(toe[0, 0, 2])


def test_height_is_near_the_target_and_follows_from_the_speed_at_take_off(jumps):
    first = np.argmax(jumps.time > 0.01, axis=1)[:, None] + [0, 1]
    height = np.take_along_axis(jumps.pose.centre_of_mass()[..., 2], first, axis=1)
    apex = height.mean(axis=1) + (np.diff(height)[:, 0] * RATE) ** 2 / (2 * 9.81)
    assert jumps.pose.centre_of_mass()[..., 2].max(axis=1) == pytest.approx(apex, abs=2e-4)
    assert np.corrcoef(apex, jumps.height)[0, 1] > 0.7
    assert jumps.height.mean() == pytest.approx(0.3, abs=0.015)
