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
    if named := os.environ.get(VARIABLE):
        path = Path(named).expanduser()
        if not path.is_file():
            raise PoseUnavailable("pose", f'{VARIABLE} names "{path.name}", which does not exist.')
        return path
    return _download()


def _download() -> Path:
    import pooch

    try:
        fetch = pooch.HTTPDownloader(timeout=PATIENCE)
        folder = cache.directory() / "models"
        return Path(pooch.retrieve(URL, SHA256, "pose_landmarker_full.task", folder, downloader=fetch))
    except (OSError, ValueError) as error:  # pooch raises ValueError for a wrong checksum.
        raise PoseUnavailable(
            "pose", f"The pose model could not be downloaded. Save {URL} and set {VARIABLE} to its path."
        ) from error
