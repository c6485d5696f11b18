import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import pearsonr

from motorskill.relevance.checks.association import BETWEEN, WITHIN, correlate
from tests.relevance.checks.groups import PAPER, finding_rate, sessions


def test_levels_equal_the_correlation_of_means_and_a_regression_with_an_intercept_a_person():
    weights, score, person = sessions(np.random.default_rng(1), PAPER, within=0.4)
    tests = correlate(weights, score, person).loc[0].set_index("level")
    means = [np.bincount(person, values) / np.bincount(person) for values in (weights[:, 0], score)]
    assert tests.loc[BETWEEN, "r"] == pytest.approx(pearsonr(*means).statistic)
    fit = sm.OLS(score, np.c_[weights[:, 0], person[:, None] == range(9)]).fit()
    assert tests.loc[WITHIN, "r"] == pytest.approx(
        fit.tvalues[0] / np.sqrt(fit.tvalues[0] ** 2 + fit.df_resid)
    )
    assert list(tests["n"]) == [9, 34]


def test_uncorrected_p_of_one_persons_sessions_is_pearsons():
    weights, score, person = sessions(np.random.default_rng(2), [40])
    expected = pearsonr(weights, score[:, None]).pvalue
    assert correlate(weights, score, person)["p_uncorrected"].to_numpy() == pytest.approx(expected, abs=0.04)


def test_false_findings_are_rare_where_the_published_test_nearly_always_has_one():
    assert finding_rate(PAPER, studies=150) <= 0.08
    assert finding_rate(PAPER, studies=20, pooled=True) >= 0.9


def test_a_strong_link_is_found_within_people_and_between_them():
    assert finding_rate(PAPER, studies=30, within=0.8) >= 0.8
    assert finding_rate([1] * 40, studies=30, between=0.9) >= 0.8


@pytest.mark.parametrize(
    ("counts", "levels"),
    [([1], []), ([2] * 5, []), ([6], [WITHIN]), ([3] * 4, [WITHIN]), ([1] * 6, [BETWEEN])],
)
def test_only_levels_with_enough_sessions_are_tested(counts, levels):
    assert list(correlate(*sessions(np.random.default_rng(0), counts))["level"].unique()) == levels


@given(st.integers(0, 1000))
def test_the_order_of_sessions_changes_no_correlation_and_a_constant_has_none(seed):
    rng = np.random.default_rng(seed)
    weights, score, person = sessions(rng, [3, 1, 4, 2, 3, 3], within=0.99)
    weights = np.c_[weights[:, :2], np.full(len(score), 0.1)]
    order = rng.permutation(len(score))
    first, second = correlate(weights, score, person), correlate(weights[order], score[order], person[order])
    assert second["r"].to_numpy() == pytest.approx(first["r"].to_numpy())
    assert second["p_uncorrected"].to_numpy() == pytest.approx(first["p_uncorrected"].to_numpy(), abs=0.05)
    assert (first.loc[2, ["r", "p"]] == [0, 1]).all(axis=None)
