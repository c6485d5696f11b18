"""Tracking from known ball positions."""

import numpy as np
import pandas as pd
import pytest

from motorskill.errors import InputError
from motorskill.io.recording import Recording
from motorskill.io.trc import write_trc
from motorskill.juggling import tracking
from motorskill.juggling.tracking.observations import from_recording
from motorskill.simulate.cascade import RATE, simulate_session
from tests.juggling.tracking.clips import from_truth


@pytest.fixture(scope="module")
def session():
    return simulate_session(catches=[4, 2, 5, 3], endings=["miss", "fumble", "collision", "clean"], seed=3)


@pytest.mark.parametrize(
    ("name", "throws", "score"),
    [("3_manual", 21, 0.91), ("3_manual2", 26, 0.92), ("423_manual", None, 0.80), ("441_manual", None, 0.84)],
)
def test_real_tracks(real_data, name, throws, score):
    result = tracking.track(real_data / "juggling" / "tracks" / f"{name}.txt")
    assert result.runs["sequencing"].tolist() == pytest.approx([score], abs=0.02)
    assert throws in {None, len(result.throws)}
    assert result.throws["caught"].all()
    assert "30 Hz is assumed" in result.notes[0]


@pytest.mark.parametrize(("name", "balls", "crossing"), [("4_manual2", 4, 0), ("5_manual", 5, 1)])
def test_fountains_stay_in_one_hand_and_cascades_cross(real_data, name, balls, crossing):
    result = tracking.track(real_data / "juggling" / "tracks" / f"{name}.txt")
    assert result.runs["balls"].tolist() == [balls]
    assert (result.throws["hand"] != result.throws["catch_hand"]).mean() == pytest.approx(crossing, abs=0.06)
    assert result.windows.empty


def test_drops_bounces_and_pick_ups_are_told_from_throws(session):
    found, true = from_truth(session).throws, session.throws.sort_values("apex_time")
    assert found["run"].tolist() == true["run"].tolist()
    assert found["caught"].tolist() == true["caught"].tolist()
    assert found["ball"].astype(int).tolist() == true["ball"].tolist()
    for column in ("throw_time", "apex_time", "catch_time"):
        np.testing.assert_allclose(found[column], true[column], atol=0.07)


def test_style_matches_what_was_simulated():
    session = simulate_session(skill=0.8, catches=[24], endings=["clean"])
    true, run = session.throws, from_truth(session).runs.iloc[0]
    beat = true["throw_time"].diff().mean()
    dwell = (true.groupby("ball")["throw_time"].shift(-1) - true["catch_time"]).mean()
    heights = 9.81 / 2 * (true["apex_time"] - true["throw_time"]) ** 2
    assert run["tempo"] == pytest.approx(60 / beat, rel=0.02)
    assert run["dwell_ratio"] == pytest.approx(dwell / (2 * beat), abs=0.05)
    assert (run["height"], run["height_sd"]) == pytest.approx((heights.mean(), heights.std()), abs=0.05)


def test_a_run_that_the_clip_cuts_off_is_no_drop(session):
    cut = session.time < session.throws["apex_time"][2] + 0.15
    result = tracking.link(
        from_recording(Recording(session.time[cut], RATE, tuple("abc"), session.balls[cut]))
    )
    assert result.runs[["catches", "drops", "ending"]].to_numpy().tolist() == [[2, 0, "still going"]]
    assert result.throws["caught"].isna().tolist() == [False, False, True]


def long_table(session):
    """Pixels with y down, as a tracker would give them."""
    balls = [
        pd.DataFrame(
            {"time": session.time, "ball": name, "x": -300 * path[:, 0], "y": 700 - 300 * path[:, 2]}
        )[::4]
        for name, path in zip(["=1+1", "007", "NA"], session.balls.swapaxes(0, 1), strict=True)
    ]
    return pd.concat(balls)


def test_a_table_in_pixels_finds_its_own_up_and_scale(session, tmp_path):
    long_table(session).to_csv(tmp_path / "tracks.csv", index=False)
    result = tracking.track(tmp_path / "tracks.csv")
    assert result.runs["catches"].tolist() == [4, 2, 5, 3]
    assert set(result.throws["ball"]) == {"=1+1", "007", "NA"}
    assert result.throws["hand"][:4].tolist() == session.throws["hand"][:4].tolist()
    assert result.throws["height"].mean() == pytest.approx(
        from_truth(session).throws["height"].mean(), abs=0.05
    )


def test_tracks_that_keep_changing_name_are_linked_afresh(session, tmp_path):
    table = long_table(session)
    table.assign(ball=table["ball"] + (table["time"] // 1.3).astype(str)).to_csv(
        tmp_path / "a.csv", index=False
    )
    assert tracking.track(tmp_path / "a.csv").runs["catches"].tolist() == [4, 2, 5, 3]


def test_motion_capture_with_body_markers(session, tmp_path):
    position = np.concatenate([session.balls, session.body["RWrist"][:, None]], axis=1)[..., [0, 2, 1]]
    write_trc(tmp_path / "take.trc", session.time, ["Ball1", "Ball2", "Ball3", "Wrist"], position)
    assert tracking.track(tmp_path / "take.trc").runs["catches"].tolist() == [4, 2, 5, 3]
    with pytest.raises(InputError, match='Did you mean "Ball1"'):
        tracking.track(tmp_path / "take.trc", markers=["Bal1"])


@pytest.mark.parametrize("rows", ["0,a,1,1\n", "0,a,1,1\n1,a,1,1\n2,a,1,1\n3,a,1,1\n", "0,a,,\n1,a,,\n"])
def test_tracks_with_no_motion_give_no_throws(tmp_path, rows):
    (tmp_path / "still.csv").write_text("frame,ball,x,y\n" + rows, encoding="utf-8")
    assert tracking.track(tmp_path / "still.csv").throws.empty
