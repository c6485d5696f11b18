import numpy as np
import pandas as pd
from typer.testing import CliRunner

from motorskill import video
from motorskill.cli import app
from motorskill.juggling import tracking
from motorskill.simulate import track as example


def test_a_clip_from_video_to_corrected_report(tmp_path, monkeypatch):
    monkeypatch.setenv("MOTORSKILL_POSE_MODEL", str(tmp_path / "missing.task"))
    session = example.write(tmp_path)
    clip, folder = tmp_path / "practice.mp4", tmp_path / "out" / "practice"
    command = ["track", str(clip), "--out", str(folder.parent)]

    done = CliRunner().invoke(app, [*command, "--annotate", "--balls", "3"])
    assert done.exit_code == 0, done.output
    runs, throws = (pd.read_csv(folder / "tables" / name) for name in ("runs.csv", "throws.csv"))
    assert list(runs)[:5] == ["run", "start", "end", "catches", "sequencing"]
    assert list(throws)[:7] == list(session.throws)
    assert runs["catches"].tolist() == [3, 5, 8]
    assert tracking.track(folder / "detections.parquet").runs["catches"].tolist() == [3, 5, 8]
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "16 catches and 2 drops" in page
    assert "balls alone" in page
    assert str(tmp_path) not in page
    plain, drawn = (
        next(video.read_frames(path, start=1.4)).image for path in (clip, folder / "annotated.mp4")
    )
    assert (np.abs(plain[30:].astype(int) - drawn[30:]).max(axis=2) > 60).sum() > 200

    corrections = f"time,action\n{throws['apex_time'].iloc[-1]:.1f},dropped\n"
    tracking.corrections_path(clip).write_text(corrections, encoding="utf-8")
    assert CliRunner().invoke(app, command).exit_code == 0
    assert pd.read_csv(folder / "tables" / "runs.csv")["catches"].tolist() == [3, 5, 7]
    assert tracking.corrections_path(clip).read_text(encoding="utf-8") == corrections


def test_a_clip_with_no_juggling_has_a_report_that_says_so(tmp_path):
    (tmp_path / "still.csv").write_text("frame,ball,x,y\n1,a,0,0\n2,a,0,0\n", encoding="utf-8")
    done = CliRunner().invoke(app, ["track", str(tmp_path / "still.csv"), "--out", str(tmp_path)])
    assert done.exit_code == 0, done.output
    assert "No throw was found" in done.output
    assert pd.read_csv(tmp_path / "still" / "tables" / "throws.csv").empty
