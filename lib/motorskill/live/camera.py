"""Frames as they happen: from a camera, or from a video played at its own speed."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np

from motorskill import video
from motorskill.errors import InputError
from motorskill.live import lsl

Frames = Iterator[tuple[float, np.ndarray]]  # The time on the LSL clock, and a blue-green-red image.
WANTED_RATE = 60
MAX_BACKLOG = 0.05  # Seconds. A camera does not wait for a slow reader, so neither does a replay.


@contextmanager
def camera(number: int) -> Iterator[Frames]:
    """The frames of camera `number`, each stamped when it arrives."""
    capture = cv2.VideoCapture(number)
    try:
        if not capture.isOpened():
            raise InputError(
                f"camera {number}", "It cannot be opened. Check its cable, and that no program is using it."
            )
        capture.set(cv2.CAP_PROP_FPS, WANTED_RATE)
        capture.set(cv2.CAP_PROP_BUFFERSIZE, 1)
        yield _captured(capture, number)
    finally:
        capture.release()


def _captured(capture: cv2.VideoCapture, number: int) -> Frames:
    while True:
        delivered, image = capture.read()
        if not delivered:
            raise lsl.StreamLost(f"camera {number}", "It stopped sending pictures. Check its cable.")
        yield lsl.clock(), image


def replay(path: Path) -> Frames:
    """The frames of a video, each at its due time counted from the first."""
    video.probe(path)  # Refuses a bad file now, and not at the first frame.
    return _paced(path)


def _paced(path: Path) -> Frames:
    start = None
    for frame in video.read_frames(path):
        start = start or lsl.clock()
        early = start + frame.time - lsl.clock()
        if early > -MAX_BACKLOG:
            time.sleep(max(early, 0))
            yield start + frame.time, frame.image
