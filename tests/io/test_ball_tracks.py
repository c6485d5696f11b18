import numpy as np
import pytest

from motorskill.errors import InputError
from motorskill.io.ball_tracks import read_ball_tracks


def read(tmp_path, text):
    (tmp_path / "tracks.csv").write_text(text, encoding="utf-8")
    return read_ball_tracks(tmp_path / "tracks.csv")


@pytest.mark.parametrize(
    "header", ["", "frame,id,bb_left,bb_top,bb_width,bb_height,conf\n"], ids=["bare", "with a header"]
)
def test_mot_boxes_become_their_centres(tmp_path, header):
    tracks = read(tmp_path, header + "1,7,10,20,4,6,1\n1,9,50,60,4,6,1\n\n3,7,12,22,4,6,1\n")
    assert (tracks.markers, tracks.unit, tracks.up, tracks.time.tolist()) == (("7", "9"), "px", "-y", [0, 2])
    assert np.isnan(tracks.rate)
    np.testing.assert_array_equal(tracks.position, [[[12, 23], [52, 63]], [[14, 25], [np.nan, np.nan]]])


def test_a_table_as_a_spreadsheet_saves_it(tmp_path):
    tracks = read(tmp_path, "Session 3\n\nTime;Ball;X;Y\n1,5;007;0,1;1,2\n1,0;007;0,3;1,4\n")
    assert (tracks.markers, tracks.rate, tracks.time.tolist()) == (("007",), 2, [0, 0.5])
    np.testing.assert_array_equal(tracks.position[:, 0], [[0.3, 1.4], [0.1, 1.2]])


def test_a_wide_table_is_left_to_the_other_readers(tmp_path):
    assert read(tmp_path, "time,ball1_x,ball1_y,ball1_z\n0,1,2,3\n") is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ball,x,y\na,1,2\n", 'Add a column "time"'),
        ("frame,ball,x,y\n1,a,1,2\n1,a,3,4\n", 'row 3: ball "a" is at frame 1 in row 2 too'),
        ("frame,ball,x,y\n1,,1,2\n", "row 2: it needs both a frame and a ball"),
        ("1,1,5,5,2,2\n2,1,5,5,2,2\n3,1,oops,5,2,2\n", 'row 3: left is "oops"'),
    ],
)
def test_faults_are_placed(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
