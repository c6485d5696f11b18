"""Results as tables: tidy ones to save, and short ones to read."""

import pandas as pd
import xarray as xr

from motorskill.recordings.trials import IDENTITY, SESSION
from motorskill.relevance.design import Design
from motorskill.relevance.group import Group
from motorskill.relevance.text import phrases
from motorskill.relevance.weights import Weights
from motorskill.relevance.wild import wild_outcomes

YES_NO = ["auc", "accuracy", "base_rate"]
SCORES = ["r2", "r2_beyond_drift", "p", "predicts"]
ANSWERS = {
    "predicted": "predicted",
    "tentative": "perhaps predicted",
    "weak": "not predicted",
    "drift": "not predicted beyond drift",
    "none": "not predicted",
}


def _tidy(values: xr.Dataset, design: Design, keys: list[str], columns: list[str]) -> pd.DataFrame:
    """One row for each combination of `keys`, with the bin's times and those of `columns` that exist."""
    order = [dim for dim in ("block", "participant", "outcome", "bin", "feature") if dim in values.dims]
    table = values.to_dataframe(dim_order=order).reset_index().join(design.bins, on="bin")
    present = [*keys, *(name for name in columns if name in table)]
    return table.loc[table[columns[0]].notna(), present].reset_index(drop=True)


def tidy(weights: Weights) -> dict[str, pd.DataFrame]:
    """The tables that a report saves, by file name. `docs/relevance.md` explains their columns."""
    group, design = weights.group, weights.group.design
    sessions = group.scores.sessions
    timed = ["outcome", "bin", "bin_start", "bin_end"]
    stability = ["weight_stability", "pattern_stability"]
    scores = sessions.assign(weights.sessions[stability])
    features = weights.sessions.drop_vars(stability).assign(predicts=sessions["predicts"])
    return {
        "scores": _tidy(scores, design, [*SESSION, *timed], [*SCORES, "mse", *YES_NO, *stability]),
        "weights": _tidy(
            features,
            design,
            [*SESSION, "outcome", "bin", "marker", "axis", "quantity"],
            ["weight", "pattern", "link", "relevance", "weight_se", "link_se", "predicts"],
        ),
        "people": _tidy(group.people, design, ["participant", *timed], SCORES),
        "group": _tidy(
            group.bins, design, timed, [*SCORES, "r2_margin", "p_all_outcomes", "people_showing", *YES_NO]
        ),
        "predictions": _predictions(group),
        "wild_outcomes": wild_outcomes(design),
    }


def _predictions(group: Group) -> pd.DataFrame:
    """Each trial's held-out prediction from each outcome's best bin."""
    trials = group.design.data.table[IDENTITY]
    parts = [
        trials.assign(outcome=outcome, bin=verdict.best).join(group.scores.held_out(outcome, verdict.best))
        for outcome, verdict in group.verdicts.items()
    ]
    return pd.concat(parts).dropna(subset="prediction").reset_index(drop=True)


def overview(group: Group) -> pd.DataFrame:
    """One row an outcome: the answer, and the scores of its best bin."""
    design, rows = group.design, []
    for outcome, verdict in group.verdicts.items():
        best = group.at(outcome)
        row = {
            "Outcome": outcome,
            "Answer": ANSWERS[verdict.kind],
            "Earliest bin": phrases.span(design, verdict.bins[0]) if verdict.bins else None,
            "Best bin": phrases.span(design, verdict.best),
            "R²": best["r2"],
            "R² beyond drift": best["r2_beyond_drift"],
            "p": best["p"],
        }
        if design.data.binary:
            row["AUC"] = best["auc"]
        if len(group.people["participant"]) > 1:
            row["People"] = f"{len(verdict.showing)} of {verdict.n_people}"
        rows.append(row)
    return pd.DataFrame(rows)


def people(group: Group) -> pd.DataFrame:
    """One row for each person and outcome: their own best bin, and the earliest that predicts for them."""
    design = group.design
    table = _tidy(group.people, design, ["participant", "outcome", "bin"], SCORES)
    keys = ["participant", "outcome"]
    table["earliest"] = (
        table["bin"].where(table["predicts"]).groupby([table[key] for key in keys]).transform("min")
    )
    ranked = table.sort_values(["predicts", "r2"], ascending=False)
    best = ranked.drop_duplicates(keys).sort_index()
    return pd.DataFrame(
        {
            "Participant": best["participant"],
            "Outcome": best["outcome"],
            "Predicted": best["predicts"],
            "Earliest bin": best["earliest"].map(
                lambda bin: phrases.span(design, int(bin)), na_action="ignore"
            ),
            "Best bin": best["bin"].map(lambda bin: phrases.span(design, bin)),
            "R²": best["r2"],
            "R² beyond drift": best["r2_beyond_drift"],
            "p": best["p"],
        }
    )


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """A tidy table with headings for reading, and without the columns that are blank throughout."""
    filled = table.loc[:, (table != "").any()]
    return filled.rename(columns=lambda name: name.replace("_", " ").capitalize().replace(" sds", " SDs"))
