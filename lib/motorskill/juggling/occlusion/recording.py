"""Put one occlusion recording's hands, balls and shutter on one clock, from the first marker sample."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from motorskill import video as videos
from motorskill.errors import InputError, count
from motorskill.io.recording import Recording
from motorskill.io.xdf import Stream, read_streams
from motorskill.juggling import tracking
from motorskill.juggling.occlusion import hands, outcomes, shutter, streams
from motorskill.juggling.settings import Settings
from motorskill.juggling.tracking.arcs import Arc
from motorskill.juggling.tracking.candidates import Candidates

MAX_GAP = 0.05  # Seconds. A longer gap in a marker could hide a catch, so it is not bridged.
MAX_HOURS = 4
MIN_RATE = 50.0  # Hz. Slower markers cannot show a throw's braking.
NOTABLE_DELAY = 0.005  # Seconds.
BALL_RADIUS = 0.033
BALL_RATE = 30.0  # Hz, which is enough to fit a parabola.
SPARE_FRAMES = 3  # By which a stream and its video may differ, as they start and stop apart.


@dataclass(frozen=True)
class OcclusionRecording:
    """`flights` are the balls' arcs in order of their start, or None if the balls were not recorded."""

    hands: hands.Hands
    flights: list[Arc] | None
    shutter: shutter.Shutter
    notes: list[str]


def read_occlusion(path: Path, video: Path | None, settings: Settings) -> OcclusionRecording:
    """Read an XDF file. The balls come from `video`, or else from a stream of the file."""
    found = read_streams(path)
    pick = partial(streams.pick, found, settings.streams, path)
    mocap = pick("markers", partial(streams.has_wrists, markers=settings.markers))
    glasses = pick("shutter", shutter.is_shutter)
    markers = streams.positions(mocap, path, settings.unit)
    start = markers.time[0]
    time, position = _evenly(markers, streams.body_markers(markers, settings.markers, path), path)
    up = _unit_vector(settings.up) if settings.up else hands.vertical(position)
    if video:
        flights = _arcs(_filmed(video, pick("frames", streams.has_frames), start, path))
    elif settings.streams.balls or any(map(streams.has_balls, found)):
        balls = pick("balls", streams.has_balls)
        flights = _arcs(_streamed(streams.positions(balls, path, settings.unit), start, position, up))
    else:
        flights = None
    events = shutter.read_shutter(replace(glasses, time=glasses.time - start))
    wrists, notes = hands.follow_hands(time, position, up), list(markers.notes)
    if flights and abs(delay := outcomes.track_delay(wrists, flights)) > NOTABLE_DELAY:
        flights = outcomes.earlier(flights, delay)
        notes.append(f"The ball tracks lag the markers by {1000 * delay:.0f} ms, which was corrected.")
    return OcclusionRecording(wrists, flights, events, notes)


def _unit_vector(axis: str) -> np.ndarray:
    return np.eye(3)["xyz".index(axis[-1])] * (-1 if axis.startswith("-") else 1)


def _evenly(markers: Recording, places: list[int], path: Path) -> tuple[np.ndarray, np.ndarray]:
    """The chosen markers (time, 4, 3) on an even clock from 0, with short gaps bridged."""
    stamps = markers.time - markers.time[0]
    step = float(np.median(np.diff(stamps)))
    if stamps[-1] > 3600 * MAX_HOURS or stamps[-1] > 100 * step * len(stamps):
        raise InputError(
            path,
            f"Its markers span {stamps[-1] / 3600:,.1f} hours, "
            f"mostly gaps or beyond the limit of {MAX_HOURS}. Save each block as a file.",
        )
    if step > 1.01 / MIN_RATE:
        raise InputError(
            path,
            f"Its markers are sampled at {1 / step:.0f} Hz. Timing a catch needs {MIN_RATE:g} Hz or more.",
        )
    time = np.arange(0, stamps[-1], step)
    position = np.empty((len(time), len(places), 3))
    for column, place in enumerate(places):
        seen = ~np.isnan(markers.position[:, place]).any(axis=1)
        known = stamps[seen]
        position[:, column] = np.transpose(
            [np.interp(time, known, axis) for axis in markers.position[seen, place].T]
        )
        gaps = np.diff(known, prepend=-np.inf, append=np.inf)[np.searchsorted(known, time + step / 100)]
        position[gaps > MAX_GAP + step, column] = np.nan
    return time, position


def _filmed(video: Path, frames: Stream, start: float, path: Path) -> Candidates:
    """The video's ball candidates, each frame at the time that the stream gives for it."""
    detections = tracking.detect(video, pose=False)
    numbers = _frame_numbers(frames, videos.probe(video).n_frames, path, video)
    time = np.interp(
        detections["frame"], numbers, streams.steady_times(frames) - start, left=np.nan, right=np.nan
    )
    timed = detections.assign(time=time).dropna(subset="time")
    if timed.empty:
        raise InputError(
            path, f"The stream {frames} times no frame of {video.name}. Check that they belong together."
        )
    return Candidates.from_detections(timed)


def _frame_numbers(frames: Stream, n_frames: int, path: Path, video: Path) -> np.ndarray:
    """Each sample's frame: in order if there is one for every frame, and otherwise by its value."""
    if len(frames.time) == n_frames:
        return np.arange(n_frames)
    numbers = np.empty(0) if frames.is_text else frames.values[:, 0]
    if len(numbers) and (np.diff(numbers) > 0).all():
        if 0 <= numbers[-1] < n_frames + SPARE_FRAMES:
            return numbers
        if abs(np.ptp(numbers) + 1 - n_frames) <= SPARE_FRAMES:  # A camera's counter may start anywhere.
            return numbers - numbers[0]
    problem = f"The stream {frames} does not number the {count(n_frames, 'frame')} of {video.name}."
    raise InputError(
        path, f"{problem} It needs a sample for each frame, or rising frame numbers as its values."
    )


def _streamed(balls: Recording, start: float, position: np.ndarray, up: np.ndarray) -> Candidates:
    """The ball markers as a camera in front of the participant would see them."""
    across = np.nanmedian(position[:, 3] - position[:, 2], axis=0)
    view = np.column_stack([across / np.linalg.norm(across), -up])
    named = [place for place, name in enumerate(balls.markers) if "ball" in name.casefold()]
    kept = slice(None, None, max(1, round(balls.rate / BALL_RATE)))
    place = balls.position[kept][:, named or slice(None)] @ view
    return Candidates.from_tracks(balls.time[kept] - start, place, BALL_RADIUS)


def _arcs(found: Candidates) -> list[Arc]:
    return sorted(
        (arc for flight in tracking.find_flights(found) for arc in flight.arcs), key=lambda arc: arc.start
    )
