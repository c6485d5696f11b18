"""The tables that users type: days and sessions."""

import pandas as pd
import pytest

from motorskill import InputError, juggling
from motorskill.juggling.sessions import read_sessions


def saved(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_days_as_a_spreadsheet_saves_them(tmp_path):
    text = "My study\n\nParticipant;Group;Day;Perf;s;N windows\n007;NA;Day 1;3,5;0,8;12\n007;;5;7;NA;0\n"
    days = juggling.read_days(saved(tmp_path / "days.csv", text))
    assert days[["participant", "group", "day", "perf"]].to_numpy().tolist() == [
        ["007", "NA", 1, 3.5],
        ["007", "NA", 5, 7],
    ]
    assert days["S"].count() == 1
    assert days["P"].isna().all()


def test_every_mistake_in_the_days_is_reported_at_once(tmp_path):
    text = "participant,group,day,perf,P,A\na,x,1,3,85,1\na,y,1,-1,0.5,0\nb,x,2026-01-05,3,0.5,1\n"
    with pytest.raises(InputError) as caught:
        juggling.read_days(saved(tmp_path / "days.csv", text))
    for part in ["row 2: P is 85", "row 3: perf is -1", "A is 0", 'group "y"', "given twice", "row 4: day"]:
        assert part in str(caught.value)


def test_recordings_fill_in_what_the_days_leave_out(tmp_path):
    touch(tmp_path, "a1.mp4", "a5.mp4", "a7.mp4")
    sessions = read_sessions(
        saved(tmp_path / "s.csv", "participant,day,file\nA,1,a1.mp4\nA,5,a5.mp4\nA,7,a7.mp4\n")
    )
    typed = saved(tmp_path / "days.csv", "participant,group,day,perf,P\na,x,5,,0.7\na,x,1,2,0.5\n")
    runs = pd.DataFrame({"participant": "A", "day": [1, 5], "catches": [4, 9]})
    days = juggling.day_table(typed, sessions, [juggling.performance(runs)]).fillna(-1)
    assert days[["participant", "group", "day", "perf", "P", "n_attempts"]].to_numpy().tolist() == [
        ["A", "x", 1, 2, 0.5, 1],
        ["A", "x", 5, 9, 0.7, 1],
        ["A", "x", 7, -1, -1, 0],
    ]


def test_every_mistake_in_the_sessions_is_reported_at_once(tmp_path):
    touch(tmp_path, "a.mp4", "b.xdf")
    text = "participant,day,task,file\na,1,pre,a.mp4\na,1,post,a.mp4\na,1,jugling,c.mp4\na,1,juggling,b.xdf\n"
    with pytest.raises(InputError) as caught:
        read_sessions(saved(tmp_path / "sessions.csv", text))
    for part in ["count twice", 'Did you mean "juggling"', 'no file "c.mp4"', "not an XDF file"]:
        assert part in str(caught.value)


def test_without_tasks_a_video_named_like_an_xdf_file_is_not_taken_for_juggling(tmp_path):
    touch(tmp_path, "a.xdf", "a.mp4", "b.mp4")
    text = "participant,day,block,file\np,1,1.0,a.xdf\np,1,01,a.mp4\np,1,,b.mp4\n"
    found = read_sessions(saved(tmp_path / "sessions.csv", text))
    assert [(each.task, each.video) for each in found] == [
        ("occlusion", tmp_path / "a.mp4"),
        ("juggling", None),
    ]


def test_the_starter_lists_the_recordings_and_runs_as_it_is(tmp_path):
    touch(
        tmp_path,
        "P02/day10_pre.MP4",
        "P02/day05_block2.xdf",
        "P02/day05_block2.mp4",
        "P02/notes.txt",
        "reports/x.mp4",
    )
    for name, text in juggling.starter(tmp_path).items():
        saved(tmp_path / name, text)
    settings = juggling.Settings.load(tmp_path / "study.yml")
    occlusion, practice = read_sessions(settings.sessions)
    assert (occlusion.participant, occlusion.day, occlusion.block) == ("P02", 5, "2")
    assert occlusion.video.name == "day05_block2.mp4"
    assert (practice.task, practice.day) == ("juggling", 10)
    assert {occlusion.file, occlusion.video, practice.file, settings.annotations} <= set(
        settings.input_files()
    )


def test_settings_need_data_and_take_days_as_typed():
    assert juggling.Settings.load(None, {"days": "d.csv", "test_days": "1, 5"}).test_days == [1, 5]
    with pytest.raises(InputError, match='Add "sessions"'):
        juggling.Settings.load(None, {"test_days": 1})
