"""Find each trial's event in its recording: from the table, from the file, or by a rule."""

from collections.abc import Sequence

import numpy as np

from motorskill.errors import InputError, count, did_you_mean, listing
from motorskill.io.recording import AXES, Recording
from motorskill.motion import events
from motorskill.motion.sampling import CLOCK_JUMP
from motorskill.recordings import naming
from motorskill.recordings.plan import Plan
from motorskill.recordings.rules import Rule
from motorskill.recordings.settings import MotionSettings
from motorskill.recordings.takes import Take, Unusable

DISTANCE = 0.01  # Metres: well above marker noise.
PAPER_DISTANCE = 0.001  # Furuki and Takiyama 2017.
PAPER_SHARE = 0.1  # Of the trial's peak height: Inoue, Furuki and Takiyama 2022.
FILE_ROUNDING = 0.0005  # Seconds: capture software often keeps its events to the millisecond.
TIE = 1e-6  # Metres. A frame exactly on a threshold is not past it, whatever unit or precision held it.
LISTED_TIMES = 200

Found = int | str
"""An event's frame, or the reason why it has none."""


def find_ends(take: Take, plan: Plan, settings: MotionSettings) -> dict[int, Found]:
    """Each row's closing event. The k-th event in a take belongs to the k-th row that names it."""
    event = settings.end
    if isinstance(event, str) and event in plan.times:
        return {row: _frame(take, plan.times[event][row], plan.rounding[event]) for row in take.rows}
    # The rows of one take may differ in side, and then each side's events pair with its own rows.
    rows_of: dict[str, list[int]] = {}
    sided = {left: _for_side(event, take.recording, left) for left in set(plan.mirrored[take.rows])}
    for row in take.rows:
        rows_of.setdefault(repr(sided[plan.mirrored[row]]), []).append(row)
    ends: dict[int, Found] = {}
    for rows in rows_of.values():
        ends |= _pair(sided[plan.mirrored[rows[0]]], take, rows, plan, settings)
    return ends


def find_starts(take: Take, ends: dict[int, int], plan: Plan, settings: MotionSettings) -> dict[int, Found]:
    """Each row's opening event: the table's, or the last one since the trial before."""
    event = settings.start
    assert event is not None
    if isinstance(event, str) and event in plan.times:
        return {row: _frame(take, plan.times[event][row], plan.rounding[event]) for row in ends}
    found = {
        left: _occurrences(_for_side(event, take.recording, left), take, plan, settings)
        for left in set(plan.mirrored[list(ends)])
    }
    starts: dict[int, Found] = {}
    previous = dict.fromkeys(found, 0)
    for row, end in ends.items():
        left = plan.mirrored[row]
        frames = [
            frame for _, frame in found[left] if isinstance(frame, int) and previous[left] <= frame < end
        ]
        starts[row] = frames[-1] if frames else f"No opening event was found: {describe(event, settings)}."
        previous[left] = end
    return starts


def height(take: Take, markers: Sequence[str], settings: MotionSettings) -> np.ndarray:
    """The mean height of some markers above where they start."""
    up = settings.up or take.recording.up
    if up is None:
        raise InputError(
            settings.source,
            f'up: heights need the vertical axis, and {take.file} does not state it. Add "up: y" or "up: z".',
        )
    level = points(take, markers)[..., axis_index(up, take.recording.position, settings)].mean(axis=1)
    level = -level if up.startswith("-") else level
    return level - events.starting_value(take.recording.time, level)


def points(take: Take, markers: Sequence[str]) -> np.ndarray:
    """The positions (time, marker, axis) of markers that the recording must have."""
    return take.recording.position[:, [_index(name, take.recording.markers, take) for name in markers]]


def axis_index(axis: str, position: np.ndarray, settings: MotionSettings) -> int:
    """The place of an axis such as "-y" in the last dimension of `position`."""
    index = AXES.index(axis[-1])
    if index >= position.shape[-1]:
        raise InputError(settings.source, f"The recordings have only x and y, so no axis can be {axis}.")
    return index


def describe(event: str | Rule, settings: MotionSettings) -> str:
    """An event in words: a rule as the protocol applies it."""
    if isinstance(event, str):
        return f'"{event}"'
    distance = f"{1000 * _distance(event, settings):g} mm"
    if event.cross:
        level = f"below {event.below:g}" if event.above is None else f"above {event.above:g}"
        words = f"{event.cross} going {level}"
    elif event.separate:
        words = f"{listing(event.separate)} parting by {distance} beyond their starting distance"
    elif _by_share(event, settings):
        words = f"{listing(event.rise)} rising by {PAPER_SHARE:.0%} of the peak"
    else:
        words = f"{listing(event.rise)} rising by {distance}"
    at_once = _is_published(event, settings) or not event.lasts
    return words if at_once else f"{words} for at least {1000 * event.lasts:g} ms"


