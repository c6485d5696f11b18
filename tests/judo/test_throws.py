import pandas as pd
import pytest

from motorskill import InputError, judo
from motorskill.judo import throws


@pytest.mark.parametrize(
    ("technique", "spellings"),
    [
        (
            "seoi-nage",
            "Seoi-nage|seoi nage|SEOINAGE|seoi_nage|背負投|背負い投げ|ｓｅｏｉ－ｎａｇｅ|Morote seoi nage",
        ),
        ("o-soto-gari", "Ōsoto-gari|Osotogari|oosoto gari|ôsoto–gari|Oh-soto-gari|ousotogari|大外刈り"),
        ("o-uchi-gari", "ouchi-gari|Ōuchi gari|o-uti-gari|oouchigari|大内刈"),
        ("ko-uchi-gari", "kouchi gari|小内刈り"),
        ("de-ashi-harai", "deashi-barai|出足払い"),
        ("sode-tsurikomi-goshi", "sode tsuri komi goshi|sode-turikomi-gosi|袖釣り込み腰"),
        ("uchi-mata", "Uchimata|内股"),
        ("uchi-mata-sukashi", "内股すかし|内股透かし"),
        ("kata-guruma", "kata kuruma|肩車"),
        ("sukui-nage", "すくい投げ|掬い投げ"),
    ],
)
def test_a_technique_however_it_is_spelt(technique, spellings):
    assert {judo.read_throw(text).technique for text in spellings.split("|")} == {technique}


@pytest.mark.parametrize(
    ("group", "spellings"),
    [
        ("hand", "Hand|te-waza|Te Waza|hand techniques|手技"),
        ("hip", "koshi-waza|Hip throw|腰技"),
        ("foot", "ashiwaza|leg|足技"),
        ("sacrifice", "sutemi-waza|Ma-sutemi-waza|yoko sutemi waza|捨て身技|横捨身技"),
    ],
)
def test_a_group_however_it_is_spelt(group, spellings):
    assert {judo.read_throw(text) for text in spellings.split("|")} == {(group, None)}


def test_no_two_throws_sound_alike():
    assert len(throws.TECHNIQUES) == 68
    for (group, name), japanese in throws._JAPANESE.items():
        assert judo.read_throw(name) == judo.read_throw(japanese) == (group, name)


def test_groups_agree_with_the_kodokan_list(real_data):
    for technique, group, kodokan_class in pd.read_csv(real_data / "judo" / "throws.csv").to_numpy():
        assert judo.read_throw(technique) == (group, technique)
        assert judo.read_throw(kodokan_class).group == group


def test_a_misspelt_throw_is_not_guessed():
    with pytest.raises(InputError, match='Did you mean "tai-otoshi"'):
        judo.read_throw("tai-otosh")
