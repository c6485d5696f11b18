import numpy as np
import pytest

from motorskill.simulate.signals import capture, ease, smooth_noise


def test_ease_peaks_at_the_speed_of_a_minimum_jerk_movement():
    time = np.linspace(0, 4, 4001)
    step = ease(time, 1, 3)
    assert (step[0], step[-1]) == (0, 1)
    assert np.gradient(step, time).max() == pytest.approx(1.875 / 2, rel=1e-4)


def test_smooth_noise_has_unit_variance_to_its_ends_and_gaussian_correlation():
    noise = smooth_noise(np.random.default_rng(0), (5000, 30), width=5)
    assert noise.std(axis=0) == pytest.approx(1, abs=0.04)
    assert np.corrcoef(noise[:, 0], noise[:, 10])[0, 1] == pytest.approx(np.exp(-1), abs=0.04)


def test_capture_adds_noise_and_loses_whole_markers():
    seen = capture(np.random.default_rng(0), np.zeros((50, 400, 5, 3)), noise=0.002, gap_rate=0.01)
    lost = np.isnan(seen)
    assert np.nanstd(seen) == pytest.approx(0.002, rel=0.02)
    assert (lost.any(axis=-1) == lost.all(axis=-1)).all()
    assert lost.mean() == pytest.approx(0.025, rel=0.15)
