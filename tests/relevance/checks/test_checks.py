"""Each check on a small study whose answer is planted."""

import numpy as np
import pytest

from motorskill.relevance import checks
from motorskill.relevance.checks import methods, radial, text
from tests.relevance import studies


def analyse(motion, table, **keys):
    return studies.analyse(
        studies.design_from(motion, table, **{"bins": 2, "folds": 3, "permutations": 39} | keys)
    )


def still(seed, trials, markers=2):
    rng = np.random.default_rng(seed)
    return rng, studies.wander(rng, trials, 3, markers)


def scores(comparison, column="r2"):
    return comparison.summary.set_index("method")[column]


def days(number, trials):
    return np.repeat(np.arange(number), trials)


def test_the_weight_that_poor_sessions_rely_on_is_named():
    rng, motion = still(0, 12 * 40)
    slip = rng.normal(size=12 * 40)
    motion[:, -1, 1, 2] += 0.05 * slip
    miss = np.linspace(0, 2, 12)[days(12, 40)] * slip + rng.normal(size=12 * 40)
    result = checks.weights_and_performance(
        analyse(motion, {"session": days(12, 40), "x": miss + 5}, target={"x": 5})
    )
    assert text.weights_and_performance(result)[0].startswith(
        "Sessions with a smaller error in x have a lower weight on M1, z"
    )
    assert result.sessions["score"].iloc[0] == pytest.approx(np.sqrt(np.mean(miss[:40] ** 2)))


def test_sessions_that_differ_only_in_scale_mislead_the_published_test_alone():
    rng, motion = still(1, 12 * 40)
    slip = rng.normal(size=12 * 40)
    motion[:, -1, 1, 2] += 0.05 * slip
    table = {"session": days(12, 40), "x": (1 + days(12, 40)) * (slip + 0.5 * rng.normal(size=12 * 40))}
    assert not text.significant(checks.weights_and_performance(analyse(motion, table, target={"x": 0})))
    paper = analyse(motion, table, target={"x": 0}, protocol="paper", filter="none")
    assert (
        "over all sessions, p < 0.001, uncorrected"
        in text.weights_and_performance(checks.weights_and_performance(paper))[0]
    )


def test_a_yes_no_outcome_is_scored_by_its_rate_without_a_target():
    rng, motion = still(2, 12 * 60)
    slip = rng.normal(size=12 * 60)
    motion[:, -1, 0, 0] += 0.05 * slip
    skill = np.linspace(-1, 1, 12)[days(12, 60)]
    made = 3 * skill * slip + 2 * skill + rng.normal(size=12 * 60) > 0
    result = checks.weights_and_performance(analyse(motion, {"session": days(12, 60), "made": made}))
    assert text.weights_and_performance(result)[0].startswith(
        "Sessions with a higher rate of made have a higher weight on M0, x"
    )


def test_variability_is_that_within_conditions_and_goes_with_error_where_planted():
    rng, spread = np.random.default_rng(3), np.linspace(1, 3, 8)[days(8, 100)]
    club = np.arange(800) % 2
    motion = (
        1
        + 0.01 * spread[:, None, None, None] * rng.normal(size=(800, 3, 2, 3))
        + 0.5 * club[:, None, None, None]
    )
    table = {"session": days(8, 100), "club": club, "x": spread * rng.normal(size=800)}
    result = checks.variability_and_error(analyse(motion, table, condition="club").group)
    position = result.sessions[result.sessions["quantity"] == "position"]
    assert position["value"].to_numpy() == pytest.approx(0.01 * np.linspace(1, 3, 8), rel=0.1)
    assert "x is predicted with larger errors" in text.variability_and_error(result)[0]


def test_lasso_wins_on_one_cause_among_many_and_ridge_scores_as_in_the_main_study():
    rng, motion = still(4, 60, markers=25)
    group = analyse(motion, {"x": motion[:, -1, 0, 0] + 0.001 * rng.normal(size=60)}).group
    result = checks.compare_methods(group)
    assert text.compare_methods(result)[0].startswith("Ridge is beaten by lasso for x")
    assert scores(result)[methods.RIDGE] == pytest.approx(group.bins["r2_beyond_drift"].sel(bin=2).item())
    assert tuple(result.detail.loc[result.detail["lasso"].idxmax(), ["marker", "axis", "quantity"]]) == (
        "M0",
        "x",
        "position",
    )


def test_a_gaussian_process_wins_on_a_curved_link():
    rng, motion = still(5, 120, markers=1)
    cause = rng.uniform(-1, 1, 120)
    motion[:, -1, 0] += 0.3 * cause[:, None]
    result = checks.compare_methods(analyse(motion, {"x": cause**2}).group)
    assert text.compare_methods(result)[0].startswith("Ridge is beaten by Gaussian process for x")


