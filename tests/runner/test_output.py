import shutil
from dataclasses import replace

import pytest

from motorskill.runner import Job, output


def publish(claim, **files):
    with output.staging(claim.folder) as draft:
        for name, text in files.items():
            (draft / name).write_bytes(text.encode())
        return output.publish(draft, replace(claim, error=None))


def contents(folder):
    return {name: (folder / name).read_bytes().decode() for name in output.files(folder)}


def test_sources_with_one_stem_keep_their_own_folders_across_runs(tmp_path):
    jobs = [Job(tmp_path / path) for path in ["p01/day1.mp4", "p02/day1.mp4", "p02/day1.mov"]]
    names = [output.claim(job, tmp_path / "out").folder.name for job in jobs]
    assert names == ["day1", "p02-day1", "p02-day1-2"]
    assert [output.claim(job, tmp_path / "out").folder.name for job in jobs[::-1]] == names[::-1]


def test_a_project_that_moves_keeps_its_folders(tmp_path):
    output.claim(Job(tmp_path / "old/ring.yml"), tmp_path / "old/reports")
    (tmp_path / "old").rename(tmp_path / "new")
    assert output.claim(Job(tmp_path / "new/ring.yml"), tmp_path / "new/reports").folder.name == "ring"


def test_a_folder_that_is_not_ours_is_left_alone(tmp_path):
    (tmp_path / "ring").mkdir()
    assert output.claim(Job(tmp_path / "ring.yml"), tmp_path).folder.name != "ring"
    assert not any((tmp_path / "ring").iterdir())


@pytest.mark.parametrize("participant", ["../x", "a/b", 'a"b', "<script>", ".."])
def test_a_participant_cannot_lead_out_of_the_folder(tmp_path, participant):
    claim = output.claim(Job(tmp_path / "s.yml", parameters={"participant": participant}), tmp_path / "out")
    assert claim.folder.resolve().parent == tmp_path / "out"


def test_a_new_report_replaces_our_files_and_keeps_the_users(tmp_path):
    claim = output.claim(Job(tmp_path / "s.yml"), tmp_path)
    publish(claim, page="1", stale="1")
    (claim.folder / "notes").write_bytes(b"mine")
    publish(claim, page="2")
    publish(claim, page="3")
    assert contents(claim.folder) == {"page": "3", "notes": "mine"}


def test_a_report_that_a_killed_run_moved_aside_comes_back(tmp_path):
    job = Job(tmp_path / "s.yml")
    folder = publish(output.claim(job, tmp_path), page="good").folder
    shutil.move(folder, tmp_path / output.WORK / "s.old")
    assert output.claim(job, tmp_path).ok
    assert contents(folder) == {"page": "good"}
