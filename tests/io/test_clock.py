from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motorskill.errors import InputError
from motorskill.io import clock

FILE = Path("take.csv")


@given(
    st.sampled_from([30, 60, 120, 150, 240, 360, 30 / 1.001]),
    st.integers(0, 5000),
    st.integers(3, 6),
    st.booleans(),
)
def test_a_rounded_column_gives_the_true_steps(rate, first, decimals, lose_frames):
    frames = first + np.delete(np.arange(900), [50, 51, 52, 400] if lose_frames else [])
    time, found = clock.from_column(FILE, (frames / rate).round(decimals))
    assert found == pytest.approx(rate)
    np.testing.assert_allclose(time, frames / rate, atol=1e-9)


def test_a_lost_frame_is_not_mistaken_for_rounding():
    stated = np.delete(np.arange(300), 120) / 100
    time, rate = clock.from_column(FILE, stated)
    assert (time.tolist(), rate) == (stated.tolist(), 100)
    np.testing.assert_allclose(clock.jumps(time, rate), [0.02])


def test_a_column_coarser_than_the_frames_is_repaired():
    time, _ = clock.from_column(FILE, (np.arange(600) / 120).round(2))
    np.testing.assert_allclose(time, np.arange(600) / 120)


def test_truly_uneven_times_stay():
    stated = (np.arange(500) / 100 + np.random.default_rng(0).normal(0, 0.001, 500)).round(4)
    time, rate = clock.from_column(FILE, stated)
    assert time.tolist() == stated.tolist()
    assert rate == pytest.approx(100, rel=0.02)


def test_time_that_starts_again_is_refused():
    with pytest.raises(InputError, match=r"from 0\.02 to 0 at data row 4"):
        clock.from_column(FILE, np.array([0, 0.01, 0.02, 0, 0.01]))


def test_the_time_column_outranks_a_wrong_header_rate():
    time, rate = clock.from_frames(FILE, np.arange(1.0, 101), np.arange(100) / 50, 100)
    assert (time[-1], rate) == (1.98, 50)


def test_jitter_goes_but_a_dropout_stays():
    true = 5000 + np.delete(np.arange(1000), range(400, 460)) / 100
    steadied = clock.steadied(true + np.random.default_rng(0).uniform(-0.002, 0.002, len(true)), 100)
    np.testing.assert_allclose(steadied, true, atol=0.0003, rtol=0)
