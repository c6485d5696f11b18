"""Choose the streams of an occlusion recording, and take the unevenness out of their time stamps."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.ndimage import median_filter

from motorskill.errors import InputError, did_you_mean, listing
from motorskill.io import names
from motorskill.io.recording import Recording
from motorskill.io.xdf import Stream, choose_stream, stream_recording
from motorskill.juggling.settings import Markers, Streams

STEADY_SAMPLES = 11  # A median over so many evens out jitter, and still keeps the step of a lost frame.
MIN_SAMPLES = 50
PARTS = {"wrist": "wrist|wri|wra|wr", "shoulder": "shoulder|sho|acromion"}


def pick(
    streams: Sequence[Stream], named: Streams, path: Path, role: str, fits: Callable[[Stream], bool]
) -> Stream:
    """The stream that is `named` for a `role`, or else the only one that `fits` it."""
    if wanted := getattr(named, role):
        try:
            return choose_stream(streams, wanted, path)
        except InputError as error:
            raise InputError(path, f"streams.{role}: {error.problems[0].replace('`stream`', 'it')}") from None
    found = [stream for stream in streams if len(stream.time) and fits(stream)]
    if len(found) == 1:
        return found[0]
    if found:
        problem = f"The {role} could be in {listing(found, last='or')}."
    else:
        problem = f"No stream is plainly that of the {role}. It has {listing(streams) or 'none at all'}."
    raise InputError(path, f"{problem} Choose with streams: {{{role}: NAME}}.")


def has_wrists(stream: Stream, markers: Markers) -> bool:
    word = re.escape(markers.left_wrist) if markers.left_wrist else r"wrist|wr[ia]?(\b|_)"
    return _has_label(stream, word) or (
        not stream.is_text and stream.type.casefold() == "mocap" and not has_balls(stream)
    )


def has_balls(stream: Stream) -> bool:
    return len(stream.time) > 0 and _has_label(stream, "ball")


def has_frames(stream: Stream) -> bool:
    described = " ".join([stream.name, stream.type, *stream.labels])
    return (
        not stream.is_text
        and len(stream.labels) <= 2
        and bool(re.search("video|frame|cam", described, re.IGNORECASE))
    )


def _has_label(stream: Stream, word: str) -> bool:
    return (
        not stream.is_text
        and len(stream.labels) >= 3
        and any(re.search(word, label, re.IGNORECASE) for label in stream.labels)
    )


def steady_times(stream: Stream) -> np.ndarray:
    """A device's time stamps without their jitter. Lost samples stay as gaps."""
    if len(stream.time) < STEADY_SAMPLES:
        return stream.time
    step = 1 / stream.rate if stream.rate else np.median(np.diff(stream.time))
    even = np.arange(len(stream.time)) * step
    return even + median_filter(stream.time - even, STEADY_SAMPLES, mode="nearest")


def positions(stream: Stream, path: Path, unit: str | None) -> Recording:
    """A stream's markers, in metres."""
    recording = stream_recording(replace(stream, time=steady_times(stream)), path, unit=unit)
    if len(recording.time) < MIN_SAMPLES or not recording.markers:
        raise InputError(
            path, f"The stream {stream} holds no motion. It needs channels labelled such as LWrist_x."
        )
    if recording.unit != "m":
        raise InputError(
            path, f'The stream {stream} does not say what its unit is. Set "unit" to m, cm or mm.'
        )
    return recording


def body_markers(recording: Recording, markers: Markers, path: Path) -> list[int]:
    """Where the left and right wrist, then the left and right shoulder, are among the markers."""
    places, problems = [], []
    for role, wanted in markers:
        place = names.find(wanted, recording.markers) if wanted else _by_usual_name(role, recording.markers)
        if place is None:
            absent = (
                f'"{wanted}" is not one of its markers' if wanted else "name this marker in the study file"
            )
            problems.append(f"markers.{role}: {absent}. {did_you_mean(wanted or '', recording.markers)}")
        elif np.isnan(recording.position[:, place]).all():
            problems.append(f'markers.{role}: "{recording.markers[place]}" was never seen.')
        elif place in places:
            problems.append(f'markers.{role}: "{recording.markers[place]}" is named twice.')
        else:
            places.append(place)
    if problems:
        raise InputError(path, problems)
    return places


def _by_usual_name(role: str, markers: Sequence[str]) -> int | None:
    side, part = role.split("_")
    sides, parts = f"({side}|{side[0]})", f"({PARTS[part]})"
    plain = [re.sub(r"[\W_]", "", name).casefold() for name in names.bare_names(markers)]
    found = [
        place for place, name in enumerate(plain) if re.fullmatch(f"{sides}{parts}|{parts}{sides}", name)
    ]
    return found[0] if len(found) == 1 else None
