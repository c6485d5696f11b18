"""The findings at the top of the report."""

import numpy as np

from motorskill import stats
from motorskill.errors import count, listing
from motorskill.relevance.design import Design
from motorskill.relevance.group import Group, Verdict
from motorskill.relevance.scores import LEVEL
from motorskill.relevance.text import phrases
from motorskill.relevance.weights import Weights
from motorskill.relevance.wild import wild_outcomes
from motorskill.report.words import fixed, number, p_value
from motorskill.stats.group import FEW_PEOPLE

SMALL_R2 = 0.1  # Below this, a real link is still of little use for prediction.
CLOSE = 0.8  # A marker with this share of the leader's link cannot be told from it.
MAX_NAMED = 4
MAJORITY = 0.75  # The share of people who must agree for a direction to count as common.
STABLE = 0.5  # The cosine between two halves' patterns, from which the body part is named without a caution.


def findings(weights: Weights) -> list[str]:
    """The main finding, then each outcome's, then what to bear in mind."""
    group = weights.group
    verdicts = sorted(group.verdicts.values(), key=lambda verdict: not verdict.bins)
    found = [_headline(weights)] if len(verdicts) > 1 or verdicts[0].kind == "predicted" else []
    for verdict in verdicts:
        if verdict.bins:
            found += [_predicted(group, verdict), _body_part(weights, verdict.outcome)]
        else:
            found.append(_not_predicted(group, verdict))
    cautions = [_published(group), _slips(group.design), *group.design.data.quality.warnings]
    return [*found, *filter(None, cautions), _basis(group)]


def _headline(weights: Weights) -> str:
    group = weights.group

    def named(*kinds: str) -> list[str]:
        return [name for name, verdict in group.verdicts.items() if verdict.kind in kinds]

    def scored(kind: str) -> str:
        return listing(f"{name} ({phrases.brief_score(group, name)})" for name in named(kind))

    leaders = [_leaders(weights, name) for name in named("predicted")]
    clear = (
        all(_stable(weights, name) for name in named("predicted")) and weights.by_marker().sizes["marker"] > 1
    )
    parts = list(dict.fromkeys(part for names in leaders for part in names))
    through = f", most clearly through {listing(parts)}" if clear and 0 < len(parts) <= MAX_NAMED else ""
    clauses = {
        "The motion predicts {}.": scored("predicted") + through,
        "The motion may predict {}.": scored("tentative"),
        "Nothing predicts {}.": listing(named("none", "weak"), last="or"),
        "Nothing but slow drift predicts {}.": listing(named("drift"), last="or"),
    }
    sentences = [clause.format(names) for clause, names in clauses.items() if names]
    return " ".join([*sentences, "(By the published procedure.)"] if group.design.paper else sentences)


def _predicted(group: Group, verdict: Verdict) -> str:
    design, outcome, best = group.design, verdict.outcome, group.at(verdict.outcome)
    subject = f"Whether {outcome} is yes or no" if outcome in design.data.binary else f"The outcome {outcome}"
    verb = "may be" if verdict.kind == "tentative" else "is"
    manner = "predicted, but only weakly, and best" if best["r2"] < SMALL_R2 else "predicted best"
    sentences = [
        f"{subject} {verb} {manner} {phrases.moment(design, verdict.best)} "
        f"({phrases.score(group, outcome)}; {phrases.evidence(group, outcome)}).",
        _earliest(group, verdict),
        _who(verdict),
    ]
    if verdict.kind == "tentative":
        sentences.append(
            f"With {len(group.verdicts)} outcomes tested this could be chance "
            f"({p_value(best['p_all_outcomes'])} after correcting for them), so confirm it on new trials."
        )
    return " ".join(filter(None, sentences))


def _earliest(group: Group, verdict: Verdict) -> str:
    design, first = group.design, verdict.bins[0]
    if len(design.bins) == 1:
        return ""
    if len(verdict.bins) == 1:
        return f"That is bin {first} of {len(design.bins)}, the earliest and only bin that predicts."
    r2 = fixed(group.at(verdict.outcome, first)["r2"])
    sentence = (
        f"The earliest bin that predicts is bin {first} of {len(design.bins)}, "
        f"{phrases.moment(design, first)} (R² = {r2})"
    )
    if first == 1:
        return f"{sentence}; the link may begin before the window does."
    gaps = verdict.bins != tuple(range(first, len(design.bins) + 1))
    return f"{sentence}, though not every later bin does." if gaps else f"{sentence}."


def _who(verdict: Verdict) -> str:
    showing, everyone = len(verdict.showing), verdict.n_people
    if everyone == 1:
        return ""
    if showing == everyone:
        return "Both people show it." if everyone == 2 else f"All {everyone} people show it."
    if not showing:
        return f"It appears only in the pooled data: none of the {everyone} people shows it alone."
    if 2 * showing <= everyone:
        return (
            f"It shows in only {showing} of {everyone} people ({listing(verdict.showing)}), so it may not "
            "be typical."
        )
    return f"It shows in {showing} of {everyone} people."


def _leaders(weights: Weights, outcome: str) -> list[str]:
    """The part most closely tied to an outcome, then those that cannot be told from it."""
    ranked = weights.at_best(outcome)
    size = ranked["relevance"].values
    parts = map(phrases.part, ranked["marker"].values, ranked["quantity"].values)
    return list(
        dict.fromkeys(part for part, close in zip(parts, size >= CLOSE * size[0], strict=True) if close)
    )


