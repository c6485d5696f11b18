import joblib
import numpy as np
import pandas as pd
import pytest
from scipy.stats import wilcoxon
from sklearn.metrics import accuracy_score, roc_auc_score

from motorskill import InputError, recordings, relevance, stats
from motorskill.relevance import tables, text
from tests.relevance.studies import analyse, design_from, design_of, findings, planted


@pytest.fixture(scope="module")
def five_people():
    return analyse(design_of(people=5, trials=40))


def test_tables_have_the_fixed_columns(five_people):
    saved = tables.tidy(five_people)
    keys = ["participant", "session", "outcome", "bin"]
    assert list(saved["scores"])[:9] == [*keys, "bin_start", "bin_end", "r2", "r2_beyond_drift", "p"]
    assert list(saved["weights"])[:9] == [*keys, "marker", "axis", "quantity", "weight", "pattern"]
    assert [len(saved[name]) for name in ("scores", "weights", "people", "group")] == [30, 30 * 18, 30, 6]
    np.testing.assert_allclose(
        saved["scores"][["bin_start", "bin_end"]][:3], [[-0.06, -0.04], [-0.04, -0.02], [-0.02, 0]], atol=1e-9
    )


def test_saved_values_are_those_of_the_sessions_own_model(five_people):
    design, saved = five_people.group.design, tables.tidy(five_people)
    x = design.data.motion.values[80:120, 4:].reshape(40, -1)
    y = design.data.outcomes["linked"][80:120]
    score, weights = (
        saved[name].query("participant == 'p2' and outcome == 'linked' and bin == 3")
        for name in ("scores", "weights")
    )
    assert score["r2"].item() == pytest.approx(stats.nested_ridge(x, y, limit=4).r2)
    fit = stats.fit_ridge(x, stats.remove_drift(y), limit=4)
    np.testing.assert_allclose(weights["weight"], fit.weights.reshape(2, -1).mean(axis=0))
    np.testing.assert_allclose(weights["pattern"], fit.patterns.reshape(2, -1).mean(axis=0))


def test_findings_name_the_moment_the_part_its_direction_and_the_people(five_people):
    said = findings(five_people)
    assert "The motion predicts linked" in said and "Nothing predicts noise" in said
    assert "in the last 20 ms before the event" in said and "bin 3 of 3, the earliest and only" in said
    assert "The closest link to linked is M0" in said and "towards −y" in said
    assert "All 5 people show it" in said and "the same in 5 of 5 people" in said


def test_a_model_that_does_not_predict_is_flagged_and_unstable(five_people):
    flags = tables.tidy(five_people)["weights"].groupby(["outcome", "bin"])["predicts"].mean()
    assert flags["linked", 3] == 1 and flags.drop(("linked", 3)).max() <= 0.2
    assert "Nothing predicts noise, so the grey values are noise" in text.weights(five_people)
    stability = five_people.bins["weight_stability"]
    assert stability.sel(outcome="linked", bin=3) > 0.3 > abs(stability.sel(outcome="noise")).max()


def test_many_sessions_do_not_make_one_person_a_majority():
    motion, table = planted(people=7, trials=40, seed=2)
    table["participant"] = np.repeat(["keen"] * 5 + ["b", "c"], 40)
    table["session"] = np.repeat(np.arange(7), 40)
    table["linked"][200:] = table.pop("noise")[200:]
    weights = analyse(design_from(motion, table))
    r2 = weights.group.scores.sessions["r2"].sel(outcome="linked", bin=3).values
    assert weights.group.at("linked")["r2"] == pytest.approx((r2[:5].mean() + r2[5] + r2[6]) / 3)
    assert "only 1 of 3 people (keen), so it may not be typical" in findings(weights)


def test_results_depend_neither_on_cores_nor_on_who_else_is_analysed(five_people):
    with joblib.parallel_config(backend="sequential"):
        alone = analyse(design_from(*planted(people=5, trials=40), participant="p3"))
    for name in ("scores", "weights"):
        expected = tables.tidy(five_people)[name].query("participant == 'p3'").reset_index(drop=True)
        pd.testing.assert_frame_equal(tables.tidy(alone)[name], expected, check_exact=True)


def test_shared_drift_is_not_called_prediction():
    motion, table = planted(trials=100)
    curve = np.exp(-np.arange(100) / 30)
    motion += 0.1 * curve[:, None, None, None]
    weights = analyse(design_from(motion, {"error": 10 * curve + table["noise"]}))
    assert weights.group.at("error")["r2"] > 0.5
    assert "Nothing predicts error from trial to trial" in text.findings(weights)[0]


def test_a_link_that_does_not_beat_the_mean_is_not_called_prediction():
    motion, table = planted(trials=80)
    swamped = table["linked"] + 300 * np.cos(7 * np.pi * (np.arange(80) + 0.5) / 80)
    weights = analyse(design_from(motion, {"y": swamped}))
    best = weights.group.at("y")
    assert best["p"] <= 0.05 and best["r2"] <= 0
    assert text.findings(weights)[0].startswith("Nothing predicts y. There is a trace")


def test_among_many_outcomes_of_noise_a_chance_finding_is_tentative():
    motion, _ = planted(trials=40)
    noise = np.random.default_rng(1).normal(size=(40, 40))
    weights = analyse(design_from(motion, {f"y{k}": column for k, column in enumerate(noise)}))
    assert {verdict.kind for verdict in weights.group.verdicts.values() if verdict.bins} == {"tentative"}
    assert "With 40 outcomes tested this could be chance" in findings(weights)


