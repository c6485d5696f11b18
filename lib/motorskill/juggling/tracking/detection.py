"""The slow stage: ball candidates and body landmarks for a whole video, cached piece by piece."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from filelock import FileLock

from motorskill import cache, video
from motorskill.errors import InputError
from motorskill.io.atomic import replacing
from motorskill.juggling.tracking.background import View, views
from motorskill.juggling.tracking.blobs import BLOB_COLUMNS, WORKING_SIZE, find_blobs
from motorskill.progress import progress

FORMAT = 1
MAX_RATE = 30.0  # Hz. A fitted parabola gives the times between frames.
POSE_RATE = 3.0  # Hz. Pose costs ten times as much as the balls do, and bodies move slowly.
PIECE = 20.0  # Seconds of video in each saved piece: the most that an interruption loses.
LEAD_IN = 2.0  # Seconds before a piece that its backgrounds draw on.
AHEAD = 16  # Frames.
BODY = [f"{side}_{part}" for part in ("wrist", "shoulder", "knee") for side in ("left", "right")]
KINDS = ["camera", "ball", *BODY]
COLUMNS = ["frame", "time", "kind", *BLOB_COLUMNS]

Finder = Callable[[np.ndarray, float], list[video.Pose]]


def detect(path: Path | str, *, pose: bool = True) -> pd.DataFrame:
    """What each analysed frame of a video holds, one row a thing, in pixels with y down.

    `kind` is "ball" for a candidate (see `find_blobs`), a landmark's name (its `strength` is its
    visibility), or "camera" for how far the picture moved since the frame before. `attrs` has the
    `format`, the picture's `width` and `height`, and `no_pose`: why there is no pose, or "".
    The result is cached, and an interrupted call carries on where it stopped.
    """
    path = Path(path)
    info = video.probe(path)
    folder, model, no_pose = _prepare(path, pose)
    with FileLock(folder / "lock"):
        if not (folder / "finished").exists():
            _detect_pieces(path, info, model, folder)
            (folder / "finished").touch()
    table = pd.concat(map(pd.read_parquet, sorted(folder.glob("piece*.parquet"))), ignore_index=True)
    table.attrs = {"format": FORMAT, "width": info.width, "height": info.height, "no_pose": no_pose}
    return table


def read_detections(path: Path) -> pd.DataFrame:
    """A `detections.parquet` from an earlier report."""
    try:
        table = pd.read_parquet(path)
    except (OSError, ValueError) as error:
        raise InputError(path, "This cannot be read as Parquet. Track the video again.") from error
    if "format" not in table.attrs or not set(COLUMNS) <= set(table.columns):
        raise InputError(path, "This is not a detections.parquet made by motorskill track.")
    if table.attrs["format"] > FORMAT:
        found = table.attrs["format"]
        raise InputError(path, f"This release reads format {FORMAT}, not {found}. Upgrade motorskill.")
    return table


def _prepare(path: Path, pose: bool) -> tuple[Path, Path | None, str]:
    """The cache folder, and a pose model that works or else the reason why there is none."""
    reason = "Pose is switched off."
    if pose:
        try:
            model = video.find_pose_model()
            folder = cache.entry("detections", [path, model], {})
            if not (folder / "finished").exists():
                with video.pose_finder(model=model):  # Fail now, rather than part of the way through.
                    pass
            return folder, model, ""
        except video.PoseUnavailable as error:
            reason = error.problems[0]
    return cache.entry("detections", [path], {}), None, reason


def _detect_pieces(path: Path, info: video.VideoInfo, model: Path | None, folder: Path) -> None:
    first = max((int(piece.stem.removeprefix("piece")) + 1 for piece in folder.glob("piece*")), default=0)
    start = first * PIECE - LEAD_IN
    frames = video.read_frames(path, start=start, max_rate=MAX_RATE, longest_side=WORKING_SIZE)
    expected = round((info.duration - max(start, 0)) * min(info.rate, MAX_RATE))
    seen = progress(_ahead(views(frames)), "Finding balls", total=expected)
    # One finder serves all pieces: each new one starts threads, whose memory the allocator would keep.
    with video.pose_finder(model=model) if model else nullcontext() as find:
        for number, piece in itertools.groupby(seen, lambda view: int(view.frame.time // PIECE)):
            if number >= first:
                with replacing(folder / f"piece{number:06}.parquet") as scratch:
                    _detect_piece(piece, max(info.width, info.height), find).to_parquet(scratch)


def _ahead(seen: Iterator[View]) -> Iterator[View]:
    """Where a core is to spare, decode the next frames on it while these are searched."""
    if cv2.getNumThreads() < 2:
        yield from seen
        return
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(list, itertools.islice(seen, AHEAD))
        while ready := coming.result():
            coming = pool.submit(list, itertools.islice(seen, AHEAD))
            yield from ready


def _detect_piece(piece: Iterable[View], full_size: int, find: Finder | None) -> pd.DataFrame:
    rows = []
    stills: dict[float, video.Frame] = {}
    for view in piece:
        rows += [
            _rows(view.frame, 0, view.step[None]),
            _rows(view.frame, 1, find_blobs(view.image, view.background)),
        ]
        stills.setdefault(view.frame.time * POSE_RATE // 1, view.frame)
    if find:
        strip = _juggler_strip(pd.DataFrame(np.concatenate(rows), columns=COLUMNS), view.image.shape[1])
        rows += _landmarks(stills.values(), strip, find)
    table = pd.DataFrame(np.concatenate(rows), columns=COLUMNS).sort_values("frame", kind="stable")
    table[["x", "y", "radius"]] *= full_size / max(view.image.shape[:2])
    table["kind"] = pd.Categorical.from_codes(table["kind"].astype(int), KINDS)
    return table.astype({"frame": "int32"} | dict.fromkeys(BLOB_COLUMNS, "float32"))


def _rows(frame: video.Frame, kind: int | np.ndarray, values: np.ndarray) -> np.ndarray:
    rows = np.full((len(values), len(COLUMNS)), np.nan)
    rows[:, :2], rows[:, 2], rows[:, 3 : 3 + values.shape[1]] = (frame.index, frame.time), kind, values
    return rows


def _juggler_strip(found: pd.DataFrame, width: int) -> slice:
    """The picture's columns around the clearest balls, so that a bystander is not taken for the juggler."""
    clear = found.query("isolation > 0.7 and strength > 0.4 and shadow == 0")["x"]
    if clear.empty:
        return slice(0, width)
    left, right = clear.quantile([0.15, 0.85])
    margin = max(right - left, WORKING_SIZE / 8)
    return slice(max(0, int(left - margin)), int(right + margin))


def _landmarks(frames: Iterable[video.Frame], strip: slice, find: Finder) -> Iterator[np.ndarray]:
    wanted = [video.LANDMARKS.index(name) for name in BODY]
    for frame in frames:
        for pose in find(frame.image[:, strip], frame.time):
            place = pose.pixels[wanted] + (strip.start, 0)
            values = np.column_stack([place, np.full(len(BODY), np.nan), pose.visibility[wanted]])
            yield _rows(frame, np.arange(2, len(KINDS)), values)
    # The next piece has another strip. A blank frame makes the finder look for the person afresh.
    find(np.zeros_like(frame.image), frame.time)
