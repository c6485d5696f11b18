"""Export options that the makers document, each as a file small enough to check by eye."""

import numpy as np
import pytest

from motorskill.errors import InputError
from motorskill.recordings import load_recording

NAN = [np.nan] * 3
TRC = """\
PathFileType|4|(X/Y/Z)|take.trc
DataRate|CameraRate|NumFrames|NumMarkers|Units
150|150|3|2|cm
Frame#|Time|Left Hip|||Knee
||X1|Y1|Z1|X2|Y2|Z2

4|0.020|10|20|30|40|50|60|99
5|0.027|||  |41|51|61
6|0.033|12|22|32|42|52|62.25
""".replace("|", "\t")
MOTIVE = """\
Format Version,1.25,Take Notes,tired, slow,Capture Frame Rate,240,Export Frame Rate,120,\
Rotation Type,XYZ,Length Units,Centimeters

,Type,Bone,Bone,Bone,Bone,Bone,Bone,Bone Marker,Bone Marker,Bone Marker,\
Marker,Marker,Marker,Marker,Marker,Marker
,Name,S:Hip,S:Hip,S:Hip,S:Hip,S:Hip,S:Hip,S:A,S:A,S:A,S:A,S:A,S:A,S:A,S:A,S:A
,ID,1,1,1,1,1,1,2,2,2,3,3,3,4,4,4
,Parent,Root,Root,Root,Root,Root,Root,,,,,,,,,
,,Rotation,Rotation,Rotation,Position,Position,Position,\
Position,Position,Position,Position,Position,Position,Position,Position,Position
Frame,Time (Seconds),X,Y,Z,X,Y,Z,X,Y,Z,X,Y,Z,X,Y,Z
0,0.000000,179,0,1,1,2,3,4,5,6,7,8,9,10,11,12
2,0.008333,-179,0,1,1,2,3,4,5,6,,,,10,11,12
4,0.016667,-177,0,1,1,2,3,4,5,6,7,8,9,10,11,12
"""
VICON = """\ufeff\
Events
100
Subject,Context,Name,Time (s),Description
P1,Left,Foot Strike,0.11,The instant the heel strikes the ground
P1,General,Go,0.1,

Trajectories
100
,,P1:Toe,,,P1:Toe',,
Frame,Sub Frame,X,Y,Z,X',Y',Z'
,,mm,mm,mm,mm/s,mm/s,mm/s
11,0,100,200,300,1,1,1
12,0,,,,,,

Model Outputs
100
,,P1:LKneeAngles,,
Frame,Sub Frame,X,Y,Z
,,deg,deg,deg
12,0,30,2,1

Devices
200
,,Plate - Force
Frame,Sub Frame,Fz
,,N
11,0,-700
11,1,-701
12,0,-702
12,1,-703
"""
QUALISYS = """\
NO_OF_FRAMES|2
NO_OF_MARKERS|2
FREQUENCY|100
DATA_INCLUDED|3D
EVENT|Release|226|2.25000
MARKER_NAMES|Wrist|Centre
TRAJECTORY_TYPES|Mixed|Virtual
Frame|Time|Wrist X|Wrist Y|Wrist Z|Centre X|Centre Y|Centre Z|
225|2.24000|0.000|0.000|0.000|4.000|5.000|6.000
226|2.25000|1.000|0.000|3.000|NULL|NULL|NULL
""".replace("|", "\t")


@pytest.fixture
def read(tmp_path):
    def read(content, name="export.csv", encoding="utf-8", **options):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return load_recording(tmp_path / name, **options)

    return read


@pytest.mark.parametrize(
    "content", [TRC, TRC.replace("\t", ","), TRC.replace("0.0", "0,0").replace("62.", "62,")]
)
def test_trc(read, content):
    found = read(content.replace("take", "投げ"), encoding="cp932")
    assert (found.format, found.markers, found.up) == ("TRC", ("Left Hip", "Knee"), None)
    np.testing.assert_allclose(found.time, np.array([3, 4, 5]) / 150)
    np.testing.assert_allclose(found.position[:, 0], [[0.1, 0.2, 0.3], NAN, [0.12, 0.22, 0.32]])
    assert found.position[2, 1, 2] == pytest.approx(0.6225)


