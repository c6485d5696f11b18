"""Read a video frame by frame: upright as the phone was held, and with each frame's true time."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from motorskill.errors import InputError

MAX_PIXELS = 8192 * 8192  # Above 8K video. One larger frame could fill the memory.
SEEK_MARGIN = 2.0  # Seconds. OpenCV seeks by the nominal rate, so it may land late.
UNREADABLE = "This cannot be read as a video. Check that it plays, or save it again as MP4 (H.264)."

# FFmpeg would print its own account of a damaged file beside ours.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")


@dataclass(frozen=True)
class Frame:
    """One picture: `image` is (height, width, 3) in OpenCV's blue, green, red order."""

    index: int
    time: float
    """Seconds from the first frame."""
    image: np.ndarray


@dataclass(frozen=True)
class VideoInfo:
    """What a video's header says. `rate` and `n_frames` are nominal: phones vary their rate."""

    width: int
    height: int
    rate: float
    n_frames: int

    @property
    def duration(self) -> float:
        return self.n_frames / self.rate


def probe(path: Path) -> VideoInfo:
    """The upright size, rate and length of a video."""
    with _opened(path) as capture:
        return _info(capture)


def read_frames(
    path: Path,
    *,
    start: float = 0.0,
    max_rate: float | None = None,
    longest_side: int | None = None,
    seek: bool = False,
) -> Iterator[Frame]:
    """Yield the frames from `start` seconds on, holding one at a time.

    With `max_rate` (Hz), faster video is thinned to about that rate; which frames are kept does not
    depend on `start`. With `longest_side` (pixels), larger frames are shrunk. With `seek`, the frames
    before `start` are jumped over rather than counted: quick, with true times, but `index` is nominal.
    """
    with _opened(path) as capture:
        due = 0.0
        for index, time in _grabbed(capture, path, start - SEEK_MARGIN if seek else 0):
            if time < due:
                continue
            # The slack keeps every second frame of 60 Hz video at 30 Hz, despite jitter.
            due = time + 0.8 / max_rate if max_rate else 0.0
            if time >= start:
                decoded, image = capture.retrieve()
                if decoded:
                    yield Frame(index, time, shrink(image, longest_side) if longest_side else image)


def shrink(image: np.ndarray, longest_side: int) -> np.ndarray:
    """`image` at no more than `longest_side` pixels each way."""
    height, width = image.shape[:2]
    factor = longest_side / max(height, width)
    if factor >= 1:
        return image
    # Exact halving, then one linear step, is several times faster than averaging by any factor.
    while max(image.shape[:2]) >= 2 * longest_side:
        image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(image, (max(1, round(width * factor)), max(1, round(height * factor))))


@contextmanager
def _opened(path: Path) -> Iterator[cv2.VideoCapture]:
    path = Path(path)
    if not path.is_file():
        raise InputError(path, "There is no such file. Check its name and folder.")
    level = cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
    # An absolute path cannot be mistaken for a network address.
    capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
    cv2.utils.logging.setLogLevel(level)
    try:
        if not capture.isOpened():
            raise InputError(path, UNREADABLE)
        info = _info(capture)
        if info.width * info.height > MAX_PIXELS:
            raise InputError(path, f"Its frames are {info.width} × {info.height}. Save it at 8K or less.")
        yield capture
    finally:
        capture.release()


def _info(capture: cv2.VideoCapture) -> VideoInfo:
    rate = capture.get(cv2.CAP_PROP_FPS)
    return VideoInfo(
        width=int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)),
        height=int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT)),
        rate=rate if 0 < rate < math.inf else 30.0,
        n_frames=max(0, int(capture.get(cv2.CAP_PROP_FRAME_COUNT))),
    )


def _grabbed(capture: cv2.VideoCapture, path: Path, jump_to: float) -> Iterator[tuple[int, float]]:
    """Step through the frames, yielding each one's index and a time that starts at zero and always rises."""
    if not capture.grab():
        raise InputError(path, UNREADABLE)
    first, step = capture.get(cv2.CAP_PROP_POS_MSEC), 1 / _info(capture).rate
    index, time = 0, 0.0
    yield index, time
    if jump_to > 0 and capture.set(cv2.CAP_PROP_POS_MSEC, first + 1000 * jump_to):
        index = int(capture.get(cv2.CAP_PROP_POS_FRAMES)) - 1
    while capture.grab():
        stamp = (capture.get(cv2.CAP_PROP_POS_MSEC) - first) / 1000
        index, time = index + 1, stamp if stamp > time else time + step  # Some files leave frames unstamped.
        yield index, time
