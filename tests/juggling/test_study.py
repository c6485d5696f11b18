"""Whole studies, through the notebook."""

from dataclasses import replace

import joblib
import numpy as np
import pandas as pd
import pytest

from motorskill import InputError, juggling, video
from motorskill.io.spreadsheet import csv_text
from motorskill.io.xdf_writer import write_xdf
from motorskill.runner import build_study
from motorskill.simulate import juggling as simulated
from tests.juggling.occlusion.checking import sources_of, trials_of


def study_file(folder, text):
    (folder / "study.yml").write_text(f"notebook: juggling\n{text}", encoding="utf-8")
    return folder / "study.yml"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A small copy of the demo, its truth, and its recordings as measured."""
    folder = tmp_path_factory.mktemp("lab")
    truth = simulated.write(folder, participants=8, runs=2, trials=6)
    settings = juggling.Settings.load(study_file(folder, "days: days.csv\nsessions: sessions.csv"))
    with joblib.parallel_config(backend="sequential"):
        return folder, truth, juggling.measure(settings)


def test_a_day_goes_from_video_and_xdf_to_the_report(lab):
    folder, truth, recorded = lab
    outcome = build_study(folder / "study.yml", folder / "reports")
    assert outcome.ok, outcome.error
    filmed = f"participant == {recorded.sessions[0].participant!r} and day == {recorded.sessions[0].day}"
    days = pd.read_csv(outcome.folder / "tables" / "days.csv")
    ours, true = (table.query(filmed).iloc[0] for table in (days, truth))
    assert len(days) == 80
    assert (ours["n_attempts"], ours["P"]) == pytest.approx((2, true["P"]))
    assert ours["perf"] == pytest.approx(true["perf"], abs=0.5)
    assert juggling.tracking.CHANCE < ours["S"] < 1
    main = pd.read_csv(outcome.folder / "tables" / "coefficients.csv").query("model == 'gamma_log'")
    assert main["term"].tolist() == ["Intercept", "Z_S", "Z_P", "Z_A"]
    assert main[["estimate", "se", "p"]].notna().all(axis=None)
    assert "the shutter was closed for" in (outcome.folder / "report.html").read_text(encoding="utf-8")


def test_changing_a_model_setting_reads_no_video_again(lab, monkeypatch):
    folder, _, recorded = lab
    monkeypatch.setattr(video, "read_frames", lambda *_, **__: pytest.fail("a video was read"))
    changed = {"test_days": [5, 10], "best_trials": 3, "min_windows": 2, "min_catches": 4}
    with joblib.parallel_config(backend="sequential"):
        again = juggling.measure(juggling.Settings.load(folder / "study.yml", changed))
    pd.testing.assert_frame_equal(again.runs, recorded.runs)
    pd.testing.assert_frame_equal(again.trials, recorded.trials)


def test_frame_times_may_have_gaps_and_a_counter_that_starts_anywhere(lab, tmp_path):
    _, _, recorded = lab
    session = recorded.sessions[1]
    mocap, shutter, camera = sources_of(session.file)
    kept = np.arange(len(camera.time)) % 7 != 3
    kept[-1] = True
    write_xdf(
        tmp_path / "gaps.xdf",
        [mocap, shutter, replace(camera, time=camera.time[kept], values=camera.values[kept] + 1500)],
    )
    trials = trials_of(tmp_path / "gaps.xdf", session.video)
    assert trials["success"].tolist() == recorded.trials["success"].tolist()
    write_xdf(
        tmp_path / "other.xdf",
        [mocap, shutter, replace(camera, time=camera.time[kept], values=2 * camera.values[kept])],
    )
    with pytest.raises(InputError, match="does not number the"):
        trials_of(tmp_path / "other.xdf", session.video)


def test_all_unreadable_recordings_are_reported_together(tmp_path):
    for name in ("a.mp4", "b.xdf"):
        (tmp_path / name).write_bytes(b"not a recording")
    (tmp_path / "sessions.csv").write_text("participant,day,file\nP1,1,a.mp4\nP1,2,b.xdf\n", encoding="utf-8")
    with (
        joblib.parallel_config(backend="sequential"),
        pytest.raises(InputError, match=r"(?s)day 1, a.mp4.*day 2, b.xdf"),
    ):
        juggling.measure(juggling.Settings(sessions=tmp_path / "sessions.csv"))


def test_performance_and_sequencing_alone_give_their_model_and_names_stay_text(tmp_path):
    days = simulated.simulate_days(participants=8).drop(columns=["P", "A"])
    names = dict(
        zip(
            days["participant"].unique(),
            ["<script>", "=1+1", 'a"b', "../x", "$x$", "007", "NA", "山田"],
            strict=True,
        )
    )
    days = days.replace({"participant": names, "group": {"Low-g": "_$g$"}})
    days["perf"] = np.where(days.index == 4, 0, days["perf"])
    (tmp_path / "days.csv").write_text(csv_text(days), encoding="utf-8")
    outcome = build_study(study_file(tmp_path, "days: days.csv"), tmp_path / "reports")
    assert outcome.ok, outcome.error
    assert outcome.findings[0].startswith("Sequencing is linked with performance")
    tables = outcome.folder / "tables"
    assert pd.read_csv(tables / "coefficients.csv").query("model == 'gamma_log'")["term"].tolist() == [
        "Intercept",
        "Z_S",
    ]
    assert juggling.read_days(tables / "days.csv")["participant"].unique().tolist() == list(names.values())
    page = (outcome.folder / "report.html").read_text(encoding="utf-8")
    assert "Performance is 0 for &lt;script&gt; on day 5" in page
    assert "Prediction is not in the model" in page
