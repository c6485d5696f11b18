"""Film simulated juggling from the front, with the faults of real video."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from scipy.interpolate import make_interp_spline

from motorskill import video
from motorskill.simulate.cascade_plan import RADIUS, REACH
from motorskill.simulate.signals import smooth_noise

Colour = tuple[int, int, int]  # Blue, green, red.

DISTANCE = 3.0  # From the camera to the juggler, in metres.
NEAREST = 0.3  # What is closer to the camera, or behind it, is not drawn.
WALL = -0.7
LIGHT = np.array([0.35, -1.0, -0.12])  # The direction in which shadows fall.
_FINE = 4  # Bits below the pixel in OpenCV's drawing coordinates.
# From, to, thickness in metres and what covers it, in drawing order.
_TRUNK = [
    *[
        (f"{s}{a}", f"{s}{b}", w, "trousers")
        for s in "LR"
        for a, b, w in [("Hip", "Knee", 0.16), ("Knee", "Ankle", 0.12)]
    ],
    *[(f"{s}Ankle", f"{s}Toe", 0.09, "hair") for s in "LR"],
    ("Neck", "Nose", 0.10, "skin"),
    *[(f"{s}Hip", f"{s}Shoulder", 0.12, "shirt") for s in "LR"],
    ("LShoulder", "RShoulder", 0.11, "shirt"),
    ("Pelvis", "Chest", 0.26, "shirt"),
    ("Scalp", "Scalp", 0.19, "hair"),
    ("Brow", "Chin", 0.15, "skin"),
    *[(f"{s}Eye", f"{s}Eye", 0.022, "hair") for s in "LR"],
    ("Mouth", "Mouth", 0.028, "hair"),
    *[(f"{s}Shoulder", f"{s}Elbow", 0.095, "shirt") for s in "LR"],
    *[(f"{s}Elbow", f"{s}Wrist", 0.068, "skin") for s in "LR"],
    *[(f"{s}Wrist", f"{s}Palm", 0.075, "skin") for s in "LR"],
]
_FINGERS = [(f"{s}Palm", f"{s}Palm", 0.075, "skin") for s in "LR"]  # In front of a held ball.


@dataclass(frozen=True)
class Scene:
    """The room, the clothes and the camera."""

    size: tuple[int, int] = (848, 480)
    view: tuple[float, float] = (-0.1, 2.2)
    """The heights, in metres, at the picture's bottom and top."""
    balls: tuple[Colour, ...] = ((40, 150, 240),)
    shirt: Colour = (120, 80, 50)
    skin: Colour = (130, 160, 205)
    wall: Colour = (200, 205, 208)
    glow: bool = False
    """Lit balls in a dark room."""
    busy: bool = False
    shadows: bool = False
    bystander: bool = False
    exposure: float = 1 / 120
    shake: float = 0.0
    """The SD of a hand-held camera's wander, as a share of the picture's height."""
    lost_frames: float = 0.0
    """The share of frames left out, which makes the rate uneven."""

    @classmethod
    def random(cls, seed: int) -> "Scene":
        """Any room, framing and balls that a user might bring."""
        rng = np.random.default_rng(seed)
        glow = rng.random() < 0.2

        def colour(saturation: tuple[int, int], value: tuple[int, int]) -> Colour:
            hsv = np.array([[[rng.integers(180), rng.integers(*saturation), rng.integers(*value)]]], np.uint8)
            return tuple(cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)[0, 0].tolist())

        return cls(
            size=(360, 640) if rng.random() < 0.3 else (848, 480),
            view=(rng.choice([-0.1, 0.45, 0.7]), rng.uniform(1.95, 2.4)),
            balls=tuple(colour((120, 256), (150, 256)) for _ in range(rng.choice([1, 3]))),
            shirt=colour((0, 200), (30, 230)),
            skin=tuple((np.array(cls.skin) * rng.uniform(0.45, 1.15)).astype(int).tolist()),
            wall=colour((0, 50), (140, 235)),
            glow=glow,
            busy=rng.random() < 0.5,
            shadows=not glow and rng.random() < 0.5,
            bystander=rng.random() < 0.3,
            exposure=1 / rng.choice([60, 120, 250]),
            shake=0.006 * (rng.random() < 0.25),
            lost_frames=0.1 * (rng.random() < 0.25),
        )

    def project(self, points: np.ndarray) -> np.ndarray:
        """Pixels (..., 3) for places (..., 3): x, y down, and the pixels to a metre at that depth."""
        depth = np.where(points[..., 1] < DISTANCE - NEAREST, DISTANCE - points[..., 1], np.nan)
        scale = self.size[1] / np.ptp(self.view) * (DISTANCE - REACH) / depth
        x = self.size[0] / 2 - scale * points[..., 0]
        y = self.size[1] / 2 - scale * (points[..., 2] - np.mean(self.view))
        return np.stack([x, y, scale], axis=-1)


