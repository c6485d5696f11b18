"""A real treadmill walk, from a folder or its public repository; offline, a simulated one."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import xarray as xr

from motorskill import cache
from motorskill.io.table import read_table
from motorskill.recordings import read_recording
from motorskill.simulate import walker

VARIABLE = "MOTORSKILL_WALKING"
URL = (
    "https://raw.githubusercontent.com/VU-HMS/Tutorial-stabilizing-walking/"
    "f715621d4ca2e650d3c484f850f9def9ff2f2719/ExampleData/Moore2013/"
)
MOTION, EVENTS = "UnpertPost_data.csv", "UnpertPost__event.csv"
SHA256 = {
    MOTION: "9af445dd4b6ccb8ef452342f6523513906144b12df084f9324ff2f64197d47ce",
    EVENTS: "0a0fd61dfc0e97c6538aab2ff823dbcf9d33160b45a1c2323432c4c4b4597b30",
}
CREDIT = (
    "Real data: one person on a treadmill, recorded by Moore, Hnat and van den Bogert (2015, PeerJ 3:e918) "
    "and prepared by Human Movement Sciences, VU Amsterdam (MIT licence)."
)
PATIENCE = 4.0  # Seconds of silence from the server before a machine is taken to be offline.
LEAD_IN = 1.0  # Seconds of motion that each step needs before it.


@dataclass(frozen=True)
class Walk:
    """`sideways` (time, marker) is in metres to the right, for COM, LeftFoot and RightFoot."""

    sideways: xr.DataArray
    heel_strikes: np.ndarray  # Of the right foot, in seconds.
    source: str  # Whose data this is, or that it is simulated and why.


def load_walk(folder: str | Path | None = None) -> Walk:
    """The walk in `folder`, or in `MOTORSKILL_WALKING`; with neither, it is downloaded once."""
    named = folder or os.environ.get(VARIABLE)
    place = Path(named) if named else _download()
    if place is None or not all((place / name).is_file() for name in SHA256):
        why = f"{MOTION} and {EVENTS} are not in the folder given" if named else "it could not be downloaded"
        return Walk(*walker.simulate_walk(), f"Simulated data stands in for the real walk, as {why}.")
    sideways = read_recording(place / MOTION).position.sel(marker=list(walker.MARKERS), axis="z")
    strikes = read_table(place / EVENTS, columns=["rhs"]).numbers("rhs")
    return Walk(sideways, strikes[(strikes > LEAD_IN) & (strikes <= sideways.time.values[-1])], CREDIT)


def _download() -> Path | None:
    import pooch

    store = pooch.create(cache.directory() / "walking", URL, registry=SHA256)
    try:
        for name in SHA256:
            store.fetch(name, downloader=pooch.HTTPDownloader(timeout=PATIENCE))
    except (OSError, ValueError):  # pooch raises ValueError for a wrong checksum.
        return None
    return Path(store.abspath)
