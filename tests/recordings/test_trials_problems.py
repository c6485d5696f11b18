"""Tables as people fill them in, bad trials, and bad settings."""

import numpy as np
import pytest

from motorskill.errors import InputError
from motorskill.recordings import MotionSettings
from tests.recordings.lab import arm, clock, in_memory, on_disk, recording, save

TIME = clock()
TAKE = recording(TIME, arm(TIME))
GOOD = "file,release,score\na.csv,1,2\na.csv,1.5,3\n"


@pytest.fixture
def folder(tmp_path):
    save(tmp_path / "a.csv", TAKE)
    return tmp_path


@pytest.mark.parametrize(
    "words",
    [("made", "Missed"), ("TRUE", "false"), ("1", "0"), ("yes", "N"), ("hit", "miss"), ("o", "x"), ("x", "")],
)
def test_yes_and_no_outcomes(words):
    trials = in_memory([TAKE] * 4, {"score": [*words, *words]})
    assert (trials.outcomes["score"].tolist(), trials.binary) == ([1, 0, 1, 0], ("score",))


def test_a_slip_in_a_yes_no_column_is_reported():
    with pytest.raises(InputError, match=r'row 3: score is "mad"\. Write yes or no'):
        in_memory([TAKE] * 4, {"score": ["made", "missed", "mad", "made"]})


def test_bad_trials_are_dropped_and_listed(folder):
    (folder / "corrupt.c3d").write_bytes(b"\x02\x50 no motion here")
    save(folder / "other.csv", recording(TIME, arm(TIME, names=["Wrist"])))
    bad = {
        "gone.csv,1,4": "no such file",
        "corrupt.c3d,1,4": "corrupt.c3d",
        "x" * 300 + ",1,4": "no such file",
        ",1,4": "file is blank",
        "a.csv,,4": "release is blank",
        "a.csv,1,NA": "score is blank",
        "a.csv,0.3,4": "window is outside the recording",
        "a.csv,1500,4": "outside the recording, which runs from 0 to 1.99 s",
        "other.csv,1,4": '"Elbow" is not in other.csv',
    }
    trials = on_disk(folder, GOOD + "\n".join(bad), markers=["Wrist", "Elbow"])
    assert len(trials) == 2
    assert list(trials.dropped) == ["participant", "session", "trial", "file", "reason"]
    assert trials.dropped["trial"].tolist() == list(map(str, range(3, 12)))
    for reason, expected in zip(trials.dropped["reason"], bad.values(), strict=True):
        assert expected in reason
    assert "9 of 11" in trials.quality.warnings[0]


def test_a_full_path_does_not_reach_the_report(folder):
    trials = on_disk(folder, GOOD + f"{folder / 'gone.csv'},1,4")
    assert folder.name not in trials.dropped.to_csv()


def test_one_session_does_not_end_the_others():
    columns = {"participant": ["007", "007", "NA", "p", "P", "q", "q"], "score": [2, 3, 4, 5, 5, 6, 6]}
    trials = in_memory([TAKE] * 7, {**columns, "far": [2, 3, 4, 5, 5, 6, 7]}, outcomes=["score", "far"])
    assert [(key, list(group.outcomes)) for key, group in trials.sessions()] == [
        (("007", "1"), ["score", "far"]),
        (("q", "1"), ["far"]),
    ]
    assert trials.dropped["reason"].str[:7].tolist() == ["Too few", "Nothing", "Nothing"]
    assert any("score is constant" in warning for warning in trials.quality.warnings)


def test_one_participant_can_be_chosen(folder):
    table = "participant,file,release,score\nA,a.csv,1,2\nB,gone.csv,1,3\nA,a.csv,1.5,3\n"
    trials = on_disk(folder, table, participant="a")
    assert (trials.table["trial"].tolist(), len(trials.dropped)) == (["1", "3"], 0)
    settings = MotionSettings(
        trials=folder / "trials.csv", outcomes="score", event="release", participant="A"
    )
    assert settings.participants() == ["A", "B"]
    assert [file.name for file in settings.input_files()] == ["trials.csv", "a.csv"]


