"""What the settings of every study share: loading a study file and explaining its mistakes."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PrivateAttr,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_core import ErrorDetails

from motorskill.errors import InputError, did_you_mean
from motorskill.io.study_file import read_study_file

FORMAT = 1


def _beside_study(value: Any, info: ValidationInfo) -> Any:
    if not isinstance(value, str | Path):
        return value
    folder = (info.context or {}).get("folder", Path())
    return folder / Path(str(value).replace("\\", "/")).expanduser()


def _as_list(value: Any) -> Any:
    return [name.strip() for name in value.split(",")] if isinstance(value, str) else value


StudyPath = Annotated[Path, BeforeValidator(_beside_study)]
"""A path relative to the study file, with either kind of slash."""

Names = Annotated[list[str], BeforeValidator(_as_list)]
"""A list of names, whose brackets may be left out."""


class StudySettings(BaseModel):
    """The keys that any study file may hold."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True
    )

    format: int = Field(default=FORMAT, ge=1)
    title: str | None = None
    seed: int = Field(default=0, ge=0, lt=2**32)
    simulated: bool = False
    _study: Path | None = PrivateAttr(default=None)

    @field_validator("format")
    @classmethod
    def _known_format(cls, value: int) -> int:
        if value > FORMAT:
            raise ValueError(f"this release reads format {FORMAT}, not {value}. Upgrade motorskill.")
        return value

    @classmethod
    def load(
        cls,
        study: str | Path | None = None,
        overrides: Mapping[str, Any] | None = None,
        *,
        ignore: Collection[str] = (),
        folder: Path = Path(),
    ) -> Self:
        """Check a study file, with `overrides` counting as if they were written in it.

        Overrides that are None are left out, and so are the file's keys in `ignore`.
        With no study file, paths are relative to `folder`.
        """
        path = None if study is None else Path(study)
        values = study_keys(path, ignore=ignore) if path else {}
        values.pop("notebook", None)
        values |= {key: value for key, value in (overrides or {}).items() if value is not None}
        try:
            settings = cls.model_validate(values, context={"folder": path.parent if path else folder})
        except ValidationError as error:
            raise InputError(path or "parameters", _problems(cls, values, error)) from None
        settings._study = path
        return settings

    @classmethod
    def path_keys(cls) -> set[str]:
        """The keys that name files."""
        return {key for key, field in cls.model_fields.items() if "Path" in str(field.annotation)}

    @property
    def study_file(self) -> Path | None:
        """The file that these settings came from, if any."""
        return self._study

    @property
    def source(self) -> str:
        """What to call these settings in a message."""
        return self._study.name if self._study else "parameters"

    def input_files(self) -> list[Path]:
        """Every file, other than the study file, that the results depend on."""
        return [value for _, value in self if isinstance(value, Path)]

    def participants(self) -> list[str]:
        """The people who can each have a report of their own, through the key `participant`."""
        return []


def study_keys(path: Path, *, ignore: Collection[str] = ()) -> dict[str, Any]:
    """A study file's values under keys in lower case, with underscores for spaces and hyphens."""
    values: dict[str, Any] = {}
    for written, value in read_study_file(path).items():
        key = written.casefold().replace(" ", "_").replace("-", "_")
        if key in values:
            raise InputError(path, f'"{written}" is given twice. Keep one.')
        if written not in ignore:
            values[key] = value
    return values


def _problems(model: type[BaseModel], values: Mapping[str, Any], error: ValidationError) -> Iterator[str]:
    by_key: dict[object, list[ErrorDetails]] = {}
    for detail in error.errors():
        by_key.setdefault(detail["loc"][:1], []).append(detail)
    for details in by_key.values():
        # A key with several forms fails once for each. Our own checks know which form was meant.
        ours = [detail for detail in details if detail["type"] in {"value_error", "extra_forbidden"}]
        yield from (_problem(model, values, detail) for detail in ours or details)


def _problem(model: type[BaseModel], values: Mapping[str, Any], detail: ErrorDetails) -> str:
    steps = detail["loc"]
    place = _place(values, steps)
    if detail["type"] == "extra_forbidden":
        keys = model.model_fields if len(steps) == 1 else _nested_keys(model)
        return f"{place} is not a setting. {did_you_mean(str(steps[-1]), [*keys, 'notebook'])}"
    if detail["type"] == "missing":
        return f"{place or steps[-1]}: add " + (f'"{steps[-1]}".' if place else "this key; it is required.")
    if detail["type"] == "value_error":
        message = detail["msg"].removeprefix("Value error, ")
        return f"{place}: {message}" if place else message
    wanted = detail["msg"].split(", unable to")[0].replace("Input", "It").replace("a valid", "a")
    wanted = wanted.replace("a integer", "a whole number").replace("a string", "text")
    received = f'"{detail["input"]}"' if isinstance(detail["input"], str) else detail["input"]
    return f"{place}: got {received}. {wanted}."


def _place(values: Any, steps: tuple[int | str, ...]) -> str:
    """The keys that lead to a value, without the names that pydantic gives to a union's forms."""
    keys = []
    for step in steps:
        if isinstance(values, Mapping) and step in values:
            keys.append(str(step))
            values = values[step]
    return ".".join(keys)


def _nested_keys(model: type[BaseModel]) -> list[str]:
    parts = model.model_json_schema().get("$defs", {}).values()
    return [key for part in parts for key in part.get("properties", {})]
