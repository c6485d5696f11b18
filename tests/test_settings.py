from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, ConfigDict

from motorskill.errors import InputError
from motorskill.settings import Names, StudyPath, StudySettings


class Rule(BaseModel):
    model_config = ConfigDict(extra="forbid")
    cross: str
    below: float = 0


class Settings(StudySettings):
    trials: StudyPath
    markers: Names | None = None
    max_gap: float = 0.05
    event: Rule | None = None


def load(folder, text, **overrides):
    (folder / "study.yml").write_text(text, encoding="utf-8")
    return Settings.load(folder / "study.yml", overrides)


def test_names_that_yaml_would_convert_stay_text(tmp_path):
    settings = load(tmp_path, "trials: t.csv\nmarkers: [NO, 007, 1e3, on, 2024-01-02, 'null', 手首]")
    assert settings.markers == ["NO", "007", "1e3", "on", "2024-01-02", "null", "手首"]


@given(st.lists(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1), min_size=1))
def test_any_quoted_names_come_back(tmp_path_factory, names):
    text = yaml.dump({"trials": "t.csv", "markers": names}, default_style='"')
    assert load(tmp_path_factory.mktemp("study"), text).markers == names


def test_a_file_as_people_type_it(tmp_path):
    settings = load(
        tmp_path, "\ufeffTrials: raw\\t.csv  \r\n\r\nMax gap:\xa0.1\r\nmarkers: A, B\r\nevent:\r\n"
    )
    assert (settings.trials, settings.max_gap) == (tmp_path / "raw" / "t.csv", 0.1)
    assert (settings.markers, settings.event) == (["A", "B"], None)


def test_parameters_override_the_file_unless_none(tmp_path):
    settings = load(
        tmp_path, "trials: t.csv\nmax_gap: 1\nseed: 4", max_gap=2, seed=None, trials=Path("u.csv")
    )
    assert (settings.max_gap, settings.seed, settings.trials) == (2, 4, tmp_path / "u.csv")


def test_every_problem_is_listed_with_a_suggestion(tmp_path):
    with pytest.raises(InputError) as caught:
        load(tmp_path, "markres: [A]\nmax_gap: long\nevent: {cross: Fz, belw: 2}\nformat: 2")
    message = str(caught.value)
    assert message.startswith("study.yml: 5 problems\n  ")
    for part in ['mean "markers"', 'max_gap: got "long"', 'mean "below"', "trials: add", "Upgrade"]:
        assert part in message


BOMB = "a: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        pytest.param("", "key: value", id="empty"),
        pytest.param("trials: a\ntrials: b", "line 2.*twice", id="twice"),
        pytest.param("trials: a\nTrials: b", "twice", id="twice-in-another-case"),
        pytest.param("event:\n\tcross: a", "line 2.*spaces", id="tab"),
        pytest.param('trials: "C:\\data\\t.csv"', "single quotes", id="windows-path"),
        pytest.param("markers: [a, b\nseed: 1", "line 1.*bracket", id="open-bracket"),
        pytest.param("a: " + "[" * 900, "nested", id="deep"),
        pytest.param("#" * 300_000, "at most", id="large"),
        pytest.param(BOMB, "more than", id="aliases"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path, text)
