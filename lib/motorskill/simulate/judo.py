"""Judo scenes in the paper's numbers, with made-up links between posture and throw.

Given the group, the 16 variables are drawn independently. The true model is then exactly a
multinomial logistic regression, whose only effects are `EFFECTS`. Gender, athlete and match
have none.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from motorskill.io import atomic
from motorskill.io.spreadsheet import csv_text
from motorskill.judo.postures import VARIABLES, Variable
from motorskill.judo.throws import COUNTERS, GROUPS, TECHNIQUES

#: Men's and women's scenes of each group (Table 2 of Kato and Yamagiwa 2022).
COUNTS = {"hand": (121, 73), "hip": (65, 66), "foot": (169, 128), "sacrifice": (65, 94)}
#: Before a throw of this group, the odds of this factor are so many times the usual.
EFFECTS = {
    ("hand", "head_height", "tori lower"): 8.0,
    ("hand", "tori_right_arm_place", "inside"): 4.0,
    ("hip", "body_contact", "touched"): 8.0,
    ("hip", "tori_right_arm", "back"): 4.0,
    ("foot", "uke_legs", "front"): 4.0,
    ("sacrifice", "uke_upper_body", "defensive"): 8.0,
    ("sacrifice", "uke_left_arm", "no effect"): 4.0,
}
# How common each level usually is, by a variable's first level.
_USUAL = {
    "no difference": (0.8, 0.1, 0.1),
    "untouched": (0.8, 0.2),
    "natural": (0.75, 0.25),
    "front": (0.4, 0.3, 0.3),
    "no effect": (0.15, 0.35, 0.3, 0.15, 0.05),
    "outside": (0.55, 0.45),
}
SCENES_PER_ATHLETE = 8
WINNER_SCORES_AGAIN = 0.3  # The chance that an athlete's next scene is from the same match.


def level_shares(variable: Variable, group: str) -> np.ndarray:
    """The true probability of each level before a throw of `group`."""
    boosts = [EFFECTS.get((group, variable.name, level), 1.0) for level in variable.levels]
    odds = np.multiply(_USUAL[variable.levels[0]], boosts)
    return odds / odds.sum()


def simulate(*, scenes: int = 781, unseen: float = 0.03, seed: int = 0) -> pd.DataFrame:
    """A scene table with the 16 named columns, of which a share `unseen` is blank."""
    rng = np.random.default_rng(seed)
    cells = [(group, gender) for group in GROUPS for gender in ("men", "women")]
    counts = np.ravel([COUNTS[group] for group in GROUPS])
    drawn = np.resize(rng.permutation(np.repeat(np.arange(len(cells)), counts)), scenes)
    groups, genders = np.array(cells)[drawn].T
    numbers = rng.integers(max(1, scenes // (2 * SCENES_PER_ATHLETE)), size=scenes) + 1
    athletes = [f"{gender[0].upper()}{number:02}" for gender, number in zip(genders, numbers, strict=True)]
    table = pd.DataFrame({"athlete": athletes, "gender": genders})
    bouts = pd.Series(rng.random(scenes) > WINNER_SCORES_AGAIN).groupby(table["athlete"]).cumsum()
    table.insert(0, "match", table.groupby(["athlete", bouts], sort=False).ngroup() + 1)
    columns = {name: np.empty(scenes, dtype=object) for name in ("throw", *(each.name for each in VARIABLES))}
    for group in GROUPS:
        here = groups == group
        names = [name for name, its in TECHNIQUES.items() if its == group and name not in COUNTERS]
        popularity = 1 / np.arange(1, len(names) + 1)
        columns["throw"][here] = rng.choice(names, here.sum(), p=popularity / popularity.sum())
        for variable in VARIABLES:
            levels = rng.choice(variable.levels, here.sum(), p=level_shares(variable, group))
            columns[variable.name][here] = np.where(rng.random(here.sum()) < unseen, "", levels)
    return table.assign(**columns)


def write(folder: Path, *, seed: int = 0, scenes: int = 781) -> None:
    """Write `scenes.csv`, and the planted effects as `truth.csv`."""
    atomic.write(folder / "scenes.csv", csv_text(simulate(scenes=scenes, seed=seed)))
    effects = [(*factor, odds) for factor, odds in EFFECTS.items()]
    truth = pd.DataFrame(effects, columns=["group", "variable", "level", "odds_ratio"])
    atomic.write(folder / "truth.csv", csv_text(truth))
