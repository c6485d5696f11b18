"""The sentence that reads each figure."""

from collections.abc import Callable

import numpy as np

from motorskill.errors import listing
from motorskill.relevance.design import Design
from motorskill.relevance.group import Group
from motorskill.relevance.text import phrases
from motorskill.relevance.weights import Weights
from motorskill.report.words import fixed, number
from motorskill.stats.group import FEW_PEOPLE


def _each(group: Group, reading: Callable[[str], str], otherwise: str) -> str:
    """`reading` of each predicted outcome, then one sentence, `otherwise`, for all the rest."""
    rest = [name for name, verdict in group.verdicts.items() if not verdict.bins]
    sentences = [reading(name) for name in group.verdicts if name not in rest]
    return " ".join([*sentences, otherwise.format(listing(rest, last="or"))] if rest else sentences)


def _interval(group: Group) -> str:
    between_people = len(group.people["participant"]) >= FEW_PEOPLE
    return f"95% interval {'across people' if between_people else 'over trials'}"


def trajectories(design: Design) -> str:
    data = design.data
    caption = f"The mean of all {len(data):,} trials. Faint stripes are the time bins."
    if not data.body.size:
        return caption
    position = data.position
    path = np.linalg.norm(np.diff(position.values.mean(axis=0), axis=0), axis=-1).sum(axis=0)
    verb = "travels furthest:" if len(path) > 1 else "travels"
    return (
        f"{caption} Positions are measured from the start of the window. "
        f"{position['marker'].values[path.argmax()]} {verb} {number(path.max(), 2)} "
        f"{position.attrs['units']}."
    )


def scores(group: Group) -> str:
    def reading(outcome: str) -> str:
        verdict = group.verdicts[outcome]
        return (
            f"For {outcome}, the earliest is {phrases.moment(group.design, verdict.bins[0])}, "
            f"and R² peaks at {fixed(group.at(outcome)['r2'])}."
        )

    return (
        f"Held-out R² by time bin, with its {_interval(group)}; 0 is as good as guessing the mean, and 1 is "
        f"perfect. Filled dots are bins that predict. {_each(group, reading, 'No bin predicts {}.')}"
    )


def predictions(group: Group) -> str:
    def reading(outcome: str) -> str:
        return f"For {outcome}, {phrases.score(group, outcome)}."

    design = group.design
    parts = ["Each outcome's best bin, on trials that the model had not seen."]
    if len(design.sessions) > 1:
        parts.append("Left: all sessions, each about its own mean. Right: the session with the middle score.")
    if design.data.binary:
        parts.append("For a yes/no outcome, a curve above the diagonal means that yes can be told from no.")
    return " ".join([*parts, _each(group, reading, "The predictions do not follow {} from trial to trial.")])


def marker_map(weights: Weights) -> str:
    relevance, design = weights.bins["relevance"], weights.group.design

    def reading(outcome: str) -> str:
        cells = relevance.sel(outcome=outcome, bin=list(weights.group.verdicts[outcome].bins))
        peak = cells.isel(cells.argmax(...))
        when = phrases.moment(design, peak["bin"].item())
        return f"For {outcome}, it peaks at {fixed(peak.item())}: {phrases.label(peak)}, {when}."

    return (
        "Relevance: how strongly each part moves with the outcome, in whichever direction, from 0 to 1. "
        "Grey columns are bins that do not predict, and are noise. "
        f"{_each(weights.group, reading, 'For {} it is all noise.')}"
    )


def body(weights: Weights) -> str:
    def reading(outcome: str) -> str:
        top = weights.at_best(outcome, markers_only=True).isel(feature=0)
        return f"For {outcome}, the arrow shows {phrases.label(top)}."

    sentences = ["One typical trial, as if lit by a strobe at each bin; only the dots were measured."]
    if any(verdict.bins for verdict in weights.group.verdicts.values()):
        sentences.append(
            "Larger, darker dots are more relevant, and the arrow is the change that goes with a larger "
            "outcome."
        )
    sentences.append(_each(weights.group, reading, "Nothing predicts {}, so there is nothing to mark."))
    if not weights.group.design.data.up:
        sentences.append("The vertical axis is a guess; to state it, add up: y or up: z to the study file.")
    return " ".join(sentences)


def weights(weights: Weights) -> str:
    def reading(outcome: str) -> str:
        ranked = weights.at_best(outcome)
        heaviest = int(np.abs(ranked["weight"].values).argmax())
        pattern, weight = (phrases.label(ranked.isel(feature=place)) for place in (0, heaviest))
        if not heaviest:
            return f"For {outcome}, both point to {pattern}."
        return f"For {outcome}, the pattern points to {pattern}; the largest weight is on {weight}."

    noise = "Nothing predicts {}, so the grey values are noise and must not be interpreted."
    return (
        f"The leading features in the best bin, with a {_interval(weights.group)}. Read the pattern for "
        "what moves with the outcome; a weight may only cancel noise. "
        f"{_each(weights.group, reading, noise)}"
    )


def stability(weights: Weights) -> str:
    def reading(outcome: str) -> str:
        best = weights.at_best(outcome)
        return (
            f"In the best bin for {outcome}, it is {fixed(best['pattern_stability'].item())} for the pattern "
            f"and {fixed(best['weight_stability'].item())} for the weights."
        )

    return (
        "Agreement between fits to two separate halves of a session's trials: 1 is the same answer, and 0 "
        "is chance. The fit to all trials is steadier than these halves. "
        + _each(weights.group, reading, "Nothing predicts {}, so there is no answer to agree on.")
    )


def similarity(weights: Weights) -> str:
    def reading(outcome: str) -> str:
        bins = weights.group.verdicts[outcome].bins
        if len(bins) == 1:
            return f"Only one bin predicts {outcome}."
        r = weights.similarity.sel(outcome=outcome, bin=bins[0], other_bin=bins[-1]).item()
        meaning = (
            "much the same features"
            if r > 0.7
            else "partly the same features"
            if r > 0.3
            else "different features"
        )
        return f"The first and last bins that predict {outcome} use {meaning} (r = {fixed(r)})."

    return (
        "Correlation between the weights of any two bins; pale cells involve a bin that does not predict. "
        "Neighbours agree even in noise, because motion is smooth. "
        f"{_each(weights.group, reading, 'For {} it is all noise.')}"
    )
