"""The files that start a judo study."""

import io
from pathlib import Path

import xlsxwriter

from motorskill.judo.annotations import COLUMNS
from motorskill.judo.postures import VARIABLES, WHICH_FRAME
from motorskill.judo.throws import GROUPS, TECHNIQUES

ROWS = 5000  # That have drop-down lists.
_STUDY = """\
# Which throw is likely from which posture? Build the report with: motorskill run study.yml
notebook: judo
format: 1

# Code scenes in the workbook, or from video with judo_annotator.ipynb, which saves annotations.csv.
# All tables listed here are pooled, and some may be empty.
scenes: [scenes.xlsx, annotations.csv]

# title: Our club's throws
# mirror: true   # Also learn from mirror images: for few scenes, if left and right fight alike.
# penalty: 1     # A larger one holds the weights nearer zero.
# seed: 0
"""
# The columns before the posture's, with their explanations.
_DETAILS = {
    "throw": "The technique that scored or, if unsure, its group. Japanese and other spellings work too.",
    "athlete": "Optional: Tori's name. It shows whether the model holds for athletes it has not seen.",
    "gender": "Optional: men or women.",
    "match": "Optional: any name that differs between matches.",
    "video": "Optional, for finding the scene again.",
    "time": "Optional, for finding the scene again.",
}


def starter(folder: Path) -> dict[str, str | bytes]:
    """A study file, a workbook with drop-down lists, and the annotator's empty table, by file name."""
    return {"study.yml": _STUDY, "scenes.xlsx": _workbook(), "annotations.csv": ",".join(COLUMNS) + "\n"}


def _workbook() -> bytes:
    throws = [*GROUPS, *sorted(TECHNIQUES)]
    rules = _DETAILS | {each.name: f"{each.label}. {each.rule} Blank if not seen." for each in VARIABLES}
    lists: dict[str, object] = {each.name: [*each.levels, "not seen"] for each in VARIABLES}
    lists |= {"throw": f"=Throws!$A$1:$A${len(throws)}", "gender": ["men", "women"]}
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        scenes, guide, names = (book.add_worksheet(name) for name in ("Scenes", "Guide", "Throws"))
        text = book.add_format({"num_format": "@"})  # Or Excel makes 007 a number and 3-4 a date.
        scenes.write_row(0, 0, rules, book.add_format({"bold": True, "bg_color": "#EEF5FA", "bottom": 1}))
        scenes.freeze_panes(1, 1)
        for column, (name, rule) in enumerate(rules.items()):
            scenes.set_column(column, column, 22 if name == "throw" else max(len(name), 11) + 2, text)
            check = {"validate": "list", "source": lists[name]} if name in lists else {"validate": "any"}
            check |= {"input_message": rule, "show_error": name != "throw"}
            scenes.data_validation(1, column, ROWS, column, check)
        guide.set_column(0, 0, 120, book.add_format({"text_wrap": True}))
        guide.write_column(0, 0, [WHICH_FRAME, "", *(f"{name}: {rule}" for name, rule in rules.items())])
        names.set_column(0, 1, 24)
        names.write_column(0, 0, throws)
        names.write_column(0, 1, [TECHNIQUES.get(name, "") for name in throws])
    return content.getvalue()
