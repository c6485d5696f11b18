import re

import nbformat
import pytest

from motorskill import teaching
from motorskill.runner import Job, build, locate


def solved(lesson):
    """The lesson's code, with each exercise replaced by the solution that follows its check."""
    for cell in nbformat.read(lesson, as_version=4).cells:
        tags = cell.metadata.get("tags", [])
        if "check" in tags:
            check = cell.source
        elif "solution" in tags:
            yield re.search(r"```python\n(.*?)```", cell.source, flags=re.DOTALL)[1]
            yield check
        elif cell.cell_type == "code":
            yield cell.source


@pytest.mark.parametrize("lesson", locate.lessons(), ids=lambda path: path.stem)
def test_every_solution_passes_its_check(lesson, capsys, monkeypatch):
    monkeypatch.setattr(teaching, "slider", lambda *_: None)  # The export below draws them.
    namespace = {}
    for code in solved(lesson):
        exec(code, namespace)
    exercises = lesson.read_text(encoding="utf-8").count("### Exercise")
    assert capsys.readouterr().out.splitlines().count("Right.") == exercises >= 3


def test_exported_lessons_have_a_slider_that_moves_and_folded_solutions(tmp_path, page):
    outcomes = build([Job(lesson) for lesson in locate.lessons()], tmp_path)
    assert [outcome.error for outcome in outcomes] == [None] * 6
    for outcome in outcomes:
        page.goto((outcome.folder / "report.html").as_uri())
        shown = page.locator(".slider img:visible")
        before = shown.get_attribute("src")
        page.locator(".slider input").press("ArrowRight")
        assert shown.get_attribute("src") != before
        assert page.locator("details:not([open]) > summary", has_text="Solution").count() >= 3


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        (None, "Not answered"),
        (1.05, "Right"),
        (1.2, "Not yet. Hint"),
        ("one", "Not yet"),
        ([1, 1], "Not yet"),
    ],
)
def test_check(answer, verdict, capsys):
    teaching.check(answer, 1, within=0.1, hint="Hint")
    assert capsys.readouterr().out.startswith(verdict)
