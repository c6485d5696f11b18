"""Files from many labs, against values that other parsers found in them."""

import json

import numpy as np
import pytest

from motorskill import read_recording
from motorskill.errors import InputError
from motorskill.io import arrays, clock, xdf
from motorskill.recordings.describe import describe_file
from tests.conftest import SHARED_DATA

EXPECTED_FILE = SHARED_DATA / "formats" / "expected.json"
EXPECTED = json.loads(EXPECTED_FILE.read_text(encoding="utf-8")) if EXPECTED_FILE.exists() else {}
NO_MARKERS = {
    "motive_csv/v123_no_data_columns.csv": "no markers or channels, only the times of 1,353 frames",
    "c3d/theia_rotations_no_points.c3d": "no markers, only the rotations and origins of 21 segments",
}


def files(*folders):
    names = [name for name in EXPECTED if name.split("/")[0] in folders and name not in NO_MARKERS]
    return pytest.mark.parametrize("name", names or ["none"])


@pytest.fixture
def formats(real_data):
    return real_data / "formats"


def missing(position):
    return int(position.isnull().any("axis").sum())


@files("motive_csv", "c3d", "trc", "qualisys_tsv", "vicon_csv")
def test_markers(formats, name):
    expected, found = EXPECTED[name], read_recording(formats / name)
    markers = found.position.sel(marker=found.kind != "rigid body")
    bodies = found.position.sel(marker=found.kind == "rigid body")
    assert found.position.units == "m"
    assert found.rate == pytest.approx(expected["rate_hz"])
    assert np.median(np.diff(found.time)) == pytest.approx(1 / expected["rate_hz"])
    assert markers.shape == (expected["n_frames"], expected["n_markers"], 3)
    assert missing(markers) == expected["n_missing_samples"]
    assert len(bodies.marker) == expected.get("n_rigid_bodies", 0)
    assert missing(bodies) == expected.get("n_missing_rigid_body_samples", 0)
    assert (found.kind == "unlabeled").sum() == expected.get("n_unlabeled", expected.get("n_star_labels", 0))
    assert len(clock.jumps(found.time.values, found.rate)) == expected.get("n_frame_number_jumps", 0)
    assert found.attrs.get("up") == {"+Z": "z", None: None}[expected.get("y_screen")]
    first_time = expected.get("first_time_s")
    if first_time is None:
        first_time = ((expected.get("first_frame_number") or 1) - 1) / expected["rate_hz"]
    assert found.time[0] == pytest.approx(first_time)
    for probe in filter(None, [expected["probe"], expected.get("rigid_body_probe")]):
        value = found.position.sel(marker=probe["marker"])[probe["frame"]]
        np.testing.assert_allclose(value, probe["xyz_m"], atol=1e-6, rtol=0)


@pytest.mark.parametrize("name", NO_MARKERS)
def test_a_file_without_markers_says_what_it_holds(formats, name):
    with pytest.raises(InputError, match=NO_MARKERS[name]):
        read_recording(formats / name)


def test_markerless_segments_make_a_body(formats):
    found = read_recording(formats / "c3d/theia_rotations_no_points.c3d", stream="segments").position
    thigh = np.linalg.norm(found.sel(marker="l_thigh_4X4") - found.sel(marker="l_shank_4X4"), axis=1)
    assert found.shape == (340, 21, 3)
    assert 0.3 < np.nanmin(thigh) <= np.nanmax(thigh) < 0.55


def test_model_outputs_are_channels_and_events_share_the_clock(formats):
    found = read_recording(formats / "c3d/vicon_model_outputs.c3d")
    assert len(found.channel) == 58 * 3 + 6
    assert found.unit.sel(channel=["LKneeAngles_x", "Force.Fz1"]).values.tolist() == ["deg", "N"]
    assert found.kind.sel(marker=["PELO", "LHJC", "LASI"]).values.tolist() == [
        "virtual",
        "virtual",
        "measured",
    ]
    heel = found.position.sel(marker="LHEE", axis="z")
    at_strike = heel.sel(time=found.event_time.sel(event="Foot Strike"), method="nearest")
    assert (at_strike < heel.min() + 0.02).all()
    assert heel.sel(time=found.event_time.sel(event="Foot Off"), method="nearest") > heel.min() + 0.1


