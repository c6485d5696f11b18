import numpy as np
import pytest

from motorskill.simulate import flight


def test_range_at_45_degrees_is_speed_squared_over_gravity():
    start, velocity = np.zeros(3), 7 * np.array([0, np.sqrt(0.5), np.sqrt(0.5)])
    landing = flight.position(start, velocity, flight.time_to_fall(start, velocity))
    assert landing == pytest.approx([0, 49 / 9.81, 0])


def test_a_throw_straight_up_and_back_leaves_at_half_g_t():
    assert flight.launch([0, 0, 1], [0, 0, 1], 0.8) == pytest.approx([0, 0, 9.81 * 0.4])
