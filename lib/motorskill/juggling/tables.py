"""The results as the report shows them: readable names, and each estimate with its interval."""

import numpy as np
import pandas as pd

from motorskill.juggling import indices
from motorskill.juggling.labels import CONDITIONS, MEASURES, MODELS, group_name, term_name
from motorskill.juggling.measurement import Measurements
from motorskill.juggling.models import Fit
from motorskill.juggling.scores import SKILLS, Scores
from motorskill.report.words import MISSING, fixed, p_value

KEEP = "\N{NO-BREAK SPACE}"
HEADINGS = {
    "aic": "AIC",
    "log_likelihood": "Log-likelihood",
    "pseudo_r2": "Pseudo-R²",
    "r2": "R²",
    "rmse": "RMSE",
    "mae": "MAE",
    "loso_r2": "Unseen R²",
    "loso_rmse": "Unseen RMSE",
    "loso_mae": "Unseen MAE",
    "n": "Days",
    "perf": "Performance",
    "n_attempts": "Attempts",
    "n_windows": "Windows",
    "n_trials": "Valid trials",
    "start": "Start (s)",
    "excluded": "Reason",
    "vif": "VIF",
    "r": "r",
    "p": "p",
}


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """Any of the study's tables, with names in place of codes and without empty columns."""
    codes = {"model": MODELS, "term": MEASURES, "first": MEASURES, "second": MEASURES, "lagging": SKILLS}
    table = table.replace({column: names for column, names in codes.items() if column in table})
    if "p" in table:
        table = table.assign(p=table["p"].map(_p))
    table = table.loc[:, (table.notna() & (table != "")).any()]
    return table.rename(columns=lambda name: HEADINGS.get(name, name[:1].upper() + name[1:]))


def recorded_days(days: pd.DataFrame, recorded: Measurements) -> pd.DataFrame:
    """The indices of those `days` that have recordings, with the number of valid trials behind P."""
    wanted = {(session.participant, session.day) for session in recorded.sessions}
    table = days[[key in wanted for key in zip(days["participant"], days["day"], strict=True)]]
    table = table.join(indices.prediction(recorded.trials)["n_trials"], on=indices.DAY)
    return readable(table.assign(A=1000 * table["A"]).rename(columns={"A": "A (litres)"}))


def by_condition(shares: pd.DataFrame) -> pd.DataFrame:
    """P for each day and condition, averaged over participants."""
    table = shares.groupby(["day", "condition"])["P"].mean().unstack()
    return readable(table.reindex(columns=list(CONDITIONS)).rename(columns=CONDITIONS).reset_index())


def summary(quartiles: pd.DataFrame, scores: Scores) -> pd.DataFrame:
    """The paper's Table 1, with the number of people and their median number of attempts."""
    rows = quartiles[quartiles["day"].isin(scores.test_days)]
    cells = [
        f"{fixed(row.median, decimals)} {_interval(row.q1, row.q3, decimals=decimals)}"
        for row, decimals in zip(rows.itertuples(), np.where(rows["measure"] == "perf", 1, 2), strict=True)
    ]
    wide = rows.assign(cell=cells).pivot(index=["day", "group"], columns="measure", values="cell")
    sizes = scores.tested.groupby(["day", "group"]).agg(
        people=("day", "size"), n_attempts=("n_attempts", "median")
    )
    return readable(
        sizes.round().join(wide.reindex(columns=list(MEASURES))).rename(columns=MEASURES).reset_index()
    )


def group_differences(comparisons: pd.DataFrame) -> pd.DataFrame:
    rows = [
        {
            "Day": row.day,
            "Measure": MEASURES[row.measure],
            "Groups": f"{group_name(row.first)} − {group_name(row.second)}",
            "Hedges' g": fixed(row.g),
            "95% interval": _interval(row.low, row.high),
            "p": _p(row.p),
            "Corrected p": _p(row.p_holm),
        }
        for row in comparisons.itertuples()
    ]
    return pd.DataFrame(rows)


def coefficients(model: Fit) -> pd.DataFrame:
    """The paper's Table 2, with the clustered interval and p beside its own."""
    rows = [
        {
            "Term": term_name(row.Index),
            "β": row.estimate,
            "SE": row.se,
            "z": fixed(row.z),
            "p": _p(row.p),
            "95% interval": _interval(row.low, row.high),
            "exp(β)": fixed(np.exp(row.estimate)),
            "Clustered interval": _interval(row.low_clustered, row.high_clustered),
            "Clustered p": _p(row.p_clustered),
        }
        for row in model.coefficients.itertuples()
    ]
    return pd.DataFrame(rows)


def by_day(errors: pd.DataFrame) -> pd.DataFrame:
    """The paper's Table 4."""
    table = errors.groupby("day")[["n"]].first().rename(columns={"n": "people"})
    for name, rows in errors.set_index("day").groupby("model", sort=False):
        table = table.assign(**{f"{MODELS[name]} {HEADINGS[error]}": rows[error] for error in ("r2", "rmse")})
    return readable(table.reset_index())


def sensitivity(fits: dict[str, Fit], quality: pd.DataFrame) -> pd.DataFrame:
    """The paper's Table 5: each variant's sub-skill terms, starred by their trusted p, and its fit."""
    rows = []
    for (name, each), row in zip(fits.items(), quality.itertuples(), strict=True):
        terms = each.trusted.filter(regex="^Z_", axis=0)
        cells = {term.Index: fixed(term.estimate) + _stars(term.p) for term in terms.itertuples()}
        products = [
            f"{term.replace('Z_', '').replace(':', '×')} {cell}"
            for term, cell in cells.items()
            if ":" in term and "*" in cell
        ]
        skills = {MEASURES[term]: cell for term, cell in cells.items() if ":" not in term}
        fit = {"n": row.n, "aic": row.aic, "r2": row.r2, "rmse": row.rmse, "not fitted": each.problem}
        rows.append({"model": name, **skills, "interactions": ", ".join(products), **fit})
    return readable(pd.DataFrame(rows))


def learners(lagging: pd.DataFrame) -> pd.DataFrame:
    named = lagging.assign(lagging=lagging["lagging"].where(lagging["clear"], "none clearly"))
    return readable(named.drop(columns="clear").rename(columns=SKILLS | {"lagging": "lagging"})).rename(
        columns={"Lagging": "Lags most"}
    )


def _interval(low: float, high: float, *, decimals: int = 2) -> str:
    return MISSING if np.isnan(low) else f"[{fixed(low, decimals)},{KEEP}{fixed(high, decimals)}]"


def _p(p: float) -> str:
    return MISSING if np.isnan(p) else p_value(p).removeprefix("p ").removeprefix("= ").replace(" ", KEEP)


def _stars(p: float) -> str:
    return "*" * sum(p < level for level in (0.05, 0.01, 0.001))
