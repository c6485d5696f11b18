import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from motorskill import InputError, judo
from motorskill.judo import postures
from motorskill.simulate import body
from tests.judo.examples import as_array, facing, judoka, moved, standing_pairs, turned


def level(variable, tori, uke):
    """Tori's variable, having checked that Uke's reads the same when the two change roles."""
    found = judo.posture_from_keypoints(tori, uke)[variable]
    if variable != "head_height":
        assert judo.posture_from_keypoints(uke, tori)[variable.replace("tori", "uke")] == found
    return found


def reaching(hand):
    """The judoka, with the right palm at `hand`."""
    return judoka() | {"right_hand": np.array(hand)}


@pytest.mark.parametrize("axis", ["x", "y"])
@pytest.mark.parametrize(("lean", "expected"), [(44.5, "natural"), (45.5, "defensive"), (-45.5, "defensive")])
def test_lean(axis, lean, expected):
    bent = turned(judoka(), lean, axis=axis, about=(0, 0, 0.95), only="shoulder")
    assert level("tori_upper_body", bent, facing(1.5)) == expected


@pytest.mark.parametrize(("variable", "joint"), [("tori_shoulders", "shoulder"), ("tori_legs", "ankle")])
@pytest.mark.parametrize(
    ("turn", "expected"), [(29.5, "front"), (30.5, "right"), (-29.5, "front"), (-30.5, "left")]
)
def test_turning_to_the_left_puts_the_opponent_on_the_right(variable, joint, turn, expected):
    assert level(variable, turned(judoka(), turn, only=joint), facing()) == expected


def test_crossed_feet_still_face_forwards_and_feet_together_face_nowhere():
    assert level("tori_legs", turned(judoka(), 180, only="ankle"), facing()) == "front"
    assert level("tori_legs", judoka() | {"left_ankle": judoka()["right_ankle"]}, facing()) is None


@pytest.mark.parametrize(
    ("rise", "expected"),
    [(0.22, "no difference"), (0.24, "tori higher"), (-0.22, "no difference"), (-0.24, "tori lower")],
)
def test_head_height(rise, expected):
    assert level("head_height", moved(judoka(), (0, 0, rise)), facing()) == expected


@pytest.mark.parametrize(
    ("distance", "expected"), [(0.24, "touched"), (0.26, "untouched"), (0.11, "touched"), (0.09, None)]
)
def test_contact_and_the_limit_of_two_bodies(distance, expected):
    assert level("body_contact", judoka(), facing(distance)) == expected


@pytest.mark.parametrize(
    ("hand", "expected"),
    [
        ((0, 0.50, 1.2), "front"),  # 9 cm off the chest, whose surface is at y = 0.59.
        ((0, 0.48, 1.2), None),
        ((0, 0.45, 1.2), None),
        ((0, 0.43, 1.2), "no effect"),
        ((0.05, 0.83, 1.2), "back"),
        ((0, 0.78, 1.55), "back"),  # The collar.
        ((-0.04, 0.58, 1.3), "front"),
        ((-0.06, 0.58, 1.3), "reverse"),
        ((0.27, 0.68, 1.15), "arm"),
        ((-0.27, 0.68, 1.15), "reverse"),
        ((0.26, 0.70, 0.96), "arm"),  # 13.6 cm from Uke's palm,
        ((0.26, 0.70, 0.93), None),  # and 10.8 cm: either may hold the other.
        ((0.13, 0.62, 0.5), None),  # Table 1 has no grip on a leg.
    ],
)
def test_grips(hand, expected):
    assert level("tori_right_arm", reaching(hand), facing()) == expected


def straight_arms(to_centre, lower):
    """Tori's right arm and Uke's left, side by side and level but for this offset of Tori's."""
    offset = np.array([-to_centre, 0, -lower])
    along = {"shoulder": 0, "elbow": 0.35, "wrist": 0.7}
    tori = judoka() | {f"right_{joint}": np.array([0.2, y, 1.45]) + offset for joint, y in along.items()}
    return tori, facing() | {f"left_{joint}": np.array([0.2, 0.7 - y, 1.45]) for joint, y in along.items()}