def with_gaps(trials, n=20):
    takes = [recording(TIME, arm(TIME, names=("Wrist", "Elbow", "Knee"))) for _ in range(n)]
    for trial in trials:
        takes[trial].position[60:80, 2] = np.nan
    return takes


@pytest.mark.parametrize(
    ("broken", "markers", "kept"),
    [(2, None, 18), (8, None, 20), (8, "Wrist, Knee", 12), (15, "Wrist, Knee", 20), (15, "Knee", 5)],
)
def test_a_badly_tracked_marker_never_costs_many_trials_in_silence(broken, markers, kept):
    trials = in_memory(with_gaps(range(broken)), markers=markers)
    assert len(trials) == kept
    assert ("Knee" in trials.motion["marker"].values) == (kept < 20)
    assert bool(trials.quality.warnings) == (broken > 2)
    assert trials.dropped["reason"].str.contains("Knee").all()
    assert trials.quality.coverage["Knee"].iloc[0] == pytest.approx(0.6)


def test_a_default_marker_that_fell_off_one_participant_does_not_cost_that_participant():
    trials = in_memory(with_gaps(range(10), n=60), {"participant": np.repeat(list("abcdef"), 10)})
    assert len(trials) == 60
    assert trials.quality.warnings[0].endswith("Knee (10 of 60 trials).")


def test_many_patchy_markers_do_not_cost_most_trials_together():
    takes = [recording(TIME, arm(TIME, names=list("ABCDEFGHIJ"))) for _ in range(20)]
    for trial in range(15):
        takes[trial].position[60:80, trial // 3] = np.nan
    trials = in_memory(takes)
    assert (len(trials), trials.body.sizes["marker"]) == (11, 8)


def test_a_repeated_row_is_pointed_out(folder):
    assert "repeated in 1 row" in on_disk(folder, GOOD + "a.csv,1,5").quality.warnings[0]


@pytest.mark.parametrize(
    ("table", "keys", "message"),
    [
        (GOOD, {"markers": "Wristt"}, 'markers: "Wristt" is not in a.csv. Did you mean "Wrist"?'),
        (GOOD, {"origin": "Elbo"}, 'origin: "Elbo" is not in a.csv. Did you mean "Elbow"?'),
        (GOOD, {"channels": "EMG"}, 'channels: "EMG" is not in a.csv'),
        (GOOD, {"event": "relase"}, 'nor an event in a.csv. Did you mean "release"?'),
        (GOOD, {"event": {"rise": "Wrst"}, "up": "z"}, 'Did you mean "Wrist"?'),
        (GOOD, {"event": {"rise": "Wrist"}, "up": "z"}, "row 2 and 1 more: No event was found"),
        (GOOD, {"outcomes": "scor"}, 'no column "scor". Did you mean "score"?'),
        (GOOD, {"window": 5}, "The window is outside the recording"),
        (GOOD, {"window": 0.001}, "under two frames"),
        (GOOD, {"min_trials": 20}, "Too few trials: the session has 2 usable trials"),
        (GOOD, {"participant": "B"}, 'participant: "B" is not in trials.csv'),
        (GOOD, {"target": {"scor": 0}}, 'target: "scor" is not in outcomes'),
        (GOOD, {"event": None}, "event: add the moment"),
        (GOOD, {"event": {"cross": "F"}}, "either above or below"),
        (GOOD, {"filter": "fir"}, "need protocol: paper"),
        (GOOD, {"angles": {"a": "Wrist, Elbow"}}, "angles.a: write three markers"),
        (GOOD, {"mirror": "scor"}, 'Did you mean "score"?'),
        (GOOD + "a.csv,1,0.1.2", {}, 'trials.csv, row 4: score is "0.1.2"'),
        (GOOD.replace(",3", ",2"), {}, "score is constant (2 in every trial)"),
        (GOOD.replace("a.csv", "b.csv"), {}, "There is no such file"),
    ],
)
def test_bad_input_names_its_place_and_remedy(folder, table, keys, message):
    with pytest.raises(InputError) as caught:
        on_disk(folder, table, **keys)
    assert message in str(caught.value)
