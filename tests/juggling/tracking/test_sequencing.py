import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motorskill.errors import InputError
from motorskill.juggling import sequencing, tracking
from motorskill.simulate.cascade import RATE, simulate_session


def sinusoids(degrees, *, cycles=5.0, rate=60.0):
    return np.sin(2 * np.pi * np.arange(0, cycles, 1 / rate)[:, None] + np.radians(degrees))


def cascade(catches, seed=0):
    """One run's heights, cut at its first throw and its last catch."""
    session = simulate_session(catches=[catches], endings=["clean"], seed=seed)
    during = (session.time >= session.throws["throw_time"].min()) & (
        session.time <= session.throws["catch_time"].max()
    )
    return session.balls[during, :, 2]


def score(heights, rate):
    return sequencing(heights, rate)["score"].mean()


@given(st.floats(5, 12), st.floats(0, 360), st.sampled_from([24, 60, 240]), st.sampled_from([-1, 1]))
def test_evenly_spaced_sinusoids_are_near_one_in_every_window(cycles, start, rate, way):
    windows = sequencing(sinusoids(start + way * np.array([0, 120, 240]), cycles=cycles, rate=rate), rate)
    assert len(windows) >= 3 * cycles - 5
    assert windows["score"].min() >= 0.98


@pytest.mark.parametrize(("degrees", "errors"), [([0, 90, 180], 120), ([0, 30, 60], 240), ([0, 0, 0], 360)])
def test_fixed_offsets_match_the_formula(degrees, errors):
    assert score(sinusoids(degrees, cycles=8), 60) == pytest.approx(1 - errors / 540, abs=0.01)


def test_random_phases_score_chance():
    scores = [score(sinusoids(degrees), 60) for degrees in np.random.default_rng(0).uniform(0, 360, (200, 3))]
    assert np.mean(scores) == pytest.approx(0.72, abs=0.025)
    assert pytest.approx(0.72, abs=0.005) == tracking.CHANCE


def test_numbering_scale_and_rate_do_not_matter():
    heights = cascade(7)
    expected = score(heights, RATE)
    for order in itertools.permutations(range(3)):
        assert score(500 * heights[:, order] - 9, RATE) == pytest.approx(expected)
    for step in (2, 5):
        assert score(heights[::step], RATE / step) == pytest.approx(expected, abs=0.005)


@given(st.integers(3, 8), st.integers(0, 99), st.sampled_from([(1, 0), (0, 1), (1, 1)]))
def test_stillness_around_a_run_does_not_matter(catches, seed, seconds):
    heights = cascade(catches, seed)
    padded = np.pad(heights, [int(RATE) * np.array(seconds), (0, 0)], mode="edge")
    assert score(padded, RATE) == pytest.approx(score(heights, RATE), abs=0.002)


def test_runs_are_scored_apart_and_gaps_are_bridged():
    first, second = cascade(5), cascade(4, seed=1)
    both = np.vstack([first, np.linspace(first[-1], second[0], 400), second])
    both[50:54, 1] = np.nan
    scores = sequencing(both, RATE).groupby("run")["score"].mean()
    assert scores.tolist() == pytest.approx([score(first, RATE), score(second, RATE)], abs=0.005)


@pytest.mark.parametrize(
    "heights", [np.ones((50, 3)), np.full((50, 3), np.nan), np.empty((0, 3)), cascade(2)]
)
def test_no_three_apexes_give_no_windows(heights):
    assert sequencing(heights, RATE)["score"].empty


def test_bad_arguments_are_named():
    with pytest.raises(InputError, match="3 columns"):
        sequencing(np.ones((3, 50)), 30)
    with pytest.raises(InputError, match="rate"):
        sequencing(np.ones((50, 3)), 0)
