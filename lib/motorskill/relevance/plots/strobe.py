"""Relevance drawn on the body, as in a stroboscopic photograph."""

import math
import textwrap
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from motorskill.errors import InputError
from motorskill.recordings.trials import MARKERS
from motorskill.relevance.design import Design
from motorskill.relevance.plots import figurine, layout
from motorskill.relevance.plots.features import full_scale
from motorskill.relevance.text import phrases
from motorskill.relevance.weights import Weights
from motorskill.report import theme
from motorskill.report.words import number

MAX_GHOSTS = 12
MAX_LABELS = 4
ROOMY = 12  # With more markers than this, their dots shrink.
FLESH = "#DDE5EC"
# Lengths on the page, as shares of the scene's longer side.
ARROW, HEAD, LABEL_GAP = 0.17, 0.07, 0.08
MARGINS = np.array([[-0.16, -0.15], [0.27, 0.15]])  # Left and bottom; right and top.


@dataclass(frozen=True)
class Scene:
    """One trial on the page, centred, with its longer side 1. Sketched points follow the markers."""

    names: list[str]
    paths: np.ndarray  # (time, points, 2)
    poses: np.ndarray  # (bins, points, 2)
    bones: np.ndarray  # (bones, 2)
    head: list[int]  # the points on it
    directions: dict[str, np.ndarray]  # each of the lab's axes on the page
    size: float  # the longer side, in `unit`
    unit: str


@theme.themed
def body(weights: Weights) -> Figure:
    """For each predicted outcome, a typical trial's pose at every bin, with each marker's relevance."""
    if not weights.group.design.data.body.size:
        raise InputError(weights.group.design.settings.source, "markers: there is none to draw. Name some.")
    group, scene = weights.group, _scene(weights.group.design)
    scale = Normalize(0, full_scale(weights))
    predicted = [name for name, verdict in group.verdicts.items() if verdict.bins]
    shown = predicted or group.design.outcomes[:1]
    low, high = np.outer([-1, 1], np.maximum(scene.paths.max(axis=(0, 1)), 0.2)) + MARGINS
    width = 7.6 / layout.abreast(len(shown))
    height = min(4.0, width * (high[1] - low[1]) / (high[0] - low[0]))
    figure, panels = layout.panels(group, height=0.45 + height, outcomes=shown)
    for outcome, axes in panels.items():
        axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        axes.set_aspect("equal", anchor="N")
        axes.set_axis_off()
        _draw_movement(axes, scene, group.verdicts[outcome].best - 1 if predicted else -1)
        _draw_compass(axes, scene, corner=low + 0.09)
        if predicted:
            _draw_relevance(axes, scene, weights, outcome, scale)
            _explain(axes, scene, weights, outcome, characters=int(12 * min(width, 4)))
        else:
            axes.set_title("Nothing is predicted")
    if predicted:
        layout.colour_bar(figure, ScalarMappable(scale, layout.HEAT), panels, "Relevance")
    return figure


def _typical_trial(design: Design) -> xr.DataArray:
    """(time, marker, axis): the first session's most ordinary trial, seen from the origin marker if any."""
    trials = design.data.body.isel(trial=design.sessions[0].rows)
    motion = design.data.motion
    for origin in set(trials["marker"].values) - set(
        motion["marker"].values[motion["quantity"].isin(MARKERS)]
    ):
        trials = trials - trials.sel(marker=origin, drop=True)
    oddness = np.abs(trials.values - np.median(trials.values, axis=0)).sum(axis=(1, 2, 3))
    return trials.isel(trial=int(oddness.argmin()))


def _scene(design: Design) -> Scene:
    trial, unit = _typical_trial(design), design.data.body.attrs["units"]
    names, axis_names = trial["marker"].values.tolist(), trial["axis"].values.tolist()
    up = figurine.upward(design.data.up, axis_names, trial.values, pixels=unit == "px")
    sketched = figurine.sketch(names, trial.values, up)
    points = np.stack([*trial.values.swapaxes(0, 1), *sketched.values()], axis=1)
    projection = figurine.view(up, points)
    paths = points @ projection
    size = np.ptp(paths, axis=(0, 1)).max() or 1.0
    paths = (paths - (paths.min(axis=(0, 1)) + paths.max(axis=(0, 1))) / 2) / size
    parts = [figurine.part(name) for name in [*names, *sketched]]
    return Scene(
        names=names,
        paths=paths,
        poses=paths[[frames.stop - 1 for frames in design.frames]],
        bones=figurine.bones([*names, *sketched], points),
        head=[place for place, part in enumerate(parts) if part == "head" and "shoulder" in parts],
        directions=dict(zip(axis_names, projection, strict=True)),
        size=size,
        unit=unit,
    )


