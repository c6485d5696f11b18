"""A small relevance study, through each way of running it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest

from motorskill.io.wide import write_wide
from motorskill.runner import Job, build, build_study, locate
from motorskill.runner.jobs import for_each_participant, plan

PEOPLE = ["../x", "=1+1"]
MARKER, OUTCOME = "<script>alert(1)</script>", 'a"b $x$'


def write_study(folder):
    rng = np.random.default_rng(0)
    position = rng.normal(1, 0.01, (1300, 2, 3))
    write_wide(folder / "take.csv", np.arange(1300) / 100, [MARKER, "007"], position)
    frames = 20 * np.arange(1, 61)
    outcome = position[frames, 0, 0] + rng.normal(0, 0.002, 60)
    table = {"participant": np.repeat(PEOPLE, 30), "file": "take.csv", "at": frames / 100, OUTCOME: outcome}
    pd.DataFrame(table).to_csv(folder / "trials.csv", index=False)
    keys = {"trials": "trials.csv", "outcomes": [OUTCOME], "event": "at", "window": 0.04, "bins": 2}
    (folder / "study.yml").write_text(json.dumps({"notebook": "relevance", **keys}), encoding="utf-8")
    return folder / "study.yml"


def tables(folder):
    return {path.name: path.read_bytes() for path in (folder / "tables").iterdir()}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("study"))


@pytest.fixture(scope="module")
def built(study):
    outcome = build_study(study, study.parent / "reports")
    assert outcome.error is None
    return outcome


def test_the_report_shows_figures_and_maths_and_asks_for_nothing(built, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((built.folder / "report.html").as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    widths = page.locator("figure img").evaluate_all("images => images.map(image => image.naturalWidth)")
    assert len(widths) == len(list((built.folder / "figures").glob("*.svg"))) > 5
    assert min(widths) > 300
    above, below = (part.bounding_box() for part in page.locator("mfrac").first.locator("> *").all())
    assert above["y"] + above["height"] <= below["y"]
    assert "\\frac" not in page.inner_text("main")
    assert page.locator("h2").first.inner_text() == "Findings"
    assert page.locator("pre.highlight:visible").count() == 0


def test_names_stay_text_and_paths_stay_private(built, study, page):
    page.goto((built.folder / "report.html").as_uri())
    assert page.locator("script").count() == 0
    assert all(name in page.inner_text(".findings") for name in (MARKER, OUTCOME))
    weights = pd.read_csv(built.folder / "tables/weights.csv", dtype=str)
    assert set(weights["participant"]) == {"../x", "'=1+1"}
    assert set(weights["marker"]) == {MARKER, "007"}
    nbformat.validate(nbformat.read(built.folder / "report.ipynb", as_version=4))
    for name in built.files:
        assert str(study.parent).encode() not in (built.folder / name).read_bytes()


def test_an_unchanged_study_comes_whole_from_the_cache(built, study, tmp_path):
    again = build_study(study, tmp_path)
    assert (built.cached, again.cached) == (False, True)
    assert (again.findings, again.files) == (built.findings, built.files)
    assert tables(again.folder) == tables(built.folder)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("take.csv", b"1.00", b"1.01"), ("trials.csv", b"0.2,", b"0.3,"), ("study.yml", b"0.04", b"0.06")],
)
def test_any_change_is_seen_even_with_the_same_size_and_date(tmp_path, name, old, new):
    job, path = Job(write_study(tmp_path)), tmp_path / name
    before, status = plan(job).cache_key(), path.stat()
    path.write_bytes(path.read_bytes().replace(old, new, 1))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert plan(job).cache_key() != before


def test_each_participant_gets_a_report_and_tables_do_not_depend_on_jobs(built, study, tmp_path, monkeypatch):
    monkeypatch.setenv("MOTORSKILL_CACHE", str(tmp_path / "cache"))
    whole, *parts = build([Job(study), *for_each_participant(Job(study))], tmp_path / "out", n_jobs=3)
    assert not whole.cached
    assert tables(whole.folder) == tables(built.folder)
    for part, name in zip(parts, ["../x", "'=1+1"], strict=True):
        assert part.folder.resolve().parent == tmp_path / "out"
        assert set(pd.read_csv(part.folder / "tables/scores.csv")["participant"]) == {name}


def test_plain_papermill_runs_the_notebook_and_its_parameters_override_the_file(study, tmp_path):
    parameters = ["-p", "study", study, "-p", "bins", "1"]
    command = [sys.executable, "-m", "papermill", locate.notebook("relevance"), "out.ipynb", *parameters]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"MOTORSKILL_REPORT_DIR": ".", "PATH": path}
    subprocess.run(command, cwd=tmp_path, env=environment, check=True, capture_output=True)
    assert set(pd.read_csv(tmp_path / "tables/scores.csv")["bin"]) == {1}


def test_bad_input_in_the_notebook_is_a_message_without_a_traceback(tmp_path):
    study = write_study(tmp_path)
    study.write_bytes(study.read_bytes().replace(b"{", b'{"markers": ["0007"], ', 1))
    outcome = build_study(study, tmp_path / "out")
    assert outcome.error.startswith("study.yml: 1 problem\n  markers: ")
    assert outcome.error.endswith('Did you mean "007"?')
    assert b"Traceback" not in (outcome.folder / "failed.ipynb").read_bytes()