def test_logistic_regression_predicts_a_yes_no_outcome_with_weights_like_ridges():
    rng, motion = still(6, 90)
    cause = rng.normal(size=90)
    motion[:, -1, 0, 1] += 0.05 * cause
    result = checks.compare_methods(analyse(motion, {"made": cause > 0}).group)
    assert scores(result, "loss")[methods.LOGISTIC] < 0.7 * np.log(2)
    assert scores(result, "agreement")[methods.LOGISTIC] > 0.8


@pytest.mark.parametrize("shared", ["drift", "conditions"])
def test_no_method_gains_from_what_motion_and_outcome_merely_share(shared):
    rng, motion = still(7, 90)
    club = rng.integers(2, size=90) * (shared == "conditions")
    level = 3 * club if club.any() else 2 * np.cos(np.arange(90) / 8)
    motion += 0.03 * level[:, None, None, None]
    x = level - level.mean() + rng.normal(size=90)
    group = analyse(motion, {"club": club, "x": x, "made": x > 0}, condition="club", target={"x": -3}).group
    rivals, distances = checks.compare_methods(group), checks.radial_error(group)
    assert max(rivals.summary["r2"].max(), distances.summary["r2"].max()) < 0.06
    assert "no more to predict" in text.compare_methods(rivals)[0]
    assert "target is not clearly predicted" in text.radial_error(distances)[0]


def test_radial_error_is_predicted_by_way_of_its_parts_around_a_moving_target():
    rng, motion = still(8, 120)
    miss, aim = rng.normal(size=(120, 2)), rng.normal(size=120)
    landing = miss + np.c_[aim, np.full(120, 4)]
    motion[:, -1, 0, :2] += 0.2 * landing
    table = {"x": landing[:, 0], "y": landing[:, 1], "aim": aim}
    group = analyse(motion, table, outcomes=["x", "y"], target={"x": "aim", "y": 4}).group
    result = checks.radial_error(group, hit_radius=1e-6)
    assert result.detail["distance"].to_numpy() == pytest.approx(np.hypot(*miss.T))
    assert scores(result)[radial.INDIRECT] > 0.75 > 0.1 > scores(result)[radial.DIRECT]
    answer, hit, *_ = text.radial_error(result)
    assert "better predicted by way of signed x and y" in answer
    assert hit.startswith("No session has enough of both hits and misses")


def test_with_every_error_to_one_side_distance_and_hits_are_predicted_directly():
    rng, motion = still(9, 90)
    x = rng.normal(size=90)
    motion[:, -1, 0, 0] += 0.1 * x
    result = checks.radial_error(analyse(motion, {"x": x}, target={"x": -10}).group)
    assert min(scores(result)[[radial.DIRECT, radial.HIT]]) > 0.35
    assert "Hit or miss is predicted" in text.radial_error(result)[1]


def test_angles_win_where_an_angle_decides_and_positions_where_a_place_does():
    rng = np.random.default_rng(10)
    turn, bend, shift = rng.uniform(0, 2 * np.pi, 80), rng.normal(1.5, 0.3, 80), rng.normal(size=80)
    upper, lower = (0.3 * np.c_[np.cos(a), np.sin(a), 0 * a] for a in (turn, turn + bend))
    arm = np.stack([upper, 0 * upper, lower], axis=1) + 0.1 * shift[:, None, None] * np.array([0, 0, 1])
    motion = 1 + arm[:, None] + 0.001 * rng.normal(size=(80, 3, 3, 3))
    group = analyse(motion, {"bend": bend, "shift": shift}, angles={"elbow": ["M0", "M1", "M2"]}).group
    answer = text.angles_or_positions(checks.angles_or_positions(group))[0]
    assert "angles predict bend better" in answer
    assert "shift worse" in answer


@pytest.mark.parametrize(
    ("trials", "markers", "noise", "verdict"),
    [(120, 12, 0.2, "would probably help"), (400, 1, 0.2, "would add little"), (60, 2, 100, "cannot tell")],
)
def test_the_learning_curve_says_whether_more_trials_would_help(trials, markers, noise, verdict):
    rng, motion = still(11, trials, markers)
    x = 100 * motion[:, -1].mean(axis=(1, 2)) * np.sqrt(3 * markers) + noise * rng.normal(size=trials)
    group = analyse(motion, {"x": x}).group
    curve = checks.learning_curve(group)
    assert verdict in text.learning_curve(curve)[0]
    whole = curve.summary.iloc[-1]
    assert whole["n_trials"] == pytest.approx(trials * 2 / 3)
    assert whole["r2"] == pytest.approx(group.bins["r2_beyond_drift"].sel(bin=2).item())
