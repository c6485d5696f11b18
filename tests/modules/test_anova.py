import numpy as np
import pandas as pd
import pytest
from scipy import linalg, stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import AnovaRM, anova_lm

from motorskill.modules.anova import anova, tukey


def measured(n_people=9, n_conditions=3):
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(n_people, n_conditions)) * np.arange(1, n_conditions + 1)
    return rng.normal(0, 3, (n_people, 1)) + np.arange(n_conditions) + noise


def long(values):
    return (
        pd.DataFrame(values).rename_axis(index="person", columns="day").stack().dropna().reset_index(name="y")
    )


def test_complete_data_give_the_repeated_measures_anova():
    values = measured()
    expected = AnovaRM(long(values), "y", "person", ["day"]).fit().anova_table.iloc[0]
    result = anova(values[..., None])
    assert [*result.f, result.df_condition, result.df_error, *result.p] == pytest.approx(expected.tolist())
    contrasts = linalg.helmert(3)
    variances = np.linalg.eigvalsh(contrasts @ np.cov(values.T) @ contrasts.T)
    assert result.epsilon == pytest.approx(variances.sum() ** 2 / (2 * np.sum(variances**2)))


def test_missed_conditions_give_the_least_squares_fit_of_the_cells_present():
    values = measured()
    values[0, 1] = values[1, :2] = values[2] = np.nan
    fit = ols("y ~ C(person) + C(day)", long(values)).fit()
    expected, result = anova_lm(fit, typ=2), anova(values[..., None])
    assert [*result.f, *result.p] == pytest.approx(expected.loc["C(day)", ["F", "PR(>F)"]].tolist())
    squares = expected["sum_sq"]
    assert result.partial_eta2 == pytest.approx(squares["C(day)"] / (squares["C(day)"] + squares["Residual"]))
    pairs, term = tukey(result), "C(day)[T.1]"
    assert pairs.difference[0] == pytest.approx(fit.params[term])
    assert pairs.p[0] == pytest.approx(
        stats.studentized_range.sf(abs(fit.tvalues[term]) * 2**0.5, 3, fit.df_resid)
    )


def test_two_conditions_give_the_paired_t_test():
    values = measured(n_conditions=2)
    expected, pairs = stats.ttest_rel(values[:, 1], values[:, 0]), tukey(anova(values[..., None]))
    assert pairs.p.item() == pytest.approx(expected.pvalue)
    assert pairs.d.item() == pytest.approx(expected.statistic / 3)
    assert (pairs.difference + pairs.margin).item() == pytest.approx(expected.confidence_interval().high)


def test_people_who_each_did_one_condition_are_compared_as_groups():
    group = np.array([0, 0, 0, 0, 1, 1, 1, 2, 2])
    values = np.where(group[:, None] == np.arange(3), measured(), np.nan)
    groups = [values[group == index, index] for index in range(3)]
    result = anova(values[..., None])
    assert not result.repeated
    assert result.p == pytest.approx(stats.f_oneway(*groups).pvalue)
    assert result.means[:, 0] == pytest.approx([one.mean() for one in groups])
    assert tukey(result).p[:, 0] == pytest.approx(stats.tukey_hsd(*groups).pvalue[np.triu_indices(3, 1)])


def test_many_measures_give_the_p_values_of_each_alone():
    values = np.random.default_rng(0).normal(size=(9, 3, 50)) + np.outer(range(3), np.linspace(0, 2, 50))
    values[..., 1] = 1
    together = tukey(anova(values)).p
    assert np.isnan(together[:, 1]).all()
    np.testing.assert_allclose(together[:, ::7], tukey(anova(values[..., ::7])).p, rtol=1e-3)


def test_what_cannot_be_tested_gives_no_result():
    unlinked = measured(4, 4)
    unlinked[:2, :2] = unlinked[2:, 2:] = np.nan
    for values in (measured(n_people=1), measured(n_conditions=1), unlinked):
        assert anova(values[..., None]) is None
    assert np.isnan(anova(np.ones((5, 3, 1))).p).all()
