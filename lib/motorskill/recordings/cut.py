"""Cut each trial's window out of its recording. Nothing after the closing event is kept."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from motorskill.io import names
from motorskill.motion import angles, events
from motorskill.motion.sampling import SAME_INSTANT, unbunch
from motorskill.recordings import naming, timing
from motorskill.recordings.plan import Plan
from motorskill.recordings.rules import Rule
from motorskill.recordings.settings import MotionSettings
from motorskill.recordings.takes import Take, Unusable

# Kept before a window, beyond `max_gap`, so that its first frame can be filled and differentiated.
LEAD_SECONDS, LEAD_FRAMES = 0.1, 4


@dataclass(frozen=True)
class Contents:
    """What a recording holds, and what was cut from it."""

    file: str
    frame: float
    unit: str
    up: str | None
    notes: tuple[str, ...]
    all_markers: tuple[str, ...]
    all_channels: tuple[str, ...]
    body: tuple[str, ...]  # The default markers, without prefixes.
    not_body: tuple[str, ...]
    markers: tuple[str, ...]
    channels: tuple[str, ...]
    channel_units: tuple[str, ...]
    turns: tuple[float, ...]  # A whole turn in each channel that is an angle, else 0.


@dataclass(frozen=True)
class Cut:
    """One trial's own samples, from a little before its window up to its event."""

    row: int
    contents: Contents
    event_time: float
    duration: float
    time: np.ndarray  # Ends at 0.
    position: np.ndarray  # (time, marker, axis)
    signal: np.ndarray  # (time, channel)
    height: np.ndarray  # (time, outcome)
    peaks: np.ndarray  # (outcome,)


def cut_take(take: Take, plan: Plan, settings: MotionSettings) -> Iterator[tuple[int, Cut | str]]:
    """Each wanted row of a take, with its cut or the reason why there is none."""
    wanted = list(filter(plan.wants, take.rows))
    try:
        found = timing.find_ends(take, plan, settings)
        ends = {row: frame for row, frame in found.items() if isinstance(frame, int)}
        starts = timing.find_starts(take, ends, plan, settings) if settings.start else {}
        heights = {left: _heights(take, left, settings) for left in set(plan.mirrored[wanted])}
    except Unusable as error:
        yield from ((row, str(error)) for row in wanted)
        return
    contents, position, signal = _select(take, min(ends.values(), default=0), settings)
    time, all_ends = take.recording.time, np.sort([*ends.values(), len(take.recording.time)])
    for row in wanted:
        height = heights[plan.mirrored[row]]
        try:
            end = _frame(found[row])
            duration = _duration(take, _frame(starts[row]) if starts else None, end, settings)
            landing = min(
                np.searchsorted(time, time[end] + events.FLIGHT),
                all_ends[np.searchsorted(all_ends, end, side="right")],
            )
            peaks = _peaks(time[end:landing], height[end:landing], settings)
        except Unusable as error:
            yield row, str(error)
            continue
        lead = (
            settings.max_gap
            + LEAD_FRAMES * take.frame
            + max(LEAD_SECONDS, duration / (settings.frames or np.inf))
        )
        span = slice(np.searchsorted(time, time[end] - duration - lead), end + 1)
        clock = unbunch(time[span] - time[end], frame=take.frame)
        # Copies, so that the rest of the recording can be let go.
        moved, sensed, risen = position[span].copy(), signal[span].copy(), height[span].copy()
        yield row, Cut(row, contents, time[end], duration, clock, moved, sensed, risen, peaks)


def _frame(found: timing.Found) -> int:
    if isinstance(found, str):
        raise Unusable(found)
    return found


def _duration(take: Take, start: int | None, end: int, settings: MotionSettings) -> float:
    time = take.recording.time
    if start is not None:
        if start >= end:
            raise Unusable(f"The window starts at {time[start]:g} s, not before its end at {time[end]:g} s.")
        return time[end] - time[start]
    recorded = time[end] - time[0] + take.frame
    if settings.length is None:
        return recorded
    if recorded / take.frame + SAME_INSTANT < round(settings.length / take.frame):
        raise Unusable(
            f"The window is outside the recording: it needs {settings.length:g} s up to the event at "
            f"{time[end]:g} s, and the recording starts at {time[0]:g} s. A shorter window would fit."
        )
    return settings.length


