import numpy as np
import pytest

from motorskill import video
from motorskill.judo.suggest import suggest
from tests.judo.examples import facing, judoka, moved, turned


def filmed(person):
    """As a camera at the side sees them, at 200 pixels a metre."""
    joints = person | {f"{side}_ear": person["head"] for side in ("left", "right")}
    joints |= {
        f"{side}_knee": (person[f"{side}_hip"] + person[f"{side}_ankle"]) / 2 for side in ("left", "right")
    }
    world = np.array([joints.get(name, person["head"]) for name in video.LANDMARKS])[:, [1, 2, 0]] * (
        1,
        -1,
        1,
    )
    return video.Pose(200 * world[:, :2] + 400, world, np.ones(len(world)))


def bent(person, degrees):
    return turned(person, -degrees, axis="x", about=(0, 0, 0.95), only=("shoulder", "head"))


def test_two_people_apart_give_only_what_one_camera_can_see():
    poses = [filmed(facing(1.3)), filmed(bent(judoka(), 70))]
    assert suggest(poses, tori_on_left=True).levels == {
        "head_height": "tori lower",
        "body_contact": "untouched",
        "tori_upper_body": "defensive",
        "uke_upper_body": "natural",
    }
    assert suggest(poses, tori_on_left=False).levels["head_height"] == "tori higher"


def test_near_a_threshold_nothing_is_suggested():
    levels = suggest([filmed(bent(judoka(), 47)), filmed(facing(1.3))], tori_on_left=True).levels
    assert set(levels) == {"body_contact", "uke_upper_body"}


@pytest.mark.parametrize(
    ("others", "reason"),
    [
        ([], "seen as one"),
        ([moved(judoka(), (0, 0.05, 0))], "too close"),
        ([facing(1) | {"left_ankle": np.array([0, -1.5, 0])}], "too close"),  # A leg borrowed from the other.
        ([facing(3)], "referee"),
        ([moved(facing(1), (0, 0, 0.5))], "referee"),
    ],
)
def test_a_merged_skeleton_or_a_bystander_is_never_a_pair(others, reason):
    found = suggest([filmed(person) for person in (judoka(), *others)], tori_on_left=True)
    assert (found.levels, found.trunks) == ({}, {})
    assert reason in found.reason
