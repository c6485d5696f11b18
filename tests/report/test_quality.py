import numpy as np
import pandas as pd

from motorskill.recordings import MotionSettings
from motorskill.report import Report, quality
from tests.recordings.lab import arm, clock, in_memory, recording

TIME = clock()


def flawed():
    takes = [recording(TIME, arm(TIME, 1 + k / 100, ("Wrist", "$x$", "Knee"))) for k in range(20)]
    takes[2].position[70, 0] += 0.1
    takes[4].position[80:, [1, 2]] = takes[4].position[80:, [2, 1]]
    takes[6].position[60:62, 1] = takes[8].position[60:90, 1] = np.nan
    return in_memory(takes)


def test_planted_flaws_are_named():
    trials = flawed()
    assert trials.quality.glitches[["trial", "kind", "markers"]].values.tolist() == [
        ["3", "spike", "Wrist"],
        ["5", "swap", "$x$ and Knee"],
    ]
    np.testing.assert_allclose(trials.quality.glitches["time"], [-0.3, -0.2])
    assert quality.summary(trials).startswith("19 of 20 trials were kept")
    assert "$x$ was tracked worst, with gaps in 2 of 20" in quality.coverage_sentence(trials)
    assert "spikes in 1 trial (most often Wrist)" in quality.glitch_sentence(trials)


def test_the_section_saves_its_figures_and_the_dropped_trials(tmp_path):
    quality.show(Report(MotionSettings(trials="t", outcomes="x", event="e"), tmp_path), flawed())
    assert pd.read_csv(tmp_path / "tables" / "dropped.csv")["trial"].tolist() == [9]
    assert "$x$" in (tmp_path / "figures" / "coverage.svg").read_text(encoding="utf-8")
    assert (tmp_path / "figures" / "trials_at_event.svg").exists()


def test_a_study_of_one_channel_can_be_drawn():
    trials = in_memory([recording(TIME, channels={"EMG": k * TIME}) for k in range(3)])
    assert [axes.get_title("left").strip() for axes in quality.plot_overlay(trials).axes] == ["EMG"]
    assert quality.summary(trials) == "All 3 trials were kept, from 1 participant in 1 session."
