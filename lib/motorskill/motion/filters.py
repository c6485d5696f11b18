"""The low-pass filters of the two papers. Both look ahead, so only `protocol: paper` uses them."""

import functools

import numpy as np
from scipy import ndimage, signal

from motorskill.motion.gaps import interpolate

FIR_ORDER, FIR_CUTOFF = 10, 12.0  # Furuki and Takiyama 2017; hertz.
BUTTERWORTH_ORDER, BUTTERWORTH_CUTOFF = 12, 10.0  # Inoue, Furuki and Takiyama 2022.
SETTLING = 0.5  # Seconds of padding, in which the Butterworth filter's ringing dies down.

DESCRIPTIONS = {
    "fir": f"a centred FIR filter (order {FIR_ORDER}, {FIR_CUTOFF:g} Hz)",
    "butterworth": f"a zero-phase Butterworth filter (order {BUTTERWORTH_ORDER}, {BUTTERWORTH_CUTOFF:g} Hz)",
}


def lowpass(time: np.ndarray, values: np.ndarray, *, rate: float, kind: str) -> np.ndarray:
    """Smooth `values` (time, ...) with no delay, by "fir" or "butterworth". Gaps stay gaps.

    A recording too slow to hold anything above the cutoff is returned as it is.
    """
    cutoff = {"fir": FIR_CUTOFF, "butterworth": BUTTERWORTH_CUTOFF}[kind]
    if rate <= 2 * cutoff or not values.size:
        return values
    whole = interpolate(time, values.reshape(len(time), -1))
    if kind == "fir":
        smooth = ndimage.convolve1d(whole, signal.firwin(FIR_ORDER + 1, cutoff, fs=rate), 0, mode="nearest")
    else:
        padding = min(len(time) - 1, round(SETTLING * rate))
        smooth = signal.sosfiltfilt(_butterworth(rate), whole, axis=0, padlen=padding)
    return np.where(np.isnan(values), np.nan, smooth.reshape(values.shape))


@functools.lru_cache
def _butterworth(rate: float) -> np.ndarray:
    return signal.butter(BUTTERWORTH_ORDER, BUTTERWORTH_CUTOFF, fs=rate, output="sos")
