"""Find MediaPipe's pose model: the user's own copy, or one fetched once and checked."""

import importlib.util
import os
from pathlib import Path

from motorskill import cache
from motorskill.errors import InputError

URL = (
    "https://storage.googleapis.com/mediapipe-models/pose_landmarker/"
    "pose_landmarker_full/float16/1/pose_landmarker_full.task"
)
SHA256 = "5134a3aad27a58b93da0088d431f366da362b44e3ccfbe3462b3827a839011b1"
VARIABLE = "MOTORSKILL_POSE_MODEL"
PATIENCE = 4.0  # Seconds of silence from the server before a machine is taken to be offline.


class PoseUnavailable(InputError):
    """Body pose cannot be had on this machine. Work that can do without it catches this."""


def find_pose_model() -> Path:
    """The file named by `MOTORSKILL_POSE_MODEL`, or else the standard model, downloaded if new."""
    if importlib.util.find_spec("mediapipe") is None:
        raise PoseUnavailable(
            "pose",
            "MediaPipe is not installed. It has no build for Intel Macs or Linux on Arm; "
            "elsewhere, run: pip install mediapipe==0.10.32",
        )
    path = pose_model_path()
    if not os.environ.get(VARIABLE):
        _download(path)
    elif not path.is_file():
        raise PoseUnavailable("pose", f'{VARIABLE} names "{path.name}", which does not exist.')
    return path


def pose_model_path() -> Path:
    """Where the model is, or would be. Nothing is fetched."""
    named = os.environ.get(VARIABLE)
    return Path(named).expanduser() if named else cache.directory() / "models" / "pose_landmarker_full.task"


def _download(path: Path) -> None:
    import pooch

    try:
        pooch.retrieve(URL, SHA256, path.name, path.parent, downloader=pooch.HTTPDownloader(timeout=PATIENCE))
    except (OSError, ValueError) as error:  # pooch raises ValueError for a wrong checksum.
        raise PoseUnavailable(
            "pose", f"The pose model could not be downloaded. Save {URL} and set {VARIABLE} to its path."
        ) from error
