"""The keys of a juggling study file."""

import contextlib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from motorskill.errors import InputError
from motorskill.settings import StudyPath, StudySettings


def _as_days(value: Any) -> Any:
    return (
        value.replace(",", " ").split()
        if isinstance(value, str)
        else [value]
        if isinstance(value, int)
        else value
    )


def _lowered(value: Any) -> Any:
    return value.casefold() if isinstance(value, str) else value


class Streams(BaseModel):
    """The streams of an XDF file, each by name or type. One that is left out is known by its content."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    markers: str | None = None
    shutter: str | None = None
    frames: str | None = None
    balls: str | None = None


class Markers(BaseModel):
    """The four markers' names, where they are not such as "LWrist" or "right_shoulder"."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    left_wrist: str | None = None
    right_wrist: str | None = None
    left_shoulder: str | None = None
    right_shoulder: str | None = None


class Settings(StudySettings):
    """A study of learning to juggle, from `sessions` of recordings, a table of `days`, or both."""

    sessions: StudyPath | None = None
    days: StudyPath | None = None
    test_days: Annotated[list[int], BeforeValidator(_as_days)] | None = None
    best_trials: int = Field(default=10, ge=1)
    min_windows: int | None = Field(default=None, ge=1)
    min_catches: int = Field(default=8, ge=4)  # Three points always lie in a plane.
    pose: bool = True
    annotations: StudyPath | None = None
    streams: Streams = Streams()
    markers: Markers = Markers()
    up: Annotated[Literal["x", "y", "z", "-x", "-y", "-z"], BeforeValidator(_lowered)] | None = None
    unit: Annotated[Literal["m", "cm", "mm"], BeforeValidator(_lowered)] | None = None
    closed: float = Field(default=0.5, gt=0, le=2)

    @model_validator(mode="after")
    def _has_data(self) -> Self:
        if not (self.sessions or self.days):
            raise ValueError('Add "sessions", a table of recordings, or "days", a table of indices.')
        if self.annotations and not self.sessions:
            raise ValueError('annotations: they correct recordings, so "sessions" is needed too.')
        return self

    def input_files(self) -> list[Path]:
        files = super().input_files()
        if self.sessions:
            from motorskill.juggling.sessions import read_sessions

            with contextlib.suppress(InputError):  # The run itself will report it.
                files += [file for session in read_sessions(self.sessions) for file in session.input_files()]
        return list(dict.fromkeys(files))
