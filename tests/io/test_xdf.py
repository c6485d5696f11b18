import numpy as np
import pytest

from motorskill.errors import InputError
from motorskill.io.xdf import _label
from motorskill.io.xdf_writer import Source, write_xdf
from motorskill.recordings import load_recording

TIME = 100 + np.delete(np.arange(1200), range(500, 560)) / 100
HAND = np.column_stack([np.sin(TIME), np.cos(TIME), TIME / 100]) * 1000
BODY = Source(
    "Suit", "Mocap", ["Hand_X", "Hand_Y", "Hand_Z"], TIME, HAND, 100, "millimeters", clock_ahead=500
)
MARKS = Source(
    "Cues", "Markers", ["cue"], np.array([101.234, 107.0]), np.array([["go"], ["go"]]), clock_ahead=-40
)
EEG = Source("Cap", "EEG", ["Cz"], TIME, HAND[:, :1], 100, "microvolts")


@pytest.fixture
def file(tmp_path):
    def file(*sources):
        write_xdf(tmp_path / "take.xdf", sources)
        return tmp_path / "take.xdf"

    return file


def test_motion_and_marks_share_one_clock_and_a_dropout_stays(file):
    found = load_recording(file(EEG, BODY, MARKS))
    assert (found.markers, found.unit, found.events) == (("Hand",), "m", ("go", "go"))
    np.testing.assert_allclose(found.time, TIME, atol=1e-4, rtol=0)
    np.testing.assert_allclose(found.position[:, 0], HAND / 1000, atol=1e-6)
    np.testing.assert_allclose(found.event_time, MARKS.time, atol=1e-4, rtol=0)


@pytest.mark.parametrize("stream", ["Cap", "eeg"])
def test_a_stream_is_chosen_by_name_or_type(file, stream):
    found = load_recording(file(EEG, BODY), stream=stream)
    assert (found.channels, found.channel_units) == (("Cz",), ("microvolts",))


@pytest.mark.parametrize(
    ("sources", "stream", "message"),
    [
        ([EEG, EEG], None, "several streams"),
        ([EEG, EEG], "EEG", "fits"),
        ([MARKS], None, 'no samples of motion, only "Cues"'),
        ([BODY, MARKS], "Cues", "holds text"),
        ([BODY], "Suite", 'Did you mean "Suit"'),
    ],
)
def test_a_doubtful_choice_is_refused(file, sources, stream, message):
    with pytest.raises(InputError, match=message):
        load_recording(file(*sources), stream=stream)


def test_a_recording_that_was_cut_short_keeps_its_whole_chunks(file):
    path = file(BODY, EEG)
    path.write_bytes(path.read_bytes()[:-5000])
    found = load_recording(path)
    assert len(found.time) == len(TIME)
    assert "cut short" in found.notes[0]


def test_motion_capture_metadata_names_the_marker():
    assert _label({"label": ["ch7"], "marker": ["Toe"], "type": ["PositionY"]}) == "Toe_y"
    assert _label({"label": ["Bat_A"], "object": ["Bat"], "type": ["OrientationA"]}) == "Bat_A"
