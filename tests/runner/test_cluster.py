"""Videos on a Dask cluster, here one worker process on loopback."""

import shutil
import subprocess
import sys

import pandas as pd
import pytest
from distributed import Client, LocalCluster

from motorskill.simulate.cascade import simulate_session
from motorskill.simulate.cascade_video import Scene, render


@pytest.fixture(scope="module")
def client():
    options = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("videos")
    session = simulate_session(skill=0.8, catches=[5], seed=1)
    render(folder / "a.mp4", session.time, session.balls, scene=Scene(size=(320, 240), glow=True), rate=30)
    shutil.copy(folder / "a.mp4", folder / "b.mp4")
    return folder


def tasks_run(client, folder, *arguments):
    """Run a command with paths that mean nothing in the worker's own folder, and count its tasks."""

    def count(dask_scheduler):
        return dask_scheduler.n_tasks

    before = client.run_on_scheduler(count)
    command = [sys.executable, "-m", "motorskill", *arguments, "--dask", client.scheduler.address]
    subprocess.run(command, cwd=folder, check=True)
    return client.run_on_scheduler(count) - before


def test_track_sends_one_task_a_video(client, folder):
    assert tasks_run(client, folder, "track", "a.mp4", "b.mp4") == 2
    assert pd.read_csv(folder / "reports/b/tables/runs.csv")["catches"].tolist() == [5]


def test_a_juggling_study_sends_one_task_a_video(client, folder):
    (folder / "sessions.csv").write_bytes(b"participant,day,file\nP1,1,a.mp4\nP2,1,b.mp4\n")
    (folder / "study.yml").write_bytes(b"notebook: juggling\nsessions: sessions.csv\n")
    assert tasks_run(client, folder, "run", "study.yml") == 2
    assert pd.read_csv(folder / "reports/study/tables/days.csv")["perf"].tolist() == [5, 5]
