import subprocess
import sys

import pytest
from typer.testing import CliRunner

from motorskill.cli import app
from motorskill.runner import Job, jobs, locate


def motorskill(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def imported_by(code):
    script = f"import sys\ntry:\n    {code}\nfinally:\n    print(*sys.modules, file=sys.stderr)"
    return set(subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr.split())


def test_help_loads_no_heavy_library():
    modules = imported_by("from motorskill.cli import app; app(['--help'])")
    assert "typer" in modules
    assert not modules & {"numpy", "pandas", "pydantic", "matplotlib", "papermill"}


def test_a_mistyped_key_is_caught_before_a_kernel_starts(tmp_path):
    study = tmp_path / "ring.yml"
    study.write_bytes(locate.example("ring").read_bytes() + b"\nwindw: 0.5\n")
    modules = imported_by(
        f"from motorskill.runner import build_study; build_study({str(study)!r}, {str(tmp_path)!r})"
    )
    assert '"window"?' in modules
    assert not modules & {"papermill", "jupyter_client", "matplotlib"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["demo", "rign"], 'mean "ring"'),
        (["init", "judoo"], 'mean "judo"'),
        (["run", "none.yml"], "no such file"),
    ],
)
def test_mistakes_get_a_message(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = motorskill(*arguments)
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert message in result.stderr


def test_a_demo_does_not_write_into_a_folder_in_use(tmp_path):
    (tmp_path / "demo-data/judo").mkdir(parents=True)
    assert "in use" in motorskill("demo", "judo", "--out", tmp_path).stderr


@pytest.mark.parametrize("notebook", ["relevance", "modules", "judo", "juggling"])
def test_init_never_overwrites(notebook, tmp_path):
    assert motorskill("init", notebook, tmp_path, "--copy-notebook").exit_code == 0
    files = list(tmp_path.iterdir())
    assert {"study.yml", f"{notebook}.ipynb"} < {file.name for file in files}
    for file in files:
        file.write_bytes(b"mine")
    assert "Wrote" not in motorskill("init", notebook, tmp_path, "--copy-notebook").stdout
    assert {file.read_bytes() for file in tmp_path.iterdir()} == {b"mine"}


def test_a_copied_notebook_is_used_and_may_have_parameters_of_its_own(tmp_path):
    motorskill("init", "judo", tmp_path, "--copy-notebook")
    copy, study = tmp_path / "judo.ipynb", tmp_path / "study.yml"
    copy.write_bytes(copy.read_bytes().replace(b'"study = ', b'"gain = 1\\n", "study = ', 1))
    study.write_bytes(study.read_bytes() + b"\ngain: 2.5\n")
    plan = jobs.plan(Job(study))
    assert (plan.notebook, plan.parameters) == (copy, {"study": "study.yml", "gain": 2.5})
    assert plan.cache_key() is None
