"""Tests across people. Each person counts once: their sessions of a condition are averaged first."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import special

from motorskill.modules.anova import Anova, anova, tukey

PHASES = ("early", "middle", "late")
TESTED_MODULES = 4  # Against the perturbation, as in the paper. Later ones would only weaken the correction.
MEASURE = ["kind", "outcome", "module", "part", "measure"]
ANOVA_COLUMNS = ["design", "n_participants", "f", "df_condition", "df_error", "partial_eta2", "epsilon", "p"]
TUKEY_COLUMNS = ["first", "second", "mean_first", "mean_second", "difference", "low", "high", "d", "p"]


def holm(p: pd.Series) -> pd.Series:
    """Holm's correction, which holds the chance of any false finding among `p` to the level chosen."""
    ordered = p.dropna().sort_values()
    return (ordered * np.arange(len(ordered), 0, -1)).cummax().clip(upper=1).reindex(p.index)


def adaptation_tests(adaptation: pd.DataFrame, *, fisher: bool = True) -> pd.DataFrame:
    """A t test of each module's correlation with the perturbation, on Fisher's z or on r itself.

    `r` is the mean over people, and `d` is the mean over the SD. One person gives no p.
    """
    rows = adaptation[adaptation["used"] & (adaptation["module"] <= TESTED_MODULES)]
    by = ["outcome", "condition", "module"]
    rows = rows.assign(tested=np.arctanh(rows["r"].clip(-0.999999, 0.999999)) if fisher else rows["r"])
    people = rows.groupby([*by, "participant"], sort=False)[["r", "tested"]].mean().groupby(by, sort=False)
    table = pd.concat([people["r"].mean(), _t_test(people["tested"])], axis=1).reset_index()
    return table.assign(p_corrected=holm(table["p"]))


def variability_tests(variability: pd.DataFrame) -> pd.DataFrame:
    """For each outcome, the geometric mean ratio of relevant to irrelevant variance, tested against 1."""
    rows = variability[variability["used"] & (variability["ratio"] > 0)]
    logs = np.log(rows["ratio"]).groupby([rows["outcome"], rows["participant"]], sort=False).mean()
    people = logs.groupby("outcome", sort=False)
    table = pd.concat([np.exp(people.mean()), _t_test(people)], axis=1).reset_index()
    return table.assign(p_corrected=holm(table["p"]))


def _t_test(people: "pd.api.typing.SeriesGroupBy") -> pd.DataFrame:
    n, d = people.count(), people.mean() / people.std()
    t = d * np.sqrt(n)
    return pd.DataFrame({"n_participants": n, "d": d, "t": t, "p": 2 * special.stdtr(n - 1, -t.abs())})


def phases(time: pd.Series | pd.Index) -> np.ndarray:
    """The third of the window that each time lies in."""
    frames, index = np.unique(time, return_inverse=True)
    return np.array(PHASES)[index * len(PHASES) // max(len(frames), 1)]


def measures(
    task: tuple[pd.DataFrame, pd.DataFrame], motion: tuple[pd.DataFrame, pd.DataFrame], *, n_modules: int = 2
) -> pd.DataFrame:
    """What is compared, for each participant and condition, from the (spatial, temporal) tables of each kind.

    That is each joint's loading, and the mean of the temporal module in each third of the window.
    """
    parts = []
    for kind, tables in {"task": task, "motion": motion}.items():
        spatial, temporal = (
            table[table["used"]] if kind == "task" else table.assign(outcome="")
            for table in (table[table["module"] <= n_modules] for table in tables)
        )
        parts.append(spatial.assign(kind=kind, part="spatial", measure=spatial["joint"]))
        parts.append(temporal.assign(kind=kind, part="temporal", measure=phases(temporal["time"])))
    by = [*MEASURE, "participant", "condition"]
    stacked = pd.concat([part[[*by, "loading"]] for part in parts], ignore_index=True)
    return stacked.groupby(by, sort=False, as_index=False)["loading"].mean()


def compare_conditions(compared: pd.DataFrame) -> pd.DataFrame:
    """An ANOVA for each of `measures`. It is empty where there are too few people or conditions.

    `p` is the paper's. `p_corrected` allows for unequal variances (Greenhouse-Geisser), then for all rows
    (Holm).
    """
    tables = [
        labels.assign(
            design="repeated measures" if result.repeated else "between groups",
            n_participants=n_participants,
            **{name: getattr(result, name) for name in [*ANOVA_COLUMNS[2:], "p_sphericity"]},
        )
        for labels, _, n_participants, result in _analyses(compared)
    ]
    table = _joined(tables, [*MEASURE, *ANOVA_COLUMNS, "p_sphericity"]).dropna(subset="p")
    return table.assign(p_corrected=holm(table["p_sphericity"])).reset_index(drop=True)


def compare_pairs(compared: pd.DataFrame) -> pd.DataFrame:
    """Tukey's test between conditions. `p` allows for the pairs, `p_corrected` for the measures too."""
    tables = []
    for labels, conditions, _, result in _analyses(compared):
        test = tukey(result)
        for (first, second), difference, margin, d, p in zip(
            test.pairs, test.difference, test.margin, test.d, test.p, strict=True
        ):
            values = [conditions[first], conditions[second], result.means[first], result.means[second]]
            values += [difference, difference - margin, difference + margin, d, p]
            tables.append(labels.assign(**dict(zip(TUKEY_COLUMNS, values, strict=True))))
    table = _joined(tables, [*MEASURE, *TUKEY_COLUMNS]).dropna(subset="p").reset_index(drop=True)
    return table.assign(p_corrected=(table["p"] * len(table[MEASURE].drop_duplicates())).clip(upper=1))


def _analyses(compared: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, pd.Index, int, Anova]]:
    """For each kind and outcome that can be tested: its measures, conditions, number of people and ANOVA."""
    for _, rows in compared.groupby(["kind", "outcome"], sort=False):
        person, people = pd.factorize(rows["participant"])
        condition, conditions = pd.factorize(rows["condition"], sort=True)
        labels = rows[MEASURE].drop_duplicates().reset_index(drop=True)
        values = np.full((len(people), len(conditions), len(labels)), np.nan)
        values[person, condition, rows.groupby(MEASURE, sort=False).ngroup()] = rows["loading"]
        if result := anova(values):
            yield labels, conditions, len(people), result


def _joined(tables: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=columns, dtype=float)
