"""The keys of a modules study."""

from pathlib import Path
from typing import ClassVar, Literal, Self

from pydantic import Field, model_validator

from motorskill import recordings
from motorskill.recordings.settings import MotionSettings

STARTER_KEYS = """\
# perturbation: offset      # a column of numbers: what was added to the result or its feedback in each trial
# n_modules: 2              # how many modules are drawn, and compared between conditions
# parabola: Back            # for jumps: the marker whose flight gives a baseline for the height
"""


class Settings(MotionSettings):
    """A motion study's keys, and those that `docs/modules.md` explains."""

    PAPER: ClassVar[Literal["relevance", "modules"]] = "modules"

    perturbation: str | None = None
    n_modules: int = Field(default=2, ge=1, le=6)
    resamples: int = Field(default=200, ge=40, le=2000)  # With fewer, a 95% interval has no ends.
    parabola: str | None = None

    @model_validator(mode="after")
    def _parabola_in_seconds(self) -> Self:
        if self.parabola and self.start is not None:
            raise ValueError(
                "parabola: it needs a window in seconds that ends at take-off, as in window: 0.5."
            )
        return self

    @property
    def analysed_markers(self) -> list[str] | None:
        """The markers that are analysed. Unless named: none beside angles or channels, else all (None)."""
        return [] if self.markers is None and (self.angles or self.channels) else self.markers


def starter(folder: Path) -> dict[str, str | bytes]:
    """A commented study file and a trial table to fill in, for the recordings in `folder`."""
    return recordings.starter_files(folder, "modules", extra=STARTER_KEYS)
