import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motorskill.simulate import body

seeds = st.integers(0, 2**32 - 1)
TURNS = ["", ".abduction", ".twist"]


def any_angles(seed, shape=(4, 5)):
    rng = np.random.default_rng(seed)
    return {joint + turn: rng.uniform(-1, 1, shape) for joint in sorted(body.JOINTS) for turn in TURNS}


def test_a_body_at_rest_stands_on_the_floor_and_is_as_tall_as_its_stature():
    standing = body.pose({}, stature=1.6)
    assert standing["Head"] == pytest.approx([0, 0, 1.6])
    assert standing.stack(["LToe", "RToe", "LHeel", "RHeel"])[:, 2] == pytest.approx(0)
    assert standing.centre_of_mass()[2] / 1.6 == pytest.approx(0.56, abs=0.02)


@given(seeds)
def test_segments_keep_their_length_in_any_posture(seed):
    moving = body.pose(any_angles(seed), stature=1.9, heading=0.7)
    for name, (parent, offset) in body.LINKS.items():
        length = np.linalg.norm(moving[name] - moving[parent], axis=-1)
        assert length == pytest.approx(1.9 * np.linalg.norm(offset))


@pytest.mark.parametrize(
    ("angles", "near", "far", "direction"),
    [
        (["RShoulder"], "RShoulder", "RElbow", [0, 1, 0]),
        (["Shoulder.abduction"], "RShoulder", "RElbow", [1, 0, 0]),
        (["Shoulder.abduction"], "LShoulder", "LElbow", [-1, 0, 0]),
        (["RElbow", "RShoulder.twist"], "RElbow", "RWrist", [-1, 0, 0]),
        (["Knee"], "LKnee", "LAnkle", [0, -1, 0]),
        (["Hip"], "LHip", "LKnee", [0, 1, 0]),
        (["Ankle"], "RHeel", "RToe", [0, 0, 1]),
        (["Spine"], "Neck", "Head", [0, 1, 0]),
    ],
)
def test_right_angles_point_segments_the_anatomical_way(angles, near, far, direction):
    bent = body.pose(dict.fromkeys(angles, np.pi / 2))
    segment = bent[far] - bent[near]
    assert segment / np.linalg.norm(segment) == pytest.approx(direction)


def test_sagittal_tilts_are_those_of_the_four_links():
    squat = body.pose(body.sagittal(foot=0.2, shank=0.5, thigh=-0.9, trunk=0.6))
    for lower, upper, tilt in [("RAnkle", "RKnee", 0.5), ("RKnee", "RHip", -0.9), ("Pelvis", "Neck", 0.6)]:
        assert np.arctan2(*(squat[upper] - squat[lower])[1:]) == pytest.approx(tilt)
    _, ahead, up = squat["RToe"] - squat["RHeel"]
    assert np.arctan2(-up, ahead) == pytest.approx(0.2)


@given(seeds, st.sampled_from("LR"))
def test_reach_puts_the_wrist_wherever_some_posture_could(seed, side):
    angles = any_angles(seed)
    target = body.pose(angles, heading=2.0)[side + "Wrist"]
    trunk = {name: angle for name, angle in angles.items() if name.startswith(("Pelvis", "Spine"))}
    arm = body.reach(body.pose(trunk, heading=2.0), side, target)
    assert body.pose(trunk | arm, heading=2.0)[side + "Wrist"] == pytest.approx(target, abs=1e-7)


def test_a_reaching_elbow_hangs_down_and_outwards():
    standing = body.pose({})
    target = standing["LShoulder"] + [0, 0.35, 0]
    outwards, _, up = body.pose(body.reach(standing, "L", target))["LElbow"] - standing["LShoulder"]
    assert outwards < 0
    assert up < -0.15


def test_a_mistyped_joint_is_refused():
    with pytest.raises(KeyError, match="RElbo"):
        body.pose({"RElbo": 1.0})
