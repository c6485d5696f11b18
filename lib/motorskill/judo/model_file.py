"""Models as versioned JSON, which holds numbers only and so is safe to receive from anyone."""

from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from motorskill.errors import InputError, listing
from motorskill.io import atomic
from motorskill.io.files import reading
from motorskill.judo.model import Model, Record
from motorskill.judo.postures import FACTOR_NAMES
from motorskill.judo.throws import GROUPS

FORMAT = 1
MAX_BYTES = 1_000_000  # A model takes about 12,000.
_REMEDY = "Use the model.json beside a judo report."

_Logit = Annotated[float, Field(ge=-1e6, le=1e6)]


class _Header(BaseModel):
    kind: Literal["motorskill judo model"]
    format: int = Field(ge=1)


class _Factor(BaseModel):
    weights: list[_Logit]
    mean: float = Field(ge=0, le=1)
    support: int = Field(ge=0, lt=2**31)


class _Stored(_Header):
    model_config = ConfigDict(allow_inf_nan=False)

    record: Record
    groups: list[str] = Field(min_length=2)
    temperature: float = Field(ge=0.01)
    intercepts: list[_Logit]
    factors: dict[str, _Factor]

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if len(set(self.groups) & set(GROUPS)) < len(self.groups):
            raise ValueError(f"groups must be different ones of {listing(GROUPS)}")
        if odd := sorted(self.factors.keys() ^ set(FACTOR_NAMES)):
            raise ValueError(f"these factors are missing or not known: {listing(odd)}")
        lists = [self.intercepts, *(factor.weights for factor in self.factors.values())]
        if any(len(numbers) != len(self.groups) for numbers in lists):
            raise ValueError("intercepts and each factor's weights must have one number for each group")
        return self


def save_model(model: Model, path: str | Path) -> None:
    """Write `model` as JSON."""
    factors = zip(FACTOR_NAMES, model.weights.tolist(), model.means, model.support.tolist(), strict=True)
    stored = _Stored(
        kind="motorskill judo model",
        format=FORMAT,
        record=model.record,
        groups=list(model.groups),
        temperature=model.temperature,
        intercepts=model.intercepts.tolist(),
        factors={name: _Factor(weights=row, mean=mean, support=seen) for name, row, mean, seen in factors},
    )
    atomic.write(Path(path), stored.model_dump_json(indent=1) + "\n")


def load_model(path: str | Path) -> Model:
    """Read a model that `save_model` wrote, checking every part of it."""
    path = Path(path)
    with reading(path):
        if path.stat().st_size > MAX_BYTES:
            raise InputError(path, f"It is far too large to be a judo model. {_REMEDY}")
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    try:
        version = _Header.model_validate_json(text).format
    except ValidationError:
        raise InputError(path, f"It is not a judo model, or it is cut short. {_REMEDY}") from None
    if version > FORMAT:
        raise InputError(path, f"This release reads format {FORMAT}, not {version}. Upgrade motorskill.")
    try:
        stored = _Stored.model_validate_json(text)
    except ValidationError as error:
        places = [(".".join(map(str, each["loc"])) or "model", each["msg"]) for each in error.errors()]
        problems = [f"{place}: {text.removeprefix('Value error, ')}. {_REMEDY}" for place, text in places]
        raise InputError(path, problems) from None
    factors = [stored.factors[name] for name in FACTOR_NAMES]
    return Model(
        groups=tuple(stored.groups),
        weights=np.array([factor.weights for factor in factors]),
        intercepts=np.array(stored.intercepts),
        temperature=stored.temperature,
        means=np.array([factor.mean for factor in factors]),
        support=np.array([factor.support for factor in factors]),
        record=stored.record,
    )
