"""Put what was done to the trials into words: notes, warnings and methods."""

from collections import Counter
from collections.abc import Iterator, Sequence

import pandas as pd

from motorskill.errors import count, listing
from motorskill.recordings import timing
from motorskill.recordings.align import Aligned
from motorskill.recordings.cut import Cut
from motorskill.recordings.parts import Part
from motorskill.recordings.plan import Plan
from motorskill.recordings.settings import MotionSettings
from motorskill.recordings.trials import SESSION

FILE_NOTES = 5
NOTABLE_LOSS = 0.25  # Of a session's trials.


def notes(aligned: Aligned, cuts: Sequence[Cut], settings: MotionSettings) -> Iterator[str]:
    """What was read, inferred or left out as a matter of course."""
    files = {cut.contents.file: cut.contents for cut in cuts}.values()
    if others := dict.fromkeys(
        name for file in files for name in file.not_body if name not in aligned.analysed
    ):
        yield f"Left out as a thrown object or a force: {listing(others)}. To choose, set markers."
    needed = {name.casefold() for name in aligned.markers}
    if rare := dict.fromkeys(name for file in files for name in file.body if name.casefold() not in needed):
        yield f"Left out because most recordings lack them: {listing(rare)}."
    if len(rates := sorted({round(1 / file.frame) for file in files})) > 1:
        yield f"The recordings have different rates ({listing(rates)} Hz), and were put on one clock."
    if aligned.up and not settings.up:
        yield f'The files state that {aligned.up} is vertical. If that is wrong, set "up".'
    for note, times in Counter(note for file in files for note in file.notes).most_common(FILE_NOTES):
        where = next(file.file for file in files if note in file.notes)
        yield f"{where}{f' and {times - 1:,} more' if times > 1 else ''}: {note}"


def warnings(
    left_out: list[Part], plan: Plan, kept: pd.DataFrame, outcomes: pd.DataFrame, settings: MotionSettings
) -> Iterator[str]:
    """What cost data or may mislead, given the `kept` rows and their outcomes."""
    if left_out:
        costs = (
            f"{part.name} ({part.lost.sum():,} of {count(len(part.lost), 'trial')})" for part in left_out
        )
        yield f"Left out of the analysis, as long gaps would have cost too many trials: {listing(costs)}."
    wanted = plan.table[plan.chosen & ~plan.table.index.isin(plan.excluded)]
    lost = wanted[SESSION].assign(lost=~wanted.index.isin(kept.index))
    losses = lost.groupby(SESSION, sort=False)["lost"].agg(["sum", "size"])
    heavy = losses[losses["sum"] > NOTABLE_LOSS * losses["size"]]
    if len(heavy):
        each = (f"{n} of {size} ({_name(key)})" for key, n, size in heavy.itertuples())
        yield f"Many trials were dropped: {listing(each, limit=6)}. The reasons are listed below."
    constant = outcomes.groupby([kept[name] for name in SESSION], sort=False).nunique() == 1
    for name in constant.columns[constant.any()]:
        sessions = listing((f"({_name(key)})" for key in constant.index[constant[name]]), limit=6)
        yield f"{name} is constant, and so not modelled, in these sessions: {sessions}."
    windows = kept.assign(path=[plan.paths[row] for row in kept.index]).dropna(subset="path")
    repeats = windows[windows.duplicated([*SESSION, "path", "event_time"])]
    if len(repeats) and not settings.axes:  # All trials of an array share one file.
        first = f"trial {repeats['trial'].iloc[0]}, {repeats['file'].iloc[0]}"
        yield f"A file and event are repeated in {count(len(repeats), 'row')}, first in {first}."


def methods(aligned: Aligned, parts: list[Part], mirrored: int, settings: MotionSettings) -> str:
    """How the trials were prepared, for a methods section."""
    end, frames = timing.describe(settings.end, settings), len(aligned.time)
    if settings.start:
        window = f"from {timing.describe(settings.start, settings)} to {end}, and rescaled to {frames} frames"
    else:
        step = aligned.time.attrs["step"]
        window = f"to the last {frames * step:.3g} s ({frames} frames at {1 / step:.4g} Hz) up to {end}"
    sentences = [f"Each trial was cut {window}."]
    if settings.smoothing == "none":
        sentences.append("No filter was applied, and no value uses a sample later than its own time.")
    else:
        from motorskill.motion.filters import DESCRIPTIONS

        sentences.append(f"As published, {DESCRIPTIONS[settings.smoothing]} was applied. It looks ahead.")
    sentences.append(
        f"Gaps of up to {settings.max_gap:g} s were filled by carrying a trial on along its session's median "
        "path, and rates of change are backward differences."
    )
    relative = f" relative to {settings.origin}" if settings.origin else ""
    for quantity, kind in {
        "position": f"Markers{relative}",
        "angle": "Joint angles",
        "signal": "Channels",
    }.items():
        if named := [part.name for part in parts if quantity in part.quantities]:
            sentences.append(f"{kind}: {listing(named, limit=30)}.")
    for name, markers in settings.heights.items():
        sentences.append(
            f"The outcome {name} is the peak height of {listing(markers)} above the starting height."
        )
    if mirrored:
        also = f", with the sign of {listing(settings.mirror)} changed" if settings.mirror else ""
        sentences.append(
            f"Left-handed trials ({mirrored:,}) were mirrored along {settings.lateral} and their left and "
            f"right names exchanged{also}."
        )
    return " ".join(sentences)


def _name(key: tuple[str, str]) -> str:
    return f"participant {key[0]}, session {key[1]}"
