"""Body pose from MediaPipe."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from motorskill.video.pose_model import VARIABLE, PoseUnavailable, find_pose_model

_PAIRED = [
    "shoulder",
    "elbow",
    "wrist",
    "pinky",
    "index",
    "thumb",
    "hip",
    "knee",
    "ankle",
    "heel",
    "foot_index",
]
LANDMARKS = (
    "nose",
    *(f"{side}_eye{part}" for side in ("left", "right") for part in ("_inner", "", "_outer")),
    *("left_ear", "right_ear", "mouth_left", "mouth_right"),
    *(f"{side}_{part}" for part in _PAIRED for side in ("left", "right")),
)
"""MediaPipe's 33 landmarks, in its order. Left and right are the person's own."""


@dataclass(frozen=True)
class Pose:
    """One person in one frame, a row for each of `LANDMARKS`."""

    pixels: np.ndarray
    """(33, 2): x to the right and y down, from the picture's top left corner."""
    world: np.ndarray
    """(33, 3): estimated metres from between the hips; x right, y down, z away from the camera."""
    visibility: np.ndarray
    """(33,): from 0 to 1. Below about 0.5 the position is a guess."""


@contextmanager
def pose_finder(
    *, people: int = 1, model: Path | None = None
) -> Iterator[Callable[[np.ndarray, float], list[Pose]]]:
    """Yield `find(image, seconds)`, which gives up to `people` poses in a blue-green-red image.

    Give it one video's frames in order, as it follows people from each to the next. Raises
    `PoseUnavailable` where there is no MediaPipe or no model.
    """
    model = model or find_pose_model()
    try:
        import mediapipe as mp

        vision = mp.tasks.vision
        options = vision.PoseLandmarkerOptions(
            base_options=mp.tasks.BaseOptions(model_asset_buffer=model.read_bytes()),
            running_mode=vision.RunningMode.VIDEO,
            num_poses=people,
        )
        with _native_log_hidden():
            landmarker = vision.PoseLandmarker.create_from_options(options)
    except (ImportError, OSError) as error:
        raise PoseUnavailable("pose", f"MediaPipe could not start: {error}") from error
    except (RuntimeError, ValueError) as error:
        problem = f'"{model.name}" is not a MediaPipe pose model. Set {VARIABLE} to one, or unset it.'
        raise PoseUnavailable("pose", problem) from error
    clock = -1

    def find(image: np.ndarray, time: float) -> list[Pose]:
        nonlocal clock
        clock = max(clock + 1, round(time * 1000))  # MediaPipe needs whole, rising milliseconds.
        picture = mp.Image(mp.ImageFormat.SRGB, np.ascontiguousarray(image[..., ::-1]))
        with _native_log_hidden():
            found = landmarker.detect_for_video(picture, clock)
        height, width = image.shape[:2]
        return [
            Pose(
                pixels=np.array([(point.x * width, point.y * height) for point in flat]),
                world=np.array([(point.x, point.y, point.z) for point in solid]),
                visibility=np.array([point.visibility for point in flat]),
            )
            for flat, solid in zip(found.pose_landmarks, found.pose_world_landmarks, strict=True)
        ]

    with landmarker:
        yield find


@contextmanager
def _native_log_hidden() -> Iterator[None]:
    """MediaPipe's C++ code writes start-up chatter straight to the error stream, with no switch."""
    sys.stderr.flush()
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as sink:
            os.dup2(sink.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
