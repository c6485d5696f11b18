"""Each command at its paper's size and at ten times that: time and peak memory, with an empty cache."""

import shutil
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from motorskill.runner import examples, locate
from motorskill.simulate import adaptation, judo, juggling, ring
from tests.benchmarks.bench_reading import motion, write_motive
from tests.benchmarks.bench_tracking_memory import write_long_video
from tests.benchmarks.commands import timed
from tests.benchmarks.measure import Row, duration

MOST_GROWTH = 12  # Times as long, or as much memory, for ten times the data.


def example(name, folder):
    return ["run", shutil.copy(locate.example(name), folder)]


def relevance(folder, times):
    ring.write(folder / "ring", participants=17 * times, sessions=2)
    return example("ring", folder)


def modules(folder, times):
    adaptation.write(folder / "adaptation", participants=13 * times)
    return example("adaptation", folder)


def scenes(folder, times):
    judo.write(folder / "judo", scenes=781 * times)
    return example("judo", folder)


def days(folder, times):
    juggling.simulate_days(participants=20 * times, seed=0).to_csv(folder / "days.csv", index=False)
    (folder / "study.yml").write_bytes(b"notebook: juggling\ndays: days.csv")
    return ["run", "study.yml"]


def track(folder, times):
    write_long_video(folder, 90 * times)
    return ["track", "long.mp4"]


def init(folder, times):
    write_motive(folder / "0.csv", *motion(240, 8, 120, np.random.default_rng(0)))
    for trial in range(1, 3400 * times):
        (folder / f"{trial}.csv").hardlink_to(folder / "0.csv")
    return ["init", "relevance", "."]


def inspect(folder, times):
    write_motive(folder / "take.csv", *motion(12_000 * times, 50, 200, np.random.default_rng(0)))
    return ["inspect", "take.csv"]


JOBS = {
    "`run`, relevance: 34 sessions of 100 ring throws, a file each": relevance,
    "`run`, modules: 13 people × 3 conditions × 96 jumps, a file each": modules,
    "`run`, judo: 781 scenes": scenes,
    "`run`, juggling: a table of 20 people × 10 days": days,
    "`track`: about 90 s of 848×480 video at 60 fps": track,
    "`init`: 3,400 recordings": init,
    "`inspect`: a minute of 50 markers at 200 Hz": inspect,
}


def cost(prepare):
    with tempfile.TemporaryDirectory() as folder:
        return timed("motorskill", *prepare(Path(folder)), cwd=folder)


def described(elapsed, megabytes):
    return f"{duration(elapsed)}, {megabytes:,.0f} MB"


def run():
    for what, prepare in JOBS.items():
        usual, tenfold = (cost(partial(prepare, times=times)) for times in (1, 10))
        growth = max(large / small for small, large in zip(usual, tenfold, strict=True))
        measured = f"{described(*usual)}; at ten times the size, {described(*tenfold)}"
        yield Row(what, measured, f"grows ≤ {MOST_GROWTH}×", growth <= MOST_GROWTH)
    for name in examples.DEMOS:
        elapsed, megabytes = cost(lambda _, name=name: ["demo", name])
        yield Row(
            f"`demo {name}`, simulation included", described(elapsed, megabytes), "≤ 60 s", elapsed <= 60
        )
    yield Row("`lessons`", described(*cost(lambda _: ["lessons"])), "", None)
