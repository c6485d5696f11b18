"""Find balls in live video, using only the frames so far."""

from collections import deque

import cv2
import numpy as np

from motorskill.juggling.tracking.background import KEY_INTERVAL, median_image
from motorskill.juggling.tracking.blobs import BLOB_COLUMNS, WORKING_SIZE, find_blobs
from motorskill.video import shrink

KEY_FRAMES = 7
WEAKEST = 0.4  # Of the strongest blob in the frame.


class BallDetector:
    """Call it with each blue-green-red frame of a fixed camera, and that frame's time in seconds.

    It returns (n, 3): x, y (down) and radius in pixels, the most ball-like first. What has lain
    still for a second is background. Moving hands are listed too, mostly after the balls in free flight.
    """

    def __init__(self) -> None:
        self._keys: deque[np.ndarray] = deque(maxlen=KEY_FRAMES)
        self._due = -np.inf
        self._background = np.empty(0)

    def __call__(self, image: np.ndarray, time: float) -> np.ndarray:
        small = cv2.cvtColor(shrink(image, WORKING_SIZE), cv2.COLOR_BGR2YCrCb)
        if time >= self._due:
            self._keys.append(small)
            self._background, self._due = median_image(self._keys), time + KEY_INTERVAL
        blobs = find_blobs(small, self._background)
        strength, isolation = (blobs[:, BLOB_COLUMNS.index(name)] for name in ("strength", "isolation"))
        order = np.argsort(-strength * (0.5 + isolation))
        clear = order[strength[order] >= WEAKEST * strength.max(initial=0)]
        return blobs[clear, :3] * max(image.shape[:2]) / max(small.shape[:2])
