"""The tables of throws and runs: counts, tempo, dwell, height and asymmetry."""

import numpy as np
import pandas as pd

from motorskill.juggling.tracking.arcs import REAL_GRAVITY
from motorskill.juggling.tracking.throws import Throw

GRAVITY = 9.81
SLOW = 0.6  # Of the clip's full gravity: half-speed playback gives a quarter.
THROW_COLUMNS = {
    **{"run": int, "ball": object, "hand": str},
    **dict.fromkeys(["throw_time", "apex_time", "catch_time"], float),
    **{
        "caught": "boolean",
        "catch_hand": str,
        "height": float,
        "dwell": float,
        "slow_motion": bool,
        "corrected": bool,
    },
}
RUN_COLUMNS = {
    **{"run": int, "start": float, "end": float, "catches": int, "sequencing": float},
    **{"throws": int, "drops": int, "balls": int, "ending": str},
    **dict.fromkeys(
        ["tempo", "dwell_ratio", "height", "height_sd", "height_asymmetry", "timing_asymmetry"], float
    ),
}


def full_gravity(throws: list[Throw]) -> float:
    """Gravity at true speed, in the tracks' units. If the whole clip is slowed, the ball's size gives it."""
    gravities = np.array([throw.gravity for throw in throws])
    fastest = np.median(gravities[gravities > SLOW * np.quantile(gravities, 0.9)])
    expected = REAL_GRAVITY * np.median([throw.radius for throw in throws])
    return float(fastest if fastest > 0.35 * expected else expected)


def throw_table(runs: list[list[Throw]], *, in_metres: bool) -> pd.DataFrame:
    """One row a throw. `height` is metres above the release; `dwell` is the wait until the ball's next."""
    rows = []
    gravity = full_gravity([throw for run in runs for throw in run]) if runs else np.nan
    scale = 1.0 if in_metres else GRAVITY / gravity
    for number, run in enumerate(runs, 1):
        following: dict[int, Throw] = {}
        for throw in reversed(run):
            again, following[throw.ball] = following.get(throw.ball), throw
            held = again is not None and throw.caught and throw.outcome_seen and again.hand == throw.catcher
            rows.append(
                {
                    "run": number,
                    "ball": throw.ball,
                    "hand": throw.hand,
                    "throw_time": throw.start if throw.release_seen else np.nan,
                    "apex_time": throw.apex_time,
                    "catch_time": throw.end if throw.caught else np.nan,
                    "caught": throw.caught,
                    "catch_hand": throw.catcher if throw.caught else None,
                    "height": scale * throw.height if throw.release_seen else np.nan,
                    "dwell": again.start - throw.end if again and held else np.nan,
                    "slow_motion": throw.gravity < SLOW * gravity and not in_metres,
                    "corrected": throw.corrected,
                }
            )
    table = pd.DataFrame(rows, columns=list(THROW_COLUMNS)).astype(THROW_COLUMNS)
    return table.sort_values(["run", "apex_time"], ignore_index=True)


def run_table(
    runs: list[list[Throw]], throws: pd.DataFrame, windows: pd.DataFrame, duration: float
) -> pd.DataFrame:
    """One row a run. Asymmetries are right minus left, over their mean."""
    scores = windows.groupby("run")["score"].mean()
    rows = [
        {
            "run": number,
            "start": min(throw.start for throw in run),
            "end": max(throw.end for throw in run),
            "catches": own["caught"].sum(),
            "sequencing": scores.get(number, np.nan),
            "throws": len(own),
            "drops": (~own["caught"]).sum(),
            "balls": own["ball"].nunique(),
            "ending": _ending(run, duration),
            **_style(own),
        }
        for run, (number, own) in zip(runs, throws.groupby("run"), strict=True)
    ]
    return pd.DataFrame(rows, columns=list(RUN_COLUMNS)).astype(RUN_COLUMNS)


def _ending(run: list[Throw], duration: float) -> str:
    if any(throw.caught is False for throw in run[-3:]):
        return "drop"
    last = run[-1]
    return (
        "still going"
        if last.caught is None or duration - last.end < (last.end - last.start) / 2
        else "stopped"
    )


def _style(throws: pd.DataFrame) -> dict[str, float]:
    """Times come from the throws at true speed, and from those that a drop did not disturb."""
    timed = throws[~throws["slow_motion"]]
    beats = timed["apex_time"].diff().shift(-1).where(~throws["slow_motion"].shift(-1, fill_value=False))
    cycles = timed.groupby("hand")["apex_time"].diff()
    crossing = timed["hand"] != timed["hand"].shift(-1)
    return {
        "tempo": 60 / beats.mean() if beats.mean() > 0 else np.nan,
        "dwell_ratio": timed["dwell"].mean() / cycles.mean(),
        "height": throws["height"].mean(),
        "height_sd": throws["height"].std(),
        "height_asymmetry": _asymmetry(throws["height"], throws["hand"]),
        "timing_asymmetry": _asymmetry(beats[crossing], timed["hand"][crossing]),
    }


def _asymmetry(values: pd.Series, hands: pd.Series) -> float:
    right, left = (values[hands == hand].mean() for hand in ("right", "left"))
    return 2 * (right - left) / (right + left) if right + left > 0 else np.nan
