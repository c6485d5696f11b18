"""The sentences that read the models' results."""

import numpy as np
import pandas as pd

from motorskill.errors import count, listing
from motorskill.juggling.labels import MEASURES, MODELS, group_name
from motorskill.juggling.models import Fit
from motorskill.juggling.scores import SKILLS, Scores
from motorskill.report.words import fixed, number, p_value, percent

ALPHA = 0.05
HIGH_VIF = 5.0
CLEAR_AIC = 2.0  # A smaller difference in AIC favours neither model.


def _trusted(model: Fit) -> pd.DataFrame:
    """The sub-skills' estimate, p, low and high, largest first: clustered by participant where that is possible."""
    table = model.coefficients[[term in MEASURES for term in model.coefficients.index]]
    if table["p_clustered"].notna().all():
        table = table.assign(p=table["p_clustered"], low=table["low_clustered"], high=table["high_clustered"])
    return table.sort_values("estimate", key=abs, ascending=False)


def _clear(model: Fit) -> pd.DataFrame:
    table = _trusted(model)
    return table[table["p"] < ALPHA]


def _names(terms: pd.Index | list[str], last: str = "and") -> str:
    return listing([MEASURES[term] for term in terms], last=last)


def _change(row: pd.Series) -> str:
    change, low, high = np.expm1(row[["estimate", "low", "high"]].to_numpy(float))
    bounds = sorted(np.sign(change) * np.array([low, high]))
    interval = f"95% interval {percent(bounds[0])} to {percent(bounds[1])}"
    return f"{percent(abs(change))} {'more' if change > 0 else 'fewer'} catches ({interval})"


def main_finding(model: Fit) -> str:
    if not model.terms:
        return "No sub-skill could be related to performance, because none was measured on enough days."
    if model.problem:
        return f"Performance could not be related to the sub-skills: {model.problem}."
    table, clear = _trusted(model), _clear(model)
    if clear.empty:
        return f"Performance shows no clear link with {_names(table.index, 'or')}."
    first = str(clear.index[0])
    lead = (
        f"Of the sub-skills, {MEASURES[first]} has the strongest clear link with"
        if len(table) > 1
        else f"{MEASURES[first]} is linked with"
    )
    text = f"{lead} performance: one robust SD more of it goes with {_change(clear.loc[first])}."
    text += "".join(f" For {MEASURES[term]} it is {_change(clear.loc[term])}." for term in clear.index[1:])
    if len(unclear := table.index.difference(clear.index)):
        text += f" Beyond that, no link with {_names(unclear, 'or')} is clear."
    return text


def intervals(model: Fit) -> str:
    """A caution where the intervals cannot allow for repeated measures."""
    if model.problem or not model.terms or model.coefficients["p_clustered"].notna().all():
        return ""
    people = count(model.days["participant"].nunique(), "participant")
    return f"The intervals could not be clustered with these {people}. They treat days as independent, and may be too narrow."


def beyond_practice(fits: dict[str, Fit], comparison: pd.DataFrame) -> str:
    """Whether the sub-skills say more than the day of practice does, in people whom the model has not seen."""
    unseen = comparison.set_index("model")["loso_r2"]
    if np.isnan(ours := unseen["gamma_log"]):
        return ""
    text = "For people it has not seen, the model " + (
        f"explains {percent(ours)} of the variance in performance"
        if ours > 0
        else f"does worse than their mean (R² = {fixed(ours)})"
    )
    if np.isfinite(baseline := unseen.get("day_only", np.nan)):
        text += f"; the day of practice alone explains {percent(baseline) if baseline > 0 else 'none'}"
    if "with_day" not in fits or fits["with_day"].problem:
        return f"{text}."
    if (clear := _clear(fits["with_day"])).empty:
        return f"{text}. Among people on the same day no sub-skill has a clear link, so practice alone could explain the rest."
    return f"{text}. Among people on the same day, the link with {_names(clear.index)} holds."


