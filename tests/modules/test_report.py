import shutil

import numpy as np
import pandas as pd
import pytest

from motorskill import modules
from motorskill.io.wide import write_wide
from motorskill.runner import build_study
from motorskill.simulate import adaptation
from tests.modules import planted

KEYS = {"participant", "session", "condition", "outcome", "module"}


def built(folder, text):
    (folder / "study.yml").write_text(f"notebook: modules\n{text}", encoding="utf-8")
    outcome = build_study(folder / "study.yml", folder / "out")
    assert outcome.ok, outcome.error
    return outcome


def table(outcome, name):
    return pd.read_csv(outcome.folder / "tables" / f"{name}.csv", keep_default_na=False)


def figures(outcome):
    return {path.stem for path in (outcome.folder / "figures").iterdir()}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    truth = adaptation.write(folder / "adaptation", participants=3, trials=66)
    return shutil.copyfile(planted.DEMO, folder / "adaptation.yml"), truth


def test_the_demo_gives_every_table_and_finds_the_planted_effort(demo):
    study, truth = demo
    outcome = build_study(study, study.parent / "out")
    assert outcome.ok, outcome.error
    assert "predicts height in held-out trials in all 8 models" in outcome.findings[0]
    for name in ("adaptation", "contributions", "spatial", "temporal"):
        assert set(table(outcome, name)) >= KEYS
    assert len(table(outcome, "comparison")) == 28
    assert len(figures(outcome)) >= 13
    first = (
        table(outcome, "contributions")
        .query("module == 1")
        .merge(truth, on=["participant", "session", "trial"])
    )
    r = first.groupby(["participant", "session"])[["contribution", "planted"]].corr()["planted"][
        :, :, "contribution"
    ]
    assert r.median() >= 0.9
    assert (table(outcome, "adaptation").query("module == 1 and condition != 'random'")["r"] < 0).all()


def test_the_published_protocol_filters_and_uses_its_own_release_rule(demo):
    settings = modules.Settings.load(demo[0], {"protocol": "paper", "participant": "p01"})
    data = modules.load(settings)
    assert "Butterworth" in data.methods and "10% of the peak" in data.methods
    assert modules.tables.scores(modules.fit_models(data, settings))["r2"].min() > 0.7


def test_the_parabola_marker_is_a_baseline_and_no_joint(demo):
    settings = modules.Settings.load(demo[0], {"participant": "p01"})
    models = modules.fit_models(modules.load(settings), settings)
    assert models.series.names == list(planted.JOINTS)
    scores = modules.tables.scores(models)
    assert scores["r2_parabola"].between(0.2, scores["r2"]).all()


def test_walking_needs_no_perturbation_or_condition(real_data, tmp_path):
    joints = ("AnklePlantar", "Knee", "Hip")
    channels = ", ".join(f"{side}{joint}FlexionAngle" for side in ("Left", "Right") for joint in joints)
    trials = (real_data / "walking" / "trials.csv").as_posix()
    outcome = built(
        tmp_path, f"trials: {trials}\noutcomes: step_length\nevent: event\nchannels: [{channels}]\n"
    )
    assert "predicts step_length" in outcome.findings[0]
    assert table(outcome, "spatial").shape[0] == 6 * 6
    assert table(outcome, "contributions").shape[0] == 81 * 6
    assert table(outcome, "adaptation").empty and table(outcome, "comparison").empty


def test_free_throw_modules_cannot_be_interpreted(real_data, tmp_path):
    trials = (real_data / "free-throws" / "trials.csv").as_posix()
    angles = "{shoulder: [R_HIP, R_SHOULDER, R_ELBOW], elbow: [R_SHOULDER, R_ELBOW, R_WRIST]}"
    outcome = built(tmp_path, f"trials: {trials}\noutcomes: landing_x\nevent: release\nangles: {angles}\n")
    assert outcome.findings[0].startswith("The modules of landing_x cannot be interpreted")
    assert not any("task-relevant module" in finding for finding in outcome.findings)
    assert "task_modules_landing_x" not in figures(outcome)
    assert not table(outcome, "spatial")["interpretable"].any()


def test_users_text_stays_text(tmp_path):
    rng = np.random.default_rng(0)
    motion = planted.smooth_joints(rng, 160, 20)
    series = motion.swapaxes(0, 1).reshape(4, -1)
    write_wide(
        tmp_path / "take.csv",
        np.arange(3200) / 100,
        channels=dict(zip(["$x$", "膝", "=1+1", "NA"], series, strict=True)),
    )
    columns = {
        "file": "take.csv",
        "participant": np.repeat(["007", "NA"], 80),
        "day": np.tile(np.repeat(["<script>alert(1)</script>", "=a"], 40), 2),
        "end": (np.arange(160) * 20 + 19) / 100,
        "../y": planted.planted_outcome(rng, motion)[0],
    }
    pd.DataFrame(columns).to_csv(tmp_path / "trials.csv", index=False)
    keys = 'outcomes: ["../y"]\nevent: end\nwindow: 0.19\ncondition: day\nchannels: ["$x$", 膝, "=1+1", NA]\n'
    outcome = built(tmp_path, f"trials: trials.csv\n{keys}")
    assert "<script>alert" not in (outcome.folder / "report.html").read_text(encoding="utf-8")
    spatial = table(outcome, "spatial")
    assert set(spatial["participant"]) == {"007", "NA"}
    assert set(spatial["joint"]) == {"$x$", "膝", "'=1+1", "NA"}
    assert "'=a" in set(spatial["condition"])
    assert "task_modules_%2E%2E%2Fy" in figures(outcome)
