import pytest
import statsmodels.api as sm
from statsmodels.stats.meta_analysis import effectsize_smd
from statsmodels.stats.outliers_influence import variance_inflation_factor

from motorskill import juggling
from motorskill.juggling import sentences
from motorskill.simulate.juggling import simulate_days


def test_variance_inflation_equals_statsmodels():
    scores = juggling.standardize(simulate_days())
    design = sm.add_constant(scores.modelled[scores.terms]).to_numpy()
    expected = [variance_inflation_factor(design, column) for column in (1, 2, 3)]
    assert juggling.variance_inflation(scores)["vif"].tolist() == pytest.approx(expected)


def test_a_planted_group_difference_is_found_with_the_hedges_g_of_statsmodels():
    days = simulate_days()
    days.loc[(days["group"] == "Normal-g") & (days["day"] == 5), "perf"] += 40
    table = juggling.compare_groups(juggling.standardize(days))
    low, normal = (each["perf"] for _, each in days.query("day == 5").groupby("group"))
    expected, _ = effectsize_smd(low.mean(), low.std(), 10, normal.mean(), normal.std(), 10)
    assert table.query("day == 5 and measure == 'perf'")["g"].item() == pytest.approx(expected)
    assert "Performance on day 5, with Normal-g above Low-g" in sentences.groups(table)


def test_the_lagging_skill_is_judged_against_the_same_day():
    days = simulate_days()
    days.loc[days["day"] == 10, "S"] -= 0.3  # Low for everyone, so it is nobody's own weakness.
    days.loc[(days["participant"] == "P07") & (days["day"] == 10), "A"] *= 8
    row = juggling.lagging(juggling.standardize(days)).set_index("participant").loc["P07"]
    assert (row["day"], row["lagging"], row["clear"]) == (10, "A", True)
