import numpy as np
import pytest

from motorskill.errors import InputError
from motorskill.recordings import load_recording
from tests.io.c3d_files import PROCESSORS, c3d_bytes

ONE_MARKER = {"POINT:LABELS": ["Wrist"], "POINT:UNITS": ["mm"]}


def ramp(n):
    points = np.zeros((n, 1, 4))
    points[:, 0, :3] = np.arange(n)[:, None] % 1000 + [100, -200, 300]
    return points


@pytest.fixture
def read(tmp_path):
    def read(data, **options):
        (tmp_path / "take.c3d").write_bytes(data)
        return load_recording(tmp_path / "take.c3d", **options)

    return read


@pytest.mark.parametrize("processor", PROCESSORS)
@pytest.mark.parametrize("scale", [-0.5, 0.5])
def test_every_processor_and_storage(read, processor, scale):
    points = ramp(5)
    points[2, 0, 3] = -1
    found = read(c3d_bytes(points, ONE_MARKER, processor=processor, scale=scale, first=11))
    expected = ramp(5)[..., :3] / 1000 * (0.5 if scale > 0 else 1)
    expected[2] = np.nan
    np.testing.assert_allclose(found.position, expected)
    np.testing.assert_allclose(found.time, [0.10, 0.11, 0.12, 0.13, 0.14])
    assert found.up is None


@pytest.mark.parametrize(("form", "offset"), [("SIGNED", -20), ("UNSIGNED", 32768)])
def test_analog_is_scaled_and_has_its_own_rate(read, form, offset):
    counts = np.arange(24).reshape(3, 4, 2)
    analog = {
        "ANALOG:USED": [2],
        "ANALOG:LABELS": ["Fz", "EMG"],
        "ANALOG:UNITS": ["N", "V"],
        "ANALOG:OFFSET": [offset, offset],
        "ANALOG:SCALE": [2.0, -0.5],
        "ANALOG:GEN_SCALE": [10.0],
        "ANALOG:FORMAT": [form],
    }
    data = c3d_bytes(ramp(3), ONE_MARKER | analog, analog=counts + offset, scale=1.0)
    at_frames, full = read(data), read(data, stream="analog")
    assert (at_frames.channels, at_frames.channel_units) == (("Fz", "EMG"), ("N", "V"))
    np.testing.assert_allclose(at_frames.signal, counts[:, 0] * [20, -5])
    np.testing.assert_allclose(full.signal, counts.reshape(12, 2) * [20, -5])
    np.testing.assert_allclose(full.time, np.arange(12) / 400)
    with pytest.raises(InputError, match="It holds points and analog"):
        read(data, stream="emg")


def test_events_have_sides_and_minutes_and_land_on_their_frame(read):
    events = {
        "EVENT:USED": [3],
        "EVENT:LABELS": ["Strike", "Strike", "Release"],
        "EVENT:CONTEXTS": ["Right", "Left", "General"],
        "EVENT:TIMES": [1.0, 0.03, 0.0, 59.98, 0.0, 60.01],
    }
    found = read(c3d_bytes(ramp(10), ONE_MARKER | events, first=5997))
    assert found.event_names == ("Left Strike", "Release", "Right Strike")
    assert found.times_of("strike").tolist() == found.time[[2, 7]].tolist()
    assert found.times_of("Right Strike").tolist() == [60.03]


def test_events_in_the_header(read):
    found = read(c3d_bytes(ramp(10), ONE_MARKER, header_events=[("RHS ", 0.05), ("LTO ", 0.02)]))
    assert (found.events, found.event_time.tolist()) == (("LTO", "RHS"), [0.02, 0.05])


@pytest.mark.parametrize(
    "length",
    [
        {"POINT:FRAMES": [65535]},
        {"POINT:FRAMES": [70_001 - 65_536]},
        {"POINT:FRAMES": [70_001.0]},
        {"POINT:FRAMES": [65535], "POINT:LONG_FRAMES": [70_001.0]},
        {"TRIAL:ACTUAL_START_FIELD": [1, 0], "TRIAL:ACTUAL_END_FIELD": [70_001 - 65_536, 1]},
    ],
)
def test_more_frames_than_the_header_can_count(read, length):
    assert len(read(c3d_bytes(ramp(70_001), ONE_MARKER | length)).time) == 70_001


def test_a_cut_file_gives_its_whole_frames_and_says_so(read):
    found = read(c3d_bytes(ramp(100), ONE_MARKER)[: 5 * 512 + 40 * 16 + 7])
    np.testing.assert_allclose(found.position, ramp(40)[..., :3] / 1000)
    assert found.notes == ("The header counts 100 frames, but the file holds 40.",)


def test_repeated_labels_and_angles(read):
    labels = {"POINT:LABELS": ["A", "A", "Knee", "*3"], "POINT:ANGLES": ["Knee"], "POINT:UNITS": ["mm"]}
    found = read(c3d_bytes(np.tile(ramp(3), (1, 4, 1)), labels | {"POINT:Y_SCREEN": ["-Y"]}))
    assert (found.markers, found.default_markers) == (("A", "A (2)", "*3"), ("A", "A (2)"))
    assert (found.channels, found.channel_units) == (("Knee_x", "Knee_y", "Knee_z"), ("deg",) * 3)
    assert found.signal[0].tolist() == [100, -200, 300]
    assert found.up == "-y"
