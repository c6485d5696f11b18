"""Clips with a known answer, and how the tracker is marked against them."""

import cv2
import numpy as np
import pandas as pd

from motorskill import video
from motorskill.io.recording import Recording
from motorskill.juggling import tracking
from motorskill.juggling.tracking.observations import from_recording
from motorskill.simulate.cascade import RATE

EDGE = 3  # Frames at each end of a clip that are not marked, and the tolerance in frames.


def hue_shifted(image):
    hsv = cv2.cvtColor(image, cv2.COLOR_BGR2HSV)
    hsv[..., 0] = (hsv[..., 0].astype(int) + 75) % 180
    return cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)


# For each: the change to a frame, and the H.264 rate factor with which it is saved.
ALTERATIONS = {
    "hue-shifted": (hue_shifted, 20),
    "mirrored": (lambda image: image[:, ::-1], 20),
    "darkened": (lambda image: image // 3, 20),
    "halved in size": (lambda image: video.shrink(image, max(image.shape) // 2), 20),
    "recompressed": (lambda image: image, 38),
}


def altered(path, folder, name):
    change, quality = ALTERATIONS[name]
    frames = ((frame.time, change(frame.image)) for frame in video.read_frames(path))
    video.write_video(folder / path.name, frames, rate=video.probe(path).rate, quality=quality)
    return folder / path.name


def labelled_clips(shared_data):
    folder = shared_data / "juggling" / "videos"
    return {folder / label.file: label for label in pd.read_csv(folder / "apexes.csv").itertuples()}


def mark_apexes(result, label):
    """How many apexes were matched one to one, how many were found, and how many are labelled."""
    found = [
        frame
        for frame in result.throws["apex_time"] * label.fps
        if EDGE <= round(frame) < label.frames - EDGE
    ]
    labels = [int(frame) for frame in label.apex_frames_0based.split()]
    free = list(labels)
    for frame in found:
        if near := [other for other in free if abs(other - frame) <= EDGE]:
            free.remove(near[0])
    return np.array([len(labels) - len(free), len(found), len(labels)])


def from_truth(session, **options):
    """Track a simulated session's true ball positions, as if from motion capture."""
    recording = Recording(session.time, RATE, ("1", "2", "3"), session.balls, up="z")
    return tracking.link(from_recording(recording), **options)


def mark_runs(result, session):
    """For each true run: whether its catches were counted exactly, and the error in its Sequencing."""
    windows = tracking.sequencing(session.balls[..., 2], RATE)
    marks = []
    for run in session.runs.itertuples():
        found = result.runs[(result.runs["start"] < run.last_apex) & (result.runs["end"] > run.start)]
        true = windows["score"][windows["start"].between(run.start, run.last_apex)].mean()
        score = found["sequencing"].mean()
        error = 0.0 if np.isnan(true) and np.isnan(score) else np.nan_to_num(abs(score - true), nan=np.inf)
        marks.append(
            (found["catches"].tolist() == [run.catches], error, np.isfinite(true) or np.isfinite(score))
        )
    return pd.DataFrame(marks, columns=["exact", "error", "scored"])
