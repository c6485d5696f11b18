"""The trials of one occlusion recording: timed, labelled, and excluded where they cannot be trusted."""

import numpy as np
import pandas as pd

from motorskill.juggling.indices import CATCH_POSITION
from motorskill.juggling.occlusion.hands import (
    BETWEEN_THROWS,
    SIDES,
    Throw,
    cut_trials,
    find_throws,
    is_proper,
)
from motorskill.juggling.occlusion.outcomes import Outcome, judge
from motorskill.juggling.occlusion.recording import OcclusionRecording

COLUMNS = {
    "block": "str",
    "start": float,
    "hand": "str",
    "condition": "str",
    "apex_time": float,
    "first_catch_time": float,
    "catch_time": float,
    "first_caught": "boolean",
    "second_caught": "boolean",
    "success": "boolean",
    **dict.fromkeys(CATCH_POSITION, float),
    "fault": "str",
    "excluded": "str",
}
MARKER_LOSS = "a marker was lost"
USUAL_FLIGHT = 0.8  # Seconds; stands in where a ball's arrival is not known.


def find_trials(recording: OcclusionRecording, *, closed: float = 0.5) -> pd.DataFrame:
    """A row for each trial, with COLUMNS; times are seconds from the first marker sample.

    `hand` makes the second catch, at `catch_time` and CATCH_POSITION. For a ball that was not
    caught, the time is when it reached the hand's height. `fault` is what was wrong with the
    apparatus, and `excluded` is that, or why the outcome is unclear, or "" for a valid trial.
    """
    rows = [_trial(recording, throws, closed) for throws in cut_trials(find_throws(recording.hands))]
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)


def _trial(recording: OcclusionRecording, throws: list[Throw], closed: float) -> dict:
    hands, start = recording.hands, throws[0].time
    proper = is_proper(throws)
    first, second = judge(throws, hands, recording.flights or []) if proper else (Outcome(), Outcome())
    end = second.arrival if np.isfinite(second.arrival) else throws[-1].time + USUAL_FLIGHT
    condition, fault = recording.shutter.judge(start, second.apex_time, end, closed=closed)
    # A lone throw may have had a partner in a gap before it.
    if not hands.complete(start - (0.1 if proper else BETWEEN_THROWS), end + 0.05):
        fault = MARKER_LOSS
    place = (
        hands.place_at(throws[0].hand, second.arrival) if np.isfinite(second.arrival) else np.full(3, np.nan)
    )
    success = pd.array([first.caught, second.caught], "boolean").all(skipna=False)
    if not proper:
        unclear = "unclear: not one throw from each hand"
        fault = fault if fault == MARKER_LOSS else ""  # The shutter waits for a second ball.
    elif recording.flights is None:
        unclear = "unclear: there is no video or stream of the balls"
    else:
        unclear = "unclear: a ball could not be followed" if pd.isna(success) else ""
    return {
        "block": recording.shutter.block(end),
        "start": start,
        "hand": SIDES[throws[0].hand],
        "condition": condition,
        "apex_time": second.apex_time,
        "first_catch_time": first.arrival,
        "catch_time": second.arrival,
        "first_caught": first.caught,
        "second_caught": second.caught,
        "success": success,
        **dict(zip(CATCH_POSITION, place, strict=True)),
        "fault": fault,
        "excluded": fault or unclear,
    }
