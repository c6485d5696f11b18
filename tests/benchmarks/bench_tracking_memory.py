"""Peak memory while tracking a 15-minute video."""

import math
import tempfile
from pathlib import Path

import av
import pandas as pd

from motorskill.simulate.cascade import simulate_session
from motorskill.simulate.cascade_video import Scene, render
from tests.benchmarks.commands import timed
from tests.benchmarks.measure import Row

LENGTH = 15 * 60


def repeat(source, target, times):
    """Copy a video's packets several times over, which is far quicker than rendering so much."""
    with av.open(str(target), "w") as output:
        for turn in range(times):
            with av.open(str(source)) as clip:
                original = clip.streams.video[0]
                stream = output.streams.video[0] if turn else output.add_stream_from_template(original)
                shift = turn * round(original.frames / original.base_rate / original.time_base)
                for packet in clip.demux(original):
                    if packet.dts is not None:
                        packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, stream
                        output.mux(packet)


def write_long_video(folder, seconds):
    """Write long.mp4, a session repeated for at least so long, and return how many catches it has."""
    session = simulate_session(skill=0.5, runs=3, seed=2001)
    times = math.ceil(seconds / session.time[-1])
    render(folder / "one.mp4", session.time, session.balls, session.body, scene=Scene(busy=True), rate=60)
    repeat(folder / "one.mp4", folder / "long.mp4", times)
    return times * session.runs["catches"].sum()


def run():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        planted = write_long_video(folder, LENGTH)
        _, peak = timed("motorskill", "track", "long.mp4", cwd=folder)
        catches = pd.read_csv(folder / "reports/long/tables/runs.csv")["catches"].sum()
    measured = f"{peak:,.0f} MB; {catches:,} catches counted of {planted:,}"
    yield Row(
        "Peak memory of `track` on 15 minutes of 848×480 video at 60 fps", measured, "< 1 GB", peak < 1000
    )