def render(
    path: Path,
    time: np.ndarray,
    balls: np.ndarray,
    body: Mapping[str, np.ndarray] | None = None,
    *,
    scene: Scene | None = None,
    rate: float = 60.0,
    seed: int = 0,
) -> None:
    """Write H.264 video of `balls` (time, ball, 3) and, if given, the linked body's points (time, 3).

    The first frame shows `time[0]`. A ball is not drawn where its place is NaN.
    """
    frames = film(time, balls, body, scene=scene or Scene(), rate=rate, seed=seed)
    video.write_video(path, frames, rate=rate)


def film(
    time: np.ndarray,
    balls: np.ndarray,
    body: Mapping[str, np.ndarray] | None,
    *,
    scene: Scene,
    rate: float,
    seed: int,
) -> Iterator[tuple[float, np.ndarray]]:
    """The frames of `render`, each with its time."""
    rng = np.random.default_rng(seed)
    room = _room(scene, rng)
    grain = [rng.integers(0, 5, room.shape, np.uint8) for _ in range(5)]
    moments = np.arange(time[0], time[-1], 1 / rate)
    wander = scene.shake * scene.size[1] * smooth_noise(rng, (2, len(moments)), width=0.25 * rate).T
    figure = _figure(body) if body else {}
    ball_at = make_interp_spline(time, balls, k=1, check_finite=False)
    for index, moment in enumerate(moments):
        if index and rng.random() < scene.lost_frames:
            continue
        sample = min(np.searchsorted(time, moment - 1e-9), len(time) - 1)
        person = {name: path[sample] for name, path in figure.items()}
        streaks = ball_at(moment + scene.exposure * np.linspace(-0.5, 0.5, 5)).swapaxes(0, 1)
        image = room.copy()
        if scene.bystander and figure:
            walk = np.array([1.25 + 0.3 * np.sin(moment), -0.5, 0.015 * np.sin(11 * moment)])
            _draw_limbs(image, {name: path[0] + walk for name, path in figure.items()}, _TRUNK, scene)
        _draw_juggler(image, person, streaks, scene)
        if scene.shake:
            move = np.column_stack([np.eye(2), wander[index]])
            image = cv2.warpAffine(image, move, scene.size, borderMode=cv2.BORDER_REFLECT)
        yield moment - time[0], cv2.add(image, grain[rng.integers(len(grain))])