def _draw_movement(axes: Axes, scene: Scene, best: int) -> None:
    """The markers' paths, a faint stick figure at each bin, and a solid one at the bin `best`."""
    markers, pose = slice(len(scene.names)), scene.poses[best]
    ghosts = scene.poses[:: math.ceil(len(scene.poses) / MAX_GHOSTS)]
    axes.add_collection(
        LineCollection(list(scene.paths[:, markers].swapaxes(0, 1)), color=layout.PALE, lw=0.6, zorder=1)
    )
    if len(scene.bones):
        measured = scene.bones[scene.bones.max(axis=1) < len(scene.names)]
        fading = np.repeat(np.linspace(0.15, 0.5, len(ghosts)), len(measured))
        styles: list[tuple[np.ndarray, dict[str, Any]]] = [
            (
                ghosts[:, measured].reshape(-1, 2, 2),
                {"color": [(theme.GREY, share) for share in fading], "lw": 1},
            ),
            (pose[scene.bones], {"color": FLESH, "lw": 12 if len(scene.names) < 30 else 7}),
            (pose[measured], {"color": theme.INK, "lw": 1.6}),
        ]
        for lines, style in styles:
            axes.add_collection(LineCollection(list(lines), capstyle="round", zorder=2, **style))
    if scene.head:
        axes.add_patch(Circle(pose[scene.head].mean(axis=0), HEAD, color=FLESH, lw=0, zorder=1.5))
    axes.plot(*ghosts[:, markers].reshape(-1, 2).T, "o", ms=2, mew=0, color=theme.GREY, alpha=0.5, zorder=1.8)
    axes.plot(*pose[markers].T, "o", ms=4, mew=0, color=theme.INK, zorder=3)


def _draw_relevance(axes: Axes, scene: Scene, weights: Weights, outcome: str, scale: Normalize) -> None:
    """A dot on each marker in each bin that predicts; those of the best bin are larger and lie on top."""
    verdict = weights.group.verdicts[outcome]
    relevance = weights.by_marker().sel(outcome=outcome).reindex(marker=scene.names, fill_value=0)
    others = [bin for bin in verdict.bins if bin != verdict.best]
    for bins, area, edge in [(others, 70, "white"), ([verdict.best], 230, theme.INK)]:
        values = relevance.sel(bin=np.array(bins, dtype=int)).T.values.ravel()
        points = scene.poses[np.array(bins, dtype=int) - 1, : len(scene.names)].reshape(-1, 2)
        order = np.argsort(values)
        (x, y), values = points[order].T, values[order]
        sizes = area * min(1, ROOMY / len(scene.names)) ** 0.6 * (0.1 + np.asarray(scale(values)) ** 2)
        axes.scatter(x, y, s=sizes, c=values, cmap=layout.HEAT, norm=scale, ec=edge, lw=0.5, zorder=4)


def _explain(axes: Axes, scene: Scene, weights: Weights, outcome: str, *, characters: int) -> None:
    """The leading marker's arrow, the same in words, and the names of the most relevant markers."""
    design, best = weights.group.design, weights.group.verdicts[outcome].best
    top, pose = weights.at_best(outcome, markers_only=True).isel(feature=0), scene.poses[best - 1]
    start = pose[scene.names.index(top["marker"].item())]
    step = np.sign(top["link"].item()) * scene.directions[top["axis"].item()]
    style = {"arrowstyle": "-|>", "color": layout.BLUE, "lw": 2.2, "mutation_scale": 15, "shrinkA": 8}
    end = start + ARROW * step / np.hypot(*step)
    axes.annotate("", tuple(end), tuple(start), arrowprops=style, zorder=6, annotation_clip=False)

    lines = textwrap.wrap(
        f"{phrases.effect(design, outcome)} when {phrases.action(design, top)}", characters, max_lines=3
    )
    axes.set_title(
        f"{layout.title(weights.group, outcome)}, {phrases.span(design, best)}", pad=6 + 12 * len(lines)
    )
    axes.text(0, 1.01, "\n".join(lines), transform=axes.transAxes, va="bottom", color=layout.BLUE)

    values = (
        weights.by_marker().sel(outcome=outcome, bin=best).reindex(marker=scene.names, fill_value=0).values
    )
    chosen = [marker for marker in np.argsort(-values)[:MAX_LABELS] if values[marker] >= values.max() / 2]
    away = -1 if step[1] >= 0 else 1  # The names stack up or down, whichever keeps them clear of the arrow.
    level, column = -np.inf, pose[:, 0].max() + 0.09
    for marker in sorted(chosen, key=lambda marker: away * pose[marker, 1]):
        level = max(away * pose[marker, 1], level) + LABEL_GAP
        axes.annotate(
            layout.short(scene.names[marker], 16),
            pose[marker],
            (column, away * level),
            va="center",
            fontweight="bold" if marker == chosen[0] else "normal",
            arrowprops={"arrowstyle": "-", "color": theme.GREY, "lw": 0.6, "relpos": (0, 0.5)},
            zorder=3.5,
        )


def _draw_compass(axes: Axes, scene: Scene, *, corner: np.ndarray) -> None:
    """The lab's axes, each of a round length that serves as the scale."""
    length = min(
        (m * 10.0**e for m in (1, 2, 5) for e in range(-4, 5)), key=lambda x: abs(x / scene.size - 0.1)
    )
    tips = {name: corner + length / scene.size * step for name, step in scene.directions.items()}
    axes.add_collection(
        LineCollection([[corner, tip] for tip in tips.values()], color=theme.GREY, lw=1, clip_on=False)
    )
    vertical = max(scene.directions, key=lambda name: scene.directions[name][1] ** 2)
    for name, step in scene.directions.items():
        x, y = tips[name] + 0.03 * step / np.hypot(*step)
        label = f"{name} ({number(length)} {scene.unit})" if name == vertical else name
        axes.text(x, y, label, color=theme.GREY, ha="center", va="center", fontsize=8)
