"""The sentences that read the models' results."""

import numpy as np
import pandas as pd

from motorskill.errors import count, listing
from motorskill.juggling import tracking
from motorskill.juggling.labels import MEASURES, MODELS, group_name
from motorskill.juggling.models import Fit
from motorskill.juggling.scores import SKILLS, Scores, robust_scale
from motorskill.report.words import fixed, number, p_value, percent

ALPHA = 0.05
OUTLYING = 3.0  # Robust SDs.
HIGH_VIF = 5.0
CLEAR_AIC = 2.0  # A smaller difference in AIC favours neither model.


def _links(model: Fit) -> pd.DataFrame:
    """The sub-skills' coefficients, largest first."""
    return model.trusted.filter(items=MEASURES, axis=0).sort_values("estimate", key=abs, ascending=False)


def _clear(model: Fit) -> pd.DataFrame:
    """Those that pass Holm's step-down test, so that three tries do not triple the false findings."""
    table = _links(model)
    p = table["p"].sort_values()
    return table[(p * np.arange(len(p), 0, -1) < ALPHA).cummin()[table.index]]


def _names(terms: pd.Index | list[str], last: str = "and") -> str:
    return listing([MEASURES[term] for term in terms], last=last)


def _change(row: pd.Series) -> str:
    change, low, high = np.expm1(row[["estimate", "low", "high"]].to_numpy(float))
    bounds = sorted(np.sign(change) * np.array([low, high]))
    interval = f"95% interval {percent(bounds[0])} to {percent(bounds[1])}"
    return f"{percent(abs(change))} {'more' if change > 0 else 'fewer'} catches ({interval})"


def main_finding(model: Fit) -> str:
    if not model.terms:
        return "No sub-skill could be related to performance, as none varies over enough days."
    if model.problem:
        return f"Performance could not be related to the sub-skills: {model.problem}."
    table, clear = _links(model), _clear(model)
    if clear.empty:
        return f"Performance shows no clear link with {_names(table.index, 'or')}."
    first = str(clear.index[0])
    lead = (
        f"{MEASURES[first]} has the strongest clear link with"
        if len(table) > 1
        else f"{MEASURES[first]} is linked with"
    )
    text = (
        f"{lead} performance: "
        f"being one standard deviation better at it goes with {_change(clear.loc[first])}."
    )
    text += "".join(f" For {MEASURES[term]} it is {_change(clear.loc[term])}." for term in clear.index[1:])
    if len(clear) > 1 and clear["low"].iloc[0] < clear["estimate"].iloc[1] < clear["high"].iloc[0]:
        text += f" The order of {_names(clear.index[:2])} is uncertain."
    if len(unclear := table.index.difference(clear.index)):
        text += f" Beyond that, no link with {_names(unclear, 'or')} is clear."
    return text


def intervals(model: Fit) -> str:
    """A caution where the intervals cannot allow for repeated measures."""
    if model.problem or not model.terms or model.clustered:
        return ""
    people = count(model.days["participant"].nunique(), "participant")
    return (
        f"The intervals could not be clustered with {people}. They treat days as independent, "
        "and may be too narrow."
    )


def extremes(fits: dict[str, Fit]) -> str:
    """What Prediction's link is without the days on which it is 0 or 1, whose logit is arbitrary."""
    other = fits.get("without_extreme_p")
    if other is None or other.problem or fits["gamma_log"].problem:
        return ""
    days = count(len(fits["gamma_log"].days) - len(other.days), "day")
    return (
        f"Prediction is 0 or 1 on {days}, and such days weigh heavily in the model. Without them, "
        f"one standard deviation of it goes with {_change(other.trusted.loc['Z_P'])}."
    )


def beyond_practice(fits: dict[str, Fit], comparison: pd.DataFrame) -> str:
    """Whether the sub-skills say more than the day of practice does, for people not yet seen."""
    unseen = comparison.set_index("model")["loso_r2"]
    if np.isnan(ours := unseen["gamma_log"]) or not fits["gamma_log"].terms:
        return ""
    text = "For people it has not seen, the model " + (
        f"explains {percent(ours)} of the variance in performance"
        if ours > 0
        else f"does worse than their mean (R² = {fixed(ours)})"
    )
    if "with_day" in fits and np.isfinite(baseline := unseen.get("day_only", np.nan)):
        text += f"; the day of practice alone explains {percent(baseline) if baseline > 0 else 'none'}"
    if "with_day" not in fits or fits["with_day"].problem:
        return f"{text}."
    if (clear := _clear(fits["with_day"])).empty:
        return (
            f"{text}. Among people on the same day no sub-skill has a clear link, "
            "so practice alone could explain the rest."
        )
    return (
        f"{text}. Even among people on the same day of practice, performance goes with {_names(clear.index)}."
    )


def families(comparison: pd.DataFrame) -> str:
    aic = comparison.set_index("model")["aic"]
    if np.isnan(lead := aic["normal_identity"] - aic["gamma_log"]):
        return "The two families cannot be compared, as one was not fitted."
    if abs(lead) < CLEAR_AIC:
        return "The Gamma-log and Normal-identity models fit about equally well by AIC."
    better, worse = (MODELS[name] for name in ["gamma_log", "normal_identity"][:: 1 if lead > 0 else -1])
    return f"The {better} model fits better than the {worse}: its AIC is lower by {number(abs(lead))}."


def residuals(fits: dict[str, Fit]) -> str:
    """The typical miss of each model, leaving aside performances far above the rest."""
    observed = fits["gamma_log"].days["perf"]
    scale = robust_scale(observed)
    usual = observed[~(scale.z(observed) > OUTLYING)]
    misses = listing(
        f"{number((usual - each.fitted).abs().median(), 2)} for the {MODELS[name]}"
        for name, each in fits.items()
        if not each.problem
    )
    among = (
        f" on the {len(usual)} days with up to {number(usual.max())} catches"
        if len(usual) < len(observed)
        else ""
    )
    return f"The median error in catches{among} is {misses}."


def distributions(scores: Scores) -> str:
    text = "Each sub-skill on the test days: as measured, transformed, and standardized."
    if "S" not in scores.indices:
        return text
    known = scores.tested["T_S"].dropna()
    return (
        f"{text} Sequencing is above chance on {(known > tracking.CHANCE).sum()} of "
        f"{count(len(known), 'day')}."
    )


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
        f"{number(end['perf'].median())} catches, "
        f"and {(end['perf'] > start['perf']).sum()} of {count(len(both), 'learner')} improved."
    )
    gains = (end[scores.terms] - start[scores.terms]).median().dropna().sort_values(ascending=False)
    changes = listing(f"{fixed(gain, 1)} in {MEASURES[str(term)]}" for term, gain in gains.items())
    return f"{text} The median gain in standard deviations was {changes}." if changes else text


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
        return (
            "The sub-skills differ enough to be told apart: "
            f"the largest variance inflation factor is {fixed(worst)}."
        )
    return (
        f"The sub-skills overlap so much (a variance inflation factor of {number(worst)}) that their "
        "separate links are uncertain."
    )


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
