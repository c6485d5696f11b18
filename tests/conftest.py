"""Fixtures for what a user's clone may lack: the shared data and Chromium."""

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"
POSE_MODEL = SHARED_DATA / "pose" / "pose_landmarker_full.task"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


def lacking(reason):
    """Skip in a user's clone, but fail under `.ci/run`, where every test must run."""
    (pytest.fail if os.environ.get("MOTORSKILL_ALL_TESTS") else pytest.skip)(reason)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        for fixture, marker in [("real_data", "real_data"), ("chromium", "browser")]:
            if fixture in item.fixturenames:
                item.add_marker(marker)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MOTORSKILL_CACHE", str(tmp_path_factory.mktemp("cache")))
        # With these named, no test tries a download.
        patch.setenv("MOTORSKILL_POSE_MODEL", str(POSE_MODEL))
        patch.setenv("MOTORSKILL_WALKING", str(SHARED_DATA / "walking"))
        yield


@pytest.fixture(scope="session")
def real_data():
    if not SHARED_DATA.is_dir():
        lacking("the public test data is not in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def chromium():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if program is None:
        lacking("Chromium is not on PATH")
    return program


@pytest.fixture
def page(chromium):
    """A Playwright page in a headless Chromium that can reach this machine only."""
    from playwright.sync_api import sync_playwright

    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=[offline])
        yield browser.new_page(viewport={"width": 1280, "height": 900})
        browser.close()