def _pair(
    event: str | Rule, take: Take, rows: list[int], plan: Plan, settings: MotionSettings
) -> dict[int, Found]:
    found = _occurrences(event, take, plan, settings)
    if isinstance(event, Rule) and (event.first or (len(rows) == 1 and _is_published(event, settings))):
        found = found[: len(rows)]
    if len(found) == len(rows):
        return {row: frame for row, (_, frame) in zip(rows, found, strict=True)}
    if not found:
        return dict.fromkeys(rows, f"No event was found: {describe(event, settings)}.")
    times = listing((f"{moment:.2f}" for moment, _ in found), limit=LISTED_TIMES)
    remedy = "Give each event a row, and exclude those you do not want"
    if isinstance(event, Rule):
        remedy += '; or adjust the rule, to which "first: true" can be added to ignore later events'
    problem = (
        f"{take.file} has {count(len(found), 'event')} for {count(len(rows), 'row')}, at {times} s. {remedy}."
    )
    if len(rows) > 1:
        raise InputError(settings.source, f"event: {problem}")
    return {rows[0]: problem}


def _occurrences(
    event: str | Rule, take: Take, plan: Plan, settings: MotionSettings
) -> list[tuple[float, Found]]:
    """The time and the frame of each time that an event happens."""
    recording, time = take.recording, take.recording.time
    if isinstance(event, str):
        moments = recording.times_of(event)
        if not len(moments):
            hint = did_you_mean(event, [*recording.event_names, *plan.source.columns])
            raise Unusable(f'"{event}" is neither a column of the table nor an event in {take.file}. {hint}')
        return [(moment, _frame(take, moment, FILE_ROUNDING)) for moment in moments]
    excess = _excess(event, take, settings)
    at_once = _is_published(event, settings) and len(take.rows) == 1
    frames = events.crossings(time, excess, lasts=0 if at_once else event.lasts)
    unseen = events.unseen_for(time, excess, frames) > settings.max_gap + CLOCK_JUMP * take.frame
    return [
        (time[frame], f"The event falls in a gap, near {time[frame]:.2f} s." if hidden else int(frame))
        for frame, hidden in zip(frames, unseen, strict=True)
    ]


def _excess(rule: Rule, take: Take, settings: MotionSettings) -> np.ndarray:
    """How far past its threshold a rule is in each frame."""
    recording = take.recording
    if rule.cross:
        signal = recording.signal[:, _index(rule.cross, recording.channels, take)]
        return (rule.below or 0) - signal if rule.above is None else signal - rule.above
    if recording.unit != "m":
        remedy = '"scale" in metres a pixel' if recording.unit == "px" else '"unit: m" or "unit: mm"'
        problem = f"event: the rule is in metres, and {take.file} is in {recording.unit}. Add {remedy}."
        raise InputError(settings.source, problem)
    if rule.rise:
        change = height(take, rule.rise, settings)
        if _by_share(rule, settings):
            return change - PAPER_SHARE * _peak_of_trial(np.nan_to_num(change), take)
    else:
        distance = np.linalg.norm(np.diff(points(take, rule.separate), axis=1)[:, 0], axis=1)
        change = distance - events.starting_value(recording.time, distance)
    return change - _distance(rule, settings) - TIE


def _peak_of_trial(height: np.ndarray, take: Take) -> np.ndarray:
    """In a take of many jumps, the nearest one's peak. Between jumps it stays clear of the noise."""
    from scipy.ndimage import maximum_filter1d

    if len(take.rows) == 1:
        return height.max()
    return np.maximum(maximum_filter1d(height, round(2 * events.FLIGHT / take.frame)), height.max() / 4)


def _is_published(rule: Rule, settings: MotionSettings) -> bool:
    return settings.protocol == "paper" and rule.by is None and not rule.cross


def _by_share(rule: Rule, settings: MotionSettings) -> bool:
    return _is_published(rule, settings) and settings.PAPER == "modules"


def _distance(rule: Rule, settings: MotionSettings) -> float:
    return rule.by or (PAPER_DISTANCE if _is_published(rule, settings) else DISTANCE)


def _for_side(event: str | Rule, recording: Recording, left: bool) -> str | Rule:
    if not left:
        return event
    if isinstance(event, str):
        return naming.twin(event, tuple(dict.fromkeys(recording.event_names)))
    rise = [naming.twin(name, recording.markers) for name in event.rise]
    return event.model_copy(
        update={
            "separate": [naming.twin(name, recording.markers) for name in event.separate],
            "rise": event.rise if set(rise) == set(event.rise) else rise,
            "cross": event.cross and naming.twin(event.cross, recording.channels),
        }
    )


def _frame(take: Take, moment: float, within: float) -> Found:
    time = take.recording.time
    frame = events.frame_at(time, moment, frame=take.frame, within=within)
    if frame is not None:
        return frame
    if time[0] < moment < time[-1]:
        return f"The event, at {moment:g} s, falls where the recording has no frames."
    return (
        f"The event, at {moment:g} s, is outside the recording, which runs from {time[0]:g} to "
        f"{time[-1]:g} s. Give seconds on the file's own clock."
    )


def _index(name: str, among: tuple[str, ...], take: Take) -> int:
    index = naming.locate(name, among)
    if index is None:
        raise Unusable(naming.not_in(name, take.file, among))
    return index
