"""What the modules look like, how stable they are, and what they explain."""

import numpy as np
import pandas as pd

from motorskill.errors import count, listing
from motorskill.modules.averages import over_people
from motorskill.modules.groups import phases
from motorskill.modules.series import Series
from motorskill.modules.tables import STABLE_COSINE
from motorskill.report.words import fixed, percent

NAMED_JOINTS = 4
LEADING = 0.6  # A joint is named if its loading is this share of the largest.
PEAKED = 1.5  # A phase is named if it holds this many times its share of a temporal module.
AGREEMENT = 0.7  # What must be left after averaging, for a mean to stand for its parts.
MOST = 0.9  # The share of a whole that counts as most of it.


def _mean(table: pd.DataFrame, by: str, value: str) -> pd.Series:
    return over_people(table, [by], value).set_index(by)["mean"]


def relevance(weights: pd.DataFrame, series: Series) -> str:
    """Where W is largest."""
    mean = over_people(weights, ["joint", "time"], "relevance")
    top = mean.loc[mean["mean"].abs().idxmax()]
    when = f"at {top['time']:.0f}% of the window"
    if series.time_unit == "s":
        when = (
            f"{-1000 * top['time']:.0f} ms before the event"
            if top["time"] < series.time[-1]
            else "at the event"
        )
    return (
        f"The weights W for {weights['outcome'].iloc[0]}, which the modules take apart. Red raises the "
        f"prediction and blue lowers it. The largest is on {top['joint']}, {when}."
    )


def loadings(spatial: pd.DataFrame, temporal: pd.DataFrame) -> str:
    """The joints and the phase of the first module, task-relevant or motion-relevant."""
    joints = _mean(spatial[spatial["module"] == 1], "joint", "loading")
    course = _mean(temporal[temporal["module"] == 1], "time", "loading")
    sizes = joints.abs().nlargest(NAMED_JOINTS)
    leading = sizes.index[sizes >= LEADING * sizes.iloc[0]]
    named = listing(f"{joint} ({fixed(joints[joint])})" for joint in leading)
    phase = phases(course.index)
    power = (course**2).groupby(phase).mean()
    if power.max() > PEAKED * power.mean():
        when, course = (
            f"is strongest in the {power.idxmax()} third of the window",
            course[phase == power.idxmax()],
        )
    else:
        when = "is spread over the window"
    if "outcome" not in spatial:
        return f"The first motion-relevant module loads most on {named}, and {when}."
    outcome = spatial["outcome"].iloc[0]
    sentence = f"The first task-relevant module of {outcome} loads most on {named}, and {when}."
    if np.linalg.norm(joints) < AGREEMENT:
        return f"{sentence} These are means of modules that differ much, so look at each person."
    if abs(course.sum()) < AGREEMENT * course.abs().sum():
        return sentence
    direction = "larger" if joints[leading[0]] * course.sum() > 0 else "smaller"
    return f"{sentence} There, a {direction} value of {leading[0]} predicts a larger {outcome}."


def stability(table: pd.DataFrame) -> str:
    """Which modules come back when the trials are resampled."""
    cosines = table.groupby("module")["cosine"].median()
    stable, outcome = cosines.index[cosines >= STABLE_COSINE], table["outcome"].iloc[0]
    first = table[table["module"] == 1]
    detail = f"cosine {fixed(cosines[1])}"
    if len(first) > 1:
        detail = f"median {detail}; stable in {first['stable'].sum()} of {len(first)} models"
    if 1 not in stable:
        return (
            f"The shape of the first module of {outcome} changes when the trials are resampled ({detail}), "
            "so its loadings are uncertain. More trials or fewer joints would steady it."
        )
    rest = "" if len(cosines) == 1 else " No later module is stable."
    if len(stable) > 1:
        rest = f" So {'is module' if len(stable) == 2 else 'are modules'} {listing(stable[1:])}."
    return f"The first module of {outcome} is stable when the trials are resampled ({detail}).{rest}"


def explained(table: pd.DataFrame) -> str:
    """The first module's shares of the prediction and of the motion."""
    prediction = _mean(table, "module", "prediction")
    first = table[table["module"] == 1]
    motion, by_spatial = (_mean(first, "module", column)[1] for column in ("motion", "motion_by_spatial"))
    largest = _mean(table, "module", "contribution_sd").idxmax()
    sentence = (
        f"The first task-relevant module carries {percent(max(prediction[1], 0))} of the prediction of "
        f"{table['outcome'].iloc[0]} and {percent(motion)} of the motion; the first motion-relevant spatial "
        f"module carries {percent(by_spatial)} of the motion."
    )
    if largest != 1:
        sentence += (
            f" Module {largest} moves the prediction more, so do not read the first alone: a module can "
            "have large weights where the movement varies little."
        )
    return sentence


def link(table: pd.DataFrame) -> str:
    """How many of the motion's own modules make up the motion, and how many the weights."""

    def needed(column: str) -> int:
        return int(np.searchsorted(_mean(table, "rank", column).cumsum(), MOST)) + 1

    return (
        f"It takes {count(needed('motion_share'), 'motion-relevant spatiotemporal module')} to make up "
        f"{percent(MOST)} of the motion's variance between trials, {needed('prediction_share')} to make up "
        f"as much of the prediction of {table['outcome'].iloc[0]}, and {needed('weight_share')} for the "
        "weights."
    )
