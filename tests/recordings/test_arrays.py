import h5py
import numpy as np
import pytest
import xarray as xr
from scipy.io import savemat

from motorskill import read_recording
from motorskill.errors import InputError
from motorskill.recordings.arrays import read_arrays

STUDY = np.random.default_rng(0).random((3, 4, 20))  # Trials, channels, time.
NAMES = ["Hand_x", "Hand_y", "Hand_z", "grip"]
AXES = ["trials", "channels", "time"]


def save_v73(path, array):
    with h5py.File(path, "w", userblock_size=512) as file:
        file.create_dataset("study/motion", data=array.T).attrs["MATLAB_class"] = np.bytes_("double")
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")


SAVERS = {
    "v5.mat": lambda path, array: savemat(
        path, {"study": {"motion": array, "who": "p1"}}, do_compression=True
    ),
    "v73.mat": save_v73,
    "arrays.npz": lambda path, array: np.savez(path, **{"study.motion": array, "other": [1]}),
}


def assert_study(trials):
    assert [(trial.markers, trial.channels) for trial in trials] == [(("Hand",), ("grip",))] * 3
    np.testing.assert_array_equal([trial.position[:, 0].T for trial in trials], STUDY[:, :3])
    np.testing.assert_array_equal([trial.signal[:, 0] for trial in trials], STUDY[:, 3])
    assert trials[2].times_of("end").tolist() == [0.19]


@pytest.mark.parametrize("name", SAVERS)
def test_a_study_in_a_file(tmp_path, name):
    SAVERS[name](tmp_path / name, STUDY)
    assert_study(read_arrays(tmp_path / name, variable="study.motion", axes=AXES, rate=100, names=NAMES))
    with pytest.raises(InputError, match=r"study\.motion \(3 × 4 × 20\)"):
        read_recording(tmp_path / name)


def test_a_study_in_a_notebook():
    assert_study(read_arrays(STUDY.T, axes=AXES[::-1], rate=100, names=NAMES))
    labelled = xr.DataArray(STUDY, dims=["trial", "channel", "time"], coords={"channel": NAMES})
    assert_study(read_arrays(labelled, rate=100))


def test_markers_in_millimetres_are_converted_and_the_input_is_not_changed():
    array = np.full((2, 5, 1, 3), 1500.0)
    array[0, 3:] = np.nan
    short, full = read_arrays(array, axes=["trial", "time", "marker", "axis"], rate=10, unit="mm")
    assert (len(short.time), len(full.time), full.position.max(), array[1].min()) == (3, 5, 1.5, 1500)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"axes": ["trial", "time"]}, "is 3 × 4 × 20, but `axes` has 2 names"),
        ({"axes": ["trial", "time", "time"]}, "needs time once"),
        ({"axes": ["trial", "time", "channel"], "names": NAMES}, "4 names for 20 channels"),
    ],
)
def test_a_wrong_description_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        read_arrays(STUDY, rate=100, **options)


def test_nothing_is_unpickled(tmp_path):
    np.savez(tmp_path / "study.npz", motion=np.array([{"a": 1}]))
    with pytest.raises(InputError, match="not safe to load"):
        read_arrays(tmp_path / "study.npz", variable="motion", axes=["time"])


def test_a_byte_that_crashes_scipy_does_not_end_the_kernel(tmp_path):
    savemat(tmp_path / "study.mat", {"a": STUDY})
    whole = (tmp_path / "study.mat").read_bytes()
    tag = whole.index(STUDY.tobytes(order="F")) - 8
    (tmp_path / "damaged.mat").write_bytes(whole[:tag] + b"\0" + whole[tag + 1 :])
    with pytest.raises(InputError, match="It is damaged"):
        read_arrays(tmp_path / "damaged.mat", axes=AXES)
    assert len(read_arrays(tmp_path / "study.mat", axes=AXES)) == 3
