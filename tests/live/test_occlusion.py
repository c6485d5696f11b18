"""`motorskill live occlusion` through real outlets and inlets. Its latency is a benchmark."""

import signal
import sys
import time

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from motorskill.cli import app
from motorskill.errors import InputError
from motorskill.live import lsl, occlusion
from motorskill.live.balls import BallSource, Sighting
from motorskill.live.shutter import plan
from motorskill.simulate.cascade_video import Scene, render
from motorskill.simulate.occlusion import simulate_block
from tests.live import throwing

ONLY_APEX = ["--conditions", "apex", "--blocks", 1]


def words(markers):
    return [word for _, word in markers if word in ("close", "open")]


def test_a_session_closes_once_a_trial_and_logs_the_true_apex(isolated, tmp_path):
    times, balls, apexes = throwing.thrown(2, success=1)
    options = [*ONLY_APEX, "--trials", 2, "--log", tmp_path / "log.csv"]
    markers, status, said = isolated(throwing.session, times, balls, options)
    assert status == 0, said
    assert words(markers) == ["close", "open", "close", "open", "open"]
    assert (throwing.closures(markers) > apexes - 0.04).all()
    log = pd.read_csv(tmp_path / "log.csv")
    assert np.diff(log["apex_time"]) == pytest.approx(np.diff(apexes), abs=0.03)
    assert (log["open_time"] - log["close_time"] >= 0.499).all()
    assert "2 trials completed" in said


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals to one process")
@pytest.mark.parametrize(("ending", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 130), (None, 1)])
def test_a_signal_or_a_lost_stream_opens_a_closed_shutter(isolated, tmp_path, ending, status):
    times, balls, _ = throwing.thrown(2, success=1)
    options = [*ONLY_APEX, "--closed", 2, "--log", tmp_path / "log.csv"]
    markers, code, said = isolated(throwing.session, times, balls, options, ending, True)
    assert code == status, said
    assert words(markers) == ["close", "open", "open"]
    closed, opened, _ = (moment for moment, word in markers if word in ("close", "open"))
    assert opened - closed < 1.9, "it waited for the closure to run out"
    assert "Traceback" not in said


def run_with_a_source_that(ends_by):
    def moments():
        start = lsl.clock()
        for moment in np.arange(0, 0.4, 1 / 60):
            yield start + moment, [Sighting(0, 3.5 * moment - 4.905 * moment**2, 1.0)]
        if ends_by == "stalling":
            time.sleep(60)
        raise ZeroDivisionError

    occlusion.STOP_TIMEOUT, error = 0.1, None
    try:
        with occlusion.shutter() as outlet:
            inlet = lsl.inlet("Shutter")
            occlusion.run(
                BallSource(moments(), True, True),
                outlet,
                plan(blocks=1, trials=1, conditions=["apex"]),
                print,
            )
    except ZeroDivisionError as raised:
        error = raised
    return words((stamp, word) for stamp, (word,) in iter(lambda: inlet.pull(0.2), None)), error is not None


@pytest.mark.parametrize("ends_by", ["failing", "stalling"])
def test_a_source_that_fails_or_stalls_cannot_keep_the_shutter_closed(isolated, ends_by):
    assert isolated(run_with_a_source_that, ends_by) == (["close", "open", "open"], ends_by == "failing")


def replay(video, log):
    with throwing.command("--video", video, *ONLY_APEX, "--log", log) as (process, heard):
        said = process.stdout.read()
    return heard, process.returncode, said


def test_a_replayed_video_drives_the_shutter_until_it_ends(isolated, tmp_path):
    block = simulate_block(trials=1, success=1)
    render(
        tmp_path / "clip.mp4", block.time, block.balls, scene=Scene(size=(320, 240), view=(0.8, 2.0)), rate=30
    )
    markers, status, said = isolated(replay, tmp_path / "clip.mp4", tmp_path / "log.csv")
    assert status == 0, said
    assert words(markers) == ["close", "open", "open"]


def test_a_log_is_never_overwritten(tmp_path):
    (log := tmp_path / "log.csv").write_text("mine", encoding="utf-8")
    with pytest.raises(InputError, match="never overwritten"), occlusion.log_file(log, seed=0):
        pass
    assert log.read_text(encoding="utf-8") == "mine"


def invoke(options):
    result = CliRunner().invoke(app, ["live", "occlusion", *options])
    return result.exit_code, result.output


def test_one_source_is_needed(isolated):
    status, said = isolated(invoke, ["--stream", "Balls", "--video", "clip.mp4"])
    assert status == 1
    assert "Give one source" in said