def families(comparison: pd.DataFrame) -> str:
    aic = comparison.set_index("model")["aic"]
    if np.isnan(lead := aic["normal_identity"] - aic["gamma_log"]):
        return "The two families cannot be compared, as one was not fitted."
    if abs(lead) < CLEAR_AIC:
        return "The Gamma-log and Normal-identity models fit about equally well by AIC."
    better, worse = (MODELS[name] for name in ["gamma_log", "normal_identity"][:: 1 if lead > 0 else -1])
    return f"The {better} model fits better than the {worse}: its AIC is lower by {number(abs(lead))}."


def progress(scores: Scores) -> str:
    """The change from the first test day to the last, in those who have both."""
    days = scores.tested.dropna(subset="perf")
    if days.empty:
        return "Performance was not measured on any test day."
    first, last = days["day"].min(), days["day"].max()
    start, end = (days[days["day"] == day].set_index("participant") for day in (first, last))
    both = start.index.intersection(end.index)
    if first == last or both.empty:
        return f"Median performance on day {last} was {number(end['perf'].median())} catches."
    start, end = start.loc[both], end.loc[both]
    text = (
        f"From day {first} to day {last}, median performance went from {number(start['perf'].median())} to "
        f"{number(end['perf'].median())} catches, and {(end['perf'] > start['perf']).sum()} of {count(len(both), 'learner')} improved."
    )
    gains = (end[scores.terms] - start[scores.terms]).median().dropna().sort_values(ascending=False)
    changes = listing(f"{fixed(gain, 1)} in {MEASURES[str(term)]}" for term, gain in gains.items())
    return f"{text} The median gain in robust SDs was {changes}." if changes else text


def groups(comparisons: pd.DataFrame) -> str:
    sized = comparisons.dropna(subset="g")
    if sized.empty:
        return ""
    clear = sized[sized["p_holm"] < ALPHA]
    row = (clear if len(clear) else sized).sort_values("g", key=abs).iloc[-1]
    higher, lower = (group_name(row[side]) for side in ["first", "second"][:: 1 if row["g"] > 0 else -1])
    largest = (
        f"The largest is in {MEASURES[row['measure']]} on day {row['day']}, with {higher} above {lower} "
        f"(Hedges' g = {fixed(abs(row['g']))}, corrected {p_value(row['p_holm'])})."
    )
    tests = count(len(comparisons), "comparison")
    if clear.empty:
        return f"No difference between the groups is clear after correcting for {tests}. {largest}"
    return f"The groups differ clearly in {len(clear)} of {tests}. {largest}"


def overlap(inflation: pd.DataFrame) -> str:
    if inflation.empty:
        return ""
    worst = inflation["vif"].max()
    if worst < HIGH_VIF:
        return f"The sub-skills differ enough to be told apart: the largest variance inflation factor is {fixed(worst)}."
    return f"The sub-skills overlap so much (a variance inflation factor of {number(worst)}) that their separate links are uncertain."


def robustness(fits: dict[str, Fit]) -> str:
    """In how many variants each clear link of the main model stays clear, with the same sign."""
    main = _clear(fits["gamma_log"])
    others = [
        _clear(each)["estimate"] for name, each in fits.items() if name != "gamma_log" and not each.problem
    ]
    if main.empty or not others:
        return ""
    holds = {
        term: sum(each.get(term, 0) * main.loc[term, "estimate"] > 0 for each in others)
        for term in main.index
    }
    tally = listing(f"in {held} for {MEASURES[term]}" for term, held in holds.items())
    return f"Of {count(len(others), 'variant')} of the model, the link stays clear {tally}."


def lags(lagging: pd.DataFrame) -> str:
    if lagging.empty:
        return ""
    behind = lagging[lagging["clear"]].groupby("lagging")["participant"].agg(list)
    if behind.empty:
        return "No learner has a sub-skill that is clearly behind the others'."
    parts = [f"{SKILLS[index]} for {listing(behind[index], limit=6)}" for index in SKILLS if index in behind]
    return f"Compared with the others on the same day, the sub-skill that lags most is {'; '.join(parts)}."
