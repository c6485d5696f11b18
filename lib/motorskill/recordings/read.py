"""Any file as a recording. Formats are told apart by content, since many share an extension."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from motorskill.errors import InputError, count, did_you_mean
from motorskill.io import arrays, c3d, deeplabcut, motive, opensim, qualisys, trc, vicon, wide, xdf
from motorskill.io.c3d_parameters import is_c3d
from motorskill.io.files import reading
from motorskill.io.points import METRES, unit_name
from motorskill.io.recording import Recording
from motorskill.io.text import TextFile
from motorskill.recordings import from_video
from motorskill.recordings.arrays import read_arrays

if TYPE_CHECKING:
    import xarray as xr

SUFFIXES = frozenset(
    {".c3d", ".trc", ".csv", ".tsv", ".txt", ".mot", ".sto", ".xdf", ".parquet"}
    | arrays.SUFFIXES
    | from_video.SUFFIXES
)
_FIRST_CELL = re.compile(r'[\s"]*([^\t,;"]*)')


@dataclass(frozen=True, kw_only=True)
class Options:
    """What a file may not say about itself. A format ignores the options that it has no need of."""

    stream: str | None = None  # XDF: a name or type. C3D, Vicon: "analog" for devices at their own rate.
    rate: float | None = None  # Hz, for a file without a clock, or a video that plays in slow motion.
    unit: str | None = None  # Of length, for a file that states none.
    scale: float | None = None  # Metres a pixel.
    likelihood: float = 0.6  # DeepLabCut's own cut-off. A point less sure than this is a gap.
    depth: bool = False  # Whether to add the depth that the pose model guesses from one camera.
    channels: Sequence[str] = ()  # Triplets of a wide table that are not markers.
    variable: str | None = None  # These three describe an array; see `read_arrays`.
    axes: Sequence[str] | None = None
    names: Sequence[str] | None = None

    def __post_init__(self) -> None:
        problems = [
            f"{name} is {value}. It must be above 0."
            for name, value in (("rate", self.rate), ("scale", self.scale))
            if value is not None and not 0 < value < math.inf
        ]
        if not 0 <= self.likelihood <= 1:
            problems.append(f"likelihood is {self.likelihood}. It must be from 0 to 1.")
        if self.unit and unit_name(self.unit) not in {*METRES, "px"}:
            problems.append(f'unit is "{self.unit}". {did_you_mean(self.unit, [*METRES, "px"])}')
        if problems:
            raise InputError("read_recording", problems)


def read_recording(path: str | Path, *, stream: str | None = None, **options: Any) -> xr.Dataset:
    """Read a motion capture export, a table of signals or a video.

    Returns `position(time, marker, axis)` on the file's own axes, in metres or else pixels;
    `signal(time, channel)` in the file's units; and `event_time(event)`. Gaps are NaN.
    `attrs["rate"]` is nominal, so compute from `time`. `attrs["notes"]` says what was left out or
    inferred. The options are `rate`, `unit`, `scale`, `likelihood`, `depth`, `channels`, and for
    an array `variable`, `axes` and `names`; `Options` explains each.
    """
    return load_recording(path, stream=stream, **options).to_xarray()


def load_recording(path: str | Path, **options: Any) -> Recording:
    """`read_recording` as plain arrays, which is quicker for thousands of files."""
    path, given = Path(path), Options(**options)
    with reading(path):
        recording = _read(path, given)
    if not len(recording.time):
        raise InputError(
            path, f"It is a {recording.format} file with a header but no frames. Export it again."
        )
    if not recording.markers and not recording.channels:
        held = f"only the times of {count(len(recording.time), 'frame')}"
        raise InputError(
            path, f"It holds no markers or channels, {held}. Export it again with markers chosen."
        )
    if given.scale and recording.unit != "m":
        return replace(recording, position=recording.position * given.scale, unit="m")
    return recording


def _read(path: Path, given: Options) -> Recording:
    channels = [given.channels] if isinstance(given.channels, str) else given.channels
    suffix = path.suffix.lower()
    with path.open("rb") as file:
        start = file.peek(64)[:64]
        if start.startswith(xdf.MAGIC) or suffix == ".xdf":
            return xdf.read_xdf(path, stream=given.stream, unit=given.unit, channels=channels)
        if start.startswith(b"PAR1\x15") or suffix == ".parquet":
            return wide.read_parquet(path, rate=given.rate, unit=given.unit, channels=channels)
        if suffix in arrays.SUFFIXES:
            return _read_one_array(path, given, channels)
        if suffix in from_video.SUFFIXES:
            return from_video.read_video(
                path, rate=given.rate, likelihood=given.likelihood, depth=given.depth
            )
        if is_c3d(start) or suffix == ".c3d":
            return c3d.read_c3d(path, stream=given.stream, unit=given.unit)
        if start.startswith(b"PK\3\4"):
            raise InputError(
                path, 'It is a workbook or an archive. Save a recording\'s sheet as "CSV UTF-8".'
            )
        return _read_text(TextFile(path, file), given, channels)


def _read_text(text: TextFile, given: Options, channels: Sequence[str]) -> Recording:
    top = "\t".join(line for line in text.peek(2) if line.strip())
    first = _FIRST_CELL.findall(top[:100])[0].strip()
    if first.startswith("PathFileType"):
        return trc.read_trc(text, unit=given.unit)
    if first == "Format Version":
        return motive.read_motive(text, unit=given.unit)
    if first.startswith(("NO_OF_", "FILE_VERSION", "TOT_NO_OF_")):
        return qualisys.read_qualisys(text, rate=given.rate, unit=given.unit)
    if first in vicon.TITLES:
        return vicon.read_vicon(text, stream=given.stream, unit=given.unit)
    if first == "scorer":
        return deeplabcut.read_deeplabcut(text, rate=given.rate, unit=given.unit, likelihood=given.likelihood)
    if text.path.suffix.lower() in (".mot", ".sto") or (
        text.path.suffix.lower() != ".csv" and "endheader" in "".join(text.peek(15))
    ):
        return opensim.read_opensim(text)
    return wide.read_wide(text, rate=given.rate, unit=given.unit, channels=channels)


def _read_one_array(path: Path, given: Options, channels: Sequence[str]) -> Recording:
    takes = read_arrays(
        path,
        variable=given.variable,
        axes=given.axes,
        rate=given.rate,
        names=given.names,
        unit=given.unit,
        channels=channels,
    )
    if len(takes) > 1:
        raise InputError(path, f"It holds {len(takes):,} trials. Read them with `recordings.read_arrays`.")
    return takes[0]
