import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motorskill.errors import InputError
from motorskill.io import cells
from motorskill.io.spreadsheet import csv_text
from motorskill.io.table import read_table

CLEAN = "file,participant,x\na.trc,007,0.5\nb.trc,佐藤,-1234.25\nc.trc,NA,\n"


@pytest.fixture
def read(tmp_path):
    def read(text, *, encoding="utf-8", **options):
        (tmp_path / "trials.csv").write_bytes(text.encode(encoding))
        return read_table(tmp_path / "trials.csv", **options)

    return read


def assert_clean(table):
    assert table.text("participant") == ["007", "佐藤", "NA"]
    np.testing.assert_array_equal(table.numbers("x"), [0.5, -1234.25, np.nan])
    assert table.problems == []


@pytest.mark.parametrize("columns", [["file"], []])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", ";").replace("0.5", "0,5").replace("1234.25", "1.234,25"),
        CLEAN.replace("-1234.25", '"−1,234.25"').replace("0.5", "０.５"),
        CLEAN.replace("file,participant,x", "File, PARTICIPANT ,X (cm)"),
        CLEAN.replace("x\n", "x\n,,cm\n\n") + ",,\nTotal,,3\n",
        "Ring toss, day 1\n\n" + CLEAN,
        "Details,,Values\n" + CLEAN,
        CLEAN.replace("NA,\n", "NA,n/a"),
    ],
)
def test_a_table_reads_the_same_however_it_was_typed(read, text, columns):
    assert_clean(read(text, columns=columns))


def test_a_workbook_reads_the_same(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("data")
    for row in [
        ["Ring toss"],
        [],
        ["File", "participant", "x", "club", "day"],
        ["a", "007", 0.5, 7, datetime.date(2024, 2, 1)],
    ]:
        sheet.append([None, *row])
    sheet.append([None, "b", "佐藤", "-1234.25"])
    sheet.append([None, "c", "NA"])
    sheet.merge_cells("E4:E6")
    book.save(tmp_path / "trials.xlsx")
    table = read_table(tmp_path / "trials.xlsx", columns=["file"])
    assert_clean(table)
    assert (table.rows, table.text("club"), table.text("day")[0]) == ((4, 5, 6), ["7"] * 3, "2024-02-01")


def test_a_stray_cell_cannot_exhaust_memory(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "file", "oops"
    book.save(tmp_path / "trials.xlsx")
    with pytest.raises(InputError, match="a table may have 20,000,000"):
        read_table(tmp_path / "trials.xlsx")


def test_all_problems_come_at_once_with_spreadsheet_rows(read):
    table = read("Title\n\nfile,x,hit\na,0.1.2,yes\n\nb,1,perhaps\n", columns=["file"])
    table.numbers("x"), table.flags("hit"), table.text("fiel")
    with pytest.raises(InputError) as error:
        table.check("ring.yml")
    assert str(error.value).splitlines() == [
        "ring.yml: 3 problems",
        '  trials.csv, row 4: x is "0.1.2", which is not a number.',
        '  trials.csv, row 6: hit is "perhaps". Write yes or no, or leave it blank.',
        '  trials.csv: there is no column "fiel". Did you mean "file"?',
    ]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (["1,234", "0,5"], 1.234),
        (["1.234", "0.5"], 1.234),
        (["1.234", "7"], 1.234),
        (["1,234,567", "7"], 1234567),
        (["1,234", "7"], None),
        (["1,234", "0.5"], None),
        (["1.234", "0,5"], None),
    ],
)
def test_a_number_with_two_readings_is_never_guessed(read, column, expected):
    table = read("file;x\n" + "".join(f"a;{cell}\n" for cell in column))
    value = table.numbers("x")[0]
    assert value == expected if expected else "can be read in two ways" in table.problems[0]


@pytest.mark.parametrize(
    ("text", "encoding", "message"),
    [
        (CLEAN, "cp932", "CSV UTF-8"),
        (CLEAN, "utf-16", "CSV UTF-8"),
        ("\n", "utf-8", "It is empty"),
        ("file,x\n", "utf-8", "no rows below"),
        ("name,x\na,1\n", "utf-8", 'no column "file"'),
        ("file,x\na,0,5\n", "utf-8", "row 2: it has 3 cells under 2 column names"),
        ('file,x\na,"1\nb,2\n', "utf-8", "Row 2 opens a quote"),
        ("file,file\na,b\n", "utf-8", "2 columns are named"),
    ],
)
def test_refusals_name_the_cause(read, text, encoding, message):
    with pytest.raises(InputError, match=message):
        read(text, encoding=encoding, columns=["file"])


def test_labels_and_flags(read):
    table = read("who,out\nP01,Yes\np01 ,\nP02,x\nP02,FALSE\n")
    assert table.labels("who") == ["P01", "P01", "P02", "P02"]
    assert table.flags("out").tolist() == [True, False, True, False]


def test_windows_paths_find_their_files_and_no_one_elses(read, tmp_path):
    (tmp_path / "p01").mkdir()
    for name in ("p01/Throw.trc", "Throw.trc"):
        (tmp_path / name).touch()
    typed = [r"p01\Throw.trc", r".\P01\throw.TRC", r"C:\Lab\p01\Throw.trc", r"C:\Lab\p02\Throw.trc", ""]
    *found, absent, blank = read("file,x\n" + "".join(f"{path},1\n" for path in typed)).paths("file")
    assert all(path.samefile(tmp_path / "p01/Throw.trc") for path in found)
    assert not absent.exists()
    assert blank is None


def test_our_own_tables_read_back(read):
    names = ["=1+1", "<script>", 'a"b', "@x", "-", "a,b;c"]
    assert read(csv_text(pd.DataFrame({"n": range(6), "name": names}))).text("name") == names


@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(".,"))
def test_any_number_survives_either_decimal_mark(number, mark):
    assert cells.to_number(repr(number).replace(".", mark), frozenset(mark)) == number
