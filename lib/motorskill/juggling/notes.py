"""The sentences about the data and the methods: what was used, repaired and left out."""

import pandas as pd

from motorskill.errors import count, listing
from motorskill.juggling.measurement import Measurements
from motorskill.juggling.scores import EPSILON, SKILLS, Scores
from motorskill.juggling.settings import Settings
from motorskill.report.words import number

MANY_EXCLUDED = 0.2


def recordings(recorded: Measurements) -> str:
    if not recorded.sessions:
        return 'The indices come from a ready table. Add "sessions" to measure them from recordings.'
    parts = []
    if videos := sum(session.task == "juggling" for session in recorded.sessions):
        found = f"{count(len(recorded.runs), 'run')} and {count(len(recorded.windows), 'Sequencing window')}"
        parts.append(f"Three-ball juggling: {found} were found in {count(videos, 'recording')}.")
    if blocks := len(recorded.sessions) - videos:
        trials = recorded.trials
        text = f"Occlusion task: {count(len(trials), 'trial')} in {count(blocks, 'recording')}"
        text += f", of which {(trials['excluded'] == '').sum():,} are valid"
        annotated = trials["annotated"].sum()
        parts.append(
            f"{text}. The annotations decide {annotated:,} of the trials." if annotated else f"{text}."
        )
    return " ".join(parts)


def data(scores: Scores) -> str:
    days = scores.days
    groups = days.loc[days["group"] != "", "group"].nunique()
    people = count(days["participant"].nunique(), "participant") + (
        f" in {groups} groups" if groups > 1 else ""
    )
    which = f"{'day' if len(scores.test_days) == 1 else 'days'} {listing(scores.test_days)}"
    expected = len(scores.modelled) + len(scores.left_out)
    return (
        f"The study has {people}. The model uses {which}: "
        f"{len(scores.modelled):,} of {count(expected, 'participant-day')} are complete."
    )


def exclusions(recorded: Measurements) -> str:
    """A caution if so many occlusion trials were excluded that the rest may not be typical."""
    lost, total = len(recorded.excluded), len(recorded.trials)
    if lost <= MANY_EXCLUDED * total:
        return ""
    commonest = recorded.excluded["excluded"].mode()[0]
    return (
        f"Prediction and Accuracy are in doubt: {lost:,} of {count(total, 'occlusion trial')} were excluded, "
        f"most often as “{commonest}”."
    )


def unused(scores: Scores) -> list[str]:
    return [f"{SKILLS[index]} is not in the model: {why}." for index, why in scores.unused.items()]


def cautions(scores: Scores) -> list[str]:
    """Each case in which a rule for awkward values was applied."""
    days = scores.tested
    found = unused(scores)
    if absent := sorted(set(scores.test_days) - set(days["day"])):
        found.append(f"Nobody has data for test day {listing(absent, last='or')}.")
    found += [
        f"Over half of the {SKILLS[index]} values are equal, so their MAD is zero. "
        "They are scaled by their mean absolute deviation instead."
        for index in scores.indices
        if scores.scales[index].rule != "MAD"
    ]
    if "P" in scores.indices and len(extreme := days[(days["P"] < EPSILON) | (days["P"] > 1 - EPSILON)]):
        found.append(
            f"P is 0 or 1 for {_whose(extreme)}. It is moved {EPSILON:g} inwards, which gives a logit of "
            "±9.2 and much weight in the fit. The sensitivity table has the model without these days."
        )
    if len(zero := days[days["perf"] == 0]):
        found.append(
            f"Performance is 0 for {_whose(zero)}. A Gamma model cannot hold 0, "
            "so all models leave these days out."
        )
    return found


def _whose(days: pd.DataFrame) -> str:
    return listing((f"{row.participant} on day {row.day}" for row in days.itertuples()), limit=5)


def cutoff(scores: Scores, settings: Settings) -> str:
    if "S" not in scores.indices or scores.tested["n_windows"].isna().all():
        return ""
    rule = "set in the study file" if settings.min_windows else "three SDs below the mean of the log counts"
    return (
        f"Sequencing counts as missing on a test day with fewer windows than {number(scores.cutoff)} "
        f"({rule})."
    )


def methods(settings: Settings, recorded: Measurements, scores: Scores) -> list[str]:
    """A paragraph on the measurements, and one on the statistics."""
    return [
        " ".join(filter(None, parts))
        for parts in (_measuring(settings, recorded), _modelling(settings, scores))
    ]


def _measuring(settings: Settings, recorded: Measurements) -> list[str]:
    tasks = {session.task for session in recorded.sessions}
    parts = ["The analysis follows Cho et al. (2026, Sensors 26:294)."]
    if settings.days:
        parts.append(
            f"Indices were taken from {settings.days.name}{' where it gives them' if tasks else ''}."
        )
    if "juggling" in tasks:
        parts.append(
            f"Performance was the mean number of catches in a day's {settings.best_trials} best tracked "
            "runs, and Sequencing the mean phase score of all its windows."
        )
    if "occlusion" in tasks:
        corrected = ", then corrected by annotations" if recorded.trials["annotated"].any() else ""
        parts.append(
            f"Occlusion trials ({settings.closed:g} s closures) were cut from wrist velocity and "
            f"acceleration, and labelled from ball tracks{corrected}. Prediction was the share of valid "
            "trials with both balls caught. Accuracy was the geometric mean, over hands and blocks with at "
            f"least {settings.min_catches} catches, of the 95% ellipsoid volume of the wrist at the second "
            "catch, relative to the shoulders."
        )
    return parts


def _modelling(settings: Settings, scores: Scores) -> list[str]:
    parts = [data(scores), cutoff(scores, settings)]
    if skills := listing(SKILLS[index] for index in scores.indices):
        parts.append(
            f"Performance was regressed on the robust z-scores of {skills} in a Gamma GLM with a log link "
            "(statsmodels). Clustered intervals come from a leave-one-participant-out jackknife with "
            "Student's t, and a link is called clear if its p is below 0.05 after Holm's correction over "
            "the sub-skills. Leave-one-subject-out prediction refitted the z-scores as well as the model."
        )
    if scores.days["group"].nunique() > 1:
        parts.append("Groups were compared by Mann-Whitney tests with Holm's correction, and by Hedges' g.")
    return parts
