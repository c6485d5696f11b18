import numpy as np
import pandas as pd
import pytest

from motorskill import InputError, judo
from motorskill.simulate.judo import simulate
from tests.judo.examples import as_scenes


@pytest.fixture
def table():
    return simulate(scenes=12, unseen=0.1)


def zeros_and_ones(table):
    flags = {
        f"{each.name}_{level.replace(' ', '_')}": (table[each.name] == level).astype(int)
        for each in judo.VARIABLES
        for level in each.levels
    }
    return pd.DataFrame(flags).assign(throw=table["throw"])


def problems(table):
    with pytest.raises(InputError) as caught:
        as_scenes(table)
    return caught.value.problems


def test_both_forms_give_the_same_factors_under_any_headings(table):
    expected = as_scenes(table).factors
    flags = zeros_and_ones(table)
    assert np.array_equal(np.nan_to_num(expected), flags[list(judo.FACTOR_NAMES)])
    assert np.isnan(expected).any()
    numbered = flags.set_axis([*range(1, 50), "Technique"], axis=1)
    labelled = table.rename(columns={each.name: each.label for each in judo.VARIABLES})
    for form in (flags, numbered, labelled.iloc[:, ::-1].map(lambda cell: str(cell).upper())):
        np.testing.assert_array_equal(as_scenes(form).factors, expected)


def test_impossible_cells_are_all_reported_by_row_and_column(table):
    table.loc[0, "uke_legs"] = "rihgt"
    table.loc[3, "throw"] = "juji-gatame"
    table.loc[5, "gender"] = "2"
    found = problems(table)
    assert found[0] == 'scenes.csv, row 2: uke_legs: "rihgt" is not one of its levels. Did you mean "right"?'
    assert [text.split(":")[:2] for text in found[1:]] == [
        ["scenes.csv, row 5", " throw"],
        ["scenes.csv, row 7", " gender"],
    ]


def test_two_levels_at_once_and_other_numbers_are_impossible(table):
    flags = zeros_and_ones(table)
    flags.loc[2, ["body_contact_touched", "body_contact_untouched"]] = 1
    flags.loc[4, "uke_legs_left"] = 2
    both, two = problems(flags)
    assert "row 4: columns body_contact_untouched and body_contact_touched" in both
    assert 'row 6: uke_legs_left: "2"' in two


def test_a_misspelt_column_is_not_taken_for_an_unseen_variable(table):
    (problem,) = problems(table.rename(columns={"uke_legs": "uke_leggs"}))
    assert 'no column "uke_legs". Did you mean "uke_leggs"?' in problem


def test_throw_and_technique_columns_must_agree(table):
    both = table.assign(technique="o-goshi", throw="koshi-waza")
    assert set(as_scenes(both).table["technique"]) == {"o-goshi"}
    both.loc[1, "throw"] = "hand"
    assert "row 3" in problems(both)[0]


def test_a_row_without_a_throw_is_dropped_and_listed(table):
    table.loc[4, "throw"] = ""
    scenes = as_scenes(table)
    assert (len(scenes), len(scenes.factors), scenes.dropped["row"].tolist()) == (11, 11, [6])


def test_names_stay_text_and_unnamed_athletes_are_not_one_person(table):
    scenes = as_scenes(table.head(7).assign(athlete=["007", "7", "NA", "Abe", "ABE ", "", ""]))
    assert scenes.table["athlete"].tolist()[:5] == ["007", "7", "NA", "Abe", "Abe"]
    assert scenes.clusters("athlete").tolist() == [0, 1, 2, 3, 3, 4, 5]


def test_tables_are_pooled_and_each_counts_once(table, tmp_path):
    table.to_csv(tmp_path / "a.csv", index=False)
    zeros_and_ones(table).to_excel(tmp_path / "b.xlsx", index=False, startrow=2)
    table.head(0).to_csv(tmp_path / "empty.csv", index=False)
    scenes = judo.read_scenes(*(tmp_path / name for name in ("a.csv", "b.xlsx", "empty.csv", "a.csv")))
    assert scenes.table["file"].tolist() == ["a.csv"] * 12 + ["b.xlsx"] * 12
    np.testing.assert_array_equal(scenes.factors[:12], scenes.factors[12:])


def test_a_newer_format_is_refused(table):
    assert "Upgrade" in problems(table.assign(format=2))[0]
