"""The trials of a motion study, cut and aligned: what the relevance and modules studies analyse."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import xarray as xr

SESSION = ["participant", "session"]
IDENTITY = [*SESSION, "trial", "file"]

MARKERS = ("position", "velocity")
ANGLES = ("angle", "angular velocity")
CHANNELS = ("signal", "signal rate")


@dataclass(frozen=True)
class Quality:
    """How well the windows were tracked.

    coverage: the share of each window in which a marker or channel was seen, before any gap was
        filled. One row for each trial that was cut, kept or not, indexed by participant, session,
        trial and file.
    glitches: participant, session, trial, file, kind ("spike" or "swap"), markers and time, for
        the kept trials.
    notes: plain sentences on what was read, left out or assumed.
    warnings: sentences on what cost data, or may mislead.
    """

    coverage: pd.DataFrame
    glitches: pd.DataFrame
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Trials:
    """The kept trials, in the order of the trial table. No array holds a NaN.

    table: one row a trial, indexed from 0. As text: participant, session, trial, file, condition
        ("" without one) and side. As numbers: order (its place in its session from 1, counting
        dropped trials), event_time and duration (seconds), and any further columns asked for.
    outcomes: one column an outcome. Those in `binary` are 1 for yes and 0 for no.
    targets: one column for each outcome that has a target.
    motion: (trial, time, feature), with marker, axis, quantity and unit along feature. For an angle
        or a channel, marker is its name. A value depends on no sample later than its own time.
        Time ends at the event, in seconds up to 0, or in percent up to 100 between two events;
        its attrs give `units` and `step`. A frame stands for the `step` that it ends.
    body: (trial, time, marker, axis) on the lab's axes, whatever the origin, for drawing.
    heights: (trial, time, outcome), the height above standing of each outcome taken from markers.
    up: the vertical axis, such as "z" or "-y"; None where neither file nor study says.
    dropped: participant, session, trial, file and reason.
    methods: sentences for a methods section.
    """

    table: pd.DataFrame
    outcomes: pd.DataFrame
    binary: tuple[str, ...]
    targets: pd.DataFrame
    motion: xr.DataArray
    body: xr.DataArray
    heights: xr.DataArray
    up: str | None
    dropped: pd.DataFrame
    quality: Quality
    methods: str

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        return f"Trials({len(self)} kept, {len(self.dropped)} dropped, motion {dict(self.motion.sizes)})"

    def features(self, *quantities: str) -> xr.DataArray:
        """`motion` narrowed to some quantities, as in `features(*MARKERS)`; all of it with none."""
        if not quantities:
            return self.motion
        return self.motion.isel(feature=np.isin(self.motion["quantity"].values, quantities))

    @property
    def position(self) -> xr.DataArray:
        """(trial, time, marker, axis), relative to the origin marker if there is one."""
        return self._by_marker("position")

    @property
    def velocity(self) -> xr.DataArray:
        """(trial, time, marker, axis), by backward differences."""
        return self._by_marker("velocity")

    def select(self, rows: Sequence[int] | np.ndarray | pd.Series) -> "Trials":
        """Some of the trials, by position or by mask. `dropped` and `quality` stay the study's."""
        chosen = np.arange(len(self))[np.asarray(rows)]
        tables = {name: getattr(self, name) for name in ("table", "outcomes", "targets")}
        arrays = {name: getattr(self, name) for name in ("motion", "body", "heights")}
        return replace(
            self,
            **{name: table.iloc[chosen].reset_index(drop=True) for name, table in tables.items()},
            **{name: array.isel(trial=chosen) for name, array in arrays.items()},
        )

    def groups(self, *columns: str) -> Iterator[tuple[tuple[str, ...], "Trials"]]:
        """Each combination of `columns` with its trials, in order of appearance.

        An outcome that is constant within a group is left out of that group's `outcomes`.
        """
        for key, rows in self.table.groupby(list(columns), sort=False):
            group = self.select(rows.index.to_numpy())
            varying = group.outcomes.loc[:, group.outcomes.max() > group.outcomes.min()]
            yield tuple(map(str, key)), replace(group, outcomes=varying)

    def sessions(self) -> Iterator[tuple[tuple[str, ...], "Trials"]]:
        """Each (participant, session) with its trials. At least one outcome varies in each."""
        return self.groups(*SESSION)

    def _by_marker(self, quantity: str) -> xr.DataArray:
        flat = self.features(quantity)
        labels = {name: list(dict.fromkeys(flat[name].values.tolist())) for name in ("marker", "axis")}
        values = flat.values.reshape(*flat.shape[:2], *map(len, labels.values()))
        units = {"units": self.body.attrs["units"]}
        coords = {"time": flat["time"], **labels}
        return xr.DataArray(values, coords, ("trial", "time", "marker", "axis"), quantity, units)
