"""Mixed recordings, left-handers, joint angles and arrays."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from numpy.testing import assert_allclose
from scipy.io import savemat
from scipy.spatial.transform import Rotation

from motorskill.errors import InputError
from motorskill.io.trc import write_trc
from motorskill.recordings import MotionSettings, load_trials, naming, trials_from_arrays
from tests.recordings.lab import arm, clock, in_memory, on_disk, path, recording, save

TIME = clock()


def test_rates_units_order_case_and_prefixes_may_differ_between_files(tmp_path):
    save(tmp_path / "a.csv", recording(TIME, arm(TIME)))
    for name, rate, labels in [("b", 100, ("P2:ELBOW", "P2:wrist")), ("c", 240, ("Elbow", "Wrist"))]:
        time = clock(rate=rate)
        write_trc(tmp_path / f"{name}.trc", time, labels, recording(time, arm(time)).position[:, ::-1])
    for markers in (None, ["Wrist", "Elbow"], ["P1:Wrist", "P1:Elbow"]):
        table = "file,release,score\na.csv,1,2\nb.trc,1,3\nc.trc,1,4"
        trials = on_disk(tmp_path, table, markers=markers)
        assert trials.motion.shape == (3, 50, 12)
        assert_allclose(trials.motion[1:], trials.motion[[0, 0]], atol=3e-3)


def test_pixels_and_metres_do_not_mix():
    takes = [recording(TIME, arm(TIME), unit=unit) for unit in ("m", "px")]
    with pytest.raises(InputError, match="differ in unit"):
        in_memory(takes)
    with pytest.raises(InputError, match="scale"):
        in_memory(takes[1:] * 2, event={"rise": "Wrist"}, up="z")


@pytest.mark.parametrize(
    "pair",
    [
        *("RWrist LWrist", "R_WRIST L_WRIST", "RASI LASI", "R.ASIS L.ASIS", "knee_angle_r knee_angle_l"),
        *("RightFoot LeftFoot", "right_wrist left_wrist", "HandR1 HandL1", "GloveR GloveL", "右手首 左手首"),
        *("Sub:RKNEL Sub:LKNEL", "r_ankle_l l_ankle_l", "WristRight WristLeft", "rwrist lwrist"),
    ],
)
def test_left_and_right_are_exchanged_in_their_many_spellings(pair):
    right, left = pair.split()
    among = ("Ring", right, "Lumbar", left)
    assert [naming.twin(name, among) for name in among] == ["Ring", left, "Lumbar", right]


def test_objects_are_told_from_body_parts_by_name():
    objects = ("BALL", "Ring", "ring2", "Dart", "Basketball", "tennis_ball", "Ball:Marker1", "P1:Ball")
    body = ("R_Ball", "LBall", "LeftFootBall", "RING_FINGER", "RRing", "Hamstring", "Thumb", "Ballard:Wrist")
    assert naming.objects(objects + body) == set(objects)


def thrower(speed, sign, hand, other):
    wrist = path(TIME, x=0.2 + speed * TIME, y=TIME, z=1 + 0.1 * TIME)
    points = {
        f"{hand}_Wrist": wrist,
        f"{other}_Wrist": path(TIME, x=-0.2, z=0.9),
        "Neck": path(TIME, z=1.5),
        "Navel": path(TIME, y=0.1, z=1.0),
        "Ball": wrist + path(TIME, y=0.05 + 3 * np.maximum(TIME - 1, 0)),
    }
    mirrored = {name: [5, 0, 0] + [sign, 1, 1] * point for name, point in sorted(points.items())}
    return recording(
        TIME, mirrored, {"Sway": sign * speed * TIME, f"EMG_{hand}": TIME, f"EMG_{other}": -TIME}
    )


def both_hands(**keys):
    takes = [thrower(speed, *side) for side in [(1, "R", "L"), (-1, "L", "R")] for speed in (0.1, 0.2)]
    columns = {"participant": list("aabb"), "side": ["R", "", "Left", ""], "score": [3, 4, -3, -4]}
    return in_memory(takes, {**columns, "aim": [2, 2, -2, -2], "far": [7, 8, 7, 8]}, **keys)


def test_a_mirrored_left_hander_equals_a_right_hander():
    trials = both_hands(
        outcomes=["score", "far"],
        target={"score": "aim", "far": 5},
        event={"separate": ["Ball", "R_Wrist"]},
        channels=["Sway", "EMG_R"],
        angles={"arm": {"from": ["Neck", "Navel", "L_Wrist"], "to": ["Neck", "R_Wrist", "Navel"]}},
        lateral="x",
        mirror=["score", "sway"],
    )
    assert_allclose(trials.motion[2:], trials.motion[:2], atol=1e-9)
    assert trials.outcomes.to_dict("list") == {"score": [3, 4, 3, 4], "far": [7, 8, 7, 8]}
    assert trials.targets.to_dict("list") == {"score": [2] * 4, "far": [5] * 4}


def test_left_handers_are_not_mirrored_by_guesswork():
    with pytest.raises(InputError, match=r"(?s)lateral: .*mirror: "):
        both_hands()
    assert both_hands(side="none").outcomes["score"].tolist() == [3, 4, -3, -4]


def leg(knee, lean, lab):
    """A shank `lean` degrees above the horizontal, and a thigh at the interior angle `knee` to it."""

    def along(degrees):
        return 0.4 * path(TIME, y=np.cos(np.radians(degrees)), z=np.sin(np.radians(degrees)))

    joint, side = along(lean), np.array([0.05, 0, 0])
    points = {
        "Ankle": 0 * joint,
        "In": joint - side,
        "Out": joint + side,
        "Hip": joint + along(lean + 180 - knee),
    }
    return recording(TIME, {name: lab.apply(point) + 1 for name, point in points.items()})


KNEE = 100 + 90 * TIME  # It straightens, and goes past straight just before the event.
JOINT = ["Ankle", ["In", "Out"], "Hip"]


@pytest.mark.parametrize("seed", range(4))
def test_angles_equal_their_closed_form_however_each_session_was_turned(seed):
    labs = Rotation.random(2, rng=seed)
    takes = [leg(KNEE, 60, labs[session]) for session in (0, 0, 1, 1)]
    named = {
        "plain": JOINT,
        "signed": {"sagittal": JOINT},
        "own": {"sagittal": JOINT, "across": ["In", "Out"]},
    }
    trials = in_memory(takes, {"session": list("aabb")}, markers=[], angles=named)
    knee = KNEE[51:101]
    assert_allclose(trials.features("angle"), [np.c_[180 - abs(180 - knee), knee, knee]] * 4, atol=1e-6)
    assert_allclose(trials.features("angular velocity")[..., 1], 90, atol=1e-6)


@pytest.mark.parametrize(("headings", "lateral"), [((37, 250), None), ((0, 180), "x")])
def test_a_segments_elevation_is_measured_from_the_way_the_person_faces(headings, lateral):
    takes = [leg(KNEE, 60, Rotation.from_euler("z", turn, degrees=True)) for turn in np.repeat(headings, 2)]
    keys = {"markers": [], "angles": {"shank": {"sagittal": JOINT[:2]}}, "lateral": lateral}
    assert_allclose(in_memory(takes, {"session": list("aabb")}, up="z", **keys).features("angle"), 60)
    with pytest.raises(InputError, match="up: shank needs the vertical"):
        in_memory(takes, **keys)


@pytest.mark.parametrize("unit", ["deg", ""])
def test_angle_channels_are_unwrapped_before_they_are_differentiated(unit):
    yaws = [(start + 100 * TIME + 180) % 360 - 180 for start in (100, 120, 140)]
    trials = in_memory([recording(TIME, channels={"yaw": yaw}, channel_units=(unit,)) for yaw in yaws])
    assert_allclose(trials.features("signal rate"), 100)
    assert_allclose(np.diff(trials.features("signal"), axis=0), 20)


def test_a_force_triplet_is_a_channel_only_when_named(tmp_path):
    save(tmp_path / "a.csv", recording(TIME, {**arm(TIME), "Plate": path(TIME, 30, 20, 700 + TIME)}))
    table = "file,release,score\na.csv,1,2\na.csv,1.5,3"
    assert set(on_disk(tmp_path, table).motion["marker"].values) == {"Wrist", "Elbow"}
    force = on_disk(tmp_path, table, channels="Plate").features("signal")
    assert force["marker"].values.tolist() == ["Plate_x", "Plate_y", "Plate_z"]


def test_a_whole_study_array_gives_the_same_trials_from_a_file_and_from_a_notebook(tmp_path):
    array = np.random.default_rng(0).normal(size=(20, 2, 30))
    table = pd.DataFrame({"file": "all.mat", "score": np.arange(20) / 7})
    savemat(tmp_path / "all.mat", {"q": array})
    keys = {"axes": "trial, channel, time", "rate": 50, "names": "hip, knee"}
    from_file = on_disk(tmp_path, table.to_csv(index=False), event=None, variable="q", **keys)
    assert_allclose(from_file.features("signal"), array.swapaxes(1, 2))
    labelled = xr.DataArray(array, {"channel": ["hip", "knee"]}, ("trial", "channel", "time"))
    for trials in (
        trials_from_arrays(array, table[["score"]], outcomes="score", **keys),
        trials_from_arrays(labelled, table[["score"]], outcomes="score", rate=50),
    ):
        xr.testing.assert_identical(trials.motion, from_file.motion)
        assert_allclose(trials.outcomes, from_file.outcomes)
    assert trials_from_arrays(array, table, outcomes="score", window=0.2, **keys).motion.sizes["time"] == 10
    with pytest.raises(InputError, match="20 trials, and the table has 19 rows"):
        on_disk(tmp_path, table[1:].to_csv(index=False), event=None, variable="q", **keys)


@pytest.mark.parametrize(("study", "shape"), [("walking", (81, 50, 6)), ("free-throws", (125, 15, 42))])
def test_the_real_studies_load_whole(real_data, study, shape):
    trials = load_trials(MotionSettings.load(real_data / study / f"{study}.yml", ignore=["bins"]))
    assert trials.motion.shape == shape
    assert np.isfinite(trials.motion).all()


def test_the_basketball_is_no_default_marker(real_data):
    keys = {"trials": real_data / "free-throws" / "trials.csv", "outcomes": "made", "event": "release"}
    trials = load_trials(MotionSettings.load(None, keys))
    assert (len(trials), trials.body.sizes["marker"], trials.binary) == (125, 27, ("made",))
