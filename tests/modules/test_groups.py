from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from motorskill import modules
from motorskill.modules import groups, sentences, tables
from motorskill.simulate.adaptation import KNEE_CHANGE
from motorskill.simulate.learner import EXPERIMENTS
from tests.modules import planted

CHANGED = ["random", "shown higher", "stiff"]


@pytest.fixture(scope="module")
def jumpers():
    experiments = {name: (name, 0.0) for name in EXPERIMENTS} | {"stiff": ("shown lower", KNEE_CHANGE)}
    return [planted.jumper_models(number, experiments) for number in range(13)]


@pytest.fixture(scope="module")
def people(jumpers):
    return [models for models, _ in jumpers]


def comparison(models):
    return modules.compare_conditions(planted.compared(models))


def test_the_first_module_carries_the_planted_effort(jumpers):
    r = [
        np.corrcoef(
            modules.contributions(found, model.motion)[:, 0], truth["planted"][model.trials["place"] - 1]
        )
        for models, truths in jumpers
        for model, found, truth in zip(models, modules.find_task_modules(models), truths, strict=True)
    ]
    assert np.median(r, axis=0)[0, 1] >= 0.9


def test_the_first_module_compensates_for_lasting_false_feedback_only(people):
    models = planted.joined(people, EXPERIMENTS)
    tests = modules.adaptation_tests(tables.adaptation(models, modules.find_task_modules(models)))
    first = tests[tests["module"] == 1].set_index("condition")
    assert (first["p_corrected"] <= 0.05).to_dict() == {
        "random": False,
        "shown higher": True,
        "shown lower": True,
    }
    assert 'Module 1 of height compensates for the perturbation in "shown' in sentences.adaptation(tests)


def test_a_stiffer_knee_is_found_even_if_someone_missed_a_day(people):
    models = planted.joined(people, CHANGED)
    measures = planted.compared(replace(models, models=models.models[1:]))
    tests, pairs = modules.compare_conditions(measures), modules.compare_pairs(measures)
    knee = planted.knee_of_first_module(tests)
    assert (knee["n_participants"].item(), knee["df_error"].item()) == (13, 23)
    assert knee["p"].item() < knee["p_corrected"].item() <= 0.05
    stiff = planted.knee_of_first_module(pairs).query("second == 'stiff'")
    assert len(stiff) == 2 and (stiff["high"] < 0).all()
    assert "loading of knee in module 1 of height" in sentences.comparison(tests, pairs)[0]


def test_with_nothing_planted_only_the_published_protocol_reports_a_change(people):
    measures = planted.compared(planted.joined(people, EXPERIMENTS))
    tests, pairs = modules.compare_conditions(measures), modules.compare_pairs(measures)
    assert len(tests) == 28 and tests["p"].min() <= 0.05 < tests["p_corrected"].min()
    assert all(sentence.startswith("No ") for sentence in sentences.comparison(tests, pairs))
    assert "without correction" in " ".join(sentences.comparison(tests, pairs, published=True))


def test_reordering_people_and_flipping_a_joint_or_the_outcome_change_no_test(people):
    models, signs = planted.joined(people, CHANGED), np.array([1, 1, -1, 1])[:, None]
    flipped = [replace(one, motion=one.motion * signs, relevance=-one.relevance * signs) for one in models]
    before, after = comparison(models), comparison(replace(models, models=flipped[::-1]))
    pd.testing.assert_frame_equal(after, before, rtol=1e-6)


def test_repeating_a_session_adds_no_evidence(people):
    models = planted.joined(people, CHANGED)
    again = [replace(one, key=one.key._replace(session="again")) for one in models]
    pd.testing.assert_frame_equal(comparison(replace(models, models=[*models, *again])), comparison(models))


def test_models_that_do_not_predict_stay_out_of_the_task_tests(people):
    models = planted.joined(people, CHANGED)
    failed = [replace(one, validation=replace(one.validation, r2=0.0)) for one in models.models[:3]]
    marked = [*failed, *models.models[3:]]
    sizes = comparison(replace(models, models=marked)).groupby("kind")["n_participants"].max()
    assert sizes.to_dict() == {"motion": 13, "task": 12}


def test_one_person_is_described_but_not_tested(people):
    models = people[0]
    measures = planted.compared(models)
    assert modules.compare_conditions(measures).empty and modules.compare_pairs(measures).empty
    tests = modules.adaptation_tests(tables.adaptation(models, modules.find_task_modules(models)))
    assert tests["p"].isna().all()
    assert "A test would need two or more people" in sentences.adaptation(tests)


@pytest.mark.parametrize(("fisher", "transform"), [(True, np.arctanh), (False, np.array)])
def test_correlations_are_t_tested_across_people(fisher, transform):
    r = [-0.9, -0.2, -0.5, 0.1]
    table = pd.DataFrame({"participant": list("abcd"), "r": r}).assign(
        outcome="y", condition="", module=1, used=True
    )
    p = groups.adaptation_tests(table, fisher=fisher)["p"].item()
    assert p == pytest.approx(stats.ttest_1samp(transform(r), 0).pvalue)


def test_holm_equals_statsmodels_and_skips_what_was_not_tested():
    p = pd.Series([0.04, np.nan, 0.001, 0.7, 0.03, 0.03, 0.6])
    np.testing.assert_allclose(groups.holm(p).dropna(), multipletests(p.dropna(), method="holm")[1])
