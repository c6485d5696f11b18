"""Tracking from video, real and rendered."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from motorskill import video
from motorskill.errors import InputError
from motorskill.juggling import tracking
from motorskill.juggling.tracking import detection
from motorskill.juggling.tracking.background import median_image
from motorskill.simulate import body
from motorskill.simulate.cascade import simulate_session
from motorskill.simulate.cascade_video import Scene, film, render
from tests.juggling.tracking.clips import altered, labelled_clips, mark_apexes, mark_runs

SMALL = Scene(size=(426, 240), view=(0.3, 2.1))
MIXED = ((40, 40, 220), (60, 200, 60), (220, 120, 40))


@pytest.fixture
def no_model(tmp_path, monkeypatch):
    monkeypatch.setenv("MOTORSKILL_POSE_MODEL", str(tmp_path / "missing.task"))


def filmed(folder, session, scene=SMALL, rate=30):
    render(folder / "clip.mp4", session.time, session.balls, session.body, scene=scene, rate=rate)
    return folder / "clip.mp4"


def test_real_apexes(real_data):
    results = {path.stem: (tracking.track(path), label) for path, label in labelled_clips(real_data).items()}
    matched, found, labelled = sum(mark_apexes(*pair) for pair in results.values())
    assert matched / max(found, labelled) >= 0.95
    for result, _ in results.values():
        assert result.runs[["drops", "balls", "ending"]].to_numpy().tolist() == [[0, 3, "still going"]]
        assert "left_shoulder" in set(result.body["landmark"])
    tennis = results["tennis"][0].throws
    assert tennis["slow_motion"].tolist() == (tennis["apex_time"] > 3.6).tolist()


@pytest.mark.parametrize("change", ["hue-shifted", "darkened"])
def test_an_altered_real_clip(real_data, tmp_path, no_model, change):
    path, label = next(iter(labelled_clips(real_data).items()))
    assert mark_apexes(tracking.track(altered(path, tmp_path, change)), label).tolist() == [20, 20, 20]


@pytest.mark.parametrize(
    ("name", "throws"),
    [("juggling/videos/one_ball_a.mov", 1), ("juggling/videos/one_ball_b.mov", 1), ("pose/jump.mp4", 0)],
)
def test_single_tosses_and_a_jump(real_data, no_model, name, throws):
    result = tracking.track(real_data / name)
    assert len(result.throws) == result.runs["catches"].sum() == throws


@pytest.mark.parametrize(
    ("scene", "ending", "rate"),
    [
        (replace(SMALL, glow=True), "miss", 60),
        (replace(SMALL, shadows=True, balls=MIXED, exposure=1 / 60), "fumble", 24),
        (replace(SMALL, busy=True, bystander=True, shake=0.008, lost_frames=0.1), "miss", 30),
        (replace(SMALL, size=(270, 480), view=(-0.1, 1.6)), "clean", 30),
    ],
    ids=["glow", "shadows and blur", "busy and hand-held", "portrait, balls leave the top"],
)
def test_rendered_beginners(tmp_path, no_model, scene, ending, rate):
    session = simulate_session(catches=[4], endings=[ending], seed=11)
    result = tracking.track(filmed(tmp_path, session, scene, rate))
    (mark,) = mark_runs(result, session).itertuples()
    assert mark.exact
    assert mark.error <= 0.02
    assert (
        result.throws[["ball", "hand"]].to_numpy().tolist()
        == session.throws[["ball", "hand"]].to_numpy().tolist()
    )
    assert "balls alone" in result.notes[0]


def test_hands_below_the_picture_are_said_to_be(tmp_path, no_model):
    session = simulate_session(skill=0.5, catches=[7], endings=["clean"])
    result = tracking.track(filmed(tmp_path, session, replace(SMALL, view=(1.25, 2.3))))
    assert result.runs["catches"].tolist() == [7]
    assert "hands are below the picture" in result.notes[-1]
    assert len(result.doubts) == 3


@pytest.mark.parametrize("jumping", [True, False], ids=["jumping", "pumping the forearms"])
def test_exercise_is_not_juggling(tmp_path, no_model, jumping):
    time = np.arange(0, 5, 1 / 60)
    swing = 0.8 * np.sin(10 * time) * (not jumping)
    lift = np.maximum(0, 2.8 * (time % 1.1) - 4.9 * (time % 1.1) ** 2) * jumping
    person = body.pose({"RElbow": 1.4 + swing, "LElbow": 1.4 - swing}).moved(np.outer(lift, (0, 0, 1)))
    render(tmp_path / "a.mp4", time, np.empty((len(time), 0, 3)), person.points, scene=SMALL, rate=30)
    assert tracking.track(tmp_path / "a.mp4").throws.empty


def test_the_juggler_is_found_beside_a_bystander(real_data, tmp_path):
    session = simulate_session(catches=[5], endings=["clean"])
    scene = Scene(bystander=True)
    result = tracking.track(filmed(tmp_path, session, scene, rate=15))
    shoulder = result.body.query("landmark == 'left_shoulder'")["x"].median()
    assert shoulder == pytest.approx(scene.project(session.body["LShoulder"][0])[0], abs=20)


def test_a_resumed_run_places_the_body_as_a_whole_one_does(real_data, tmp_path, monkeypatch):
    path = filmed(tmp_path, simulate_session(catches=[5], endings=["clean"]), Scene(), rate=15)
    monkeypatch.setattr(detection, "PIECE", 2.5)
    monkeypatch.setenv("MOTORSKILL_CACHE", str(tmp_path / "cache"))
    whole = tracking.detect(path)
    (finished,) = (tmp_path / "cache").rglob("finished")
    _, *later = sorted(finished.parent.glob("piece*"))
    assert later
    for file in (finished, *later):
        file.unlink()
    resumed = tracking.detect(path)
    assert len(whole.query("kind == 'left_wrist' and time > 2.5")) > 3
    # MediaPipe smooths visibility over all that it has seen.
    pd.testing.assert_frame_equal(resumed.drop(columns="strength"), whole.drop(columns="strength"))


@pytest.mark.parametrize("n_frames", [1, 40])
def test_a_blank_video_and_a_broken_model(tmp_path, monkeypatch, n_frames):
    (tmp_path / "model.task").write_bytes(b"not a model")
    monkeypatch.setenv("MOTORSKILL_POSE_MODEL", str(tmp_path / "model.task"))
    video.write_video(
        tmp_path / "a.mp4", [(k / 30, np.zeros((16, 24, 3), np.uint8)) for k in range(n_frames)], rate=30
    )
    result = tracking.track(tmp_path / "a.mp4")
    assert result.throws.empty
    assert "not a MediaPipe pose model" in result.notes[0]


def test_an_interrupted_run_resumes(tmp_path, monkeypatch):
    path = filmed(
        tmp_path, simulate_session(catches=[14], endings=["clean"]), replace(SMALL, shake=0.01), rate=15
    )
    monkeypatch.setattr(detection, "PIECE", 2.5)
    whole, find, calls = tracking.detect(path, pose=False), detection.find_blobs, []

    def interrupted_once(*images):
        calls.append(None)
        if len(calls) == 80:
            raise KeyboardInterrupt
        return find(*images)

    monkeypatch.setenv("MOTORSKILL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(detection, "find_blobs", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        tracking.detect(path, pose=False)
    pd.testing.assert_frame_equal(tracking.detect(path, pose=False), whole)
    tracking.detect(path, pose=False)
    assert len(calls) == whole["frame"].nunique() + 5  # Frames 75 to 79 were in the unfinished piece.

    whole.attrs["format"] += 1
    whole.to_parquet(tmp_path / "detections.parquet")
    with pytest.raises(InputError, match="reads format 1, not 2"):
        tracking.track(tmp_path / "detections.parquet")


def test_the_live_detector_follows_a_throw():
    session = simulate_session(catches=[1], endings=["clean"])
    detector, (throw,) = tracking.BallDetector(), session.throws.itertuples()
    errors = []
    for time, image in film(session.time, session.balls, session.body, scene=Scene(), rate=30, seed=0):
        found = detector(image, time)
        if abs(time - throw.apex_time) < 0.2:
            true = Scene().project(session.balls[np.searchsorted(session.time, time - 1e-9), 0])
            errors.append(np.linalg.norm(found[:2, :2] - true[:2], axis=1).min())
    assert max(errors) < 3


def test_median_image():
    images = np.random.default_rng(0).integers(0, 256, (7, 5, 6, 3), np.uint8)
    np.testing.assert_array_equal(median_image(list(images)), np.median(images, axis=0))
