import numpy as np
import pytest

from motorskill.motion import events

TIME = np.arange(300) / 100


def pulses(*spans):
    excess = np.full(len(TIME), -1.0)
    for start, stop in spans:
        excess[start:stop] = 1
    return excess


@pytest.mark.parametrize(
    ("spans", "expected"),
    [
        ([(20, 22), (100, 150)], [100]),  # A blip is no event.
        ([(100, 120), (122, 150)], [100]),  # Nor does a dip start a second one.
        ([(0, 30), (100, 150), (200, 300)], [100, 200]),  # Starting above is no crossing.
        ([(298, 300)], [298]),  # The recording stops just after the event.
        ([(100, 150), (299, 300)], [100]),
        ([(100, 105)], [100]),
        ([(100, 104)], []),
    ],
)
def test_a_crossing_must_last(spans, expected):
    assert events.crossings(TIME, pulses(*spans), lasts=0.05).tolist() == expected


def test_a_threshold_within_the_noise_is_crossed_once_when_the_crossing_must_last():
    excess = np.maximum(TIME - 2, 0) + np.random.default_rng(0).normal(0, 0.0007, len(TIME)) - 0.001
    assert events.crossings(TIME, excess, lasts=0)[0] < 100
    assert events.crossings(TIME, excess).tolist() in ([200], [201])


def test_an_object_that_vanishes_after_release_was_still_released():
    excess = pulses((100, 300))
    excess[102:] = np.nan
    assert events.crossings(TIME, excess).tolist() == [100]
    assert not len(events.crossings(TIME, np.full(300, np.nan)))


@pytest.mark.parametrize(("rate", "decimals"), [(30, 2), (30, 5), (60, 2), (120, 3), (240, 3), (100, 2)])
def test_rounded_times_snap_to_their_frame(rate, decimals):
    time = np.arange(200) / rate
    typed = time.round(decimals)
    found = [events.frame_at(time, moment, frame=1 / rate, within=events.rounding(typed)) for moment in typed]
    assert found == list(range(200))


def test_an_exact_time_between_frames_takes_the_frame_before():
    assert events.frame_at(TIME, 1.008, frame=0.01) == 100
    assert events.frame_at(TIME, -0.1, frame=0.01) is None
    assert events.frame_at(TIME, 3.1, frame=0.01) is None


def test_a_peak_must_be_seen():
    arc = 1 - (TIME - 1) ** 2
    assert events.peak(TIME, arc) == 1
    assert np.isnan(events.peak(TIME[:80], arc[:80]))
    arc[97:103] = np.nan
    assert events.peak(TIME, arc) == pytest.approx(1)
    arc[90:110] = np.nan
    assert np.isnan(events.peak(TIME, arc))
