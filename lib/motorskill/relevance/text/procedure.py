"""What was done, in sentences that match the settings."""

from collections.abc import Iterator

import pandas as pd

from motorskill import stats
from motorskill.errors import count, listing
from motorskill.relevance.design import OUTCOME_LIMIT, Design
from motorskill.relevance.group import FLOOR, MIN_WILCOXON, Group
from motorskill.relevance.scores import LEVEL
from motorskill.relevance.text import phrases
from motorskill.relevance.weights import SPLITS
from motorskill.relevance.wild import wild_outcomes
from motorskill.report.words import number, percent
from motorskill.stats.nuisance import DRIFT_TERMS


def _range(values: list[int], noun: str) -> str:
    low, high = min(values), max(values)
    return count(low, noun) if low == high else f"{low:,} to {count(high, noun)}"


def layout(design: Design) -> str:
    """The size of the analysis, and which protocol it follows."""
    frames = [frames.stop - frames.start for frames in design.frames]
    features = [n * design.data.motion.sizes["feature"] for n in frames]
    trials = [len(session.rows) for session in design.sessions]
    protocol = (
        "This report follows the published procedure (protocol: paper) instead; see Methods."
        if design.paper
        else "This report follows the default protocol; the published one is protocol: paper."
    )
    return (
        f"The window is cut into {count(len(frames), 'bin')} of {_range(frames, 'frame')}, so a model has "
        f"{_range(features, 'feature')}, and a session's {_range(trials, 'trial')} to learn from. {protocol}"
    )


def limits(design: Design, wild: pd.DataFrame) -> str:
    """What the limits on wild values did."""
    if design.paper:
        return "The published procedure puts no limit on wild values, so one glitch can wreck a bin."
    rule = f"more than {stats.WILD_LIMIT:g} robust SDs from the median"
    if wild.empty:
        return f"No trial holds a value {rule}, so none was limited."
    share, worst = wild["values_limited"].sum() / design.data.motion.size, wild.iloc[0]
    return (
        f"Values {rule} were pulled in to that limit, in {count(len(wild), 'trial')} ({percent(share, 2)} "
        f"of all values). A few are expected by chance. The wildest is {worst['marker']} in trial "
        f"{worst['trial']} ({worst['file']}), at {number(worst['robust_sds'])} robust SDs."
    )


def people(group: Group) -> str:
    """How many people and sessions show each effect, beside the number that chance would give."""
    n_sessions, n_people = len(group.design.sessions), len(group.people["participant"])
    passed = group.scores.sessions["predicts"].any("bin").sum("block")
    tallies = []
    for name, verdict in group.verdicts.items():
        counts = [f"{len(verdict.showing)} of {verdict.n_people} people"] if n_people > 1 else []
        if n_sessions > n_people:
            counts.append(f"{int(passed.sel(outcome=name))} of {n_sessions} sessions")
        tallies.append(f"{name} is predicted in {listing(counts)}")
    if n_people > 1:
        scope = "The group result counts each person once, however many sessions they gave."
    elif n_sessions > 1:
        scope = "All sessions are one person's, so the results speak of that person alone."
    else:
        return "This is one session by one person, so the results speak of that person alone."
    return (
        f"{scope} Taken one at a time, {'; '.join(tallies)}. By chance alone, up to 1 in {1 / LEVEL:.0f} "
        "would pass."
    )


def methods(group: Group) -> list[str]:
    """The paragraphs of a methods section."""
    design, settings = group.design, group.design.settings
    grid = f"{len(stats.ALPHAS)} values from {number(stats.ALPHAS[0])} to {number(stats.ALPHAS[-1])}"
    folds = _range([design.n_folds(session) for session in design.sessions], "fold")
    model = (
        f"The window up to {phrases.event(design)} was cut into {count(len(design.bins), 'time bin')}. For "
        "each participant, session, bin and outcome, ridge regression predicted the outcome from every "
        "frame of the bin (after Furuki and Takiyama 2017)."
    )
    nested = (
        f"{folds} of consecutive trials. Within each training set, features were limited to the median ± "
        f"{stats.WILD_LIMIT:g} robust SDs and standardized, and the penalty was chosen from {grid} by "
        "leave-one-out error."
    )
    if any(session.conditions.any() for session in design.sessions):
        nested += " Each condition had its own mean, and trials were shuffled only within conditions."
    if design.paper:
        validation = (
            "As published (protocol: paper), features were standardized over all trials, and the penalty "
            f"was chosen from {grid} on the same {folds} of random trials whose error is reported. R² "
            f"beyond drift and the permutation test come from nested cross-validation instead, with {nested}"
        )
    else:
        validation = f"The default protocol was used: nested cross-validation with {nested}"
    test = (
        "R² compares the pooled held-out errors with those of the training mean. For R² beyond drift, up "
        f"to {DRIFT_TERMS} slow cosines and the previous outcome were first regressed out of the outcome. "
        f"These residuals were shuffled {settings.permutations:,} times, cleared of drift again and "
        "refitted with a freshly tuned penalty; p is the share of shuffles whose best bin scored as high, "
        "which corrects for the number of bins."
    )
    return [design.data.methods, f"{model} {validation}", " ".join([test, *_extras(group)]), _weights(design)]


def _extras(group: Group) -> Iterator[str]:
    design = group.design
    if len(design.sessions) > 1:
        yield (
            "Scores and their shuffles were averaged over each person's sessions and then over people, "
            f"counting any below {number(FLOOR)} as {number(FLOOR)} for the test. This tests whether the "
            "effect is present in these people, not whether it is typical of others."
        )
    if group.wilcoxon:
        yield (
            "The group's p is the published one: a Wilcoxon signed-rank test over sessions of the prediction "
            "error against that of the mean, not corrected for bins or for repeated sessions."
        )
    elif design.paper:
        yield f"The published Wilcoxon test needs {MIN_WILCOXON} sessions, so this test stands in for it."
    yield f"A bin is said to predict if p ≤ {LEVEL} and its R² is above 0."
    if len(design.outcomes) > 1 and not group.wilcoxon:
        yield "A finding is called tentative if it fails the same correction over all outcomes."
    if design.data.binary:
        yield "Yes/no outcomes were coded 1 and 0, and a prediction above 0.5 was counted as yes."
    if not design.paper and len(wild_outcomes(design)):
        yield f"Outcomes were limited to their session's median ± {OUTCOME_LIMIT:g} robust SDs."


def _weights(design: Design) -> str:
    target = "the outcome" if design.paper else "the outcome beyond drift"
    return (
        f"Weights come from a fit of all a session's trials to {target}, and patterns from Cov(X)·w / "
        "Var(Xw) (Haufe et al. 2014); both were then averaged over the frames of a bin. Their stability is "
        f"the mean cosine between fits to two halves of the trials, over {SPLITS} random splits."
    )
