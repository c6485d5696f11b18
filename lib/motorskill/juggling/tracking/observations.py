"""Bring a video, stored detections or someone else's ball tracks to one form."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from motorskill.errors import InputError, did_you_mean, listing
from motorskill.io.recording import AXES, Recording
from motorskill.juggling.tracking.apexes import find_apexes
from motorskill.juggling.tracking.arcs import REAL_GRAVITY
from motorskill.juggling.tracking.candidates import Candidates
from motorskill.juggling.tracking.flights import Flight, find_flights, flights_by_ball, without_hands
from motorskill.juggling.tracking.settings import MAX_BALLS, is_video

ASSUMED_RATE = 30.0
TRACK_RATE = 60.0  # Hz. Faster tracks are thinned to about this.
# Tracks do not give the ball's size. Gravity does, within these bounds in case the clock is wrong.
SPAN_IN_RADII = (15, 40)
VISIBLE = 0.5
TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".xlsx", ".ods"}
BODY_COLUMNS = {"time": float, "landmark": str, "x": float, "y": float}


@dataclass(frozen=True)
class Observations:
    """What was seen, with y down. Where balls have `names`, each slot of `found` is one of them."""

    found: Candidates
    unit: str
    body: pd.DataFrame = field(
        default_factory=lambda: pd.DataFrame(columns=list(BODY_COLUMNS)).astype(BODY_COLUMNS)
    )
    names: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    detections: pd.DataFrame | None = None

    @cached_property
    def flights(self) -> dict[Flight, int]:
        """Each free flight, with its ball's number from 1, or 0 where that is not yet known."""
        if self.names:
            return flights_by_ball(self.found)
        return dict.fromkeys(without_hands(find_flights(self.found), self.body), 0)


def observe(
    path: Path | str, *, pose: bool = True, rate: float | None = None, markers: Sequence[str] = ()
) -> Observations:
    """Read a video (through `detect`), a `detections.parquet`, or a file of ball tracks.

    Without `pose`, a video is tracked from the balls alone and no model is fetched. `rate` (Hz) is for
    tracks that only number their frames, and `markers` names the balls in a motion-capture file.
    """
    path = Path(path)
    if not is_video(path) and path.suffix.lower() != ".parquet":
        return from_recording(_read_tracks(path), source=path.name, rate=rate, markers=markers)
    import joblib

    from motorskill.juggling.tracking.detection import detect, read_detections

    if not is_video(path):
        return from_detections(read_detections(path))
    # This runs here, unless joblib has been pointed at a cluster.
    (detections,) = joblib.Parallel()([joblib.delayed(detect)(path.absolute(), pose=pose)])
    return from_detections(detections)


def from_detections(detections: pd.DataFrame) -> Observations:
    found = Candidates.from_detections(detections)
    seen = detections[~detections["kind"].isin(["camera", "ball"]) & (detections["strength"] >= VISIBLE)]
    body = seen.rename(columns={"kind": "landmark"})[list(BODY_COLUMNS)].astype(BODY_COLUMNS)
    body[["x", "y"]] -= found.camera[np.searchsorted(found.time, body["time"])]
    reason = detections.attrs["no_pose"] or ("No person was found." if body.empty else "")
    notes = (
        (f"Tracked from the balls alone, taking the juggler to face the camera. {reason}",) if reason else ()
    )
    return Observations(found, "px", body.reset_index(drop=True), notes=notes, detections=detections)


def from_recording(
    recording: Recording, *, source: str = "tracks", rate: float | None = None, markers: Sequence[str] = ()
) -> Observations:
    """Known ball positions. Unless the file says, up is the direction in which they fly in parabolas."""
    time, notes = recording.time - recording.time[0], list(recording.notes)
    if np.isnan(recording.rate):
        time = time / (rate or ASSUMED_RATE)
        notes += (
            []
            if rate
            else [f"The file gives no frame rate, so {ASSUMED_RATE:g} Hz is assumed. Set rate to change it."]
        )
    names = _ball_names(recording, markers, source)
    thinned = slice(
        None, None, max(1, round(1 / np.median(np.diff(time)) / TRACK_RATE)) if len(time) > 1 else 1
    )
    time, position = (
        time[thinned],
        recording.position[thinned][:, [recording.markers.index(name) for name in names]],
    )
    together = np.isfinite(position[..., 0]).sum(axis=1).max()
    if together < len(names):
        # Trackers give a ball a new name whenever they lose it.
        order = np.argsort(np.isnan(position[..., :1]), axis=1, kind="stable")[:, : max(together, 1)]
        position, names = np.take_along_axis(position, order, axis=1), ()
        notes.append(
            "The file has more tracks than there are balls at any moment, so they were linked afresh."
        )
    notes.append("The hands are named as if the juggler faced a camera, with their left towards larger x.")
    views = [
        Observations(_upright(time, position, up), recording.unit, names=names, notes=tuple(notes))
        for up in ([recording.up] if recording.up else _possible_ups(position))
    ]
    return max(views, key=_energy)


def _energy(view: Observations) -> float:
    """Upside down, scoops and stoops look like flights too, but slower ones."""
    arcs = (flight.main for flight in view.flights)
    return sum((arc.gravity * (arc.end - arc.start)) ** 2 for arc in arcs)


def _read_tracks(path: Path) -> Recording:
    from motorskill.io.ball_tracks import read_ball_tracks
    from motorskill.recordings.read import load_recording

    return (read_ball_tracks(path) if path.suffix.lower() in TABLE_SUFFIXES else None) or load_recording(path)


def _ball_names(recording: Recording, markers: Sequence[str], source: str) -> tuple[str, ...]:
    from motorskill.io.names import find

    places = {name: find(name, recording.markers) for name in markers}
    if unknown := [name for name, place in places.items() if place is None]:
        raise InputError(
            source,
            [f'markers: there is no "{name}". {did_you_mean(name, recording.markers)}' for name in unknown],
        )
    named = tuple(recording.markers[place] for place in places.values() if place is not None)
    called_ball = tuple(name for name in recording.markers if "ball" in name.casefold())
    names = named or called_ball or recording.default_markers
    if not names:
        raise InputError(source, "It holds no positions. Give columns time, ball, x and y.")
    if len(names) > MAX_BALLS and recording.format not in {"MOT", "ball table"}:
        raise InputError(source, f"Say which markers are the balls, with markers. It has {listing(names)}.")
    return names


def _possible_ups(position: np.ndarray) -> list[str]:
    """Either way along the axis on which the balls move fastest."""
    axis = AXES[np.nansum(np.diff(position, axis=0) ** 2, axis=(0, 1)).argmax()]
    return [axis, f"-{axis}"]


def _upright(time: np.ndarray, position: np.ndarray, up: str) -> Candidates:
    axis = AXES.index(up[-1])
    height = position[..., axis] * (-1 if up.startswith("-") else 1)
    level = np.delete(position, axis, axis=-1)
    across = level[..., np.nansum(np.diff(level, axis=0) ** 2, axis=(0, 1)).argmax()]
    apexes = find_apexes(time, height)
    radius = np.clip(
        apexes.gravity / REAL_GRAVITY, apexes.span / SPAN_IN_RADII[1], apexes.span / SPAN_IN_RADII[0]
    )
    return Candidates.from_tracks(time, np.stack([across, -height], axis=-1), radius)
