import numpy as np
import pandas as pd
import pytest

from motorskill.errors import InputError
from motorskill.io import text
from motorskill.io.wide import write_wide
from motorskill.recordings import load_recording

CLEAN = "time,Wrist_x,Wrist_y,Wrist_z,Load\n0,0.1,-1.25,1.5,1234.5\n0.01,,,,20\n0.02,0.3,-1.45,1.7,\n"
TIME = np.arange(50) / 100
BODY = np.array([[0.1, 0.2, 0.9], [0.3, 0.2, 1.2], [0.5, 0.1, 1.4]]) + 0.2 * np.sin(5 * TIME)[:, None, None]


@pytest.fixture
def read(tmp_path):
    def read(content, *, encoding="utf-8", **options):
        (tmp_path / "take.csv").write_bytes(content.encode(encoding))
        return load_recording(tmp_path / "take.csv", **options)

    return read


@pytest.fixture
def round_trip(tmp_path):
    def round_trip(position, names="ABC", **options):
        write_wide(tmp_path / "take.csv", TIME, list(names), position)
        return load_recording(tmp_path / "take.csv", **options)

    return round_trip


def assert_clean(found):
    assert (found.markers, found.channels, found.unit, found.rate) == (("Wrist",), ("Load",), "m", 100)
    np.testing.assert_allclose(found.time, [0, 0.01, 0.02])
    np.testing.assert_allclose(found.position[:, 0], [[0.1, -1.25, 1.5], [np.nan] * 3, [0.3, -1.45, 1.7]])
    np.testing.assert_allclose(found.signal[:, 0], [1234.5, 20, np.nan])


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",\n") + ",,,,\n\n",
        CLEAN.replace(",,,,", ",NA,NaN,-1.#IND00,").replace("1.7,\n", "1.7\n"),
        CLEAN.replace("1234.5", '"1,234.5"').replace("-1.25", "−1.25"),
        CLEAN.replace("time", "Time (s)").replace("Wrist_y", "wrist Y"),
        CLEAN.replace("time", "time_ms").replace("0.01,", "10,").replace("0.02,", "20,"),
        CLEAN.replace("Load\n", "Load\ns,m,m,m,N\n\n"),
        CLEAN.replace("Load\n", "Load,phase\n").replace(",20\n", ",20,swing 2\n"),
        "Ring toss\nTime,10:32\n\n" + CLEAN,
    ],
)
def test_a_wide_table_reads_the_same_however_it_was_saved(read, content):
    assert_clean(read(content))


def test_parquet_reads_the_same(read, tmp_path):
    read(CLEAN)
    pd.read_csv(tmp_path / "take.csv").assign(who="p1").set_index("time").to_parquet(
        tmp_path / "take.parquet"
    )
    assert_clean(load_recording(tmp_path / "take.parquet"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("-1.45", "0.1.2"), 'Line 4: Wrist_y is "0.1.2", which is not a number'),
        (CLEAN.replace("1234.5", "(1234.5)"), "Line 2: Load is"),
        (CLEAN.replace("1234.5", '"1,234"'), "can be read in two ways"),
        (CLEAN.replace("1234.5", "1234,5"), "Line 2 has more cells than the 5 column names"),
        (CLEAN.replace("time", "clock"), "no column of numbers named time"),
        (CLEAN.replace("0.01,", ","), "Data row 2 has no time"),
        (CLEAN.replace("_x", "_x (mm)").replace("_y", "_y (cm)"), "in cm and mm"),
        ("", "It is empty"),
    ],
)
def test_refusals_name_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_another_encoding_gets_the_remedy(read):
    with pytest.raises(InputError, match="CSV UTF-8"):
        read(CLEAN.replace("Load", "荷重"), encoding="cp932")


def test_frames_and_a_rate_stand_in_for_time(read):
    assert read("frame,Load\n11,1\n12,2\n14,3\n", rate=10).time.tolist() == [1.0, 1.1, 1.3]
    assert read("a,b\nNaN,NaN\n1,2\n,\n\n3,4\n", rate=10).time.tolist() == [0, 0.1, 0.2, 0.3]


@pytest.mark.parametrize(("factor", "unit"), [(1, None), (1000, None), (100, "cm")])
def test_the_unit_does_not_change_the_motion(round_trip, factor, unit):
    found = round_trip(BODY * factor, unit=unit)
    assert found.unit == "m"
    np.testing.assert_allclose(found.position, BODY, atol=1e-6)


def test_a_body_far_down_a_field_is_still_in_metres(round_trip):
    found = round_trip(BODY + np.array([80, 0, 0]))
    assert (found.unit, found.default_markers) == ("m", ("A", "B", "C"))


def test_centimetres_are_not_taken_for_another_unit(round_trip):
    found = round_trip(BODY * 100)
    assert found.unit == "a.u."
    np.testing.assert_allclose(found.position, BODY * 100, atol=1e-6)


def test_a_force_is_no_default_marker(round_trip):
    with_force = BODY * np.array([1, 1, 700])[:, None]
    assert round_trip(with_force).default_markers == ("A", "B")
    assert round_trip(BODY * 1000, ["A", "B", "LeftGRF"]).default_markers == ("A", "B")
    named = round_trip(BODY * 1000, channels=["c_z"])
    assert (named.markers, named.channels) == (("A", "B"), ("C_x", "C_y", "C_z"))
    np.testing.assert_allclose(named.signal, BODY[:, 2] * 1000)


def test_zeros_are_a_gap_only_where_a_marker_leaps_to_them(round_trip):
    position = BODY.copy()
    position[10:13, 0] = 0
    position[:, 1] = 0
    position[:, 2] = np.clip(TIME - 0.2, 0, None)[:, None]  # Rests at the origin, then sets off.
    assert np.isnan(round_trip(position).position[..., 0]).sum(axis=0).tolist() == [3, 0, 0]


def test_blocks_join_up_and_lines_keep_their_numbers(read, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 64)
    monkeypatch.setattr(text, "THREAD_BYTES", 512)
    rows = "".join(f"{n / 100},{n if n > 90 else f'{n:.30f}'}\n" for n in range(200))
    assert read("time,n\n" + rows).signal[:, 0].tolist() == list(range(200))
    with pytest.raises(InputError, match="Line 202"):
        read("time,n\n" + rows + "2,x2\n")


def test_too_many_values_are_refused(read, monkeypatch):
    monkeypatch.setattr(text, "MAX_VALUES", 10)
    with pytest.raises(InputError, match="over 10 values"):
        read(CLEAN)
