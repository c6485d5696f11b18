"""Batches of a small notebook of a user's own, through real kernels."""

import errno
import json
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from motorskill.runner import Job, build, build_study, output

NASTY = """<script>alert(1)</script> =1+1 a"b {x} $y$ \\n"""
CODE = """
import os, pathlib, time
import pandas as pd
from motorskill.report import Report, theme
from motorskill.settings import StudySettings

if mode == "die":
    os._exit(1)
report = Report(StudySettings(title=name))
figure, axes = theme.subplots()
report.figure(figure, "empty", name)
report.save(names=pd.DataFrame({"name": [name]}))
print(pathlib.Path.home() / "private", pathlib.Path.cwd())
if mode == "hang":
    pathlib.Path("started").touch()
    time.sleep(60)
report.findings([f"{name} gives {1 / gain}."])
"""


@pytest.fixture
def study(tmp_path):
    parameters = new_code_cell("gain = 1\nname = mode = ''", metadata={"tags": ["parameters"]})
    cells = [new_markdown_cell("# Title\n## Method\n$$y = \\frac{1}{g}$$"), parameters, new_code_cell(CODE)]
    kernel = {"name": "a-kernel-of-another-machine", "display_name": "Elsewhere", "language": "python"}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), tmp_path / "{own}.ipynb")

    def write(stem, **keys):
        path = tmp_path / f"{stem}.yml"
        path.write_text(json.dumps({"notebook": "{own}.ipynb", **keys}), encoding="utf-8")
        return path

    return write


def command(*arguments):
    return [sys.executable, "-m", "motorskill", *map(str, arguments)]


def snapshot(folder):
    return {name: (folder / name).read_bytes() for name in output.files(folder) if name != output.FAILED}


def test_failures_stop_nothing_and_are_named_in_the_index(study, tmp_path):
    studies = [study("zero", gain=0), study("dead", mode="die"), study("typo", gian=2), study("good", gain=4)]
    run = subprocess.run(
        command("run", *studies, tmp_path / "gone.yml", "--out", tmp_path / "out"),
        capture_output=True,
        text=True,
    )
    assert run.returncode == 1
    assert "Traceback" not in run.stderr
    assert "gone.yml" in run.stderr
    index = (tmp_path / "out/index.html").read_text(encoding="utf-8")
    for part in ["ZeroDivisionError", "Python stopped", "Did you mean", "gives 0.25."]:
        assert part in index
    failed = nbformat.read(tmp_path / "out/zero/failed.ipynb", as_version=4)
    assert failed.cells[-1].outputs[-1].ename == "ZeroDivisionError"


def test_users_text_stays_text_and_no_path_is_given_away(study, tmp_path, page):
    outcome = build_study(study("a#b&c", name=NASTY), tmp_path / "out")
    assert outcome.findings == [f"{NASTY} gives 1.0."]
    for content in snapshot(outcome.folder).values():
        assert str(tmp_path).encode() not in content
        assert str(Path.home() / "private").encode() not in content
    page.goto((tmp_path / "out/index.html").as_uri())
    assert page.locator("script").count() == 0
    page.get_by_role("link", name="a#b&c").click()
    assert page.inner_text("h1") == page.inner_text("figcaption").removeprefix("Figure 1. ") == NASTY
    assert page.locator("script").count() == 0
    assert page.locator("nav a").all_inner_texts() == ["Findings", "Method"]


def test_a_kill_or_a_full_disk_leaves_the_last_good_report_whole(study, tmp_path, monkeypatch):
    folder = build_study(study("s", gain=2), tmp_path / "out").folder
    good = snapshot(folder)

    with subprocess.Popen(command("run", study("s", name="new", mode="hang"), "--out", folder.parent)) as run:
        while not (tmp_path / "started").exists():
            assert run.poll() is None
            time.sleep(0.05)
        run.kill()
    assert snapshot(folder) == good

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    [outcome] = build([Job(study("s", name="newer"))], folder.parent)
    assert "No space left" in outcome.error
    assert snapshot(folder) == good


def test_two_runs_into_one_folder_do_not_corrupt_it(study, tmp_path):
    both, other = study("both", name="both"), study("other", name="other")
    runs = [
        subprocess.Popen(command("run", *studies, "--out", tmp_path / "out"), stdout=subprocess.DEVNULL)
        for studies in ([both], [both, other])
    ]
    assert [run.wait() for run in runs] == [0, 0]
    assert sorted(path.name for path in (tmp_path / "out").glob("[!.]*")) == ["both", "index.html", "other"]
    for name in ["both", "other"]:
        record = output.read_record(tmp_path / "out" / name)
        assert record.files == output.files(record.folder)
        assert f"{name} gives 1.0." in (tmp_path / "out/index.html").read_text(encoding="utf-8")
