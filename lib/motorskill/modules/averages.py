"""Summaries of the tables, in which each person counts once."""

from collections.abc import Iterator

import pandas as pd


def by_outcome(*tables: pd.DataFrame) -> Iterator[tuple]:
    """Each outcome of the first table, followed by every table's rows for it."""
    for outcome in tables[0]["outcome"].unique():
        yield outcome, *(table[table["outcome"] == outcome] for table in tables)


def used_by_outcome(*tables: pd.DataFrame) -> Iterator[tuple]:
    """As `by_outcome`, without the models that stay out of averages."""
    return by_outcome(*(table[table["used"]] if "used" in table else table for table in tables))


def by_person(table: pd.DataFrame, by: list[str], value: str) -> pd.Series:
    """`value` for each level of `by` and each participant, averaged over whatever else differs."""
    return table.groupby([*by, "participant"], sort=False, observed=True)[value].mean()


def over_people(table: pd.DataFrame, by: list[str], value: str) -> pd.DataFrame:
    """The `mean` over people for each level of `by`, and `low` and `high` one standard error from it."""
    people = by_person(table, by, value).groupby(by, sort=False, observed=True)
    mean, error = people.mean(), people.sem()
    return pd.DataFrame({"mean": mean, "low": mean - error, "high": mean + error}).reset_index()
