import numpy as np
import pytest
from scipy import special, stats

from motorskill import InputError, juggling
from motorskill.juggling import notes
from motorskill.simulate.juggling import simulate_days


@pytest.fixture
def days():
    table = simulate_days().query("day in (1, 5, 10)").reset_index(drop=True)
    return table.assign(S=table["S"].fillna(0.75), n_windows=100)


def reasons(scores):
    return {(row.participant, row.day): row.reason for row in scores.left_out.itertuples()}


def test_z_scores_are_those_of_scipy_on_the_test_days_alone():
    days = simulate_days().drop(columns="n_windows")
    scores = juggling.standardize(days)
    for term, values in {
        "Z_S": days["S"],
        "Z_P": special.logit(days["P"]),
        "Z_A": -np.log(days["A"]),
    }.items():
        tested = values[days["day"].isin([1, 5, 10])].dropna()
        expected = (values - tested.median()) / stats.median_abs_deviation(tested, scale=1 / 1.4826)
        np.testing.assert_allclose(scores.days[term], expected, atol=1e-12)


def test_the_window_cutoff_comes_from_the_days_that_have_windows(days):
    days["n_windows"] = np.resize([50, 100, 200], 60)
    days.loc[:2, "n_windows"] = [0, 1, 30]
    logs = np.log(days["n_windows"][1:].to_numpy(float))
    scores = juggling.standardize(days)
    assert scores.cutoff == pytest.approx(stats.gmean(np.exp(logs)) / stats.gstd(np.exp(logs)) ** 3)
    assert reasons(scores) == {
        ("P01", 1): "no Sequencing window",
        ("P01", 5): "too few Sequencing windows (1)",
    }
    assert len(juggling.standardize(days, min_windows=31).modelled) == 57


def test_equal_window_counts_are_all_enough(days):
    assert len(juggling.standardize(days).modelled) == 60


def test_a_mad_of_zero_falls_back_on_the_mean_deviation(days):
    days["S"] = [0.8] * 40 + [0.9] * 20
    scores = juggling.standardize(days)
    assert scores.days["Z_S"].iloc[-1] == pytest.approx(3 / np.sqrt(np.pi / 2), rel=1e-4)
    assert "MAD is zero" in " ".join(notes.cautions(scores))


@pytest.mark.parametrize(
    ("values", "why"),
    [(0.7, "does not vary"), (np.nan, "not measured"), ([0.6, 0.7] + [np.nan] * 58, "only 2 of 60")],
)
def test_an_index_that_says_nothing_leaves_the_model_and_costs_no_day(days, values, why):
    scores = juggling.standardize(days.assign(P=values))
    assert (scores.terms, len(scores.modelled)) == (["Z_S", "Z_A"], 60)
    assert why in notes.cautions(scores)[0]


def test_p_of_zero_or_one_is_clipped_reported_and_tried_without(days):
    days.loc[:1, "P"] = [0, 1]
    scores = juggling.standardize(days)
    assert scores.days["T_P"][:2].tolist() == pytest.approx([-np.log(9999), np.log(9999)])
    assert "P01 on day 1 and P01 on day 5" in notes.cautions(scores)[0]
    assert len(juggling.variants(scores)["without_extreme_p"].days) == 58


def test_zero_performance_and_missing_days_are_listed(days):
    days.loc[0, "perf"], days.loc[1, "A"] = 0, np.nan
    assert reasons(juggling.standardize(days.drop(index=5))) == {
        ("P01", 1): "performance is 0, which a Gamma model cannot hold",
        ("P01", 5): "Accuracy is missing",
        ("P02", 10): "nothing was recorded",
    }


def test_test_days_default_to_the_papers_only_where_it_has_them(days):
    assert juggling.standardize(days.replace({"day": {10: 3}})).test_days == [1, 3, 5]
    assert "test day 7" in notes.cautions(juggling.standardize(days, test_days=[1, 7]))[0]
    with pytest.raises(InputError, match="It has 1, 5 and 10"):
        juggling.standardize(days, test_days=[2])
