import contextlib

import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from motorskill import read_recording
from motorskill.cli import app
from motorskill.errors import InputError
from motorskill.io import names
from motorskill.io.recording import Recording
from motorskill.io.trc import write_trc
from motorskill.io.wide import write_wide
from motorskill.recordings.describe import describe_file
from tests.io import test_exports, test_wide
from tests.io.c3d_files import c3d_bytes

TIME = 2 + np.arange(40) / 120
MARKERS = ["手首", "Left Hip"]
POSITION = (np.array([[0.1, 0.2, 1.2], [0.3, 0.2, 0.9]]) + 0.1 * np.sin(9 * TIME)[:, None, None]).round(4)
POSITION[5:8, 0] = np.nan
STORED = np.dstack([np.nan_to_num(POSITION * 1000), -1.0 * np.isnan(POSITION[..., :1])])
C3D = c3d_bytes(STORED, {"POINT:LABELS": ["A", "B"], "POINT:UNITS": ["mm"]})


def test_one_motion_reads_the_same_from_every_format_and_unit(tmp_path):
    write_trc(tmp_path / "mm.trc", TIME, MARKERS, POSITION)
    write_trc(tmp_path / "m.txt", TIME, MARKERS, POSITION, unit="m")
    write_wide(tmp_path / "m.csv", TIME, MARKERS, POSITION)
    write_wide(tmp_path / "mm.CSV", TIME, MARKERS, POSITION * 1000)
    for file in tmp_path.iterdir():
        found = read_recording(file)
        assert (found.marker.values.tolist(), found.position.units, found.rate) == (MARKERS, "m", 120)
        np.testing.assert_allclose(found.time, TIME, rtol=1e-12)
        np.testing.assert_allclose(found.position, POSITION, rtol=1e-12)


def test_the_dataset_is_what_xarray_would_build_and_goes_back():
    recording = Recording(TIME, 120, tuple(MARKERS), POSITION, events=("go",), event_time=TIME[:1], up="z")
    expected = xr.Dataset(
        {
            "position": (("time", "marker", "axis"), POSITION, {"units": "m", "up": "z"}),
            "signal": (("time", "channel"), np.empty((40, 0))),
            "event_time": ("event", [2.0], {"units": "s"}),
        },
        {
            "time": ("time", TIME, {"units": "s"}),
            "marker": MARKERS,
            "axis": ["x", "y", "z"],
            "channel": np.array([], dtype=str),
            "event": ["go"],
            "kind": ("marker", ["measured"] * 2),
            "unit": ("channel", np.array([], dtype=str)),
            "context": ("event", [""]),
        },
        {"rate": 120, "format": "", "notes": [], "up": "z"},
    )
    xr.testing.assert_identical(recording.to_xarray(), expected)


def test_names_are_found_as_people_type_them():
    known = ["P1:Wrist", "P1:Ball", "Toy:Ball", "Force Z"]
    assert [names.find(name, known) for name in ("wrist", "Ball", "toy:ball", "ForceZ")] == [0, None, 2, 3]
    assert names.bare_names(known) == ["Wrist", "P1:Ball", "Toy:Ball", "Force Z"]
    assert names.distinct(["A", "A", "A (2)"]) == ("A", "A (3)", "A (2)")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("tak.c3d", {}, 'no such file. Did you mean "take"'),
        (".", {}, "It is a folder"),
        ("take.c3d", {"rate": 0}, "must be above 0"),
        ("take.c3d", {"unit": "yards"}, 'unit is "yards"'),
    ],
)
def test_bad_requests_name_the_cause(tmp_path, name, options, message):
    (tmp_path / "take.c3d").write_bytes(C3D)
    with pytest.raises(InputError, match=message):
        read_recording(tmp_path / name, **options)


def test_inspect_shows_rate_length_units_names_and_gaps(tmp_path):
    write_trc(tmp_path / "take.trc", TIME, MARKERS, POSITION)
    shown = " ".join(CliRunner().invoke(app, ["inspect", str(tmp_path / "take.trc")]).output.split())
    for fact in ("120 Hz", "40 frames, 0.325 s", "metres", "Up not stated", "手首 measured 7.5% 3 frames"):
        assert fact in shown


SAMPLES = [C3D, test_wide.CLEAN.encode()]
SAMPLES += [getattr(test_exports, name).encode() for name in ("TRC", "MOTIVE", "VICON", "QUALISYS")]


@settings(max_examples=300)
@given(st.sampled_from(SAMPLES), st.lists(st.tuples(st.integers(0, 800), st.binary(max_size=2)), max_size=3))
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, sample, damage):
    data = bytearray(sample)
    for place, patch in damage:
        data[place % len(data) : place % len(data) + 1] = patch
    file = tmp_path_factory.getbasetemp() / "damaged"
    file.write_bytes(data)
    with contextlib.suppress(InputError):
        assert "Format" in describe_file(file)
        assert (np.diff(read_recording(file).time) > 0).all()
