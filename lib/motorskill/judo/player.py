"""A widget that shows one frame of a video, and steps through it."""

import math
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path

import cv2
import ipywidgets as widgets
import numpy as np

from motorskill import video
from motorskill.errors import InputError

PICTURE_SIZE = 960  # Pixels along the longer side.
NEARBY = 0.5  # Seconds of frames read on either side of a single step, so that the next steps are instant.
_JUMPS = {"−10 s": -10.0, "−1 s": -1.0, "◀ frame": 0.0, "frame ▶": 0.0, "+1 s": 1.0, "+10 s": 10.0}
_OUTLINE = (0, 220, 255)  # Blue, green, red: a yellow that shows on white and on blue judogi.


class Player(widgets.VBox):
    """`frame` is the picture shown, and `choice.value` its video; both are None without one."""

    def __init__(self, videos: Sequence[Path]) -> None:
        self.frame: video.Frame | None = None
        self._nearby: list[video.Frame] = []
        options = [("No video: I watch it elsewhere", None), *((path.name, path) for path in videos)]
        self.choice = widgets.Dropdown(options=options, description="Video", layout={"width": "auto"})
        self._picture = widgets.Image(format="jpeg", layout={"max_height": "420px", "object_fit": "contain"})
        self._slider = widgets.FloatSlider(
            description="Seconds", step=0.001, readout_format=".3f", continuous_update=False
        )
        self._slider.layout.width = "auto"
        self._problem = widgets.HTML()
        buttons = [widgets.Button(description=label, layout={"flex": "1"}) for label in _JUMPS]
        for button in buttons:
            button.on_click(self._jump)
        self._screen = widgets.VBox([self._picture, self._slider, widgets.HBox(buttons)])
        super().__init__([self.choice])
        self.choice.observe(lambda _: self._open(), "value")
        self._slider.observe(self._slide, "value")

    def go_to(self, seconds: float) -> None:
        """Show the first frame at or after this time, to the millisecond, or else the last frame."""
        if self.choice.value:
            frames = self._read(seconds - 0.001, seconds - 0.001) or self._read(
                seconds - 2 * NEARBY, math.inf
            )
            self._show(frames[-1] if frames else self.frame)

    def step(self, direction: int) -> None:
        """Show the next frame (1) or the one before (-1), if there is one."""
        if self.frame is None:
            return
        now = self.frame.time
        if not (self._nearby and self._nearby[0].time < now < self._nearby[-1].time):
            self._nearby = self._read(now - NEARBY, now + NEARBY)
        beyond = [frame for frame in self._nearby if direction * (frame.time - now) > 1e-6]
        self._show(min(beyond, key=lambda frame: abs(frame.time - now), default=self.frame))

    def outline(self, shapes: Mapping[str, np.ndarray]) -> None:
        """Draw named polygons over the picture, until the frame changes."""
        if self.frame is None:
            return
        image = self.frame.image.copy()
        for name, corners in shapes.items():
            cv2.polylines(image, [corners.astype(np.int32)], True, _OUTLINE, 2, cv2.LINE_AA)
            x, y = corners.min(axis=0).astype(int).tolist()
            cv2.putText(image, name, (x, y - 8), cv2.FONT_HERSHEY_SIMPLEX, 0.8, _OUTLINE, 2, cv2.LINE_AA)
        self._picture.value = cv2.imencode(".jpg", image)[1].tobytes()

    def _open(self) -> None:
        self.frame, self._nearby = None, []
        self.children = [self.choice]
        try:
            if self.choice.value:
                self.go_to(0.0)
                self._slider.max = video.probe(self.choice.value).duration
                self.children = [self.choice, self._screen]
        except InputError as error:
            self._problem.value = escape(str(error))
            self.children = [self.choice, self._problem]

    def _read(self, start: float, end: float) -> list[video.Frame]:
        """The frames from `start` up to the first one at or after `end`."""
        frames = []
        for frame in video.read_frames(self.choice.value, start=start, longest_side=PICTURE_SIZE, seek=True):
            frames.append(frame)
            if frame.time >= end:
                break
        return frames

    def _show(self, frame: video.Frame | None) -> None:
        self.frame = frame
        if frame is not None:
            self._slider.max = max(self._slider.max, frame.time)  # A header may understate the length.
            self._slider.value = frame.time
            self.outline({})

    def _slide(self, change: dict) -> None:
        if self.frame is not None and change["new"] != self.frame.time:
            self.go_to(change["new"])

    def _jump(self, button: widgets.Button) -> None:
        seconds = _JUMPS[button.description]
        if seconds and self.frame is not None:
            self.go_to(min(self.frame.time + seconds, self._slider.max))
        else:
            self.step(1 if button.description == "frame ▶" else -1)
