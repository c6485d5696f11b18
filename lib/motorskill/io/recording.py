"""One recording as plain arrays: what every reader returns, and its labelled form."""

from __future__ import annotations

import functools
import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import numpy as np

from motorskill.io.cells import fold
from motorskill.io.names import distinct

if TYPE_CHECKING:
    import xarray as xr

Kind = Literal["measured", "unlabeled", "rigid body", "virtual", "not a position"]
AXES = ("x", "y", "z")
UNKNOWN_UNIT = "a.u."


def _empty() -> np.ndarray:
    return np.empty(0)


@dataclass(frozen=True)
class Recording:
    """Markers, channels and events on the file's own clock and axes. Gaps are NaN.

    `time` rises strictly, and jumps where the file lacks frames. Where the file has no clock,
    `rate` is NaN and `time` counts frames. Parts that are left out become empty, and a name that
    repeats is numbered.
    """

    time: np.ndarray  # (frames,) seconds
    rate: float  # Nominal, in Hz.
    markers: tuple[str, ...] = ()
    position: np.ndarray = field(default_factory=_empty)  # (frames, markers, 2 or 3)
    unit: str = "m"  # Or "px", or UNKNOWN_UNIT.
    kinds: tuple[Kind, ...] = ()
    channels: tuple[str, ...] = ()
    signal: np.ndarray = field(default_factory=_empty)  # (frames, channels)
    channel_units: tuple[str, ...] = ()  # As in the file; angles are "deg" or "rad", and "" is unstated.
    events: tuple[str, ...] = ()  # In order of time. A name comes once for each time it happens.
    event_time: np.ndarray = field(default_factory=_empty)
    contexts: tuple[str, ...] = ()  # For each event: "Left", "Right" or "".
    up: str | None = None  # Such as "z" or "-y", where the file states it.
    format: str = ""
    notes: tuple[str, ...] = ()  # What the reader left out, repaired or inferred.

    def __post_init__(self) -> None:
        order = [n for n in np.argsort(self.event_time, kind="stable") if math.isfinite(self.event_time[n])]
        completed = {
            "markers": distinct(self.markers),
            "position": self.position if self.markers else np.empty((len(self.time), 0, 3)),
            "kinds": self.kinds or ("measured",) * len(self.markers),
            "channels": distinct(self.channels),
            "signal": self.signal if self.channels else np.empty((len(self.time), 0)),
            "channel_units": self.channel_units or ("",) * len(self.channels),
            "events": tuple(self.events[index] for index in order),
            "event_time": self.event_time[order],
            "contexts": tuple(self.contexts[index] if self.contexts else "" for index in order),
        }
        for name, value in completed.items():
            object.__setattr__(self, name, value)

    @property
    def default_markers(self) -> tuple[str, ...]:
        """The markers to use when none are named: labelled ones and rigid bodies, if there are any."""
        for wanted in ({"measured", "rigid body"}, {"virtual"}, {"unlabeled"}):
            if names := [name for name, kind in zip(self.markers, self.kinds, strict=True) if kind in wanted]:
                return tuple(names)
        return ()

    @property
    def event_names(self) -> tuple[str, ...]:
        """Each event's name after its context, such as "Left Foot Strike"."""
        return tuple(f"{side} {name}".strip() for side, name in zip(self.contexts, self.events, strict=True))

    def times_of(self, event: str) -> np.ndarray:
        """When an event happens. "Foot Strike" is either foot's, and "Left Foot Strike" only one's."""
        spellings = zip(self.events, self.event_names, strict=True)
        return self.event_time[[fold(event) in (fold(name), fold(full)) for name, full in spellings]]

    def to_xarray(self) -> xr.Dataset:
        """`position(time, marker, axis)`, `signal(time, channel)` and `event_time(event)`."""
        import pandas as pd
        import xarray as xr

        up = {"up": self.up} if self.up else {}
        clock = {"units": "frame" if math.isnan(self.rate) else "s"}
        indexes: dict[Hashable, xr.Index] = {
            "time": xr.indexes.PandasIndex(pd.Index(self.time), "time"),
            "marker": _index("marker", self.markers),
            "axis": _index("axis", AXES[: self.position.shape[2]]),
            "channel": _index("channel", self.channels),
            "event": _index("event", self.events),
        }
        variable = functools.partial(xr.Variable, fastpath=True)
        coordinates = {dim: index.create_variables()[dim] for dim, index in indexes.items()} | {
            "kind": variable("marker", np.array(self.kinds, dtype=str)),
            "unit": variable("channel", np.array(self.channel_units, dtype=str)),
            "context": variable("event", np.array(self.contexts, dtype=str)),
        }
        coordinates["time"].attrs = clock
        data = {
            "position": variable(("time", "marker", "axis"), self.position, {"units": self.unit, **up}),
            "signal": variable(("time", "channel"), self.signal),
            "event_time": variable("event", self.event_time, clock),
        }
        attrs = {"rate": self.rate, "format": self.format, "notes": list(self.notes), **up}
        # The public constructor indexes and aligns all this again, which takes as long as reading a
        # small file does. A test holds the two results identical.
        return xr.Dataset._construct_direct(
            data | coordinates, set(coordinates), attrs=attrs, indexes=indexes
        )


@functools.lru_cache
def _index(dim: str, names: tuple[str, ...]) -> xr.Index:
    import xarray as xr

    labels = np.array(names, dtype=str)
    return xr.indexes.PandasIndex(labels, dim, labels.dtype)
