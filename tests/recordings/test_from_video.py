import itertools

import numpy as np
import pytest

from motorskill import read_recording, video
from motorskill.errors import InputError


@pytest.fixture
def pose_data(real_data):
    pytest.importorskip("mediapipe")
    return real_data / "pose"


def test_a_clip_becomes_pixels_and_is_searched_once(pose_data, tmp_path, monkeypatch):
    frames = list(itertools.islice(video.read_frames(pose_data / "jump.mp4"), 20))
    video.write_video(tmp_path / "clip.mp4", ((frame.time, frame.image) for frame in frames), rate=30)
    found = read_recording(tmp_path / "clip.mp4")
    height = found.position.sel(axis="y").median("time")
    assert (found.position.shape, found.position.units, found.up) == ((20, 33, 2), "px", "-y")
    assert height.sel(marker="nose") < height.sel(marker="right_shoulder") < height.sel(marker="right_hip")
    np.testing.assert_allclose(found.time, np.arange(20) / 30, atol=0.001)

    monkeypatch.setattr(video, "pose_finder", None)
    solid = read_recording(tmp_path / "clip.mp4", scale=0.004, depth=True, rate=240)
    assert (solid.position.units, solid.time[-1]) == ("m", 19 / 240)
    np.testing.assert_allclose(solid.position[..., :2], found.position * 0.004)
    assert solid.position.sel(axis="z", marker="nose").notnull().any()


def test_a_clip_without_a_person_says_so(pose_data, tmp_path):
    video.write_video(
        tmp_path / "wall.mp4", ((n / 30, np.zeros((64, 64, 3), np.uint8)) for n in range(3)), rate=30
    )
    with pytest.raises(InputError, match="No person was found in its 3 frames"):
        read_recording(tmp_path / "wall.mp4")