def test_twin_files_agree(formats):
    binary = read_recording(formats / "c3d/minimal_groups_gaps.c3d")
    text = read_recording(formats / "trc/blank_cells_start_228.trc")
    np.testing.assert_allclose(binary.time, text.time)
    np.testing.assert_allclose(binary.position, text.position, atol=1e-6)


@files("mot")
def test_opensim(formats, name):
    expected, found = EXPECTED[name], read_recording(formats / name)
    probe = found.signal.sel(channel=expected["probe"]["column"])
    assert found.signal.shape == (expected["n_frames"], expected["n_columns_without_time"])
    assert (found.rate, found.time[0]) == pytest.approx((expected["rate_hz"], expected["first_time_s"]))
    assert probe[expected["probe"]["frame"]] == pytest.approx(expected["probe"]["value"])
    assert [probe.min(), probe.max()] == pytest.approx(expected["probe_column_range"])
    assert (found.unit.sel(channel=expected["translation_columns"]) == "m").all()
    assert probe.unit == ("deg" if expected["in_degrees_flag"] == "yes" else "")


@files("dlc_csv")
def test_deeplabcut(formats, name):
    expected, found = EXPECTED[name], read_recording(formats / name)
    probe = expected["probe"]
    assert found.position.shape == (expected["n_frames"], expected["n_markers"], 2)
    assert found.position.units == "px"
    assert np.isnan(found.rate)
    assert missing(found.position) == expected["n_likelihood_below_0_6"]
    assert missing(read_recording(formats / name, likelihood=0).position) == expected["n_missing_samples"]
    np.testing.assert_allclose(found.position.sel(marker=probe["marker"])[probe["frame"]], probe["xy_px"])


@files("xdf")
def test_xdf(formats, name):
    streams = xdf.read_streams(formats / name)
    for expected, stream in zip(EXPECTED[name]["streams"], streams, strict=True):
        assert (stream.name, stream.type) == (expected["name"], expected["type"])
        assert stream.rate == expected["nominal_rate_hz"]
        assert stream.values.shape == (expected["n_samples"], expected["n_channels"])
        assert stream.is_text == (expected["format"] == "string")
        if expected["max_synced_gap_s"]:  # The expected gap is between dejittered stamps.
            assert np.diff(stream.time).max() == pytest.approx(expected["max_synced_gap_s"], rel=0.002)
    found = read_recording(formats / name)
    assert len(found.time) == max(len(stream.time) for stream in streams if not stream.is_text)
    assert (np.diff(found.time) > 0).all()
    assert len(found.event) == sum(stream.values.size for stream in streams if stream.is_text)


@files("mat")
def test_matlab(formats, name):
    for variable, expected in EXPECTED[name]["variables"].items():
        if variable == "None":
            with pytest.raises(InputError, match="a MATLAB table"):
                arrays.read_variable(formats / name, None)
        elif expected.get("empty"):
            with pytest.raises(InputError, match="is empty"):
                arrays.read_variable(formats / name, variable)
        else:
            shape = expected.get("shape") or expected["matlab_shape"]
            assert list(arrays.read_variable(formats / name, variable).shape) == shape


def test_walking_forces_are_no_markers(real_data):
    found = read_recording(real_data / "walking/UnpertPre_data.csv")
    assert found.marker[found.kind == "measured"].values.tolist() == ["LeftFoot", "RightFoot", "COM"]
    assert found.position.sel(marker="COM", axis="y")[0] == pytest.approx(1.06258325511845)
    assert found.time[1] == 0.0101439999999116


@pytest.mark.parametrize("name", [name for name in EXPECTED if "/" in name] or ["none"])
def test_a_truncated_file_is_read_or_refused(formats, name, tmp_path):
    data = (formats / name).read_bytes()
    cut = tmp_path / name.split("/")[1]
    for length in np.unique(np.geomspace(1, min(len(data) - 1, 60_000), 14).astype(int)):
        cut.write_bytes(data[:length])
        try:
            text = describe_file(cut)
        except InputError as error:
            text = str(error)
        assert text.startswith(cut.name)
