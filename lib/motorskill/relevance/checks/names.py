"""The slow comparisons that a study file can switch on with `checks`."""

from typing import Annotated, Any

from pydantic import BeforeValidator

from motorskill.errors import did_you_mean

SLOW = ("methods", "radial", "angles", "learning_curve")


def _known(value: Any) -> tuple[str, ...]:
    """Names in any case and order, or "all" or "none", as the matching part of `SLOW`."""
    written = value if isinstance(value, list | tuple | set) else str(value).split(",")
    names = {str(name).strip().casefold().replace(" ", "_").replace("-", "_") for name in written}
    if unknown := sorted(names - {*SLOW, "all", "none", ""}):
        options = [*SLOW, "all", "none"]
        raise ValueError(
            " ".join(f'"{name}" is not a check. {did_you_mean(name, options)}' for name in unknown)
        )
    return tuple(name for name in SLOW if name in names or "all" in names)


Checks = Annotated[tuple[str, ...], BeforeValidator(_known)]
