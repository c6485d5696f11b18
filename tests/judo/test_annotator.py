from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from motorskill import InputError, judo, video
from motorskill.io import atomic
from motorskill.judo import advice
from motorskill.judo.annotations import add_scene, read_annotations
from motorskill.simulate.judo import simulate


@pytest.fixture
def path(tmp_path):
    """Where the scenes go, beside a video of 3 s in which frame k has brightness 3k."""
    frames = ((index / 25, np.full((48, 64, 3), 3 * index, np.uint8)) for index in range(75))
    video.write_video(tmp_path / "final.mp4", frames, rate=25)
    return tmp_path / "annotations.csv"


def press(widget, label):
    if getattr(widget, "description", None) == label:
        widget.click()
    for child in getattr(widget, "children", ()):
        press(child, label)


def code(annotator, seconds, **values):
    annotator.player.go_to(seconds)
    for name, value in ({"throw": "背負投", "uke_legs": "left"} | values).items():
        annotator.fields[name].value = value
    press(annotator, "Save scene")


def test_the_player_shows_the_frame_of_the_time_it_gives(path):
    player = judo.Annotator(path).player
    frames = list(video.read_frames(path.with_name("final.mp4")))
    steps = {"◀ frame": 0, "+1 s": 25, "frame ▶": 26, "+10 s": 74, "−1 s": 49, "−10 s": 0}
    for label, index in [*steps.items(), *(("frame ▶", index) for index in range(1, 30)), ("◀ frame", 28)]:
        press(player, label)
        assert player.frame.time == pytest.approx(index / 25)
        np.testing.assert_array_equal(player.frame.image, frames[index].image)


def test_scenes_are_saved_at_once_resumed_and_read_by_the_study(path):
    first = judo.Annotator(path)
    code(first, 1.0, athlete="=1+1", gender="women")
    assert (first.fields["throw"].value, first.fields["uke_legs"].value) == ("", "")
    second = judo.Annotator(path)
    assert (second.player.frame.time, second.fields["gender"].value) == (1.0, "women")
    code(second, 2.0, throw="Ashi waza", athlete="007")
    code(first, 0.2, athlete="<b>阿部</b>")
    scenes = judo.read_scenes(path)
    assert scenes.table["athlete"].tolist() == ["=1+1", "007", "<b>阿部</b>"]
    assert scenes.table["group"].tolist() == ["hand", "foot", "hand"]
    np.testing.assert_array_equal(scenes.factors[0], judo.encode({"uke_legs": "left"}))
    assert not list(path.parent.glob("*.bak"))


@pytest.mark.parametrize(
    ("seconds", "values", "message"),
    [(1.2, {}, "already saved"), (2, {"throw": "<i>"}, "&lt;i&gt;"), (2, {"uke_legs": ""}, "Not saved")],
)
def test_a_refused_scene_changes_nothing_and_stays_in_the_form(path, seconds, values, message):
    annotator = judo.Annotator(path)
    code(annotator, 1.0)
    before = path.read_bytes()
    code(annotator, seconds, **values)
    assert message in annotator.status.value
    assert path.read_bytes() == before
    assert annotator.fields["throw"].value


def test_a_file_that_another_program_holds_is_reported_and_the_form_kept(path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    annotator = judo.Annotator(path)
    monkeypatch.setattr(atomic, "write", refuse)
    code(annotator, 1.0)
    assert "Close it" in annotator.status.value
    assert annotator.fields["uke_legs"].value == "left"


def test_taking_back_removes_only_ones_own_last_scene(path):
    mine, theirs = judo.Annotator(path), judo.Annotator(path)
    code(mine, 1.0, throw="o-goshi")
    code(theirs, 2.0)
    press(mine, "Take back the last scene")
    assert read_annotations(path)[0]["throw"].tolist() == ["seoi-nage"]
    assert mine.fields["throw"].value == "o-goshi"


def test_edits_in_a_spreadsheet_survive(path):
    annotator = judo.Annotator(path)
    code(annotator, 1.0)
    edited = pd.read_csv(path).assign(Note="left-handed").rename(columns={"throw": "Throw"})
    content = ("Club finals\n" + edited.to_csv(sep=";", decimal=",", index=False)).encode()
    path.write_bytes(content)
    code(annotator, 2.0)
    rows, times = read_annotations(path)
    assert (rows["Note"].tolist(), times.tolist()) == (["left-handed", ""], [1, 2])
    assert [copy.read_bytes() for copy in path.parent.glob("*.bak")] == [content]


def test_a_newer_or_foreign_file_is_never_written_over(path):
    annotator = judo.Annotator(path)
    code(annotator, 1.0)
    for content in (pd.read_csv(path).assign(format=2).to_csv(index=False), "name,phone\nA,1\n"):
        path.write_text(content, encoding="utf-8")
        code(annotator, 2.0)
        assert path.read_text(encoding="utf-8") == content


def test_annotators_saving_at_once_lose_nothing(path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda time: add_scene(path, {"video": "a.mp4", "time": str(time)}), range(12)))
    assert sorted(read_annotations(path)[1]) == list(range(12))


def test_the_prediction_follows_the_form(tmp_path):
    simulate(scenes=80).to_csv(tmp_path / "earlier.csv", index=False)
    annotator = judo.Annotator(tmp_path / "annotations.csv", learn_from=[tmp_path / "earlier.csv"])
    annotator.fields["body_contact"].value = "touched"
    expected = judo.train(judo.read_scenes(tmp_path / "earlier.csv")).rank({"body_contact": "touched"})
    assert advice.ranking(expected) in annotator.prediction.value


def test_a_video_that_is_not_there_is_refused(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        judo.Annotator(tmp_path / "annotations.csv", video=tmp_path / "lost.mp4")
