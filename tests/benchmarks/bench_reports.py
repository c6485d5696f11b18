"""What a report costs beyond its analysis, and what the cache saves."""

import tempfile
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from motorskill.runner import examples, locate
from tests.benchmarks.commands import timed
from tests.benchmarks.measure import Row, duration, speedup

# A report with one figure and no analysis: all of its time is fixed cost.
EMPTY_REPORT = """
import xarray
from motorskill.report import Report, theme
from motorskill.settings import StudySettings

report = Report(StudySettings())
report.figure(theme.subplots()[0], "empty", "Nothing.")
report.findings(["Nothing."])
report.finish("None.")
"""


def against_the_two_commands(notebook, study, repeats=5):
    """The best time of `motorskill run`, and of `papermill` then `jupyter nbconvert`."""
    ours, peer = [], []
    for _ in range(repeats):
        ours.append(timed("motorskill", "run", study.name, cwd=study.parent)[0])
        steps = [
            ("papermill", notebook, "out.ipynb", "-k", "python3", "-p", "study", study.name),
            ("jupyter", "nbconvert", "--to", "html", "out.ipynb"),
        ]
        peer.append(sum(timed(*step, cwd=study.parent)[0] for step in steps))
    ours, peer = min(ours), min(peer)
    return (
        ours / peer,
        f"{ours / peer:.0%}: {duration(ours)} against {duration(peer)} for papermill then nbconvert",
    )


def run():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        yield Row("`motorskill --help`", duration(timed("motorskill", "--help", cwd=folder)[0]), "", None)

        parameters = new_code_cell("study = None", metadata={"tags": ["parameters"]})
        cells = [new_markdown_cell("# Empty\n$$x^2$$"), parameters, new_code_cell(EMPTY_REPORT)]
        language = {"language_info": {"name": "python"}}
        nbformat.write(new_notebook(cells=cells, metadata=language), folder / "empty.ipynb")
        (folder / "empty.yml").write_bytes(b"notebook: empty.ipynb")
        share, measured = against_the_two_commands(folder / "empty.ipynb", folder / "empty.yml")
        yield Row("Fixed cost: a report with no analysis", measured, "≤ 70%", share <= 0.7)

        studies = [examples.simulate(name, folder) for name in ("judo", "ring", "jump", "adaptation")]
        _, measured = against_the_two_commands(locate.notebook("judo"), studies[0], repeats=3)
        yield Row("The judo demo's report, analysis included", measured, "", None)

        first, second = (
            timed("motorskill", "run", *studies, cwd=folder, cache=folder / "cache")[0] for _ in "12"
        )
        yield speedup(
            "An unchanged batch of four demos", second, first, peer_name="its first run", at_least=10
        )
