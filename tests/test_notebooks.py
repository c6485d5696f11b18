"""What every notebook keeps to."""

import ast

import nbformat
import pytest

from motorskill.runner import locate, studies


def assigned(cells):
    tree = ast.parse("\n".join(cell.source for cell in cells))
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and type(node.ctx) is ast.Store}


@pytest.mark.parametrize("path", sorted(locate.NOTEBOOKS.glob("**/[!.]*.ipynb")), ids=lambda path: path.stem)
def test_outputs_are_stripped(path):
    assert not any(cell.get("outputs") for cell in nbformat.read(path, as_version=4).cells)


@pytest.mark.parametrize("name", studies.STUDIES)
def test_the_parameters_are_the_settings_and_are_never_reused(name):
    cells = [
        cell for cell in nbformat.read(locate.notebook(name), as_version=4).cells if cell.cell_type == "code"
    ]
    [parameters] = [cell for cell in cells if "parameters" in cell.metadata.get("tags", [])]
    keys = studies.package(name).Settings.model_fields.keys()
    assert assigned([parameters]) == keys - {"format", "simulated"} | {"study"}
    # A variable with a setting's name would override the study file when its cell is run again.
    assert not assigned([cell for cell in cells if cell is not parameters]) & {*keys, "study"}
