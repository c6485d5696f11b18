from dataclasses import replace

import numpy as np
import pytest

from motorskill import InputError, juggling
from motorskill.io.xdf_writer import Source, write_xdf
from motorskill.juggling.indices import CATCH_POSITION
from motorskill.simulate.occlusion import Rig, record, simulate_block
from tests.juggling.occlusion.checking import CATCH_TOLERANCE, check, sources_of, trials_of


@pytest.fixture(scope="module")
def block():
    return simulate_block(trials=24, success=0.65, faults=3)


@pytest.fixture
def edited(block, tmp_path):
    """Record the block, and change its streams: a function from each stream's name to a list of them."""

    def write(**changes):
        record(block, path := tmp_path / "block.xdf")
        sources = sources_of(path)
        write_xdf(
            path, [new for source in sources for new in changes.get(source.name, lambda same: [same])(source)]
        )
        return path

    return write


@pytest.mark.parametrize("rig", [Rig(), Rig(jitter=0.002, lost=0.03), Rig(noise=0.001, camera_delay=0.08)])
def test_trials_are_found_labelled_and_timed_despite_clocks_jitter_and_lost_frames(block, tmp_path, rig):
    record(block, tmp_path / "block.xdf", rig=rig)
    trials = trials_of(tmp_path / "block.xdf")
    checked = check(block.truth, trials)
    assert len(trials) == 24
    assert checked["right"].all()
    assert checked["error"].max() < CATCH_TOLERANCE
    assert set(trials["excluded"]) == {
        "",
        "the shutter was closed for 1.10 s",
        "the shutter did not close",
        "a marker was lost",
    }


def test_catch_positions_do_not_depend_on_where_the_participant_stands_or_faces(block, tmp_path):
    places = []
    for heading, place in [(0, (0, 0)), (2.5, (4, -7))]:
        record(block, tmp_path / "block.xdf", rig=Rig(heading=heading, place=place))
        places.append(
            trials_of(tmp_path / "block.xdf").query("excluded == '' and second_caught")[CATCH_POSITION]
        )
    assert juggling.ellipsoid_volume(places[1]) == pytest.approx(
        juggling.ellipsoid_volume(places[0]), rel=0.01
    )
    true = block.truth.loc[places[0].index]
    at = np.searchsorted(block.time, true["catch_time"])
    wrists = block.pose.stack(["LWrist", "RWrist"])[at, (true["hand"] == "right").astype(int)]
    np.testing.assert_allclose(places[1], wrists - block.pose["Neck"][at], atol=0.015)


def test_an_ambiguous_stream_is_refused_until_one_is_named(block, edited):
    path = edited(
        Mocap=lambda mocap: [
            replace(mocap, name="Main"),
            replace(mocap, name="Spare", values=mocap.values[::-1]),
        ]
    )
    with pytest.raises(InputError, match=r'"Main".* or "Spare".*streams: \{markers: NAME\}'):
        trials_of(path)
    with pytest.raises(InputError, match=r"streams\.markers.*fits"):
        trials_of(path, streams={"markers": "mocap"})
    assert check(block.truth, trials_of(path, streams={"markers": "main"}))["right"].all()


def test_other_names_units_and_a_shutter_level_give_the_same_trials(block, edited):
    def in_millimetres(mocap):
        labels = [f"Anna:{name}_{axis}" for name in ("wrist_l", "wrist_r", "LSHO", "RSHO") for axis in "XYZ"]
        return [replace(mocap, labels=labels, values=1000 * mocap.values, unit="mm")]

    def as_level(shutter):
        moves = np.isin(shutter.values[:, 0], ["open", "close"])
        return [
            Source("PLATO", "Trigger", ["ttl"], shutter.time[moves], 5.0 * (shutter.values[moves] == "open"))
        ]

    trials = trials_of(edited(Mocap=in_millimetres, Shutter=as_level))
    sound = block.truth["fault"] == ""
    assert (trials["success"] == block.truth["success"])[sound].all()
    assert (trials["condition"] == block.truth["condition"])[
        sound & (block.truth["condition"] != "random")
    ].all()


def test_an_unknown_marker_or_an_absent_shutter_names_the_remedy(edited):
    with pytest.raises(InputError, match='Did you mean "RWrist"'):
        trials_of(edited(), markers={"right_wrist": "RWirst"})
    with pytest.raises(InputError, match=r"streams: \{shutter: NAME\}"):
        trials_of(edited(Shutter=lambda _: []))


def test_without_the_balls_trials_are_timed_but_unclear(block, edited):
    trials = trials_of(edited(Balls=lambda _: []))
    caught = block.truth["second_caught"] & (block.truth["fault"] == "")
    assert (trials["excluded"] != "").all()
    assert trials["success"].isna().all()
    assert (trials["catch_time"] - block.truth["catch_time"])[caught].abs().median() < CATCH_TOLERANCE


def test_a_ball_that_vanishes_in_flight_is_unclear_not_caught(block, edited):
    trial = block.truth.query("success and fault == ''").iloc[1]

    def hidden(balls):
        lost = np.abs(balls.time - balls.time[0] - trial["catch_time"]) < 0.3
        return [replace(balls, values=np.where(lost[:, None], np.nan, balls.values))]

    assert trials_of(edited(Balls=hidden))["excluded"][trial.name] == "unclear: a ball could not be followed"
