import io

import numpy as np
import pandas as pd
import yaml

from motorskill.recordings import MotionSettings, load_trials, starter_files
from tests.recordings.lab import arm, clock, recording, save

TIME = clock()
NAMES = ("Wrist", "NO", "a#b: [c", "手首", "Ball")


def start(folder, files):
    for name in files:
        save(folder / name, recording(TIME, arm(TIME, names=NAMES), {"EMG": TIME}))
    return starter_files(folder, "relevance")


def test_recordings_are_listed_in_natural_order_with_their_folders_as_people(tmp_path):
    (tmp_path / "results.csv").write_text("time,score\n1,2\n2,3\n", encoding="utf-8")
    names = [f"raw/{who}/day{day}/t{n}.csv" for who in ("p2", "p10") for day in (1, 2) for n in (2, 10)]
    files = start(tmp_path, [*names[::-1], "reports/x.csv", "raw/p2/day1/._t2.csv"])
    table = pd.read_csv(io.StringIO(files["trials.csv"]))
    assert table["file"].tolist() == names
    assert table["participant"].tolist() == ["p2"] * 4 + ["p10"] * 4
    assert table["session"].tolist() == ["day1", "day1", "day2", "day2"] * 2
    assert "results.csv" in files["study.yml"]


def test_the_filled_in_starter_loads_with_its_list_of_markers_switched_on(tmp_path):
    files = start(tmp_path, ["static.csv", "t1.csv", "t2.csv"])
    table = pd.read_csv(io.StringIO(files["trials.csv"])).assign(event=1, outcome=np.arange(3) + 2)
    table.to_csv(tmp_path / "trials.csv", index=False)
    study = files["study.yml"].replace("# markers:", "markers:").replace("# channels:", "channels:")
    (tmp_path / "study.yml").write_text(study, encoding="utf-8")
    trials = load_trials(MotionSettings.load(tmp_path / "study.yml"), min_trials=2)
    assert trials.table["file"].tolist() == ["t1.csv", "t2.csv"]
    assert (trials.body.sizes["marker"], trials.features("signal").sizes["feature"]) == (4, 1)


def test_a_sheet_that_is_already_there_is_used(tmp_path):
    sheet = {"File": ["t1.csv", "t2.csv"], "Release": [1, 1.2], "Made": ["yes", "no"], "Note": ["a", "b"]}
    pd.DataFrame(sheet).to_excel(tmp_path / "my results.xlsx", index=False)
    files = start(tmp_path, sheet["File"])
    assert list(files) == ["study.yml"]
    study = yaml.safe_load(files["study.yml"])
    assert (study["trials"], study["outcomes"], study["event"]) == ("my results.xlsx", ["Made"], "release")


def test_an_empty_folder_gets_a_template(tmp_path):
    files = starter_files(tmp_path / "new", "relevance", extra="bins: 5")
    assert files["trials.csv"] == "file,event,outcome,exclude\n"
    assert yaml.safe_load(files["study.yml"])["bins"] == 5