def _heights(take: Take, left: bool, settings: MotionSettings) -> np.ndarray:
    among = take.recording.markers
    heights = np.empty((len(take.recording.time), len(settings.heights)))
    for column, markers in enumerate(settings.heights.values()):
        sided = [naming.twin(name, among) if left else name for name in markers]
        heights[:, column] = timing.height(take, sided, settings)
    return heights


def _peaks(time: np.ndarray, flight: np.ndarray, settings: MotionSettings) -> np.ndarray:
    peaks = np.array([events.peak(time, height) for height in flight.T])
    for name, peak in zip(settings.heights, peaks, strict=True):
        if np.isnan(peak):
            raise Unusable(f"{name} cannot be measured: the top of the jump is not in the recording.")
    return peaks


def _select(take: Take, event: int, settings: MotionSettings) -> tuple[Contents, np.ndarray, np.ndarray]:
    """The markers and channels that the study may need, on either side, with angles unwrapped."""
    recording = take.recording
    body, not_body = _body(take, event, settings) if settings.markers is None else ([], [])
    markers = _places([*settings.named_markers, *body], recording.markers, settings)
    every_channel = settings.markers is None and not (body or settings.channels or settings.angles)
    groups = [name + part for name in settings.channels for part in ("", "_x", "_y", "_z")]
    channels = _places(list(recording.channels) if every_channel else groups, recording.channels, settings)
    signal = recording.signal[:, channels]
    units = tuple(recording.channel_units[index] for index in channels)
    turns = tuple(map(angles.full_turn, signal.T, units))
    for index in np.flatnonzero(turns):
        signal[:, [index]] = angles.unwrap(signal[:, [index]], turns[index])
    if settings.smoothing != "none":
        from motorskill.motion.filters import lowpass

        signal = lowpass(recording.time, signal, rate=1 / take.frame, kind=settings.smoothing)
    contents = Contents(
        file=take.file,
        frame=take.frame,
        unit=recording.unit,
        up=recording.up,
        notes=recording.notes,
        all_markers=recording.markers,
        all_channels=recording.channels,
        body=tuple(body),
        not_body=tuple(not_body),
        markers=tuple(recording.markers[index] for index in markers),
        channels=tuple(recording.channels[index] for index in channels),
        channel_units=units,
        turns=turns,
    )
    return contents, recording.position[:, markers], signal


def _places(wanted: list[str], among: tuple[str, ...], settings: MotionSettings) -> list[int]:
    twins = [naming.twin(name, among) for name in wanted] if settings.lateral else []
    return sorted({index for name in wanted + twins if (index := naming.locate(name, among)) is not None})


def _body(take: Take, event: int, settings: MotionSettings) -> tuple[list[str], list[str]]:
    """The default markers, and those left out of them as a thrown object or a force."""
    recording = take.recording
    others = set(naming.objects(recording.markers))
    others.update(
        name
        for name, kind in zip(recording.markers, recording.kinds, strict=True)
        if kind == "not a position"
    )
    if isinstance(settings.end, Rule) and settings.end.separate:
        others.add(_thrown(take, event, settings.end.separate))
    bare = dict(zip(recording.markers, names.bare_names(recording.markers), strict=True))
    body = [bare[name] for name in recording.default_markers if name not in others]
    return body, [bare[name] for name in recording.markers if name in others]


def _thrown(take: Take, event: int, pair: list[str]) -> str:
    """Which of two markers that part is the object: the one so named, or the one that flies further."""
    among = take.recording.markers
    places = [naming.locate(name, among) for name in pair]
    # A left-hander's file may hold the hand's marker only under its other name.
    found = [among[place] for place in places if place is not None]
    if named := naming.objects(among).intersection(found):
        return min(named, key=found.index)
    flight = timing.points(take, found)[event : event + round(events.FLIGHT / take.frame)]
    reach = np.fmax.reduce(np.linalg.norm(flight - flight[0], axis=-1), axis=0, initial=0)
    return found[reach.argmax()] if found else ""