def _room(scene: Scene, rng: np.random.Generator) -> np.ndarray:
    width, height = scene.size
    room = np.full((height, width, 3), scene.wall, np.uint8)
    skirting = round(scene.project(np.array([0, WALL, 0]))[1])
    room[skirting:] = (95, 115, 135)
    for _ in range(70 if scene.busy else 0):
        corner, extent = rng.integers((width, height)), rng.integers(4, height // 6, 2)
        if rng.random() < 0.2:  # Round things in the balls' own colour.
            cv2.circle(room, corner.tolist(), int(extent[0] // 5), scene.balls[0], -1, cv2.LINE_AA)
        else:
            cv2.rectangle(
                room, corner.tolist(), (corner + extent).tolist(), rng.integers(30, 230, 3).tolist(), -1
            )
    return cv2.GaussianBlur(room // 10 if scene.glow else room, (3, 3), 0)


def _figure(body: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The body's points, and those between them that the drawing needs."""
    neck, crown, nose = body["Neck"], body["Head"], body["Nose"]
    up = crown - neck
    face = {
        "Scalp": neck + 0.72 * up,
        "Brow": neck + 0.62 * up,
        "Chin": neck + 0.48 * up,
        "Mouth": nose - 0.15 * up,
    }
    palms = {f"{side}Palm": body[f"{side}Hand"] - (0, 0, 0.035) for side in "LR"}
    points = {**body, **face, **palms, "Chest": neck - 0.3 * up}
    return dict(zip(points, np.broadcast_arrays(*points.values()), strict=True))


def _draw_juggler(
    image: np.ndarray, person: dict[str, np.ndarray], streaks: np.ndarray, scene: Scene
) -> None:
    if scene.shadows:
        shade = np.zeros_like(image)
        for start, end, thickness, _ in _TRUNK if person else []:
            _line(
                shade, scene.project(_on_wall(np.array([person[start], person[end]]))), thickness, (70,) * 3
            )
        for streak in streaks:
            _line(shade, scene.project(_on_wall(streak[[0, -1]])), 2 * RADIUS, (70,) * 3)
        cv2.subtract(image, cv2.multiply(image, cv2.blur(shade, (5, 5)), scale=1 / 255), image)
    if person:
        _draw_limbs(image, person, _TRUNK, scene)
    for ball, streak in enumerate(streaks):
        _draw_ball(image, scene.project(streak), scene.balls[ball % len(scene.balls)])
    if person:
        _draw_limbs(image, person, _FINGERS, scene)


def _on_wall(points: np.ndarray) -> np.ndarray:
    return points + (WALL - points[..., 1:2]) / LIGHT[1] * LIGHT


def _draw_limbs(image: np.ndarray, person: dict[str, np.ndarray], limbs: list[tuple], scene: Scene) -> None:
    colours = {"skin": scene.skin, "shirt": scene.shirt, "trousers": (70, 55, 50), "hair": (25, 30, 40)}
    ends = scene.project(np.array([(person[start], person[end]) for start, end, _, _ in limbs]))
    for pair, (_, _, thickness, cover) in zip(ends, limbs, strict=True):
        _line(image, pair, thickness, tuple(part // (10 if scene.glow else 1) for part in colours[cover]))


def _line(image: np.ndarray, ends: np.ndarray, thickness: float, colour: tuple) -> None:
    if np.isfinite(ends).all():
        start, end = np.round(ends[:, :2] * 2**_FINE).astype(int).tolist()
        cv2.line(image, start, end, colour, max(1, round(thickness * ends[0, 2])), cv2.LINE_AA, _FINE)


def _draw_ball(image: np.ndarray, streak: np.ndarray, colour: Colour) -> None:
    """Blend in the share of the exposure for which the ball covers each pixel."""
    if not np.isfinite(streak).all():
        return
    radius = RADIUS * streak[0, 2]
    left, top = np.clip(streak[:, :2].min(axis=0) - radius - 1, 0, None).astype(int)
    right, bottom = np.clip(streak[:, :2].max(axis=0) + radius + 2, 0, None).astype(int)
    patch = image[top:bottom, left:right]
    y, x = np.ogrid[top : top + patch.shape[0], left : left + patch.shape[1]]
    distance = np.hypot(x[..., None] - streak[:, 0], y[..., None] - streak[:, 1])
    cover = np.clip(radius + 0.5 - distance, 0, 1).mean(axis=-1, keepdims=True)
    lit = np.clip(0.9 - 0.12 * (y[..., None] - streak[2, 1]) / radius, 0.7, 1)
    patch[:] = patch * (1 - cover) + cover * lit * np.array(colour)
