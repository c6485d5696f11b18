import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from motorskill.io.spreadsheet import csv_text, guard, unguard


def test_formulas_are_guarded_and_numbers_are_not():
    table = pd.DataFrame({"=name": ["=1+1", "-2+3", "@a", "-2.5", "007", None], "value": -1.5})
    lines = csv_text(table).splitlines()
    assert [line.split(",")[0] for line in lines] == ["'=name", "'=1+1", "'-2+3", "'@a", "-2.5", "007", ""]
    assert lines[1].endswith(",-1.5")


@given(st.text("=+-@ 1a.e"))
def test_unguard_undoes_guard(text):
    assert unguard(guard(text)) == text
