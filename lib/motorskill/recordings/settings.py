"""The keys that the motion studies share: which trials, which moment, and which parts of the body."""

# ruff: noqa: RUF012 (pydantic copies each default)

import contextlib
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, PositiveFloat, field_validator, model_validator

from motorskill.errors import InputError, did_you_mean
from motorskill.recordings.rules import Angle, Event, Rule, Window
from motorskill.settings import Names, StudyPath, StudySettings

Lowered = BeforeValidator(lambda value: value.casefold().lstrip("+") if isinstance(value, str) else value)


class MotionSettings(StudySettings):
    """What `load_trials` needs. `docs/your-data.md` explains each key."""

    PAPER: ClassVar[Literal["relevance", "modules"]] = "relevance"
    """Whose filter and release rule `protocol: paper` follows."""

    # The trial table and its columns.
    trials: StudyPath
    outcomes: Names = Field(min_length=1)
    target: dict[str, Annotated[float | str, Field(union_mode="left_to_right")]] = {}
    condition: Names = []
    exclude: Names = []
    participant: str | None = None

    # The stretch of each recording.
    event: Event | None = None
    window: Window = 0.5
    frames: int | None = Field(default=None, ge=2, le=10_000)
    max_gap: float = Field(default=0.05, ge=0, le=1)

    # What is measured in it.
    markers: Names | None = None
    channels: Names = []
    angles: dict[str, Angle] = {}
    origin: str | None = None
    heights: dict[str, Annotated[Names, Field(min_length=1)]] = {}

    # The lab's axes, and left-handers.
    up: Annotated[Literal["x", "y", "z", "-x", "-y", "-z"], Lowered] | None = None
    lateral: Annotated[Literal["x", "y", "z"], Lowered] | None = None
    side: str | None = None
    mirror: Names | None = None

    protocol: Annotated[Literal["default", "paper"], Lowered] = "default"
    filter: Annotated[Literal["fir", "butterworth", "none"], Lowered] | None = None

    # For files that leave something unsaid.
    stream: str | None = None
    rate: PositiveFloat | None = None
    unit: Annotated[Literal["mm", "cm", "m"], Lowered] | None = None
    scale: PositiveFloat | None = None
    likelihood: float | None = Field(default=None, ge=0, le=1)
    depth: bool = False
    variable: str | None = None
    axes: Names = []
    names: Names | None = None

    @field_validator("outcomes", "markers", "channels", "condition", "exclude")
    @classmethod
    def _named_once(cls, names: list[str] | None) -> list[str] | None:
        for index, name in enumerate(names or []):
            if name.casefold() in map(str.casefold, (names or [])[:index]):
                raise ValueError(f'"{name}" is named twice. Keep one.')
        return names

    @field_validator("target", "heights")
    @classmethod
    def _of_outcomes(cls, values: dict[str, Any], info: Any) -> dict[str, Any]:
        """Spell the keys as `outcomes` does."""
        outcomes = {name.casefold(): name for name in info.data.get("outcomes", values)}
        for name in values:
            if name.casefold() not in outcomes:
                raise ValueError(f'"{name}" is not in outcomes. {did_you_mean(name, outcomes.values())}')
        return {outcomes[name.casefold()]: value for name, value in values.items()}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if isinstance(self.window, tuple) and self.event not in (None, self.window[1]):
            raise ValueError("event: a window of two events ends at the second. Leave event out.")
        if self.event is None and not isinstance(self.window, tuple) and not self.axes:
            raise ValueError(
                "event: add the moment at which the window ends: a column of seconds, an event in the "
                "file, or a rule such as {separate: [Ring, Thumb], by: 0.01}."
            )
        if self.markers == [] and not self.channels and not self.angles:
            raise ValueError("markers: there is nothing to analyse. Name markers, channels or angles.")
        if self.filter not in (None, "none") and self.protocol != "paper":
            raise ValueError("filter: these filters look ahead in time, so they need protocol: paper.")
        if self.up and self.up[-1] == self.lateral:
            raise ValueError(f"lateral: {self.lateral} is the vertical axis. Name the left-to-right one.")
        return self

    @property
    def start(self) -> str | Rule | None:
        """The event that opens a time-normalized window; None for a window of fixed length."""
        return self.window[0] if isinstance(self.window, tuple) else None

    @property
    def end(self) -> str | Rule:
        """The event that closes the window. Trials that come cut, as arrays, end at their last frame."""
        return self.window[1] if isinstance(self.window, tuple) else self.event or "end"

    @property
    def length(self) -> float | None:
        """The window in seconds; None between two events, or where arrays are taken whole."""
        whole = self.event is None and "window" not in self.model_fields_set
        return None if whole or isinstance(self.window, tuple) else self.window

    @property
    def markers_by_key(self) -> dict[str, list[str]]:
        """The markers that each key needs in the window."""
        angles = {f"angles.{name}": angle.markers for name, angle in self.angles.items()}
        return {"markers": self.markers or [], "origin": [self.origin] if self.origin else [], **angles}

    @property
    def named_markers(self) -> list[str]:
        """All of those, each once."""
        return list(dict.fromkeys(name for names in self.markers_by_key.values() for name in names))

    @property
    def smoothing(self) -> str:
        """The filter in force: none, but for the published protocol."""
        published = {"relevance": "fir", "modules": "butterworth"}[self.PAPER]
        return (self.filter or published) if self.protocol == "paper" else "none"

    def input_files(self) -> list[Path]:
        """The trial table and the recordings it names."""
        from motorskill.recordings.plan import named_files

        with contextlib.suppress(InputError):  # `load_trials` reports it, with all other problems.
            return [*super().input_files(), *named_files(self)]
        return super().input_files()

    def participants(self) -> list[str]:
        """The participants of the trial table, in order of appearance."""
        from motorskill.recordings.plan import named_participants

        return named_participants(self)
