"""The settings of a clip's report, and the files that it depends on."""

from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from motorskill import video as videos
from motorskill.settings import Names, StudyPath, StudySettings

MAX_BALLS = 14  # The most that anyone has thrown and caught.


class Settings(StudySettings):
    """Only `video` is needed. It may also name a file of ball tracks."""

    video: StudyPath
    balls: int | None = Field(default=None, ge=1, le=MAX_BALLS)
    annotate: bool = False
    pose: bool = True
    rate: float | None = Field(default=None, ge=5, le=10_000)
    markers: Names = Field(default_factory=list)

    @model_validator(mode="after")
    def _has_pictures(self) -> Self:
        if self.annotate and not is_video(self.video):
            raise ValueError(f"annotate needs a video, and {self.video.name} is not one. Leave it out.")
        return self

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