@pytest.mark.parametrize(
    ("to_centre", "lower", "expected"),
    [(0.04, -0.08, "inside"), (0.02, -0.08, "outside"), (-0.08, 0.04, "inside"), (-0.08, 0.02, "outside")],
)
def test_inside_is_nearer_the_centre_or_lower(to_centre, lower, expected):
    assert level("tori_right_arm_place", *straight_arms(to_centre, lower)) == expected


@pytest.mark.parametrize(("distance", "expected"), [(0.24, "inside"), (0.26, "outside")])
def test_a_free_arm_is_inside_only_near_the_other(distance, expected):
    tori, uke = straight_arms(0, distance)
    assert level("tori_right_arm_place", tori | {"right_hand": np.array([0.9, 0, 1])}, uke) == expected


def test_the_standard_right_handed_grip_of_a_linked_body():
    uke = body.pose({"Shoulder": 0.6, "Elbow": 0.9}, heading=np.pi).moved((0, 0.6, 0))
    lapel, sleeve = uke.attached("Neck", (-0.06, 0.17, -0.1)), uke["RElbow"] + np.array([-0.07, -0.06, 0])
    rest = body.pose({})
    tori = body.pose({**body.reach(rest, "R", lapel), **body.reach(rest, "L", sleeve)})
    names = {
        joint: joint[0].upper() + joint.split("_")[1].capitalize() for joint in judo.JOINTS if "_" in joint
    }
    posture = judo.posture_from_keypoints(
        *({joint: pose[name] for joint, name in names.items()} for pose in (tori, uke))
    )
    arms = ["tori_right_arm", "tori_right_arm_place", "tori_left_arm", "tori_left_arm_place"]
    assert [posture[name] for name in arms] == ["front", "inside", "arm", "outside"]


def test_a_missing_joint_hides_only_what_depends_on_it():
    whole = judo.posture_from_keypoints(judoka(), facing())
    assert None not in whole.values()
    tori = as_array(judoka())
    tori[judo.JOINTS.index("left_ankle")] = np.nan
    assert judo.posture_from_keypoints(tori, facing()) == whole | {"tori_legs": None}
    alone = judo.posture_from_keypoints(judoka(), {})
    assert [name for name, found in alone.items() if found] == ["tori_upper_body"]


def test_one_person_found_twice_is_not_a_pair():
    assert not any(judo.posture_from_keypoints(judoka(), moved(judoka(), (0.04, 0.03, 0))).values())


def test_millimetres_and_flat_points_are_refused():
    with pytest.raises(InputError, match="in metres"):
        judo.posture_from_keypoints(as_array(judoka()) * 1000, facing())
    with pytest.raises(InputError, match="x, y and z"):
        judo.posture_from_keypoints(as_array(judoka())[:, :2], facing())


def test_real_pairs_under_turning_shifting_and_mirroring(real_data):
    pairs = standing_pairs(real_data)
    assert len(pairs) == 124
    rng = np.random.default_rng(0)
    other_side = [judo.JOINTS.index(postures._other_side(joint)) for joint in judo.JOINTS]
    seen = set()
    for pair in pairs.values():
        points = np.array([as_array(person) for person in pair])
        posture = judo.posture_from_keypoints(*points, up="y")
        turn = Rotation.from_euler("yx", [rng.uniform(0, 360), 90], degrees=True).as_matrix()  # Now z is up.
        assert judo.posture_from_keypoints(*(points @ turn.T + rng.normal(0, 10, 3)), up="z") == posture
        mirrored = judo.posture_from_keypoints(*(points[:, other_side] * (-1, 1, 1)), up="y")
        assert mirrored == postures.decode(postures.mirror(judo.encode(posture)))
        seen |= set(posture.items())
    assert seen >= set(postures.FACTORS)


def test_real_underhooks_are_inside(real_data):
    pairs = standing_pairs(real_data)
    underhooks = {
        11: "uke_left",
        18: "tori_right",
        21: "uke_right",
        60: "uke_right",
        73: "uke_right",
    }  # Model-labelled.
    for number, arm in underhooks.items():
        posture = judo.posture_from_keypoints(*pairs[number], up="y")
        assert (posture[f"{arm}_arm"], posture[f"{arm}_arm_place"]) == ("back", "inside")
