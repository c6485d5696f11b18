import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motorskill.simulate.cascade import RATE, simulate_session
from motorskill.simulate.cascade_plan import ENDINGS, RADIUS
from motorskill.simulate.cascade_video import DISTANCE, Scene, film


@given(
    st.floats(0, 1),
    st.integers(0, 999),
    st.lists(st.tuples(st.integers(1, 6), st.sampled_from(ENDINGS)), min_size=1, max_size=2),
)
def test_sessions_have_the_catches_asked_for_and_no_ball_jumps(skill, seed, runs):
    catches, endings = zip(*runs, strict=True)
    session = simulate_session(skill=skill, catches=catches, endings=endings, seed=seed)
    assert session.runs["catches"].tolist() == list(catches)
    assert np.abs(np.diff(session.balls, axis=0)).max() * RATE < 12
    assert session.balls[..., 2].min() > RADIUS - 1e-6


def test_thrown_balls_fall_freely_and_obey_shannon():
    session = simulate_session(skill=1, catches=[30], endings=["clean"])
    throws = session.throws
    for throw in throws.itertuples():
        aloft = (session.time > throw.throw_time) & (session.time < throw.catch_time)
        acceleration = np.diff(session.balls[aloft, throw.ball - 1], 2, axis=0) * RATE**2
        np.testing.assert_allclose(acceleration - (0, 0, -9.81), 0, atol=1e-6)
    cycle = throws.groupby("ball")["throw_time"].diff().mean()
    assert cycle / throws["throw_time"].diff().mean() == pytest.approx(3, abs=0.02)


def test_experts_last_longer_and_throw_more_evenly():
    beginner, expert = (simulate_session(skill=skill, runs=3) for skill in (0, 1))
    assert beginner.runs["catches"].max() <= 5 < expert.runs["catches"].min()
    spread = [session.throws.groupby("run")["apex_time"].diff().std() for session in (beginner, expert)]
    assert spread[0] > 2 * spread[1]


def test_a_ball_is_drawn_where_it_is_projected():
    scene, place = Scene(glow=True, balls=((255, 255, 255),)), np.array([0.3, 0.33, 1.5])
    _, image = next(film(np.array([0.0, 1.0]), np.tile(place, (2, 1, 1)), None, scene=scene, rate=1, seed=0))
    y, x = np.nonzero(image[..., 0] > 128)
    scale = 480 / 2.3
    assert (x.mean(), y.mean()) == pytest.approx((424 - 0.3 * scale, (2.2 - 1.5) * scale), abs=0.5)
    assert len(x) == pytest.approx(np.pi * (RADIUS * scale) ** 2, rel=0.1)


@pytest.mark.parametrize("distance", [0.001, 0, -0.5])
def test_a_juggler_who_follows_a_ball_past_the_camera_is_not_drawn(distance):
    session = simulate_session(catches=[2], endings=["miss"])
    body = {name: path * (1, 0, 1) + (0, DISTANCE - distance, 0) for name, path in session.body.items()}
    balls = session.balls * (1, 0, 1) + (0, DISTANCE - distance, 0)
    _, image = next(film(session.time, balls, body, scene=Scene(), rate=1, seed=0))
    _, empty = next(film(session.time, balls * np.nan, None, scene=Scene(), rate=1, seed=0))
    assert np.array_equal(image, empty)
