from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

from motorskill import InputError, judo
from motorskill.judo import postures, wording
from motorskill.simulate.judo import simulate
from tests.judo.examples import as_scenes, shuffled, simulated_scenes
from tests.judo.refits import refitted

ORDER = ["foot", "hand", "hip", "sacrifice"]
TABLE_4 = [[0, 52, 36, 20], [64, 0, 11, 29], [85, 6, 0, 6], [61, 40, 8, 0]]
TABLE_5 = [[0, 36, 28, 20], [30, 0, 1, 17], [23, 3, 0, 3], [8, 15, 2, 0]]
TOTALS = [297, 194, 131, 159]


def like_the_paper():
    """781 rankings with the first two choices of Tables 4 and 5. In the rest, neither is right."""
    scenes = []
    for (other, actual), size in np.ndenumerate(TABLE_4):
        scenes += [(actual, actual, other)] * size + [(actual, other, actual)] * TABLE_5[other][actual]
    for actual, total in enumerate(TOTALS):
        left = total - sum(scene[0] == actual for scene in scenes)
        scenes += [(actual, (actual + 1) % 4, (actual + 2) % 4)] * left
    actual, first, second = np.array(scenes).T
    probabilities = pd.DataFrame(0.1 + 0.4 * np.eye(4)[first] + 0.2 * np.eye(4)[second], columns=ORDER)
    return judo.Evaluation(probabilities, np.array(ORDER)[actual], np.arange(781))


def first_choice(evaluation):
    return judo.accuracy({"entire": evaluation}).iloc[0]


def test_the_papers_rankings_give_its_totals():
    evaluation = like_the_paper()
    assert [table.to_numpy().tolist() for table in judo.runners_up(evaluation)] == [TABLE_4, TABLE_5]
    assert judo.pair_totals(evaluation).to_numpy().tolist() == [
        ["foot", "hand", 182],
        ["foot", "hip", 172],
        ["foot", "sacrifice", 109],
        ["hand", "sacrifice", 101],
        ["hand", "hip", 21],
        ["hip", "sacrifice", 19],
    ]
    accuracy = judo.accuracy({"entire": evaluation})
    assert accuracy["correct"].tolist()[:2] == [418, 604]
    assert accuracy["baseline"].round(3).tolist() == [0.380, 0.629, 0.832, 1]


def test_scores_agree_with_scikit_learn_and_scipy():
    evaluation = like_the_paper()
    actual, predicted = evaluation.actual, evaluation.ranking[:, 0]
    counts = judo.confusion(evaluation)
    np.testing.assert_array_equal(counts, metrics.confusion_matrix(actual, predicted))
    np.testing.assert_allclose(
        np.diag(judo.f_values(counts)), metrics.f1_score(actual, predicted, average=None)
    )
    row = first_choice(evaluation)
    assert (row.low, row.high) == pytest.approx(
        stats.binomtest(418, 781).proportion_ci(method="wilson"), abs=1e-5
    )
    gained, lost = 418 - 210, 297 - 210  # The model finds 210 of the 297 foot throws.
    assert row.p == pytest.approx(
        stats.binomtest(gained, gained + lost, alternative="greater").pvalue, abs=0, rel=1e-6
    )


def test_copies_of_a_scene_in_one_fold_add_no_certainty():
    once = like_the_paper()
    thrice = judo.Evaluation(
        pd.concat([once.probabilities] * 3), np.tile(once.actual, 3), np.tile(once.folds, 3)
    )
    columns = ["low", "high", "p"]
    np.testing.assert_allclose(*(first_choice(each)[columns].astype(float) for each in (once, thrice)))


def test_balancing_is_by_technique(scenes):
    sets = judo.gender_sets(scenes, seed=1)
    fewer = pd.crosstab(scenes.table["technique"], scenes.table["gender"]).min(axis=1)
    for gender in ("men", "women"):
        assert sets[gender].table["technique"].value_counts().to_dict() == fewer[fewer > 0].to_dict()
    balanced = sets["balanced"]
    assert len(balanced) == 2 * fewer.sum()
    np.testing.assert_array_equal(balanced.factors, scenes.factors[balanced.table.index])
    assert judo.gender_sets(scenes.subset(scenes.table["gender"] == "men")) == {}


def test_a_scene_and_its_mirror_image_are_held_out_together():
    scenes = simulated_scenes(scenes=60, unseen=0)
    factors = np.vstack([scenes.factors, postures.mirror(scenes.factors)])
    expected = refitted(factors, np.tile(scenes.groups, 2), [0, 1, 2], groups=np.arange(120) % 60)
    probabilities = judo.evaluate(scenes, mirror=True).probabilities
    assert len(probabilities) == 60
    np.testing.assert_allclose(probabilities[ORDER].head(3), expected, atol=1e-4)


def test_habits_of_athletes_fool_leave_one_out_but_not_their_hold_out():
    rng = np.random.default_rng(0)
    habits = simulate(scenes=25).assign(athlete=range(25), throw=rng.choice(ORDER, 25))
    scenes = as_scenes(habits.loc[habits.index.repeat(12)].drop(columns="match"))
    assert judo.hold_outs(scenes) == {"new athletes": "athlete"}
    accuracy = judo.accuracy(
        {"entire": judo.evaluate(scenes), "new athletes": judo.evaluate(scenes, hold_out="athlete")}
    )
    assert "here, but this is not shown to hold for new athletes" in wording.verdict(accuracy)
    key = judo.key_factors(scenes).query("key")
    assert len(key) > 20
    assert key["across_athletes"].mean() < 0.2


def test_what_was_not_seen_cannot_give_the_throw_away():
    scenes = shuffled(simulated_scenes(scenes=400, unseen=0), 0)
    factors = scenes.factors.copy()
    factors[scenes.groups == "hip", postures.SPANS["tori_right_arm"]] = np.nan
    hidden = replace(scenes, factors=factors)
    assert first_choice(judo.evaluate(hidden)).p > 0.05
    assert not judo.key_factors(hidden)["key"].any()
    assert first_choice(judo.evaluate(replace(scenes, factors=np.nan_to_num(factors)))).p < 0.05


def test_shuffled_throws_give_no_finding():
    scenes = simulated_scenes(scenes=300)
    runs = [shuffled(scenes, seed) for seed in range(15)]
    assert sum(first_choice(judo.evaluate(run)).p <= 0.05 for run in runs) == 0
    assert sum(judo.key_factors(run)["key"].any() for run in runs) <= 1
    assert wording.verdict(judo.accuracy({"entire": judo.evaluate(runs[0])})).startswith(
        "Posture does not beat"
    )


def test_too_few_scenes_are_refused_with_the_number_needed(scenes):
    with pytest.raises(InputError, match=r"Found 194 scenes, of hand throws\. A model needs at least 10"):
        judo.evaluate(scenes.subset(scenes.groups == "hand"))
