"""How a study file describes an event, a window and a joint angle."""

from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    PositiveFloat,
    Tag,
    model_validator,
)

from motorskill.settings import Names, StudySettings

Point = Annotated[Names, Field(min_length=1)]
"""A marker, or several whose midpoint is meant."""


class Rule(BaseModel):
    """An event found in the motion: markers that part or rise, or a channel that passes a level."""

    model_config = StudySettings.model_config

    separate: Names = []
    rise: Names = []
    cross: str | None = None
    by: PositiveFloat | None = None
    above: float | None = None
    below: float | None = None
    # Longer than marker noise stays past a threshold, and shorter than any jump or throw.
    lasts: float = Field(default=0.05, ge=0)
    first: bool = False

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        levels = (self.above is not None) + (self.below is not None)
        if sum(map(bool, (self.separate, self.rise, self.cross))) != 1:
            raise ValueError("a rule has one of separate, rise or cross, as in {rise: [Toe], by: 0.01}.")
        if self.separate and (len(self.separate) != 2 or len(set(self.separate)) != 2):
            raise ValueError("separate takes two markers, as in {separate: [Ring, Thumb], by: 0.01}.")
        if self.cross and (levels != 1 or self.by):
            raise ValueError("cross takes either above or below, as in {cross: ForceZ, below: 20}.")
        if not self.cross and levels:
            raise ValueError("above and below go with cross. Give the distance in metres, as in by: 0.01.")
        return self


Event = Annotated[
    Annotated[str, Tag("a name")] | Annotated[Rule, Tag("a rule")],
    Discriminator(lambda value: "a rule" if isinstance(value, dict | Rule) else "a name"),
]
"""A rule, or the name of a column of seconds or of an event in the file."""


def _two_events(value: Any) -> Any:
    if isinstance(value, list | tuple) and len(value) != 2:
        raise ValueError("give seconds, as in 0.5, or two events, as in [start, release].")
    return value


Window = Annotated[
    Annotated[PositiveFloat, Tag("seconds")] | Annotated[tuple[Event, Event], Tag("two events")],
    Discriminator(lambda value: "two events" if isinstance(value, list | tuple) else "seconds"),
    BeforeValidator(_two_events),
]


class Angle(BaseModel):
    """A joint angle: between three points, in the sagittal plane, or from one cluster to another."""

    model_config = StudySettings.model_config | ConfigDict(populate_by_name=True)

    between: list[Point] = []
    sagittal: list[Point] = []
    across: list[Point] = []
    proximal: list[Point] = Field(default=[], alias="from")
    distal: list[Point] = Field(default=[], alias="to")

    @model_validator(mode="before")
    @classmethod
    def _bare_list(cls, value: Any) -> Any:
        if isinstance(value, str):
            value = [name.strip() for name in value.split(",")]
        return {"between": value} if isinstance(value, list | tuple) else value

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        forms = [(3, 0, 0, 0, 0), (0, 0, 0, 3, 3), *((0, n, k, 0, 0) for n in (2, 3, 4) for k in (0, 2))]
        if tuple(len(points) for _, points in self) not in forms:
            raise ValueError(
                "write three markers, as in [Shoulder, Elbow, Wrist]; or {sagittal: [two to four markers]}; "
                "or {from: [three markers], to: [three markers]}."
            )
        for _, points in self:
            if len({tuple(point) for point in points}) < len(points):
                raise ValueError("it names one marker twice. An angle needs different points.")
        return self

    @property
    def markers(self) -> list[str]:
        """Every marker that the angle needs."""
        return list(dict.fromkeys(name for _, points in self for point in points for name in point))
