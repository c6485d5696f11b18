"""What a clip's report says, computed from its tracking."""

import numpy as np
import pandas as pd

from motorskill.errors import count, listing
from motorskill.juggling.tracking.corrections import ACTIONS
from motorskill.juggling.tracking.phase import CHANCE
from motorskill.juggling.tracking.result import Tracking
from motorskill.juggling.tracking.runs import PAUSE
from motorskill.report.words import fixed, number, percent

NOTHING = (
    "No throw was found. If the clip does show juggling, check that the camera is steady and that "
    "the balls can be seen against the background as they rise and fall."
)
NO_SEQUENCING = "There is no Sequencing score: it needs three balls, thrown one after another."
RUN_HEADINGS = {
    **{"run": "Run", "start": "Start (s)", "end": "End (s)", "catches": "Catches", "ending": "Ending"},
    **{
        "sequencing": "Sequencing",
        "tempo": "Throws a minute",
        "dwell_ratio": "Dwell ratio",
        "height": "Height (m)",
    },
}


def findings(result: Tracking) -> list[str]:
    if result.throws.empty:
        return [NOTHING]
    doubts = len(result.doubts)
    check = f"{count(doubts, 'doubtful stretch', 'doubtful stretches')} should be checked against the video."
    return [counts(result), score(result), timing(result), height(result), check if doubts else ""]


def counts(result: Tracking) -> str:
    runs = result.runs
    caught, drops = count(runs["catches"].sum(), "catch", "catches"), count(runs["drops"].sum(), "drop")
    text = f"{count(len(result.throws), 'throw')} in {count(len(runs), 'run')}, with {caught} and {drops}."
    if len(runs) > 1:
        best = runs.loc[runs["catches"].idxmax()]
        text += f" The best was run {best['run']}, with {count(best['catches'], 'catch', 'catches')}."
    return text + (
        " The clip ends while the juggling goes on." if runs["ending"].iloc[-1] == "still going" else ""
    )


def score(result: Tracking) -> str:
    if result.windows.empty:
        return NO_SEQUENCING
    mean, windows = fixed(result.windows["score"].mean()), count(len(result.windows), "window")
    return f"Sequencing is {mean} over {windows}, where chance is {fixed(CHANCE)} and even spacing is 1."


def timing(result: Tracking) -> str:
    tempo, dwell = (_over_runs(result.runs, column) for column in ("tempo", "dwell_ratio"))
    if np.isnan(tempo):
        return ""
    holding = "" if np.isnan(dwell) else f", and a hand holds a ball for {percent(dwell)} of its cycle"
    return f"The tempo is {fixed(tempo, 0)} throws a minute{holding}."


def height(result: Tracking) -> str:
    heights = result.throws["height"]
    if not heights.count():
        return "No throw was seen from its release, so there are no heights."
    spread = f" (SD {number(heights.std(), 2)} m)" if heights.count() > 1 else ""
    right, left = (heights[result.throws["hand"] == hand].mean() for hand in ("right", "left"))
    sides = (
        f": {fixed(right)} m from the right hand and {fixed(left)} m from the left"
        if right + left > 0
        else ""
    )
    return f"Throws rise {fixed(heights.mean())} m on average{spread}{sides}."


def cautions(result: Tracking) -> list[str]:
    slow = count(int(result.throws["slow_motion"].sum()), "throw")
    slowed = f"Slow motion covers {slow}. Times are the video's own; tempo and dwell leave those throws out."
    return [*result.notes, slowed if result.throws["slow_motion"].any() else ""]


def shown(result: Tracking, runs: pd.DataFrame) -> str:
    """What the figure of heights draws."""
    text = "Each ball has its own colour. Every arch should be a throw, and a cross marks a dropped one."
    if len(runs) < len(result.runs):
        text += f" These are {len(runs)} of the {len(result.runs):,} runs: the doubtful, then the longest."
    return text


def run_summary(result: Tracking) -> pd.DataFrame:
    return result.runs[list(RUN_HEADINGS)].rename(columns=RUN_HEADINGS)


def doubt_summary(result: Tracking) -> pd.DataFrame:
    return result.doubts.round(2).set_axis(["Run", "From (s)", "To (s)", "Why"], axis="columns")


def how_to_correct(file_name: str) -> str:
    return (
        f"To correct a throw, save a table named {file_name} beside the clip and run this again. Give it "
        f"the columns time (of the apex, in seconds) and action ({listing(ACTIONS, last='or')}). "
        "To ignore a stretch, give its end in a column named until."
    )


def methods(result: Tracking, *, from_video: bool, balls: int | None) -> str:
    parts = [
        "Ball candidates were compact differences from a running median background, about 30 times a second."
        if from_video
        else "Ball positions were read from the file.",
        "Wrists, shoulders and knees came from MediaPipe Pose." if len(result.body) else "",
        "Flights were parabolas whose gravity was estimated from the clip.",
        "" if result.unit == "m" else "That gravity also gave the scale in metres.",
        "A throw was a flight that rose from the level of the hands, and a drop one that fell past it.",
        f"A run ended when nothing was in the air for {PAUSE:g} flight times.",
        f"The number of balls was set to {balls}." if balls else "",
        "Sequencing followed Cho et al. (2026, Sensors 26:294), with unsigned phase differences, and with",
        "each run's first and last cycles repeated outwards before the Hilbert transform.",
    ]
    return " ".join(filter(None, parts))


def _over_runs(runs: pd.DataFrame, column: str) -> float:
    """The mean over runs, each counting as many times as it has throws."""
    known = runs.dropna(subset=column)
    return float(np.average(known[column], weights=known["throws"])) if len(known) else np.nan
