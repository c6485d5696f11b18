"""The keys of a relevance study."""

from pathlib import Path

from pydantic import Field

from motorskill import recordings
from motorskill.recordings.settings import MotionSettings
from motorskill.relevance.checks.names import Checks

STARTER_KEYS = """\
# bins: 12                  # the window is cut into this many parts, each with its own model
# checks: [learning_curve]  # slower sections: methods, radial, angles, learning_curve, or all
"""


class Settings(MotionSettings):
    """A motion study's keys, and those that `docs/relevance.md` explains."""

    bins: int | None = Field(default=None, ge=1, le=500)
    folds: int = Field(default=10, ge=2, le=100)
    permutations: int = Field(default=999, ge=19, le=20_000)  # With fewer, p could not reach 0.05.
    checks: Checks = ()
    hit_radius: float | None = Field(default=None, gt=0)


def starter(folder: Path) -> dict[str, str | bytes]:
    """A commented study file and a trial table to fill in, for the recordings in `folder`."""
    return recordings.starter_files(folder, "relevance", extra=STARTER_KEYS)
