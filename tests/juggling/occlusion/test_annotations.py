import pandas as pd
import pytest

from motorskill import InputError
from motorskill.juggling.occlusion.annotations import annotate

UNCLEAR, FAULT = "unclear: a ball could not be followed", "the shutter did not close"


@pytest.fixture
def annotated(tmp_path):
    caught = pd.array([True, None, True, False], "boolean")
    trials = pd.DataFrame(
        {
            "participant": "P01",
            "day": 5,
            "block": "1",
            "trial": [1, 2, 3, 4],
            "start": [1.0, 4.0, 7.0, 10.0],
            "first_caught": pd.array([True] * 4, "boolean"),
            "second_caught": caught,
            "success": caught,
            "fault": ["", "", FAULT, ""],
            "excluded": ["", UNCLEAR, FAULT, ""],
            "annotated": False,
        }
    )

    def apply(text):
        (path := tmp_path / "annotations.csv").write_text(text, encoding="utf-8")
        result = annotate(trials, path)
        assert path.read_text(encoding="utf-8") == text
        return result

    return apply


def test_labels_override_the_tracker_but_not_a_fault(annotated):
    trials = annotated("participant,day,trial,success\np01,5,1,no\np01,5,2,yes\np01,5,3,yes\np01,5,4,\n")
    assert trials["success"].tolist() == [False, True, True, False]
    assert trials["excluded"].tolist() == ["", "", FAULT, ""]
    assert trials["annotated"].tolist() == [True, True, True, False]
    assert trials["second_caught"].isna().tolist() == [True, False, False, False], (
        "which ball fell is not known"
    )


def test_one_catch_can_be_corrected_and_a_trial_excluded_or_restored(annotated):
    trials = annotated(
        "participant,day,trial,second_caught,exclude\nP01,5,4,yes,\nP01,5,1,,yes\nP01,5,3,,no\n"
    )
    assert trials["success"][3]
    assert trials["excluded"].tolist() == ["excluded by the annotations", UNCLEAR, "", ""]


def test_a_table_with_no_rows_changes_nothing(annotated):
    assert not annotated("participant,day,trial,success,format\n")["annotated"].any()


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("P01,5,9,,yes,,", "there is no trial 9"),
        ("P01,5,2,7.0,yes,,", "starts at 4.00 s"),
        ("P01,5,2,,maybe,,", "yes or no"),
        ("P01,5,2,,yes,no,", "disagrees"),
        ("P01,5,2,,yes,,\nP01,5,2,,no,,", "also in row 2"),
        ("P01,5,2,,yes,,2", "reads format 1, not 2"),
    ],
)
def test_mistakes_and_newer_formats_are_refused(annotated, row, message):
    with pytest.raises(InputError, match=message):
        annotated(f"participant,day,trial,start,success,first_caught,format\n{row}\n")
