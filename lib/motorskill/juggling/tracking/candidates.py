"""Ball candidates as arrays, frame by slot, in a picture that holds still."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class Candidates:
    """Places have y down and the camera's motion taken out. Empty slots are NaN."""

    time: np.ndarray  # (frame,)
    place: np.ndarray  # (frame, slot, 2)
    radius: np.ndarray  # (frame, slot), as are the next three
    clarity: np.ndarray  # About 1 for this clip's clearest blobs.
    isolation: np.ndarray
    shadow: np.ndarray
    colour: np.ndarray  # (frame, slot, 3), on which a distance of 1 is plainly another colour.
    camera: np.ndarray  # (frame, 2): add it to a place to get the pixel.
    size: tuple[float, float] | None = None  # The picture's width and height, if there is one.

    @property
    def interval(self) -> float:
        """The usual time from one frame to the next."""
        return float(np.median(np.diff(self.time))) if len(self.time) > 1 else np.inf

    def slot(self, slot: int) -> "Candidates":
        """One known ball alone."""
        return self.from_tracks(
            self.time, self.place[:, [slot]], float(np.fmax.reduce(self.radius, axis=None))
        )

    @classmethod
    def from_detections(cls, detections: pd.DataFrame) -> "Candidates":
        frames = detections[detections["kind"] == "camera"]
        balls = detections[detections["kind"] == "ball"]
        row = np.searchsorted(frames["frame"], balls["frame"])
        slot = balls.groupby("frame").cumcount().to_numpy()

        def spread(columns: str | list[str]) -> np.ndarray:
            values = balls[columns].to_numpy()
            grid = np.full((len(frames), slot.max(initial=0) + 1, *values.shape[1:]), np.nan, np.float32)
            grid[row, slot] = values
            return grid

        camera = frames[["x", "y"]].to_numpy().cumsum(axis=0)
        strength = spread("strength")
        clearest = np.quantile(strength[row, 0], 0.8) if len(balls) else 1.0
        return cls(
            time=frames["time"].to_numpy(),
            place=spread(["x", "y"]) - camera[:, None],
            radius=spread("radius"),
            clarity=np.minimum(strength / clearest, 1),
            isolation=spread("isolation"),
            shadow=spread("shadow"),
            colour=_colour_scale(spread(["blue", "green", "red"])),
            camera=camera,
            size=(detections.attrs["width"], detections.attrs["height"]),
        )

    @classmethod
    def from_tracks(cls, time: np.ndarray, place: np.ndarray, radius: float) -> "Candidates":
        """Places (frame, slot, 2) that are known to be balls."""
        ones = np.where(np.isnan(place[..., 0]), np.nan, 1)
        colour, camera = np.zeros((*ones.shape, 3)), np.zeros((len(time), 2))
        return cls(time, place, radius * ones, ones, ones, 0 * ones, colour, camera)


def _colour_scale(colour: np.ndarray) -> np.ndarray:
    """Logarithms make differences the same in any light, and brightness is made to count for little."""
    logs = np.log(colour + 0.35 * colour.max(axis=-1, keepdims=True) + 4)
    return 2.6 * (logs - 0.65 * logs.mean(axis=-1, keepdims=True))
