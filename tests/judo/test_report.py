import io

import nbclient
import nbformat
import openpyxl
import pandas as pd
import pytest

from motorskill import judo
from motorskill.judo import advice, postures
from motorskill.runner import build_study, examples, locate
from motorskill.runner.start import start_study
from motorskill.simulate.judo import simulate


def test_the_example_finds_what_was_planted_and_its_panel_works(tmp_path, page):
    outcome = build_study(examples.simulate("judo", tmp_path), tmp_path / "out")
    assert outcome.ok, outcome.error
    assert outcome.findings[0].startswith("Posture predicts which group")
    assert any("Hip throws go with “Body contact: touched”" in finding for finding in outcome.findings)
    first = pd.read_csv(outcome.folder / "tables" / "accuracy.csv").query("top == 1").set_index("dataset")
    assert list(first.index) == ["entire", "balanced", "men", "women", "new athletes", "new matches"]
    assert first.at["entire", "baseline"] == pytest.approx(297 / 781)
    page.goto((outcome.folder / "report.html").as_uri())
    page.select_option("[name=body_contact]", "touched")
    posture = judo.typical_posture(judo.read_scenes(tmp_path / "judo" / "scenes.csv")) | {
        "body_contact": "touched"
    }
    expected = advice.for_posture(judo.load_model(outcome.folder / "model.json"), posture)
    assert page.locator(".advice p").all_text_contents() == expected[1:]


def test_a_filled_in_starter_with_a_lone_scene_and_no_signal(tmp_path):
    start_study("judo", tmp_path)
    table = simulate(scenes=30).assign(
        throw=["hip", *["hand", "foot"] * 14, ""], athlete="<script>", gender=""
    )
    book = openpyxl.load_workbook(tmp_path / "scenes.xlsx")
    for row in table.reindex(columns=[cell.value for cell in book["Scenes"][1]], fill_value="").to_numpy():
        book["Scenes"].append(list(row))
    book.save(tmp_path / "scenes.xlsx")
    outcome = build_study(tmp_path / "study.yml", tmp_path / "out")
    assert outcome.ok, outcome.error
    assert "beat the baseline" in outcome.findings[0]
    assert outcome.findings[-1].startswith("No single factor")
    assert pd.read_csv(outcome.folder / "tables" / "dropped.csv")["row"].tolist() == [31]


def test_every_choice_in_the_workbook_is_understood(tmp_path):
    book = openpyxl.load_workbook(io.BytesIO(judo.starter(tmp_path)["scenes.xlsx"]))
    lists = {
        book["Scenes"].cell(1, next(iter(check.ranges)).min_col).value: check.formula1.strip('"').split(",")
        for check in book["Scenes"].data_validations.dataValidation
        if check.type == "list"
    }
    for each in judo.VARIABLES:
        assert [postures.read_level(each.name, text) for text in lists[each.name]] == [*each.levels, None]
    assert lists["throw"] == ["Throws!$A$1:$A$72"]
    assert len({judo.read_throw(cell.value) for cell in book["Throws"]["A"]}) == 72


def test_the_annotator_runs_without_a_video_and_writes_nothing(tmp_path):
    notebook = nbformat.read(locate.NOTEBOOKS / "judo_annotator.ipynb", 4)
    nbclient.execute(notebook, cwd=str(tmp_path))
    assert "application/vnd.jupyter.widget-view+json" in notebook.cells[2].outputs[0]["data"]
    assert not list(tmp_path.iterdir())
