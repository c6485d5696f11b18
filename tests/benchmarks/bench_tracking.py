"""Tracking on real clips, as they are and altered, and its speed against pose and blobs on every frame."""

import os
import tempfile
import uuid
from pathlib import Path
from unittest import mock

import cv2
import numpy as np

from motorskill import video
from motorskill.io.recording import Recording
from motorskill.juggling import tracking
from motorskill.juggling.tracking.observations import from_recording
from motorskill.simulate.cascade import simulate_session
from motorskill.simulate.cascade_video import Scene, render
from tests.benchmarks.measure import Row, seconds, speedup
from tests.conftest import POSE_MODEL, SHARED_DATA
from tests.juggling.tracking.clips import ALTERATIONS, altered, labelled_clips, mark_apexes


def fresh_cache(folder):
    return mock.patch.dict(os.environ, MOTORSKILL_CACHE=str(folder / uuid.uuid4().hex))


def every_frame(path):
    """The paper's way, at its cheapest: pose, and blobs within a colour range set by hand."""
    times, places = [], []
    with video.pose_finder(model=POSE_MODEL) as find:
        for frame in video.read_frames(path):
            find(frame.image, frame.time)
            mask = cv2.inRange(cv2.cvtColor(frame.image, cv2.COLOR_BGR2HSV), (5, 150, 120), (30, 255, 255))
            _, _, stats, centres = cv2.connectedComponentsWithStats(mask)
            largest = np.argsort(-stats[1:, cv2.CC_STAT_AREA])[:3] + 1
            times.append(frame.time)
            places.append(np.vstack([centres[largest], np.full((4, 2), np.nan)])[:4])
    return Recording(np.array(times), 60.0, tuple("abcd"), np.array(places), "px", up="-y")


def speed(folder):
    session, path, found = simulate_session(skill=0.4, runs=4, seed=2000), folder / "speed.mp4", {}
    render(path, session.time, session.balls, session.body, scene=Scene(view=(0.3, 2.2)), rate=60)

    def ours():
        with fresh_cache(folder):
            found["ours"] = tracking.track(path)

    times = seconds(ours, lambda: found.update(peer=every_frame(path)), repeats=2)
    what = f"Tracking {session.time[-1]:.0f} s of 848×480 video at 60 fps"
    yield speedup(what, *times, peer_name="pose and blobs on every frame", at_least=4)
    # The peer is timed without linking. Its blobs are linked here only to compare the counts.
    counts = [
        result.runs["catches"].tolist()
        for result in (found["ours"], tracking.link(from_recording(found["peer"])))
    ]
    yield Row(
        "Catches in each run of that video",
        "{} against {}".format(*counts),
        "the same",
        counts[0] == counts[1],
    )


def real_clips(folder):
    for name in [None, *ALTERATIONS]:
        with fresh_cache(folder):
            matched, found, labelled = sum(
                mark_apexes(tracking.track(altered(path, folder, name) if name else path), label)
                for path, label in labelled_clips(SHARED_DATA).items()
            )
        yield Row(
            f"{labelled} model-labelled apexes in the four real development clips, {name or 'as filmed'}",
            f"precision {matched / found:.3f}, recall {matched / labelled:.3f}",
            "each ≥ .95",
            matched / max(found, labelled) >= 0.95,
        )


def run():
    with tempfile.TemporaryDirectory() as folder:
        yield from speed(Path(folder))
        yield from real_clips(Path(folder))
