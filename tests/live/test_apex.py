import numpy as np
import pytest

from motorskill.errors import InputError
from motorskill.live import balls, lsl
from motorskill.live.apex import ApexDetector
from motorskill.live.occlusion import find_apexes
from motorskill.simulate.cascade_video import Scene, film
from motorskill.simulate.occlusion import simulate_block
from tests.live.throwing import held, thrown


def announced(times, positions):
    """When each ball's detector fired."""
    detectors = [ApexDetector(), ApexDetector()]
    return [
        time
        for time, pair in zip(times, positions, strict=True)
        for detector, ball in zip(detectors, pair, strict=True)
        if detector(time, ball[2]) is not None
    ]


def test_a_clean_parabola_gives_its_apex_once_at_the_nearest_sample():
    detector = ApexDetector()
    found = [(time, detector(time, 3.5 * time - 9.81 / 2 * time**2)) for time in np.arange(0, 0.7, 1 / 60)]
    assert [each for each in found if each[1]] == [(pytest.approx(21 / 60), pytest.approx(3.5 / 9.81))]


@pytest.mark.parametrize("rate", [60, 200])
def test_noisy_throws_with_lost_samples_peak_within_two_60_hz_frames(rate):
    times, positions, apexes = thrown(20, rate=rate)
    positions[np.random.default_rng(0).random(len(times)) < 0.03] = np.nan
    fired = announced(times, positions)
    assert len(fired) == 2 * len(apexes)
    assert np.mean(np.abs(fired[1::2] - apexes) <= 2 / 60) >= 0.95


def test_a_ball_in_the_hand_has_no_apex():
    assert announced(*held(60)[:2]) == []


def test_apexes_are_found_in_pictures_of_unknown_scale():
    block = simulate_block(trials=4, success=1, seed=1)
    frames = film(block.time, block.balls, block.pose.points, scene=Scene(size=(424, 320)), rate=30, seed=0)
    found = [time for moment in find_apexes(balls.from_frames(frames)) for _, time in moment]
    assert len(found) == 8
    assert found[1::2] == pytest.approx(block.truth["apex_time"].tolist(), abs=0.025)


def described(labels, unit=""):
    return lsl.Inlet("Balls", labels, [unit] * len(labels), 60, False, None)


@pytest.mark.parametrize(
    ("labels", "axis", "channels"),
    [
        (["A_x", "A_y", "A_z", "B_X", "B_Y", "B_Z"], "", [2, 5]),
        (["A_x", "A_y", "A_z", "B_x", "B_y", "B_z"], "y", [1, 4]),
        (["x", "y"], "", [1]),
        (list("123456"), "y", [1, 4]),
        (list("1234"), "", [1, 3]),
        (list("12"), "", [0, 1]),
        (["height"], "z", [0]),
    ],
)
def test_heights_are_found_by_label_or_by_count(labels, axis, channels):
    assert balls.height_channels(described(labels), axis) == channels


def test_pixels_need_a_scale_and_the_axis_must_exist():
    with pytest.raises(InputError, match="--scale"):
        balls.from_stream(described(["x", "y"], "px"))
    with pytest.raises(InputError, match="--up"):
        balls.from_stream(described(["x", "y"]), up="z")
