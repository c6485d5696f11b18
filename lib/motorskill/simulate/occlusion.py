"""A block of the occlusion task with a known truth, recorded as a lab would: an XDF file and a video."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.interpolate import make_interp_spline
from scipy.spatial.transform import Rotation

from motorskill.io.xdf_writer import Source, write_xdf
from motorskill.simulate import body, signals, two_balls
from motorskill.simulate.two_balls import Throw

RATE = 200.0
MARKERS = ["LWrist", "RWrist", "LShoulder", "RShoulder"]
CLOSED = 0.5
RISK = {"apex": 1.4, "none": 0.5, "random": 1.1}  # Of a drop, relative to the mean over the conditions.
FAULTS = ["stuck shutter", "missed closure", "lost marker"]
RECORDER_START = 86_400.0  # LSL counts from when the computer was switched on.


@dataclass(frozen=True)
class Block:
    """The true motion at `time`, with `balls` (time, 2, 3), and the `truth` of each trial.

    `truth` has start, hand (of the second catch), apex_time, first_catch_time, catch_time,
    first_caught, second_caught, success, condition, close_time, open_time and fault.
    """

    time: np.ndarray
    pose: body.Pose
    balls: np.ndarray
    truth: pd.DataFrame


@dataclass(frozen=True)
class Rig:
    """How the block is recorded. Each device has its own clock, and stamps its samples unevenly."""

    jitter: float = 0.001  # Seconds.
    lost: float = 0.01  # The share of mocap and video frames that are never stored.
    noise: float = 0.0003  # Metres.
    frame_rate: float = 60.0
    camera_delay: float = 0.03  # Seconds from a frame's exposure to its time stamp.
    heading: float = 0.6  # Radians that the participant is turned in the lab, whose y axis is up.
    place: tuple[float, float] = (1.5, -0.8)


def simulate_block(
    *, trials: int = 30, success: float = 0.8, scatter: float = 0.03, faults: int = 0, seed: int = 0
) -> Block:
    """`trials` with that chance of `success`, and catches of that SD in metres along each axis.

    `faults` of the trials are spoilt, by each of FAULTS in turn.
    """
    rng = np.random.default_rng(seed)
    conditions = rng.permutation(np.resize(list(RISK), trials))
    pairs, start = [], 1.5
    for number, condition in enumerate(conditions):
        first, second = _throws(rng, number % 2, start, (1 - success) * RISK[condition], scatter)
        pairs.append((first, second))
        dropped = {first.outcome, second.outcome} != {"caught"}
        start = second.arrival + rng.uniform(1.2, 1.5) + (two_balls.PICK_UP[-1] - 0.5) * dropped
    time = np.arange(0, start, 1 / RATE)
    truth = pd.DataFrame([_truth(rng, *pair, each) for pair, each in zip(pairs, conditions, strict=True)])
    return Block(time, *two_balls.move(pairs, time), _spoil(rng, truth, faults))


def _throws(rng: np.random.Generator, hand: int, start: float, risk: float, scatter: float) -> list[Throw]:
    outcomes = ["caught", "caught"]
    if rng.random() < risk:
        outcomes[int(rng.random() < 0.75)] = rng.choice(["missed", "fumbled"])  # Mostly the second ball.
    first_flight = rng.normal(0.72, 0.03)
    releases = [start, start + first_flight * rng.normal(0.47, 0.03)]
    arrivals = [start + first_flight, releases[1] + rng.normal(0.72, 0.03)]
    return [
        Throw(side, release, arrival, two_balls.REST[1 - side] + rng.normal([0, 0, 0.04], scatter), outcome)
        for side, release, arrival, outcome in zip(
            [hand, 1 - hand], releases, arrivals, outcomes, strict=True
        )
    ]


def _truth(rng: np.random.Generator, first: Throw, second: Throw, condition: str) -> dict:
    close = {"apex": second.apex + 0.015, "random": first.apex + rng.uniform(0, 0.6), "none": np.nan}[
        condition
    ]
    return {
        "start": first.release,
        "hand": ["left", "right"][first.hand],
        "apex_time": second.apex,
        "first_catch_time": first.arrival,
        "catch_time": second.arrival,
        "first_caught": first.outcome == "caught",
        "second_caught": second.outcome == "caught",
        "success": first.outcome == second.outcome == "caught",
        "condition": condition,
        "close_time": close,
        "open_time": close + CLOSED,
        "fault": "",
    }


def _spoil(rng: np.random.Generator, truth: pd.DataFrame, faults: int) -> pd.DataFrame:
    spoilt = rng.permutation(truth.index[truth["condition"] == "apex"])[:faults]
    truth.loc[spoilt, "fault"] = np.resize(FAULTS, len(spoilt))
    truth.loc[truth["fault"] == "stuck shutter", "open_time"] += 0.6
    truth.loc[truth["fault"] == "missed closure", ["close_time", "open_time"]] = np.nan
    return truth


def record(
    block: Block, path: Path, *, video: Path | None = None, rig: Rig | None = None, seed: int = 0
) -> None:
    """Write the XDF file `path`. The balls go to `video`, or without one to a stream of their own."""
    rig, rng = rig or Rig(), np.random.default_rng(seed)
    frames = np.arange(0, block.time[-1], 1 / rig.frame_rate)
    frames = frames[rng.random(len(frames)) >= rig.lost]
    balls = _resampled(block.time, block.balls, frames)
    stamps = RECORDER_START + frames + rig.camera_delay + rng.normal(0, 2 * rig.jitter, len(frames))
    if video:
        _film(block, video, frames, balls, rig.frame_rate)
        numbers = np.arange(len(frames))[:, None]
        camera = Source("Camera", "Video", ["frame"], stamps, numbers, rig.frame_rate, "", -512.3, -2e-5)
    else:
        seen = _in_lab(signals.capture(rng, balls, noise=10 * rig.noise), rig)
        labels = _labels(["Ball1", "Ball2"])
        camera = Source("Balls", "Position", labels, stamps, seen, rig.frame_rate, "meters", -512.3, -2e-5)
    write_xdf(path, [_mocap(block, rig, rng), _shutter(block.truth), camera])


def _mocap(block: Block, rig: Rig, rng: np.random.Generator) -> Source:
    points = signals.capture(rng, block.pose.stack(MARKERS), noise=rig.noise)
    for trial in block.truth[block.truth["fault"] == "lost marker"].itertuples():
        points[np.abs(block.time - trial.catch_time) < 0.15, ["left", "right"].index(trial.hand)] = np.nan
    kept = rng.random(len(points)) >= rig.lost
    kept[0] = True  # Times in the truth count from the first sample.
    stamps = RECORDER_START + block.time[kept] + rng.normal(0, rig.jitter, kept.sum())
    return Source(
        "Mocap", "MoCap", _labels(MARKERS), stamps, _in_lab(points[kept], rig), RATE, "meters", 731.7, 3e-5
    )


def _shutter(truth: pd.DataFrame) -> Source:
    """The markers of `motorskill live occlusion`."""
    events = [(trial.start + 0.35, f"condition {trial.condition}") for trial in truth.itertuples()]
    events += [(time, word) for word in ("close", "open") for time in truth[f"{word}_time"].dropna()]
    times, words = zip(*sorted(events), strict=True)
    stamps = RECORDER_START + np.array(times)
    return Source("Shutter", "Markers", ["event"], stamps, np.array(words)[:, None], clock_ahead=-40_000.0)


def _film(block: Block, video: Path, frames: np.ndarray, balls: np.ndarray, rate: float) -> None:
    """A camera stores the frames that it kept at an even rate, so only the XDF file knows their times."""
    from motorskill.simulate.cascade_video import Scene, render

    points = {
        name: _resampled(block.time, block.pose.stack([name, "Head"]), frames)[:, 0]
        for name in block.pose.points
    }
    render(video, np.arange(len(frames)) / rate, balls, points, scene=Scene(size=(424, 320)), rate=rate)


def _resampled(time: np.ndarray, points: np.ndarray, at: np.ndarray) -> np.ndarray:
    return make_interp_spline(time, points, k=1)(at)


def _in_lab(points: np.ndarray, rig: Rig) -> np.ndarray:
    """Points (time, point, 3) as rows of a lab's x, y (up) and z."""
    x, y, z = np.moveaxis(
        points @ Rotation.from_euler("z", rig.heading).as_matrix().T + [*rig.place, 0], -1, 0
    )
    return np.stack([x, z, -y], axis=-1).reshape(len(points), -1)


def _labels(names: list[str]) -> list[str]:
    return [f"{name}_{axis}" for name in names for axis in "xyz"]