def test_conditions_are_not_called_prediction():
    motion, table = planted()
    club = np.random.default_rng(2).integers(2, size=60)
    motion += 0.05 * club[:, None, None, None]
    table = {"club": club, "distance": table["noise"] + 4 * club}
    assert analyse(design_from(motion, table)).group.verdicts["distance"].kind == "predicted"
    weights = analyse(design_from(motion, table, condition="club"))
    assert weights.group.at("distance")["r2"] < 0.05
    assert findings(weights).startswith("Nothing predicts distance")
    assert "shuffled only within conditions" in " ".join(text.methods(weights.group))


def test_a_yes_no_outcome_is_scored_as_one():
    motion, table = planted(trials=80)
    yes = table["linked"] > 0.5
    weights = analyse(design_from(motion, {"made": np.where(yes, "yes", "no"), "noise": table["noise"]}))
    best, held_out = weights.group.at("made"), weights.group.scores.trials.sel(outcome="made", bin=3)
    assert best["auc"] == pytest.approx(roc_auc_score(yes, held_out["prediction"] - held_out["baseline"]))
    assert best["accuracy"] == pytest.approx(accuracy_score(yes, held_out["prediction"] > 0.5))
    assert best["accuracy"] > best["base_rate"] == pytest.approx(1 - yes.mean())
    assert np.isnan(weights.group.at("noise")["auc"])
    said = findings(weights)
    assert "made (AUC = 0.9" in said and "made is more often yes when M0" in said


def test_the_published_protocol_is_optimistic_and_says_so():
    study = planted(people=8, trials=30)
    paper, default = (
        analyse(design_from(*study, protocol=protocol, filter="none")) for protocol in ("paper", "default")
    )
    assert (
        paper.group.bins["r2"].sel(outcome="noise").mean()
        > 0
        > default.group.bins["r2"].sel(outcome="noise").mean()
    )
    errors = paper.group.scores.sessions.sel(outcome="linked", bin=3)
    assert paper.group.at("linked")["p"] == pytest.approx(
        wilcoxon(errors["mse"], errors["baseline_mse"]).pvalue
    )
    assert "published procedure (protocol: paper)" in findings(paper)
    assert "supports 1 bin for linked and 0 bins for noise" in findings(paper)
    assert "Wilcoxon" in " ".join(text.methods(paper.group))
    assert "default protocol was used" in " ".join(text.methods(default.group))


def test_wild_motion_is_listed_and_a_wild_outcome_hides_nothing():
    motion, table = planted()
    motion[11, 3, 2, 0] += 0.5
    table["linked"][20] = 400
    design = design_from(motion, table)
    worst = relevance.wild_trials(design).iloc[0]
    assert worst[["trial", "marker", "axis"]].tolist() == ["12", "M2", "x"] and worst["robust_sds"] > 30
    said = findings(analyse(design))
    assert said.startswith("The motion predicts linked") and "linked = 400 in trial 21" in said


def test_people_who_use_a_marker_in_opposite_ways_still_point_to_it():
    motion, table = planted(people=4, trials=50)
    table["linked"][100:] *= -1
    said = findings(analyse(design_from(motion, table)))
    assert "The closest link to linked is M0" in said and "holds in only 2 of 4 people" in said


def test_an_outcome_that_one_session_cannot_model_is_skipped_there():
    motion, table = planted(people=2, trials=40)
    table["made"] = np.r_[True, np.zeros(39, bool), table.pop("noise")[40:] > 0]
    weights = analyse(design_from(motion, table))
    assert weights.group.design.skipped[["participant", "outcome"]].values.tolist() == [["p0", "made"]]
    assert set(tables.tidy(weights)["scores"].query("outcome == 'made'")["participant"]) == {"p1"}
    assert weights.group.verdicts["made"].n_people == 1


def test_bins_are_whole_frames_and_cover_the_window():
    design = design_of(frames=10, bins=4)
    assert np.concatenate([np.arange(10)[frames] for frames in design.frames]).tolist() == list(range(10))
    assert {frames.stop - frames.start for frames in design.frames} == {2, 3}
    assert len(design_of(frames=5, bins=None).bins) == 5


def test_a_window_between_two_events_is_told_in_percent():
    motion, table = planted(frames=12)
    table = {"linked": table["linked"], "start": np.full(60, 0.02)}
    weights = analyse(
        design_from(motion, table, outcomes="linked", window=["start", "event"], frames=10, bins=5)
    )
    assert tables.tidy(weights)["scores"]["bin_end"].tolist() == [20, 40, 60, 80, 100]
    assert "best from 80% to 100% of the movement" in findings(weights)


def test_a_shift_of_the_whole_body_is_not_put_down_to_one_marker():
    motion, table = planted(markers=8)
    motion[..., 0] += 0.05 * table["noise"][:, None, None]
    assert "no one part stands out: 8 of 8" in findings(analyse(design_from(motion, {"y": table["noise"]})))


def test_trials_from_arrays_need_no_settings():
    motion, table = planted()
    keys = {"axes": ["trial", "time", "marker", "axis"], "rate": 100, "unit": "m", "window": 0.06}
    data = recordings.trials_from_arrays(motion, pd.DataFrame(table), outcomes="linked", **keys)
    assert analyse(relevance.make_design(data, bins=2, permutations=19)).group.verdicts["linked"].bins == (2,)


@pytest.mark.parametrize(
    ("trials", "keys", "message"),
    [
        (60, {"bins": 7}, "bins: got 7, but the window holds 6 frames"),
        (60, {"permutations": 5}, "permutations: got 5"),
        (12, {}, "has 12 trials, and at least 15"),
        (60, {"condition": "club"}, "60 trials fall into 30 conditions"),
    ],
)
def test_a_study_that_cannot_be_modelled_says_why(trials, keys, message):
    motion, table = planted(trials=trials)
    with pytest.raises(InputError, match=message):
        design_from(motion, table | {"club": np.arange(trials) // 2}, **keys)
