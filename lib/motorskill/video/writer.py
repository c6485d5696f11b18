"""Write H.264 video, which browsers and phones play."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from motorskill.io.atomic import replacing

TICK = Fraction(1, 90_000)  # MPEG's clock, which the common frame rates divide.


def write_video(
    path: Path, frames: Iterable[tuple[float, np.ndarray]], *, rate: float, quality: int = 23
) -> None:
    """Write (seconds, blue-green-red image) pairs, keeping their times even where uneven.

    `rate` is the nominal rate for the header. `quality` is H.264's constant rate factor: 18 looks
    lossless and 35 is poor. An odd last row or column is cut, as the format requires.
    """
    options = {"crf": str(quality), "preset": "veryfast"}
    with replacing(Path(path)) as scratch, av.open(str(scratch), "w") as container:
        stream = container.add_stream("h264", Fraction(rate).limit_denominator(1001), options)
        codec = stream.codec_context
        codec.pix_fmt = "yuv420p"
        stream.time_base = codec.time_base = TICK
        for index, (time, image) in enumerate(frames):
            if index == 0:
                codec.height, codec.width = (side - side % 2 for side in image.shape[:2])
            even = np.ascontiguousarray(image[: codec.height, : codec.width])
            frame = av.VideoFrame.from_ndarray(even, format="bgr24")
            frame.pts, frame.time_base = round(time / TICK), TICK
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
