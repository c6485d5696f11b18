"""Find a thrown ball's apex as it happens, from its heights so far."""

from collections import deque

import numpy as np

GRAVITY = 9.81
# Seconds of free flight that lead up to an apex. The longer is surer; the shorter allows a lower throw.
WINDOWS = (0.32, 0.27)
MIN_SAMPLES = 6
MAX_ERROR = 0.06  # Between the heights and free flight (root mean square), as a share of the rise.
CURVATURE_ERROR = 0.15  # The share by which the measured acceleration may differ from gravity.
SCALE_ERROR = 1.3  # The factor by which heights may be off when their scale is a guess.
TOO_LATE = 0.03  # Seconds. A hand that stops looks like a ball that peaked a while ago.
SAME_THROW = 0.4  # Seconds. No ball peaks twice within this.


class ApexDetector:
    """Call it with each time and height of one ball. It returns the apex's time, once a throw.

    An apex is announced at the sample nearest to it, from a parabola through the latest heights.
    That parabola must bend as gravity does, which a ball carried in the hand does not.
    """

    def __init__(self, *, exact_scale: bool = True) -> None:
        self._exact_scale = exact_scale
        self._recent: deque[tuple[float, float]] = deque()
        self._last_apex = -np.inf

    def __call__(self, time: float, height: float, scale: float = 1.0) -> float | None:
        """`scale` is the metres in one unit of `height`."""
        if not np.isfinite(height):
            return None
        if self._recent and time < self._recent[-1][0]:  # The source's clock went back.
            self._recent.clear()
            self._last_apex = -np.inf
        self._recent.append((time, height))
        while time - self._recent[0][0] > WINDOWS[0]:
            self._recent.popleft()
        if time - self._last_apex < SAME_THROW or len(self._recent) < MIN_SAMPLES:
            return None
        times, heights = np.transpose(self._recent)
        spans = (times >= time - window - 1e-3 for window in WINDOWS)
        fits = (self._time_to_apex(times[span] - time, scale * heights[span]) for span in spans)
        ahead = next((each for each in fits if each is not None), None)
        half_step = (time - times[0]) / (len(times) - 1) / 2
        if ahead is None or not -TOO_LATE <= ahead <= half_step:
            return None
        self._last_apex = time + ahead
        return self._last_apex

    def _time_to_apex(self, times: np.ndarray, heights: np.ndarray) -> float | None:
        """Seconds from now, which is time 0, or None if the ball is not in free flight."""
        if len(times) < MIN_SAMPLES or -times[0] < 0.8 * WINDOWS[-1]:
            return None
        powers = np.vander(times, 3, increasing=True)
        gravity = -2 * np.linalg.lstsq(powers, heights)[0][2]
        slack = 1 if self._exact_scale else SCALE_ERROR
        if not (1 - CURVATURE_ERROR) / slack < gravity / GRAVITY < (1 + CURVATURE_ERROR) * slack:
            return None
        if self._exact_scale:  # Knowing gravity makes the speed about four times as precise.
            gravity = GRAVITY
        straightened = heights + gravity / 2 * times**2
        line = np.linalg.lstsq(powers[:, :2], straightened)[0]
        error = np.sqrt(np.mean((straightened - powers[:, :2] @ line) ** 2))
        return line[1] / gravity if error < MAX_ERROR * np.ptp(heights) else None
