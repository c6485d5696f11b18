import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motorskill import InputError, judo
from motorskill.judo import postures

any_posture = st.fixed_dictionaries(
    {each.name: st.sampled_from([None, *each.levels]) for each in judo.VARIABLES}
)


def test_factors_have_the_numbers_of_table_1():
    assert (len(judo.VARIABLES), len(set(judo.FACTOR_NAMES))) == (16, 49)
    assert {number: judo.FACTOR_NAMES[number - 1] for number in (3, 9, 14, 18, 26, 35, 36, 49)} == {
        3: "head_height_tori_lower",
        9: "uke_upper_body_defensive",
        14: "tori_legs_right",
        18: "uke_shoulders_left",
        26: "tori_right_arm_reverse",
        35: "tori_left_arm_place_inside",
        36: "uke_right_arm_no_effect",
        49: "uke_left_arm_place_inside",
    }


@given(any_posture)
def test_a_posture_survives_encoding_and_two_mirrors(posture):
    assert postures.decode(postures.mirror(postures.mirror(judo.encode(posture)))) == posture


def test_a_mirror_swaps_arms_and_directions():
    posture = {
        "tori_right_arm": "back",
        "uke_legs": "left",
        "uke_left_arm_place": "inside",
        "body_contact": "touched",
    }
    mirrored = postures.decode(postures.mirror(judo.encode(posture)))
    assert {name: level for name, level in mirrored.items() if level} == {
        "tori_left_arm": "back",
        "uke_legs": "right",
        "uke_right_arm_place": "inside",
        "body_contact": "touched",
    }


def test_no_grip_is_a_level_but_not_seen_is_not():
    arm = postures.SPANS["tori_right_arm"]
    assert judo.encode({"tori_right_arm": "None"})[arm].tolist() == [1, 0, 0, 0, 0]
    for unseen in (None, "", "?", "N/A", "Not seen", np.nan):
        assert np.isnan(judo.encode({"tori_right_arm": unseen})).all()


def test_misspellings_get_a_suggestion():
    with pytest.raises(InputError, match='Did you mean "defensive"'):
        judo.encode({"uke_upper_body": "defensiv"})
    with pytest.raises(InputError, match="front, right or left"):
        judo.encode({"uke_legs": "←"})
    with pytest.raises(InputError, match='Did you mean "uke_legs"'):
        judo.encode({"uke_leg": "left"})
