"""The keys of a judo study file."""

from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field

from motorskill.settings import StudyPath, StudySettings


def _one_or_more(value: object) -> object:
    return [value] if isinstance(value, str | Path) else value


class Settings(StudySettings):
    """Which scenes to analyse, and how. `penalty` is 1 / C in scikit-learn's terms."""

    scenes: Annotated[list[StudyPath], BeforeValidator(_one_or_more), Field(min_length=1)]
    mirror: bool = False
    penalty: float = Field(default=1.0, ge=1e-4, le=1e6)

    def input_files(self) -> list[Path]:
        return list(self.scenes)
