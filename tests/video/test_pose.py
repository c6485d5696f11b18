import functools
import hashlib
import http.server
import sys
import threading

import numpy as np
import pytest

from motorskill import video
from motorskill.video import pose_model


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A server on this machine that stands in for the model's host. Yields the file that it serves."""
    served = tmp_path / "model.task"
    served.write_bytes(b"model")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as host:
        monkeypatch.setattr(pose_model, "URL", f"http://127.0.0.1:{host.server_port}/model.task")
        monkeypatch.setattr(pose_model, "SHA256", hashlib.sha256(b"model").hexdigest())
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("MOTORSKILL_CACHE", str(tmp_path / "cache"))
        monkeypatch.delenv("MOTORSKILL_POSE_MODEL")
        threading.Thread(target=host.serve_forever, args=[0.01]).start()
        yield served
        host.shutdown()


def test_the_model_is_downloaded_once(server):
    assert video.find_pose_model().read_bytes() == b"model"
    server.unlink()
    assert video.find_pose_model() == video.pose_model_path()


def test_a_wrong_download_is_not_kept(server):
    server.write_bytes(b"a hotel's login page")
    with pytest.raises(video.PoseUnavailable, match="set MOTORSKILL_POSE_MODEL"):
        video.find_pose_model()
    assert not video.pose_model_path().exists()


def test_a_missing_model_or_library_is_explained(tmp_path, monkeypatch):
    monkeypatch.setenv("MOTORSKILL_POSE_MODEL", str(tmp_path / "gone.task"))
    with pytest.raises(video.PoseUnavailable, match=r'"gone\.task", which does not exist'):
        video.find_pose_model()
    monkeypatch.setitem(sys.modules, "mediapipe", None)
    with pytest.raises(video.PoseUnavailable, match="Intel Macs"):
        video.find_pose_model()


def test_a_person_facing_the_camera_has_their_left_on_the_right(real_data, capfd):
    frame = next(video.read_frames(real_data / "juggling" / "videos" / "one_ball_a.mov"))
    with video.pose_finder() as find:
        (pose,) = find(frame.image, 0.0)
        assert find(np.zeros_like(frame.image), 0.0) == []
    place = dict(zip(video.LANDMARKS, pose.pixels, strict=True))
    assert place["right_shoulder"][0] < place["nose"][0] < place["left_shoulder"][0]
    assert place["nose"][1] < place["left_shoulder"][1] < place["left_wrist"][1] < 640
    assert not capfd.readouterr().err
