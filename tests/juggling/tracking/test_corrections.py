import pytest

from motorskill.errors import InputError
from motorskill.juggling import tracking
from motorskill.simulate.cascade import simulate_session
from tests.juggling.tracking.clips import from_truth

SESSION = simulate_session(skill=0.5, catches=[8], endings=["clean"])
APEXES = SESSION.throws["apex_time"].round(1).tolist()


def corrected(tmp_path, text):
    path = tracking.corrections_path(tmp_path / "clip.mp4")
    path.write_text(text, encoding="utf-8")
    return from_truth(SESSION, corrections=tracking.read_corrections(path))


@pytest.mark.parametrize(
    ("rows", "catches"),
    [
        ("", [8]),
        (f"{APEXES[7]},Dropped,", [7]),
        (f"{APEXES[3]},remove,", [7]),
        (f"{APEXES[5]},new run,", [5, 3]),
        (f"0,ignore,{APEXES[2] + 0.15}", [5]),
        (f"{APEXES[7] + 0.4},dropped,\n{APEXES[7] + 0.4},add,", [8]),
        (f"{APEXES[7] + 0.4},add,", [9]),
        (f"{SESSION.throws['apex_time'][2]},add,", [8]),
    ],
)
def test_each_action(tmp_path, rows, catches):
    assert corrected(tmp_path, f"time,action,until\n{rows}\n").runs["catches"].tolist() == catches


def test_a_missing_throw_is_flagged_and_the_correction_is_stated(tmp_path):
    assert from_truth(SESSION).doubts.empty
    result = corrected(tmp_path, f"time,action\n{APEXES[3]},remove\n")
    (doubt,) = result.doubts.itertuples()
    assert doubt.start < APEXES[3] < doubt.end
    assert result.notes[-1] == "Applied 1 correction from clip.mp4.corrections.csv."


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("time,action\n1.3,droped\n", 'row 2: action is "droped". Did you mean "dropped"'),
        ("time,action\n0.1,remove\n", "row 2: no throw peaks near 0.1 s. The nearest is at 1.3"),
        ("time,action\n250,add\n", "the clip ends at"),
        ("time,action\n,caught\n", "give the time"),
        ("time,action\n1,ignore\n", 'under "until"'),
        ("time,action,format\n1.3,remove,2\n", "reads format 1, not 2"),
    ],
)
def test_faults_are_placed(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        corrected(tmp_path, text)
