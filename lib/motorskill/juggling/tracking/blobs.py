"""Find what might be a ball in one frame: a compact patch that differs from the background.

No colour or size is assumed. Hands and clutter pass too; their motion rules them out later.
"""

import cv2
import numpy as np

BLOB_COLUMNS = ["x", "y", "radius", "strength", "isolation", "shadow", "blue", "green", "red"]
WORKING_SIZE = 480  # Pixels on the longer side. Balls from 1% to 10% of that across are found.
MAX_BLOBS = 16  # Seven balls, their shadows and two hands.
MIN_STRENGTH = 0.08  # A tenth of what a clear ball gives.

# A change of hue counts for more than a change of brightness, which creases and shadows also make.
_CHANNEL_WEIGHTS = np.array([[0.5, 1.0, 1.0]])
# Differences saturate, so that a ball in front of an edge still looks like one even disc.
_SATURATION = (np.arange(256) / (np.arange(256) + 24.0)).astype(np.float32)
_OCTAVES = 4
_BLURS = (1.2, 1.7)  # In each octave's own pixels: two sizes an octave.
_RING = np.stack([np.cos(np.arange(12) * np.pi / 6), np.sin(np.arange(12) * np.pi / 6)], axis=-1)
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def find_blobs(image: np.ndarray, background: np.ndarray) -> np.ndarray:
    """The strongest blobs, (n, `BLOB_COLUMNS`), from two images in OpenCV's YCrCb colours.

    `strength` is near 1 for a clear disc. `isolation` is 1 where all around the blob is
    background and 0 where it is joined to something, as a hand is to its arm. `shadow` is 1 where
    the blob is just the background, dimmed.
    """
    change = cv2.LUT(cv2.transform(cv2.absdiff(image, background), _CHANNEL_WEIGHTS), _SATURATION)
    level = half = cv2.pyrDown(change)
    peaks = []
    for octave in range(1, _OCTAVES):
        peaks += [_peaks(level, blur) * (2**octave, 2**octave, 2**octave, 1) for blur in _BLURS]
        level = cv2.pyrDown(level)
    blobs = _strongest_apart(np.concatenate(peaks))
    if not len(blobs):
        return np.empty((0, len(BLOB_COLUMNS)))
    centres, ring = blobs[:, None, :2], blobs[:, None, 2:3] * _RING
    inside = _sample(half, (centres + 0.4 * ring) / 2).mean(axis=1)
    around = np.sort(_sample(half, (centres + 2.0 * ring) / 2), axis=1)[:, -3:].mean(axis=1)
    isolation = np.clip(1 - around / (inside + 1e-6), 0, 1)
    colour, behind = (_colour(picture, centres + 0.4 * ring) for picture in (image, background))
    dimming = (colour + 8) / (behind + 8)
    shadow = (np.ptp(dimming, axis=1) < 0.15) & (dimming.min(axis=1) > 0.35) & (dimming.max(axis=1) < 1)
    return np.column_stack([blobs, isolation, shadow, colour])


def _peaks(level: np.ndarray, blur: float) -> np.ndarray:
    """Rows of x, y, radius and strength where the Hessian's determinant peaks, which edges do not."""
    smooth = cv2.GaussianBlur(level, (0, 0), blur)
    xx = cv2.Sobel(smooth, -1, 2, 0, ksize=1)
    yy = cv2.Sobel(smooth, -1, 0, 2, ksize=1)
    xy = cv2.Sobel(smooth, -1, 1, 1, ksize=1, scale=0.25)
    response = xx * yy - xy * xy
    variance = blur**2 + 0.3  # Halving an image blurs it too.
    gain = np.e * variance  # A disc of contrast 1, at its own size, then has strength 1.
    places = np.flatnonzero(
        (response >= cv2.dilate(response, _NEIGHBOURS)) & (response > (MIN_STRENGTH / gain) ** 2)
    )
    y, x = np.divmod(places, level.shape[1])
    keep = (xx[y, x] < 0) & (x > 0) & (y > 0) & (x < level.shape[1] - 1) & (y < level.shape[0] - 1)
    y, x = y[keep], x[keep]
    top = response[y, x]
    return np.column_stack(
        [
            x + _vertex(response[y, x - 1], top, response[y, x + 1]),
            y + _vertex(response[y - 1, x], top, response[y + 1, x]),
            np.full(len(x), np.sqrt(2 * variance)),
            gain * np.sqrt(top),
        ]
    )


def _vertex(before: np.ndarray, top: np.ndarray, after: np.ndarray) -> np.ndarray:
    return (after - before) / (2 * (2 * top - before - after) + 1e-12)


def _strongest_apart(peaks: np.ndarray) -> np.ndarray:
    """Keep each peak that has no stronger one, of any size, on top of it."""
    peaks = peaks[np.argsort(-peaks[:, 3])[: 8 * MAX_BLOBS]]
    x, y, radius, strength = peaks.T
    # A faint peak on the rim of a disc is part of it. A clear one may be a ball in a hand.
    reach = np.where(strength[:, None] < 0.7 * strength, radius, np.minimum(radius[:, None], radius))
    touching = (x[:, None] - x) ** 2 + (y[:, None] - y) ** 2 < (1.2 * reach) ** 2
    return peaks[~np.tril(touching, -1).any(axis=1)][:MAX_BLOBS]


def _sample(image: np.ndarray, points: np.ndarray) -> np.ndarray:
    return cv2.remap(
        image, points.astype(np.float32), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )


def _colour(image: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The mean blue, green and red over each row of `points`."""
    return cv2.cvtColor(_sample(image, points), cv2.COLOR_YCrCb2BGR).mean(axis=1)
