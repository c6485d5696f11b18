"""The scene without its balls: the median of a few nearby frames, lined up if the camera moved."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from motorskill.video import Frame

KEY_INTERVAL = 0.25  # Seconds between the frames that backgrounds are made from.
# Which of those, counted from the present. Uneven, so that no juggling tempo keeps step with them.
KEY_OFFSETS = (-5, -3, -1, 0, 1, 2, 4)
MIN_CORNERS = 10
STILL = 0.2  # Pixels. A smaller shift is noise, and adding those up would drift.


@dataclass(frozen=True)
class View:
    """A frame in YCrCb colours, its background, and how far the picture moved since the last frame."""

    frame: Frame
    image: np.ndarray
    background: np.ndarray
    step: np.ndarray


@dataclass(frozen=True)
class _Block:
    """The frames from one key frame up to the next, with their shifts from the first of them."""

    frames: list[Frame]
    images: list[np.ndarray]
    shifts: np.ndarray  # (frame + 1, 2): the last is that of the next key frame.


def views(frames: Iterable[Frame]) -> Iterator[View]:
    """Pair each frame with its background, looking about a second ahead and behind."""
    behind, ahead = -min(KEY_OFFSETS), max(KEY_OFFSETS)
    window: deque[_Block | None] = deque([None] * (behind + ahead), maxlen=behind + ahead + 1)
    step = np.zeros(2)
    for newest in itertools.chain(_blocks(frames), [None] * ahead):
        window.append(newest)
        if (block := window[behind]) is None:
            continue
        background = _background(window, behind)
        for place, (frame, image) in enumerate(zip(block.frames, block.images, strict=True)):
            yield View(frame, image, _shifted(background, block.shifts[place]), step)
            step = block.shifts[place + 1] - block.shifts[place]


def median_image(images: Sequence[np.ndarray]) -> np.ndarray:
    """The median of a few images, by a partial bubble sort: far faster than NumPy's on bytes."""
    stack = list(images)
    for _ in range(len(images) // 2 + 1):
        largest = stack.pop()
        for place, image in enumerate(stack):
            stack[place], largest = cv2.min(image, largest), cv2.max(image, largest)
    return largest


def _background(window: Sequence[_Block | None], present: int) -> np.ndarray:
    places = np.cumsum([(0, 0), *((0, 0) if block is None else block.shifts[-1] for block in window)], axis=0)
    keys = {place: block.images[0] for place, block in enumerate(window) if block}
    wanted = [present + offset for offset in KEY_OFFSETS]
    chosen = wanted if keys.keys() >= set(wanted) else list(keys)  # Near the clip's ends, use all there is.
    return median_image([_shifted(keys[place], places[present] - places[place]) for place in chosen])


def _blocks(frames: Iterable[Frame]) -> Iterator[_Block]:
    groups = (list(group) for _, group in itertools.groupby(frames, lambda frame: frame.time // KEY_INTERVAL))
    for group, following in itertools.pairwise(itertools.chain(groups, [[]])):
        images = [cv2.cvtColor(frame.image, cv2.COLOR_BGR2YCrCb) for frame in group]
        yield _Block(
            group, images, _camera_shifts([frame.image for frame in group + (following or group[-1:])[:1]])
        )


def _camera_shifts(images: list[np.ndarray]) -> np.ndarray:
    """How far the whole picture has moved in each image since the first, (image, 2)."""
    shifts = np.zeros((len(images), 2))
    first = _small_grey(images[0])
    corners = cv2.goodFeaturesToTrack(first, 40, 0.01, max(first.shape) / 12)
    if corners is None:
        return shifts
    # On a tripod, two looks settle it.
    if any(_shift(first, corners, images[place]).any() for place in (len(images) // 2, -1)):
        shifts[1:] = [_shift(first, corners, image) for image in images[1:]]
    return shifts


def _shift(first: np.ndarray, corners: np.ndarray, image: np.ndarray) -> np.ndarray:
    """The motion shared by most corners, if they are spread too widely to be one person."""
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        first, _small_grey(image), corners, None, winSize=(11, 11), maxLevel=2
    )
    motion = (moved - corners)[:, 0]
    typical = np.median(motion, axis=0)
    agree = (found[:, 0] == 1) & (np.hypot(*(motion - typical).T) < 0.5 + 0.1 * np.hypot(*typical))
    if agree.sum() < max(MIN_CORNERS, len(corners) / 3) or np.ptp(corners[agree, 0, 0]) < first.shape[1] / 2:
        return np.zeros(2)
    shift = 2 * np.median(motion[agree], axis=0)
    return shift if np.hypot(*shift) > STILL else np.zeros(2)


def _small_grey(image: np.ndarray) -> np.ndarray:
    return cv2.pyrDown(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY))


def _shifted(image: np.ndarray, shift: np.ndarray) -> np.ndarray:
    if not shift.any():
        return image
    move = np.column_stack([np.eye(2), shift])
    return cv2.warpAffine(image, move, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
