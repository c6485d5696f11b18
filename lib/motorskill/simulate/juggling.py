"""Two groups learn to juggle for ten days, and their performance follows a known model.

Each sub-skill rises along a person's own learning curve. Low gravity helps Sequencing alone.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from motorskill.io import atomic
from motorskill.io.spreadsheet import csv_text
from motorskill.juggling.days import COLUMNS
from motorskill.juggling.indices import CHI2_95
from motorskill.juggling.scores import PAPER_TEST_DAYS, standardize

COEFFICIENTS = {"Intercept": 2.2, "Z_S": 0.6, "Z_P": 0.3, "Z_A": 0.0}
GROUPS = ("Low-g", "Normal-g")
DAYS = np.arange(1, 11)
PERSON_SD = 0.3  # Of log performance, beyond the sub-skills: what makes one person's days alike.
GAMMA_SHAPE = 10.0


def simulate_days(*, participants: int = 20, seed: int = 0) -> pd.DataFrame:
    """A table of days whose expected `perf` is exp(COEFFICIENTS · the test days' robust z-scores)."""
    rng = np.random.default_rng(seed)
    person, day = (each.ravel() for each in np.meshgrid(np.arange(participants), DAYS, indexing="ij"))
    talent = rng.normal(0, 0.3, participants)
    sequencing, prediction, accuracy = (_learning(rng, talent)[person, day - 1] for _ in range(3))
    sequencing += 0.4 * (person % 2 == 0) * (1 - np.exp(-(day - 1) / 3))
    tested = np.isin(day, PAPER_TEST_DAYS)
    catching_trials, attempts = np.where(tested, 300, 60), rng.poisson(np.where(tested, 90, 30))
    days = pd.DataFrame(
        {
            "participant": [f"P{number + 1:02}" for number in person],
            "group": np.take(GROUPS, person % 2),
            "day": day,
            "S": 0.70 + 0.28 * expit(0.6 * (sequencing - 1)),
            "P": rng.binomial(catching_trials, expit(0.4 + 0.6 * prediction)) / catching_trials,
            "A": _volume(0.04 * np.exp(-0.16 * accuracy)),
            # Only an attempt that gets to three throws has windows, and some beginners never do.
            "n_windows": rng.binomial(attempts, expit(3 * sequencing + 0.5))
            * (1 + rng.poisson(np.exp(sequencing / 2))),
            "n_attempts": attempts,
        }
    )
    scores = standardize(days.assign(perf=1.0))
    z = scores.days.assign(Intercept=1, Z_S=scores.scales["S"].z(days["S"]))[list(COEFFICIENTS)]
    own = rng.normal(-(PERSON_SD**2) / 2, PERSON_SD, participants)[person]  # exp(own) averages 1.
    expected = np.exp(z @ list(COEFFICIENTS.values()) + own)
    return days.assign(perf=rng.gamma(GAMMA_SHAPE, expected / GAMMA_SHAPE), S=scores.days["S"])[COLUMNS]


def _learning(rng: np.random.Generator, talent: np.ndarray) -> np.ndarray:
    """One sub-skill (person, day) in arbitrary units: a start, a gain that levels off, and daily form."""
    shape = (len(talent), 1)
    curve = 1 - np.exp(-(DAYS - 1) / rng.uniform(3, 7, shape))
    start = talent[:, None] + rng.normal(0, 0.7, shape)
    return start + rng.normal(2.2, 0.6, shape) * curve + rng.normal(0, 0.35, (len(talent), len(DAYS)))


def _volume(scatter: np.ndarray | float) -> np.ndarray | float:
    return 4 / 3 * np.pi * (np.sqrt(CHI2_95) * scatter) ** 3


def write(
    folder: Path, *, seed: int = 0, participants: int = 20, runs: int = 10, trials: int = 24
) -> pd.DataFrame:
    """Write days.csv for all days but one, and the recordings of that one with their sessions.csv.

    The day is a test day with short runs, which is filmed with `runs` attempts and `trials` of the
    occlusion task. Returns all days as they truly were, which truth.csv holds too.
    """
    days = simulate_days(participants=participants, seed=seed).round({"perf": 1, "S": 4, "P": 4, "A": 6})
    candidates = days[days["day"].isin(PAPER_TEST_DAYS) & (days["P"] > 0.75)].dropna()
    filmed = (candidates["perf"] - 5).abs().idxmin()
    atomic.write(folder / "days.csv", csv_text(days.drop(index=filmed)))
    sessions, truth = _record(folder, days.loc[filmed], runs, trials, seed)
    atomic.write(folder / "sessions.csv", csv_text(sessions))
    days.loc[filmed, ["S", "n_windows"]] = np.nan  # They follow from the flights, and have no planted value.
    days.loc[filmed, list(truth)] = list(truth.values())
    atomic.write(folder / "truth.csv", csv_text(days))
    return days


def _record(
    folder: Path, day: pd.Series, runs: int, trials: int, seed: int
) -> tuple[pd.DataFrame, dict[str, float]]:
    from motorskill.simulate import cascade, cascade_video, occlusion

    stem = f"{day['participant']}/day{day['day']:02}"
    files = [
        ("juggling", f"{stem}_juggling.mp4"),
        ("occlusion", f"{stem}_occlusion.xdf"),
        ("occlusion", f"{stem}_occlusion.mp4"),
    ]
    film, xdf, balls = (folder / file for _, file in files)
    catches = np.random.default_rng(seed).poisson(day["perf"] - 2, runs) + 2
    practice = cascade.simulate_session(skill=0.3, catches=catches.tolist(), seed=seed)
    cascade_video.render(
        film,
        practice.time,
        practice.balls,
        practice.body,
        scene=cascade_video.Scene(size=(424, 400)),
        rate=30,
    )
    scatter = (day["A"] / _volume(1.0)) ** (1 / 3)
    block = occlusion.simulate_block(trials=trials, success=day["P"], scatter=scatter, faults=1, seed=seed)
    occlusion.record(block, xdf, video=balls, rig=occlusion.Rig(frame_rate=30), seed=seed)
    who = day[["participant", "group", "day"]].to_dict()
    sessions = pd.DataFrame([who | {"task": task, "block": 1, "file": file} for task, file in files])
    valid = block.truth[block.truth["fault"] == ""]
    return sessions, {"perf": np.sort(catches)[-10:].mean(), "P": valid["success"].mean(), "n_attempts": runs}
