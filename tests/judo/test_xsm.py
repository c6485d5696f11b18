import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import Table

from motorskill import judo
from motorskill.simulate.judo import EFFECTS, simulate
from tests.judo.examples import as_scenes


def test_the_planted_effects_are_key_and_other_variables_are_not(scenes):
    key = judo.key_factors(scenes).query("key and residual > 0")
    assert set(EFFECTS) <= set(zip(key["group"], key["variable"], key["level"], strict=True))
    assert set(key["variable"]) == {variable for _, variable, _ in EFFECTS}


def test_cells_agree_with_statsmodels_and_fishers_test():
    table = simulate()
    cells = judo.key_factors(as_scenes(table)).query("variable == 'uke_legs'")
    seen = table[table["uke_legs"] != ""]
    groups = seen["throw"].map(lambda name: judo.read_throw(name).group)
    residuals = cells.pivot(index="level", columns="group", values="residual")
    np.testing.assert_allclose(residuals, Table(pd.crosstab(seen["uke_legs"], groups)).standardized_resids)
    fisher = stats.fisher_exact(
        pd.crosstab(seen["uke_legs"] == "front", groups == "foot"), alternative="greater"
    )
    assert cells["p"].min() == pytest.approx(12 * 2 * fisher.pvalue, rel=1e-6, abs=0)


def test_a_lone_coincidence_is_not_key():
    table = simulate(scenes=200, unseen=0).assign(
        throw=["hip", *["hand", "foot"] * 99, "hand"], head_height="same"
    )
    table.loc[0, "head_height"] = "tori higher"
    cells = judo.key_factors(as_scenes(table)).query("variable == 'head_height'")
    assert cells["residual"].max() > 14
    assert set(cells["test"]) == {"Monte Carlo"}
    assert not cells["key"].any()
