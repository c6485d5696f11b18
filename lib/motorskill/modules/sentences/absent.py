"""Why a section is empty, and what would fill it. Each gives "" where there is nothing to explain."""

import pandas as pd

from motorskill.errors import listing
from motorskill.modules.settings import Settings


def left_out(scores: pd.DataFrame) -> str:
    """The outcomes without a single model that predicts."""
    used = scores.groupby("outcome", sort=False)["used"].any()
    if used.all():
        return ""
    return f"Nothing is shown here for {listing(used.index[~used])}, whose modules cannot be interpreted."


def no_perturbation(settings: Settings, adaptation: pd.DataFrame) -> str:
    """Why no module was related to a perturbation."""
    if not settings.perturbation:
        return 'To relate the modules to a perturbation, name its column under "perturbation".'
    if adaptation.empty:
        return (
            f"{settings.perturbation} does not vary within any session and condition, so nothing can "
            "correlate with it. If the condition column separates baseline from perturbed trials, leave it "
            "out."
        )
    return ""


def not_compared(measures: pd.DataFrame, comparison: pd.DataFrame) -> str:
    """Why the conditions were not compared, or only for some outcomes."""
    if measures["condition"].nunique() < 2:
        return 'To compare conditions, name a column with two or more levels under "condition".'
    if comparison.empty:
        return (
            "The conditions are drawn above, but a test needs more people: at least two who did the same "
            "conditions, or two in one group."
        )
    untested = set(measures["outcome"]) - set(comparison["outcome"]) - {""}
    return (
        f"Too few people have interpretable models to compare {listing(sorted(untested))}."
        if untested
        else ""
    )