def _stable(weights: Weights, outcome: str) -> bool:
    """Whether halves of a session agree on the pattern, or enough people on its leading feature."""
    top = weights.at_best(outcome).isel(feature=0)
    enough = weights.group.verdicts[outcome].n_people >= FEW_PEOPLE
    return bool(top["pattern_stability"] >= STABLE or (enough and abs(top["link"]) > 2 * top["link_margin"]))


def _body_part(weights: Weights, outcome: str) -> str:
    """The feature most closely tied to a predicted outcome, its direction, and how far to trust that."""
    design, verdict = weights.group.design, weights.group.verdicts[outcome]
    top = weights.at_best(outcome).isel(feature=0)
    leader, *rivals = _leaders(weights, outcome)
    n_parts = weights.by_marker().sizes["marker"]
    lead = f"The closest link to {outcome} is {leader}:" if n_parts > 1 else "In its best bin,"
    sentences = [f"{lead} {phrases.effect(design, outcome)} when {phrases.action(design, top)}."]
    if len(rivals) > MAX_NAMED and 2 * len(rivals) >= n_parts:
        sentences.append(f"But no one part stands out: {len(rivals) + 1} of {n_parts} are about as close.")
        if top["quantity"] == "position" and not design.settings.origin:
            sentences.append(
                "That may be where the whole body stands, which an origin marker would take out."
            )
    elif rivals:
        verb = "is" if len(rivals) == 1 else "are"
        sentences.append(f"{listing(rivals, limit=MAX_NAMED + 1)} {verb} nearly as close.")
    if verdict.n_people > 1:
        own = weights.sessions["link"].sel(outcome=outcome, bin=verdict.best, feature=top["feature"])
        agree = int(np.sum(stats.person_means(own, design.participants)[1] * top["link"].item() > 0))
        shared = agree >= MAJORITY * verdict.n_people
        opening = "The direction is the same in" if shared else "People differ: that direction holds in only"
        sentences.append(f"{opening} {agree} of {verdict.n_people} people.")
    if not _stable(weights, outcome):
        sentences.append(
            "Two halves of the trials disagree on this pattern, so treat the body part as a guess."
        )
    return " ".join(sentences)


def _not_predicted(group: Group, verdict: Verdict) -> str:
    outcome, best = verdict.outcome, group.at(verdict.outcome)
    score, p = phrases.score(group, outcome), p_value(best["p"])
    if verdict.kind == "drift":
        sentence = (
            f"Nothing predicts {outcome} from trial to trial. The motion follows it ({score}), but through "
            "slow change such as learning or fatigue: beyond that drift, R² = "
            f"{fixed(best['r2_beyond_drift'])} ({p})."
        )
    elif verdict.kind == "weak":
        sentence = (
            f"Nothing predicts {outcome}. There is a trace of a link "
            f"{phrases.moment(group.design, verdict.best)}, but too little to predict new trials better than "
            f"their mean does ({score}; {phrases.evidence(group, outcome)})."
        )
    else:
        smallest = p_value(group.bins["p"].sel(outcome=outcome).min().item())
        sentence = (
            f"Nothing predicts {outcome}: no bin is reliably better than chance (in the best, {score}; "
            f"smallest {smallest})."
        )
    if verdict.standouts and verdict.n_people > 1:
        sentence += (
            f" That is the group's result; {outcome} is predicted in {listing(verdict.standouts)} alone."
        )
    return sentence


def _published(group: Group) -> str:
    if not group.design.paper:
        return ""
    bins = group.bins
    holds = ((bins["p_permutation"] <= LEVEL) & (bins["r2_beyond_drift"] > 0)).sum("bin")
    tally = listing(f"{count(int(holds.sel(outcome=name)), 'bin')} for {name}" for name in group.verdicts)
    return (
        "These results follow the published procedure (protocol: paper), whose scores are too high and "
        "which can find effects in pure noise. On the same windows, the nested and corrected test supports "
        f"{tally}."
    )


def _slips(design: Design) -> str:
    wild = wild_outcomes(design)
    if wild.empty:
        return ""
    worst = wild.iloc[0]
    action = "can hide a real link" if design.paper else "were pulled in so as not to hide a real link"
    return (
        f"Outcomes far outside the rest {action}. Check {count(len(wild), 'value')} for slips of typing, "
        f"starting with {worst['outcome']} = {number(worst['value'])} in trial {worst['trial']} "
        f"({worst['file']})."
    )


def _basis(group: Group) -> str:
    design = group.design
    n_people = len(group.people["participant"])
    who = "one person" if n_people == 1 else f"{n_people} people"
    sessions = f" in {len(design.sessions)} sessions" if len(design.sessions) > n_people else ""
    dropped = f" ({len(design.data.dropped):,} more dropped)" if len(design.data.dropped) else ""
    trials = sum(len(session.rows) for session in design.sessions)
    caution = (
        "These are associations: they do not prove that changing the movement would change the result."
        if any(verdict.bins for verdict in group.verdicts.values())
        else "A link too weak for this many trials, or in motion that was not measured, would not show."
    )
    return f"This rests on {count(trials, 'trial')}{dropped} by {who}{sessions}. {caution}"
