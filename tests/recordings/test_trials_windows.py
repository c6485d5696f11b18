"""Events, windows, and that nothing reaches back in time."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import cross_val_score

from motorskill.errors import InputError
from motorskill.recordings import MotionSettings, takes
from tests.recordings.lab import arm, clock, in_memory, on_disk, path, recording, save

TIME = clock()


class ModulesPaper(MotionSettings):
    PAPER = "modules"


def throws(time, releases, names=("Stone", "Thumb")):
    """An object leaves the hand at 1.5 m/s, and is back in it 0.4 s later."""
    away = sum(np.where((time > at) & (time < at + 0.4), 1.5 * (time - at), 0) for at in releases)
    return recording(time, {names[0]: path(time, x=0.05 + away + 0 * time, z=1), names[1]: path(time, z=1)})


def jump(speed, up="z"):
    air = np.clip(TIME - 1, 0, 2 * speed / 10)
    height = (speed * air - 5 * air**2) * (-1 if up[0] == "-" else 1)
    return recording(TIME, {"Toe": path(TIME, **{up[-1]: 0.03 + height}), "Hip": path(TIME, x=TIME)})


def test_the_window_ends_at_the_event_with_positions_and_velocities():
    trials = in_memory([recording(TIME, arm(TIME, speed)) for speed in (1, 2)], {"release": [1.0, 1.5]})
    assert_allclose(trials.motion["time"], np.arange(-49, 1) / 100)
    assert_allclose(trials.position.sel(marker="Wrist", axis="x")[:, [0, -1]], [[0.51, 1], [2.02, 3]])
    assert_allclose(trials.velocity.sel(marker="Elbow", axis="x").T, [[0.5, 1]] * 50)
    assert set(trials.features("velocity")["unit"].values) == {"m/s"}
    assert trials.up is None


def test_positions_are_relative_to_the_origin_but_the_body_is_not():
    trials = in_memory([recording(TIME, arm(TIME))] * 2, origin="elbow")
    assert trials.position["marker"].values.tolist() == ["Wrist"]
    assert_allclose(trials.position[0, -1, 0], [0.5, -0.3, 0])
    assert_allclose(trials.velocity[0, -1, 0], [0.5, 0, 0])
    assert_allclose(trials.body[0, -1], [[1, 0.3, 1], [0.5, 0.6, 1]])
    assert not any("lack" in note for note in trials.quality.notes)


def test_a_window_between_two_events_is_time_normalized():
    takes = [recording(TIME, arm(TIME))] * 2
    trials = in_memory(takes, {"top": [0.2, 0.63]}, event=None, window=["top", "release"], frames=20)
    assert_allclose(trials.motion["time"][[0, -1]], [5, 100])
    assert_allclose(trials.position[:, 9, 0, 0], [0.6, 0.815], atol=1e-4)
    assert_allclose(trials.velocity[:, :, 0, 0], 1, atol=0.01)
    assert_allclose(trials.table["duration"], [0.8, 0.37])


def test_events_in_the_file_are_found_by_name_and_side():
    events = {"events": ("Strike", "Off", "Strike"), "contexts": ("Left", "Right", "Right")}
    take = recording(TIME, arm(TIME), event_time=np.float32([0.7, 0.9, 1.3]), **events)
    assert_allclose(in_memory([take] * 2, event="right strike").table["event_time"], 1.3)
    assert_allclose(in_memory([take] * 2, event=None, window=["Strike", "Off"]).table["duration"], 0.2)
    with pytest.raises(InputError, match='Did you mean "Right Off"'):
        in_memory([take] * 2, event="Right Of")


@pytest.mark.parametrize("pair", [["Stone", "Thumb"], ["Thumb", "Stone"]])
def test_markers_that_separate_give_the_release_and_the_object_is_no_marker(pair):
    trials = in_memory([throws(TIME, [at]) for at in (0.8, 1.2)], event={"separate": pair, "by": 0.02})
    assert_allclose(trials.table["event_time"], [0.82, 1.22])
    assert trials.position["marker"].values.tolist() == ["Thumb"]


def test_a_channel_passing_a_level_is_an_event():
    takes = [recording(TIME, arm(TIME), {"Fz": np.where(at > TIME, 700, 0)}) for at in (0.9, 1.1)]
    assert_allclose(in_memory(takes, event={"cross": "fz", "below": 20}).table["event_time"], [0.9, 1.1])


def test_the_kth_event_pairs_with_the_kth_row_and_the_take_is_read_once(tmp_path, monkeypatch):
    save(tmp_path / "take.csv", throws(clock(6), [1, 2, 3, 4, 5]))
    reads, read = [], takes.load_recording
    monkeypatch.setattr(takes, "load_recording", lambda *a, **k: reads.append(a) or read(*a, **k))
    table = "file,score,skip\ntake.csv,2,\ntake.csv,oops,bounced\n./take.csv,4,no\ntake.csv,,\ntake.csv,6,\n"
    keys = {"event": {"separate": ["Stone", "Thumb"]}, "exclude": "skip"}
    trials = on_disk(tmp_path, table, **keys)
    assert len(reads) == 1
    assert_allclose(trials.table["event_time"], [1.01, 3.01, 5.01])
    assert trials.table["order"].tolist() == [1, 3, 5]
    assert trials.dropped["reason"].tolist() == [
        "Excluded by the column skip: bounced",
        "score is blank in the table.",
    ]
    with pytest.raises(InputError, match=r"5 events for 6 rows, at 1.01, 2.01, 3.01, 4.01 and 5.01 s"):
        on_disk(tmp_path, table + "take.csv,7,\n", **keys)


def test_a_single_trial_with_two_events_is_dropped_unless_the_first_is_asked_for():
    takes = [throws(TIME, releases) for releases in ([1], [1], [0.7, 1.4])]
    rule = {"separate": ["Stone", "Thumb"]}
    assert "0.71 and 1.41" in in_memory(takes, event=rule).dropped["reason"].item()
    assert_allclose(in_memory(takes, event={**rule, "first": True}).table["event_time"][2], 0.71)


def test_an_event_hidden_in_a_long_gap_is_not_guessed():
    takes = [throws(TIME, [1]) for _ in range(3)]
    takes[0].position[90:120, 0] = np.nan
    assert (
        "falls in a gap" in in_memory(takes, event={"separate": ["Stone", "Thumb"]}).dropped["reason"].item()
    )


@pytest.mark.parametrize("up", ["z", "y", "-y"])
def test_jump_height_comes_from_the_markers(up):
    keys = {"event": {"rise": "Toe"}, "outcomes": "height", "heights": {"height": "Toe"}}
    trials = in_memory([jump(2, up), jump(3, up)], up=up, **keys)
    assert_allclose(trials.outcomes["height"], [0.2, 0.45])
    assert_allclose(trials.heights[:, -1, 0], [0.0195, 0.0295])
    assert_allclose(trials.table["event_time"], 1.01)


def test_the_vertical_is_never_assumed():
    with pytest.raises(InputError, match=r"up: .* does not state it"):
        in_memory([jump(2), jump(3)], event={"rise": "Toe"})
    assert in_memory([replace(jump(2, "y"), up="y")] * 2, event={"rise": "Toe"}).up == "y"


def test_the_published_release_rules():
    keys = {"event": {"rise": "Toe"}, "up": "z", "protocol": "paper", "filter": "none"}
    by_share = in_memory([jump(2), jump(4)], kind=ModulesPaper, **keys)
    assert_allclose(by_share.table["event_time"], [1.02, 1.03])  # Past 2 cm, and past 8 cm.
    assert "10% of the peak" in by_share.methods
    twitch = jump(2)
    twitch.position[70, 0, 2] += 0.002
    assert_allclose(in_memory([twitch, jump(2)], **keys).table["event_time"], [0.7, 1.01])


def test_the_published_share_is_of_each_jump_in_a_long_take(tmp_path):
    position = np.concatenate([jump(speed).position for speed in (2.5, 0, 4)])
    save(tmp_path / "take.csv", replace(jump(2), time=clock(6), position=position, signal=np.empty(0)))
    keys = {"event": {"rise": "Toe"}, "up": "z", "protocol": "paper", "filter": "none"}
    trials = on_disk(tmp_path, "file,score\ntake.csv,2\ntake.csv,3", kind=ModulesPaper, **keys)
    assert_allclose(trials.table["event_time"], [1.02, 5.03])


def noisy_takes(future, *, after, rates=(100, 100, 120, 60), jitter=0.2):
    """Noise with gaps, on uneven clocks, to which `future` is added in samples later than `after`."""
    rng = np.random.default_rng(0)
    takes = []
    for trial, size in enumerate(future):
        rate = rates[trial % len(rates)]
        time = clock(rate=rate) + rng.uniform(-jitter, jitter, 2 * rate) / rate
        time[rate] = 1
        values = rng.normal(0, 0.002, (len(time), 3, 3)) + np.eye(3)
        values[:, 0, 0] += size * (time > after)
        values[rate - trial % 25 : rate - trial % 25 + 2, trial % 3] = np.nan
        takes.append(
            recording(time, dict(zip("ABC", values.swapaxes(0, 1), strict=True)), {"F": values[:, 0, 0]})
        )
    return takes


@pytest.mark.parametrize("frame", [-1, -4, -11])
def test_no_sample_reaches_an_earlier_frame(frame):
    keys = {"channels": "F", "angles": {"joint": "A, B, C"}, "origin": "B", "max_gap": 0.1}
    now = 1 + (frame + 1) / 100 + 2e-4
    plain, changed = (in_memory(noisy_takes(np.arange(50) * k, after=now), **keys) for k in (0, 1))
    assert len(plain) == 50
    assert_array_equal(plain.motion[:, : 51 + frame], changed.motion[:, : 51 + frame])
    assert frame == -1 or not np.allclose(plain.motion, changed.motion)


def test_an_outcome_that_shows_only_after_the_event_is_predicted_only_under_the_published_filter():
    score = np.random.default_rng(1).normal(size=80)
    takes = noisy_takes(0.2 * score, after=1, rates=[120], jitter=0)

    def r2(frames, **keys):
        motion = in_memory(takes, {"score": score}, kind=ModulesPaper, **keys).motion[:, frames].values
        features = (motion / motion.std(axis=0)).reshape(80, -1)
        return cross_val_score(RidgeCV(np.logspace(0, 5, 6)), features, score, cv=4).mean()

    assert r2(slice(-5, None)) < 0.05
    assert r2(slice(-17, -12), protocol="paper") > 0.5