def test_half_a_number_at_the_end_of_a_cut_file_is_not_used(read):
    found = read(TRC.replace("150\t3", "150\t90")[:-5])
    assert len(found.time) == 2
    assert "stops in the middle of a row" in found.notes[0]


def test_motive(read):
    found = read(MOTIVE)
    assert found.markers == ("S:Hip", "S:A", "S:A (2)")
    assert found.kinds == ("rigid body", "measured", "measured")
    assert (found.channels[0], found.channel_units[0], found.rate) == ("S:Hip_rotation_x", "deg", 120)
    np.testing.assert_allclose(found.time, np.arange(3) / 120)
    np.testing.assert_allclose(found.position[1], [[0.01, 0.02, 0.03], NAN, [0.1, 0.11, 0.12]])


def test_motive_keeps_solved_markers_where_there_are_no_others(read):
    found = read(MOTIVE.replace(",Marker" * 6, ",Rigid Body Marker" * 6))
    assert found.kinds == ("rigid body", "virtual", "virtual", "virtual")


def test_vicon(read):
    found, devices = read(VICON), read(VICON, stream="analog")
    assert (found.markers, found.event_names) == (("P1:Toe",), ("Go", "Left Foot Strike"))
    assert found.times_of("Foot Strike").tolist() == [found.time[1]]
    assert found.channels == ("P1:LKneeAngles_x", "P1:LKneeAngles_y", "P1:LKneeAngles_z", "Plate - Force:Fz")
    np.testing.assert_allclose(found.position[:, 0], [[0.1, 0.2, 0.3], NAN])
    np.testing.assert_allclose(found.signal, [[*NAN, -700], [30, 2, 1, -702]])
    np.testing.assert_allclose(devices.time, [0.1, 0.105, 0.11, 0.115])
    assert devices.signal[:, 0].tolist() == [-700, -701, -702, -703]


@pytest.mark.parametrize("titles", [True, False])
@pytest.mark.parametrize("types", [True, False])
def test_qualisys(read, titles, types):
    lines = QUALISYS.splitlines(keepends=True)
    if types:
        lines[7] = lines[7].replace("Wrist Z", "Wrist Z\tWrist Type")
        lines[8:] = [
            "\t".join([*line.split("\t")[:5], "Measured", *line.split("\t")[5:]]) for line in lines[8:]
        ]
    found = read("".join(lines if titles else lines[:7] + lines[8:]))
    np.testing.assert_allclose(found.position * 1000, [[NAN, [4, 5, 6]], [[1, 0, 3], NAN]])
    assert (found.time.tolist(), found.times_of("release").tolist()) == ([2.24, 2.25], [2.25])
    assert found.default_markers == ("Wrist",)


def test_qualisys_analog(read):
    header = (
        "FILE_VERSION|2.0.0\nTOT_NO_OF_CHAN|2\nCHANNEL_NAMES|EMG_1|EMG_2\nCHANNEL_FREQUENCIES|1000|1000\n"
    )
    found = read((header + "0.1|0.2\n0.3|0.4\n").replace("|", "\t"))
    assert (found.channels, found.rate, found.signal[1].tolist()) == (("EMG_1", "EMG_2"), 1000, [0.3, 0.4])


def test_opensim_calls_only_angles_angles(read):
    states = (
        "states\ninDegrees=yes\nendheader\ntime knee_angle_r knee_angle_r_moment ground_force_vy pelvis_ty\n"
    )
    found = read(states + "0 1 2 3 4\n0.1 1 2 3 4\n0.1 5 6 7 8\n", "walk.sto")
    assert found.channel_units == ("deg", "", "", "m")
    assert found.signal[:, 0].tolist() == [1, 5]
    with pytest.raises(InputError, match="holds a"):
        read("DataType=Quaternion\nendheader\ntime\tpelvis\n0\t1,0,0,0\n", "imu.sto")


def test_deeplabcut_with_a_rate_and_a_scale(read):
    table = "scorer,s,s,s\nindividuals,a,a,a\nbodyparts,paw,paw,paw\ncoords,x,y,likelihood\n"
    found = read(table + "0,10,20,0.9\n1,11,21,0.2\n", rate=50, scale=0.01)
    assert (found.markers, found.unit, found.time.tolist()) == (("a/paw",), "m", [0, 0.02])
    np.testing.assert_allclose(found.position[:, 0], [[0.1, 0.2], NAN[:2]])
