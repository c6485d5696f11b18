"""Draw the tracking on its video, for checking by eye."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from motorskill import video
from motorskill.juggling.tracking.observations import Observations
from motorskill.juggling.tracking.result import Tracking
from motorskill.progress import progress
from motorskill.report import theme

LONGEST_SIDE = 960
MAX_RATE = 60.0
TRAIL = np.linspace(-0.2, 0, 8)  # Seconds behind each ball.
BALL_COLOURS = [tuple(bytes.fromhex(colour[1:])[::-1]) for colour in theme.COLORS]


def annotate(source: Path, target: Path, seen: Observations, result: Tracking) -> None:
    """Write `source` as H.264 with each ball ringed, and the time, run and catches along the top."""
    info = video.probe(source)
    frames = video.read_frames(source, max_rate=MAX_RATE, longest_side=LONGEST_SIDE)
    rate = min(info.rate, MAX_RATE)
    paths = {
        run: [path for _, path in rows.groupby("ball", sort=False)]
        for run, rows in result.tracks.groupby("run")
    }
    starts = result.tracks.groupby("run")["time"].min().to_numpy()

    def drawn() -> Iterator[tuple[float, np.ndarray]]:
        for frame in progress(frames, "Drawing on the video", total=round(info.duration * rate)):
            run = int(np.searchsorted(starts, frame.time, side="right"))
            camera = [np.interp(frame.time, seen.found.time, axis) for axis in seen.found.camera.T]
            for place, path in enumerate(paths.get(run, [])):
                if frame.time <= path["time"].iloc[-1]:
                    trail = np.column_stack(
                        [np.interp(frame.time + TRAIL, path["time"], path[axis]) for axis in "xy"]
                    )
                    pixels = (trail * (1, -1) + camera) * frame.image.shape[1] / info.width
                    _ring(frame.image, pixels, BALL_COLOURS[place % len(BALL_COLOURS)])
            _caption(frame.image, _status(result, run, frame.time))
            yield frame.time, frame.image

    video.write_video(target, drawn(), rate=rate)


def _status(result: Tracking, run: int, time: float) -> str:
    throws = result.throws[result.throws["run"] == run]
    parts = [f"{time:.2f} s"]
    if run:
        parts += [f"run {run}", f"catches {(throws['catch_time'] <= time).sum()}"]
    if (~throws["caught"].fillna(True) & (throws["apex_time"] <= time)).any():
        parts.append("drop")
    if ((result.doubts["start"] <= time) & (time <= result.doubts["end"])).any():
        parts.append("check")
    return "   ".join(parts)


def _ring(image: np.ndarray, trail: np.ndarray, colour: tuple[int, ...]) -> None:
    points = trail.round().astype(np.int32)
    cv2.polylines(image, [points], False, colour, 2, cv2.LINE_AA)
    cv2.circle(image, points[-1].tolist(), max(image.shape) // 40, colour, 2, cv2.LINE_AA)


def _caption(image: np.ndarray, text: str) -> None:
    image[:26] //= 3
    cv2.putText(image, text, (6, 18), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (255, 255, 255), 1, cv2.LINE_AA)
