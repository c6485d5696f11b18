import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from sklearn.linear_model import GammaRegressor
from sklearn.metrics import mean_absolute_error, r2_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import RobustScaler

from motorskill import juggling
from motorskill.juggling import models, sentences
from motorskill.simulate.juggling import simulate_days
from tests.juggling.coverage import coverage

GAMMA = sm.families.Gamma(sm.families.links.Log())
SKILLS = "Z_S + Z_P + Z_A"


@pytest.fixture(scope="module")
def scores():
    return juggling.standardize(simulate_days(seed=1))


@pytest.fixture(scope="module")
def fits(scores):
    families = {
        name: juggling.fit(scores.modelled, scores.terms, family=name)
        for name in ("gamma_log", "normal_identity")
    }
    return families | juggling.variants(scores)


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("gamma_log", SKILLS),
        ("normal_identity", SKILLS),
        ("with_day", f"{SKILLS} + C(day)"),
        ("interactions", f"({SKILLS}) ** 2"),
        ("group_day", f"({SKILLS}) ** 2 + C(group) + C(day)"),
        ("subject", f"({SKILLS}) ** 2 + C(day) + C(participant)"),
    ],
)
def test_each_model_equals_a_direct_statsmodels_fit(scores, fits, name, formula):
    family = sm.families.Gaussian() if name == "normal_identity" else GAMMA
    direct, ours = smf.glm(f"perf ~ {formula}", scores.modelled, family=family).fit(), fits[name]
    terms = [term for term in direct.params.index if not term.startswith("C(")]
    expected = np.column_stack([direct.params[terms], direct.bse[terms], direct.pvalues[terms]])
    np.testing.assert_allclose(
        ours.coefficients.loc[terms, ["estimate", "se", "p"]], expected, atol=1e-6, rtol=0
    )
    assert (ours.aic, ours.pseudo_r2) == pytest.approx((direct.aic, direct.pseudo_rsquared("cs")), abs=1e-6)


def test_the_imputed_variant_restores_days_that_lack_only_sequencing():
    days = simulate_days(seed=1).assign(S=lambda table: table["S"].fillna(0.75), n_windows=100)
    days.loc[[0, 10], "n_windows"] = [0, 1]
    scores = juggling.standardize(days)
    restored = juggling.variants(scores)["imputed"].days
    assert (len(scores.modelled), len(restored)) == (58, 60)
    line = np.polyfit(scores.modelled["S"], scores.modelled["Z_S"], 1)
    assert restored["Z_S"][[0, 10]].tolist() == pytest.approx([0, np.polyval(line, days["S"][10])])


def test_leaving_a_subject_out_equals_scikit_learn(scores, fits):
    days = scores.modelled
    model = make_pipeline(RobustScaler(), GammaRegressor(alpha=0, solver="newton-cholesky", tol=1e-10))
    expected = cross_val_predict(
        model, days[["T_S", "T_P", "T_A"]], days["perf"], groups=days["participant"], cv=LeaveOneGroupOut()
    )
    row = juggling.compare({"gamma_log": fits["gamma_log"]}, scores).iloc[0]
    assert row["loso_r2"] == pytest.approx(r2_score(days["perf"], expected), abs=1e-4)
    assert row["loso_mae"] == pytest.approx(mean_absolute_error(days["perf"], expected), abs=1e-4)


def test_day_wise_scores_are_of_the_pooled_fit_and_may_be_negative(scores, fits):
    first = scores.modelled.query("day == 1")
    expected = r2_score(first["perf"], fits["normal_identity"].fitted[first.index])
    assert juggling.fit_by_day({"normal": fits["normal_identity"]})["r2"][0] == pytest.approx(expected)
    assert expected < 0


def test_the_clustered_interval_of_a_mean_is_students_over_the_peoples_means():
    values = np.random.default_rng(0).gamma(5, size=(8, 3))
    days = pd.DataFrame({"participant": np.repeat(list("abcdefgh"), 3), "perf": values.ravel()})
    row = juggling.fit(days, [], family="normal_identity").trusted.loc["Intercept"]
    expected = stats.ttest_1samp(values.mean(axis=1), 0)
    assert (row["low"], row["high"], row["p"]) == pytest.approx(
        (*expected.confidence_interval(), expected.pvalue)
    )


def test_clustered_intervals_cover_the_planted_values_more_often_than_the_usual():
    shares = coverage(50).mean()
    assert shares["usual"] < shares["clustered"]
    assert 0.89 <= shares["clustered"] < 1


def test_a_fit_that_does_not_converge_shows_no_coefficients():
    """Two huge performances at opposite ends make the iterations swing ever wider."""
    days = pd.DataFrame(
        {"participant": list("abcdefgh"), "Z_S": [0, 0, 0, 0, 0, 0, -1, 1], "perf": [1] * 6 + [900, 1000]}
    )
    model = juggling.fit(days, ["Z_S"])
    assert juggling.coefficient_table({"gamma_log": model}).empty
    assert "did not converge" in sentences.main_finding(model)


def test_too_few_days_or_twin_terms_are_not_fitted(scores):
    assert "at least 6" in juggling.fit(scores.modelled[:5], scores.terms).problem
    assert (
        "told apart"
        in juggling.fit(scores.modelled.assign(Z_A=lambda days: days["Z_S"]), scores.terms).problem
    )


def test_one_persons_days_are_fitted_with_a_caution():
    scores = juggling.standardize(simulate_days().query("participant == 'P03'"))
    model = juggling.fit(scores.modelled, scores.terms)
    assert model.coefficients[models.USUAL].notna().all(axis=None)
    assert "may be too narrow" in sentences.intervals(model)


def test_the_finding_names_the_planted_leader_or_says_that_there_is_none(scores, fits):
    assert sentences.main_finding(fits["gamma_log"]).startswith("Sequencing has the strongest")
    noise = scores.modelled.assign(perf=np.random.default_rng(0).gamma(5, size=len(scores.modelled)))
    assert "no clear link" in sentences.main_finding(juggling.fit(noise, scores.terms))
