import pandas as pd
import pytest

from motorskill import judo
from motorskill.simulate import judo as simulator


def test_the_counts_are_those_of_table_2(tmp_path):
    simulator.write(tmp_path, seed=3)
    table = judo.read_scenes(tmp_path / "scenes.csv").table
    counts = pd.crosstab(table["group"], table["gender"]).loc[["hand", "hip", "foot", "sacrifice"]]
    assert counts.to_numpy().tolist() == [[121, 73], [65, 66], [169, 128], [65, 94]]
    assert (table.groupby("match")["athlete"].nunique() == 1).all()


def test_effects_have_their_stated_odds_ratios():
    table = simulator.simulate(scenes=20_000, unseen=0)
    groups = table["throw"].map(lambda name: judo.read_throw(name).group)
    for (group, variable, level), ratio in simulator.EFFECTS.items():
        (neither, factor), (throw, both) = pd.crosstab(groups == group, table[variable] == level).to_numpy()
        assert both * neither / (factor * throw) == pytest.approx(ratio, rel=0.15)
