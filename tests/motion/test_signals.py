"""Gaps, resampling, filters and glitches."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from motorskill.motion import fill_gaps, gaps, glitches, lowpass, resample, sampling

TIME = np.arange(480) / 120


def test_a_short_gap_follows_the_other_trials_and_a_long_one_stays():
    true = np.sin(np.arange(40) / 5)[None, :, None] + np.arange(5.0)[:, None, None]
    seen = true.copy()
    seen[0, 10:13] = seen[1, 20:25] = seen[2, :2] = np.nan
    filled = fill_gaps(seen, max_frames=3)
    true[1, 23:25] = true[2, :2] = np.nan
    assert_allclose(filled, true)


@given(st.integers(0, 999), st.integers(1, 29))
def test_filling_never_looks_ahead(seed, now):
    rng = np.random.default_rng(seed)
    values = np.where(rng.random((6, 30, 2)) < 0.3, np.nan, rng.normal(size=(6, 30, 2)))
    assert_array_equal(fill_gaps(values, max_frames=4)[:, :now], fill_gaps(values[:, :now], max_frames=4))


def test_typical_is_the_median_of_what_was_seen():
    values = np.random.default_rng(0).normal(size=(8, 20))
    values[1:][values[1:] > 0.5] = np.nan
    assert_allclose(gaps.typical(values), np.nanmedian(values, axis=0))


@given(st.integers(0, 999))
def test_resampling_is_exact_for_steady_motion_and_never_looks_ahead(seed):
    time = np.cumsum(np.random.default_rng(seed).uniform(0.006, 0.014, 200))
    at = np.arange(0.1, 1, 0.01)
    assert_allclose(resample(time, 3 * time[:, None], at, frame=0.01)[:, 0], 3 * at, atol=3.1e-4)
    after = (time > 0.5001).astype(float)[:, None]
    assert not resample(time, after, at, frame=0.01)[at < 0.5001].any()


def test_a_jump_of_the_clock_is_a_gap_but_a_stall_is_not():
    even = np.arange(40) / 100
    jumped = np.delete(even, range(10, 17))
    assert_array_equal(sampling.unbunch(jumped, frame=0.01), jumped)
    assert np.isnan(resample(jumped, jumped[:, None], even, frame=0.01)[11:17]).all()
    stalled = even.copy()
    stalled[10:17] = 0.17 - np.arange(7, 0, -1) * 1e-4
    assert_allclose(sampling.unbunch(stalled, frame=0.01), even)


@pytest.mark.parametrize("hertz", [2, 9, 10, 11, 30])
def test_the_butterworth_filter_has_its_closed_form_gain_and_no_delay(hertz):
    wave = np.sin(2 * np.pi * hertz * TIME)
    gain = 1 / (1 + (np.tan(np.pi * hertz / 120) / np.tan(np.pi * 10 / 120)) ** 24)
    assert_allclose(
        lowpass(TIME, wave, rate=120, kind="butterworth")[200:280], gain * wave[200:280], atol=1e-3
    )


def test_the_fir_filter_is_a_centred_hamming_windowed_sinc():
    impulse = np.eye(len(TIME))[100]
    taps = np.sinc(2 * 12 / 120 * np.arange(-5, 6)) * np.hamming(11)
    assert_allclose(lowpass(TIME, impulse, rate=120, kind="fir")[95:106], taps / taps.sum(), atol=1e-12)


@pytest.mark.parametrize("kind", ["fir", "butterworth"])
def test_gaps_stay_gaps_after_filtering(kind):
    values = np.ones((len(TIME), 2, 3))
    values[50:60, 0] = values[:, 1, 2] = np.nan
    assert_allclose(lowpass(TIME, values, rate=120, kind=kind), values)


def test_planted_spikes_and_swaps_are_found_and_nothing_else():
    rng = np.random.default_rng(0)
    swing = np.sin(TIME[:60] * 8)[None, :, None, None] * rng.normal(0.3, 0.03, (40, 1, 1, 3))
    position = swing + rng.uniform(0, 0.5, (5, 3)) + rng.normal(0, 0.001, (40, 60, 5, 3))
    assert not glitches.spikes(position).any()
    assert not glitches.swaps(position)[1].any()
    position[3, 20, 1] += 0.05
    assert np.argwhere(glitches.spikes(position)).tolist() == [[3, 20, 1]]
    position[7, :, [0, 2]] = position[7, :, [2, 0]]
    pairs, swapped = glitches.swaps(position)
    assert [(trial, *pairs[pair]) for trial, pair in np.argwhere(swapped.any(axis=1))] == [(7, 0, 2)]
