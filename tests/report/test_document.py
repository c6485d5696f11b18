import xml.etree.ElementTree as ElementTree

import matplotlib as mpl
import pandas as pd
import pytest

from motorskill.report import Report, blocks, provenance, theme, words
from motorskill.settings import StudySettings


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (words.number(-0.012345), "−0.0123"),
        (words.number(999.7), "1,000"),
        (words.fixed(-0.001), "0.00"),
        (words.percent(0.535, 1), "53.5%"),
        (words.p_value(0.0004), "p < 0.001"),
        (words.p_value(0.0496), "p = 0.050"),
    ],
)
def test_numbers_in_sentences(text, expected):
    assert text == expected


def test_a_table_escapes_text_and_lines_up_decimals():
    html = blocks.table(pd.DataFrame({"<b>": ["<script>", None], "r": [0.5, -0.12345]}), "<i>")
    assert not any(tag in html for tag in ["<b>", "<script>", "<i>", "nan", "None"])
    assert ">0.500<" in html
    assert ">−0.123<" in html


def test_a_figure_keeps_text_as_text_and_stays_in_its_folder(tmp_path):
    before = dict(mpl.rcParams)
    figure, axes = theme.subplots()
    theme.themed(axes.set_title)("$x$ 手首 <b>")
    Report(StudySettings(), tmp_path).figure(figure, "../x", "Caption.")
    [file] = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert file.parent == tmp_path / "figures"
    assert "$x$ 手首 <b>" in ElementTree.parse(file).getroot().itertext()
    assert dict(mpl.rcParams) == before


def test_inputs_are_named_without_the_folders_above_the_study(tmp_path):
    class Settings(StudySettings):
        def input_files(self):
            return [tmp_path / "study/p1/a.trc", tmp_path / "study/../private/b.trc", tmp_path / "gone.trc"]

    for name in ["study/p1/a.trc", "private/b.trc", "study/s.yml"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(b"seed: 1")
    names = provenance.inputs(Settings.load(tmp_path / "study/s.yml")).values()
    assert list(names) == ["s.yml", "p1/a.trc", "b.trc"]
