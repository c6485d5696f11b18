"""Times, features and scores in words."""

import xarray as xr

from motorskill.recordings.trials import ANGLES, MARKERS
from motorskill.relevance.design import Design
from motorskill.relevance.group import Group
from motorskill.report.words import fixed, number, p_value, percent


def normalized(design: Design) -> bool:
    """Whether time runs in percent between two events."""
    return design.data.motion["time"].attrs["units"] == "%"


def event(design: Design) -> str:
    """What to call the end of the window: what its rule detects, or its own name if that reads as a word."""
    end = design.settings.end
    if not isinstance(end, str):
        return "release" if end.separate else "lift-off" if end.rise else "the event"
    return end if end.isalpha() and end.casefold() not in {"event", "end", "time"} else "the event"


def time_scale(design: Design) -> tuple[float, str]:
    """The factor that turns the trials' time into the unit to show it in, and that unit."""
    if normalized(design):
        return 1, "%"
    return (1000, "ms") if design.bins["bin_start"].iloc[0] >= -2 else (1, "s")


def _edges(design: Design, bin: int) -> tuple[float, float, str]:
    factor, unit = time_scale(design)
    start, end = factor * design.bins.loc[bin]
    digits = 0 if unit != "s" and end - start >= 2 else 2
    return round(start, digits), round(end, digits), unit if unit == "%" else f" {unit}"


def span(design: Design, bin: int) -> str:
    """A bin's times, for a table or a title: "−167 to −125 ms"."""
    start, end, unit = _edges(design, bin)
    return f"{number(start, 4)} to {number(end, 4)}{unit}"


def moment(design: Design, bin: int) -> str:
    """A bin's times, for a sentence: "167 to 125 ms before release"."""
    start, end, unit = _edges(design, bin)
    if normalized(design):
        return f"from {start:g}% to {end:g}% of the movement"
    if end == 0:
        return f"in the last {-start:g}{unit} before {event(design)}"
    return f"{-start:g} to {-end:g}{unit} before {event(design)}"


def part(marker: str, quantity: str) -> str:
    """A marker, channel or angle by name. An angle says that it is one, as it may be named like a marker."""
    return f"{marker} angle" if quantity in ANGLES and "angle" not in marker.casefold() else marker


def label(feature: xr.Dataset | xr.DataArray) -> str:
    """A feature's short name: "Thumb, x velocity"."""
    marker, axis, quantity = (feature[name].item() for name in ("marker", "axis", "quantity"))
    kind = quantity if quantity in MARKERS else "" if quantity in ("angle", "signal") else "rate"
    return ", ".join(filter(None, [part(marker, quantity), f"{axis} {kind}".strip()]))


def action(design: Design, feature: xr.Dataset) -> str:
    """The change in a feature that goes with a larger outcome: "Thumb moves more towards +x"."""
    marker, axis, quantity, sign = (feature[name].item() for name in ("marker", "axis", "quantity", "link"))
    if quantity not in MARKERS:
        name = f"the {part(marker, quantity)}" if quantity in ANGLES else marker
        name += f" ({axis})" if axis else ""
        subject = name if quantity in ("angle", "signal") else f"the rate of change of {name}"
        return f"{subject} is {'higher' if sign > 0 else 'lower'}"
    up = design.data.up or ""
    relative = f", relative to {design.settings.origin}" if design.settings.origin else ""
    if up.endswith(axis):
        rises = (sign > 0) != up.startswith("-")
        ways = {
            "position": ("is lower", "is higher"),
            "velocity": ("moves more downwards", "moves more upwards"),
        }
        return f"{marker} {ways[quantity][int(rises)]}{relative}"
    verb = "is further" if quantity == "position" else "moves more"
    return f"{marker} {verb} towards {'+' if sign > 0 else '−'}{axis}{relative}"


def effect(design: Design, outcome: str) -> str:
    return f"{outcome} is {'more often yes' if outcome in design.data.binary else 'larger'}"


def brief_score(group: Group, outcome: str) -> str:
    """The best bin's score as one number."""
    best = group.at(outcome)
    return (
        f"AUC = {fixed(best['auc'])}" if outcome in group.design.data.binary else f"R² = {fixed(best['r2'])}"
    )


def score(group: Group, outcome: str) -> str:
    """The best bin's score. A yes/no outcome leads with how well yes is told from no."""
    best = group.at(outcome)
    r2 = f"held-out R² = {fixed(best['r2'])}"
    if outcome not in group.design.data.binary:
        return r2
    calls = (
        f"{percent(best['accuracy'])} of trials called right against a base rate of "
        f"{percent(best['base_rate'])}"
    )
    return f"AUC = {fixed(best['auc'])}, {calls}, {r2}"


def evidence(group: Group, outcome: str) -> str:
    """What the best bin's test found."""
    best = group.at(outcome)
    if group.wilcoxon:
        return f"Wilcoxon {p_value(best['p'])}, uncorrected"
    return f"{fixed(best['r2_beyond_drift'])} beyond drift, {p_value(best['p'])}"
