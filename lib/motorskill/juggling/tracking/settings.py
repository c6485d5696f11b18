"""The settings of a clip's report, and the files that it depends on."""

from pathlib import Path

from pydantic import Field

from motorskill import video as videos
from motorskill.settings import Names, StudyPath, StudySettings

MAX_BALLS = 14  # The most that anyone has thrown and caught.


class Settings(StudySettings):
    """Only `video` is needed. It may also name a file of ball tracks."""

    video: StudyPath
    balls: int | None = Field(default=None, ge=1, le=MAX_BALLS)
    annotate: bool = False
    rate: float | None = Field(default=None, ge=5, le=10_000)
    markers: Names = Field(default_factory=list)

    def input_files(self) -> list[Path]:
        return input_files(self.video)


def is_video(path: Path) -> bool:
    return path.suffix.lower() in videos.SUFFIXES


def corrections_path(path: Path | str) -> Path:
    """Where a user's corrections to a clip are looked for: `clip.mp4.corrections.csv`, beside it."""
    return Path(f"{path}.corrections.csv")


def input_files(path: Path) -> list[Path]:
    """Every file that the tracking of a clip depends on, whether or not it exists."""
    return [path, corrections_path(path), *([videos.pose_model_path()] if is_video(path) else [])]
