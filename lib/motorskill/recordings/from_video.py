"""A plain video as a recording of one person's pose."""

from pathlib import Path

import numpy as np

from motorskill import cache, video
from motorskill.errors import InputError, count
from motorskill.io.atomic import replacing
from motorskill.io.recording import Recording
from motorskill.progress import progress

SUFFIXES = frozenset({".mp4", ".mov", ".m4v", ".avi", ".mkv", ".webm", ".mts"})


def read_video(path: Path, *, rate: float | None, likelihood: float, depth: bool) -> Recording:
    """Body landmarks in pixels, x to the right and y down. One less visible than `likelihood` is a gap.

    `rate` is the true frame rate of a clip that plays in slow motion. `depth` adds z, away from the
    camera: the model's guess, which is far less sure than x and y.
    """
    found = _poses(path)
    time, pixels = found["time"], found["pixels"]
    seen = np.isfinite(pixels[:, 0, 0])
    if seen.sum() < 2:
        problem = f"No person was found in its {count(len(time), 'frame')}"
        raise InputError(path, f"{problem}. Film the whole body, in good light.")
    position = pixels
    if depth:
        world = found["world"]
        pixels_a_metre = np.median(_spread(pixels[seen]) / _spread(world[seen, :, :2]))
        position = np.dstack([pixels, world[..., 2] * pixels_a_metre])
    position[found["visibility"] < likelihood] = np.nan
    return Recording(
        np.arange(len(time)) / rate if rate else time,
        rate or float(f"{1 / np.median(np.diff(time)):.4g}"),
        markers=video.LANDMARKS,
        position=position,
        unit="px",
        up="-y",
        format="video",
        notes=() if seen.all() else (f"No person was found in {count(int((~seen).sum()), 'frame')}.",),
    )


def _poses(path: Path) -> dict[str, np.ndarray]:
    """Each frame's time and pose, from the cache where this video has been seen before."""
    model = video.find_pose_model()
    stored = cache.entry("pose", [path, model], None) / "pose.npz"
    if not stored.exists():
        with replacing(stored) as scratch:
            np.savez(scratch, allow_pickle=False, **_detect(path, model))
    with np.load(stored) as archive:
        return dict(archive)


def _detect(path: Path, model: Path) -> dict[str, np.ndarray]:
    n = len(video.LANDMARKS)
    nobody = video.Pose(np.full((n, 2), np.nan), np.full((n, 3), np.nan), np.zeros(n))
    times, poses = [], []
    frames = progress(video.read_frames(path), f"Finding the body in {path.name}", video.probe(path).n_frames)
    with video.pose_finder(model=model) as find:
        for frame in frames:
            times.append(frame.time)
            poses.append(next(iter(find(frame.image, frame.time)), nobody))
    parts = {
        part: np.array([getattr(pose, part) for pose in poses]) for part in ("pixels", "world", "visibility")
    }
    return {"time": np.array(times), **parts}


def _spread(points: np.ndarray) -> np.ndarray:
    """The size of the body in each frame of (frames, landmarks, 2)."""
    return np.sqrt(points.var(axis=1).sum(axis=1))
