"""The wheel, unpacked far from the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]


def test_the_wheel_runs_a_demo_and_gives_out_its_notebooks(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    (tmp_path / "site/motorskill/notebooks/from_the_wheel.ipynb").touch()
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    for arguments in (["demo", "judo"], ["notebooks", "mine"]):
        subprocess.run(
            [sys.executable, "-m", "motorskill", *arguments], cwd=tmp_path, env=environment, check=True
        )
    assert "Simulated data" in (tmp_path / "reports/judo/report.html").read_text(encoding="utf-8")
    assert (tmp_path / "mine/from_the_wheel.ipynb").exists()
    assert len(list((tmp_path / "mine/lessons").iterdir())) == 6
