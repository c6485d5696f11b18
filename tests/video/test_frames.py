import av
import numpy as np
import pytest

from motorskill import video
from motorskill.errors import InputError


def numbered(path, times, size=(48, 64)):
    """A video in which frame k has brightness 2k."""
    frames = [(time, np.full((*size, 3), 2 * index, np.uint8)) for index, time in enumerate(times)]
    video.write_video(path, frames, rate=30, quality=10)
    return path


def test_uneven_times_survive_writing_and_reading(tmp_path):
    times = np.cumsum([0, *np.random.default_rng(0).choice([1 / 60, 1 / 30, 0.2], 30)])
    frames = list(video.read_frames(numbered(tmp_path / "動画 a.mp4", times)))
    assert [frame.time for frame in frames] == pytest.approx(times, abs=1e-4)
    assert [frame.image.mean() for frame in frames] == pytest.approx(list(range(0, 62, 2)), abs=4)


def test_output_is_h264_of_even_size(tmp_path):
    with av.open(numbered(tmp_path / "a.mp4", [0, 0.1], size=(49, 65))) as container:
        codec = container.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, codec.height, codec.width) == ("h264", "yuv420p", 48, 64)


@pytest.mark.parametrize(("rate", "step"), [(24, 1), (30, 1), (59.94, 2), (120, 4)])
def test_thinning_keeps_the_same_frames_from_any_start(tmp_path, rate, step):
    path = numbered(tmp_path / "a.mp4", np.arange(40) / rate)
    assert [frame.index for frame in video.read_frames(path, max_rate=30)] == list(range(0, 40, step))
    later = video.read_frames(path, max_rate=30, start=18.5 / rate)
    assert [frame.index for frame in later] == [index for index in range(0, 40, step) if index > 18]


def test_seeking_gives_the_frame_that_counting_does(tmp_path):
    path = numbered(tmp_path / "a.mp4", np.arange(120) / 30)
    frame = next(video.read_frames(path, start=3.49, seek=True))
    assert frame.time == pytest.approx(3.5)
    assert frame.image.mean() == pytest.approx(210, abs=3)


def test_phone_video_is_upright(real_data):
    path = real_data / "juggling" / "videos" / "one_ball_a.mov"
    assert (video.probe(path).width, video.probe(path).height) == (360, 640)
    assert next(video.read_frames(path, longest_side=160)).image.shape == (160, 90, 3)


@pytest.mark.parametrize(
    ("content", "message"), [(None, "no such file"), (b"", "as a video"), (b"x" * 999, "as a video")]
)
def test_what_is_no_video_is_refused_quietly(tmp_path, capfd, content, message):
    if content is not None:
        (tmp_path / "a.mp4").write_bytes(content)
    with pytest.raises(InputError, match=message):
        list(video.read_frames(tmp_path / "a.mp4"))
    assert not capfd.readouterr().err
