import json
import os
import subprocess
import sys
import time

import numpy as np
import pytest
from playwright.sync_api import expect

from motorskill import judo, video
from motorskill.runner.start import start_study

PATIENCE = 60  # Seconds, for a busy machine.


@pytest.fixture
def lab(tmp_path):
    """A new judo study served by JupyterLab on loopback: its folder, and the annotator's address."""
    folder, home = tmp_path / "study", tmp_path / "jupyter"
    start_study("judo", folder)
    options = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.allow_root": True,
        "LabApp.extension_manager": "readonly",
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.news_url": None,
    }
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        "--no-browser",
        *(f"--{k}={v}" for k, v in options.items()),
    ]
    private = {f"JUPYTER_{kind}_DIR": str(home) for kind in ("CONFIG", "DATA", "RUNTIME")}
    with subprocess.Popen(command, cwd=folder, env=os.environ | private, stderr=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + PATIENCE
            while not list(home.glob("jpserver-*-open.html")):
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
            about = json.loads(next(home.glob("jpserver-*.json")).read_bytes())
            yield folder, f"{about['url']}doc/tree/judo_annotator.ipynb?token={about['token']}"
        finally:
            server.terminate()


def run_all(page, address):
    page.set_default_timeout(1000 * PATIENCE)
    page.goto(address)
    page.get_by_text("(ipykernel) | Idle").wait_for()  # Cells that are run any sooner are passed over.
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu-item[data-command='runmenu:run-all']").click()


def test_a_scene_is_coded_from_video_in_jupyterlab(lab, page):
    folder, address = lab
    frames = ((index / 25, np.full((90, 160, 3), 5 * index, np.uint8)) for index in range(50))
    video.write_video(folder / "final.mp4", frames, rate=25)
    run_all(page, address)
    page.get_by_role("button", name="+1 s").click()
    page.get_by_role("button", name="frame ▶").click()
    expect(page.locator(".widget-readout")).to_have_text("1.040", timeout=1000 * PATIENCE)
    page.get_by_label("Uke's upper body").select_option("defensive")
    page.get_by_label("Throw, or its group").fill("巴投")
    page.get_by_role("button", name="Save scene").click()
    page.get_by_text("Saved. annotations.csv holds 1 scene.").wait_for()
    scenes = judo.read_scenes(*judo.Settings.load(folder / "study.yml").scenes)
    assert scenes.table[["technique", "match"]].to_numpy().tolist() == [["tomoe-nage", "final"]]
    np.testing.assert_array_equal(scenes.factors[0], judo.encode({"uke_upper_body": "defensive"}))
