"""Scenes and poses that several tests and the benchmarks share."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.transform import Rotation

from motorskill import judo
from motorskill.simulate import judo as simulator


def as_scenes(table):
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(Path(folder, "scenes.csv"), index=False)
        return judo.read_scenes(Path(folder, "scenes.csv"))


def simulated_scenes(**options):
    return as_scenes(simulator.simulate(**options))


def shuffled(scenes, seed):
    order = np.random.default_rng(seed).permutation(len(scenes))
    throws = {column: scenes.table[column].to_numpy()[order] for column in ("group", "technique")}
    return replace(scenes, table=scenes.table.assign(**throws))


def random_posture(rng, unseen=0.2):
    return {
        each.name: None if rng.random() < unseen else str(rng.choice(each.levels)) for each in judo.VARIABLES
    }


def judoka():
    """Upright at the origin with hanging arms, facing +y, with z up."""
    right = {
        "shoulder": (0.2, 0, 1.45),
        "elbow": (0.22, 0, 1.15),
        "wrist": (0.22, 0, 0.9),
        "hip": (0.1, 0, 0.95),
        "ankle": (0.15, 0, 0.08),
    }
    sides = {"right": (1, 1, 1), "left": (-1, 1, 1)}
    joints = {
        f"{side}_{name}": np.multiply(point, sign)
        for side, sign in sides.items()
        for name, point in right.items()
    }
    return {"head": np.array([0, 0, 1.65]), **joints}


def turned(person, degrees, *, axis="z", about=(0, 0, 0), only=""):
    """Turn anticlockwise those joints whose names end in `only`."""
    rotation = Rotation.from_euler(axis, degrees, degrees=True)
    return {
        name: rotation.apply(point - about) + about if name.endswith(only) else point
        for name, point in person.items()
    }


def moved(person, shift):
    return {name: point + np.asarray(shift) for name, point in person.items()}


def facing(distance=0.7):
    """An opponent for `judoka`. Their left is at +x, across from the judoka's right."""
    return moved(turned(judoka(), 180), (0, distance, 0))


def as_array(person):
    return np.array([person.get(joint, [np.nan] * 3) for joint in judo.JOINTS])


def standing_pairs(folder):
    """Each public pose as two mappings from joints to points, with y up, by its number."""
    table = pd.read_csv(folder / "judo" / "standing_pairs.csv")
    return {
        number: [
            dict(zip(rows["joint"], rows[["x", "y", "z"]].to_numpy(), strict=True))
            for _, rows in pose.groupby("person")
        ]
        for number, pose in table.groupby("pose")
    }
