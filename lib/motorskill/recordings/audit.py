"""Measure how well the windows were tracked, and put what was done to them into words."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from motorskill.errors import count, listing
from motorskill.motion import glitches
from motorskill.recordings import timing
from motorskill.recordings.align import Aligned
from motorskill.recordings.cut import Cut
from motorskill.recordings.parts import Part
from motorskill.recordings.settings import MotionSettings
from motorskill.recordings.trials import IDENTITY, SESSION

COMPARED_TRIALS = 200  # A glitch is judged against at most this many neighbouring trials.
FILE_NOTES = 5
NOTABLE_LOSS = 0.25  # Of a session's trials.


def coverage(aligned: Aligned, trials: pd.DataFrame) -> pd.DataFrame:
    """The share of each trial's window in which each marker and channel was seen."""
    window = slice(aligned.lead, None)
    missing = np.isnan(aligned.position[:, window]).any(axis=-1), np.isnan(aligned.signal[:, window])
    seen = 1 - np.hstack([mask.mean(axis=1) for mask in missing])
    return pd.DataFrame(
        seen, pd.MultiIndex.from_frame(trials[IDENTITY]), [*aligned.markers, *aligned.channels]
    )


def find_glitches(aligned: Aligned, trials: pd.DataFrame, sessions: Sequence[np.ndarray]) -> pd.DataFrame:
    """The first spike of each marker, and the first swap of each pair, in the trials of `sessions`."""
    found = []
    for session in sessions if aligned.markers else []:
        for rows in np.array_split(session, -(-len(session) // COMPARED_TRIALS)):
            position = aligned.position[rows, aligned.lead :].astype(np.float32)
            pairs, swapped = glitches.swaps(position)
            spiked = glitches.spikes(position)
            for trial, pair in np.argwhere(swapped.any(axis=1)):
                spiked[trial, :, pairs[pair]] = False
                markers = listing(aligned.markers[marker] for marker in pairs[pair])
                found.append((rows[trial], "swap", markers, swapped[trial, :, pair].argmax()))
            for trial, marker in np.argwhere(spiked.any(axis=1)):
                found.append(
                    (rows[trial], "spike", aligned.markers[marker], spiked[trial, :, marker].argmax())
                )
    listed = pd.DataFrame(sorted(found), columns=["row", "kind", "markers", "frame"])
    where = trials[IDENTITY].iloc[listed["row"].to_numpy(int)].reset_index(drop=True)
    time = aligned.time.values[listed["frame"].to_numpy(int)]
    return where.assign(kind=listed["kind"], markers=listed["markers"], time=time)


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
    left_out: list[Part], planned: pd.DataFrame, lost: pd.Series, kept: pd.DataFrame, outcomes: pd.DataFrame
) -> Iterator[str]:
    """What cost data. `lost` marks the `planned` trials that were dropped against the user's will."""
    for part in left_out:
        yield (
            f"{part.name} was left out of the analysis: it is missing for too long in {part.lost.sum():,} of "
            f"{count(len(part.lost), 'trial')}, which would otherwise have been dropped."
        )
    losses = lost.groupby([planned[name] for name in SESSION], sort=False).agg(["sum", "size"])
    heavy = losses[losses["sum"] > NOTABLE_LOSS * losses["size"]]
    if len(heavy):
        each = (f"{n} of {size} ({_name(key)})" for key, n, size in heavy.itertuples())
        yield f"Many trials were dropped: {listing(each, limit=6)}. The reasons are listed below."
    constant = outcomes.groupby([kept[name] for name in SESSION], sort=False).nunique() == 1
    for name in constant.columns[constant.any()]:
        sessions = listing((f"({_name(key)})" for key in constant.index[constant[name]]), limit=6)
        yield f"{name} is constant, and so not modelled, in these sessions: {sessions}."


def methods(aligned: Aligned, parts: list[Part], mirrored: int, settings: MotionSettings) -> str:
    """How the trials were prepared, for a methods section."""
    end, frames = timing.describe(settings.end, settings), len(aligned.time)
    if settings.start:
        window = f"from {timing.describe(settings.start, settings)} to {end}, and rescaled to {frames} frames"
    else:
        step = aligned.time.attrs["step"]
        window = f"to the {frames * step:.3g} s ({frames} frames at {1 / step:.4g} Hz) ending at {end}"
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
        also = f" and in {listing(settings.mirror)}" if settings.mirror else ""
        sentences.append(
            f"{count(mirrored, 'left-handed trial')} were mirrored in {settings.lateral}{also}, "
            "with left and right names exchanged."
        )
    return " ".join(sentences)


def _name(key: tuple[str, str]) -> str:
    return f"participant {key[0]}, session {key[1]}"
