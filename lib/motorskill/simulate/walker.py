"""Sideways balance in walking: an inverted pendulum that is caught by each step.

The foot lands a fixed margin beyond the extrapolated centre of mass, position + velocity / ω,
so that is the true cause of step width. Random pushes make the steps differ.
"""

import numpy as np
import xarray as xr

from motorskill.simulate.flight import GRAVITY

MARKERS = ("COM", "LeftFoot", "RightFoot")
RATE, STEP_FRAMES = 100, 60
LEG = 1.0  # Metres.
MARGIN, AIM_SD = 0.025, 0.004  # Metres.
PUSH_SD = 0.08  # m/s², drawn for each frame.


def simulate_walk(*, strides: int = 60, seed: int = 0) -> tuple[xr.DataArray, np.ndarray]:
    """Metres to the right as (time, marker), and the times at which the right heel strikes."""
    rng = np.random.default_rng(seed)
    omega = np.sqrt(GRAVITY / LEG)
    pushes = rng.normal(0, PUSH_SD, (2 * strides, STEP_FRAMES))
    centre, velocity, feet = 0.0, -0.2, [-0.09, 0.09]
    frames = []
    for step, pushed in enumerate(pushes):
        side = step % 2  # Left, then right.
        feet[side] = centre + velocity / omega + (2 * side - 1) * MARGIN + rng.normal(0, AIM_SD)
        for push in pushed:
            frames.append((centre, *feet))
            velocity += (omega**2 * (centre - feet[side]) + push) / RATE
            centre += velocity / RATE
    time = np.arange(len(frames)) / RATE
    sideways = xr.DataArray(np.array(frames), coords={"time": time, "marker": list(MARKERS)})
    return sideways, time[3 * STEP_FRAMES :: 2 * STEP_FRAMES]
