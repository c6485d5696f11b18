"""Relevance drawn on the body, as in a stroboscopic photograph."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from motorskill.relevance.design import Design
from motorskill.relevance.plots import figurine, layout
from motorskill.relevance.plots.features import relevance_scale
from motorskill.relevance.text import phrases
from motorskill.relevance.weights import Weights
from motorskill.report import theme
from motorskill.report.words import number

MAX_GHOSTS = 12
MAX_LABELS = 4
ARROW = 0.2  # Of the picture's size.


@theme.themed
def body(weights: Weights) -> Figure:
    """A typical trial's pose at every bin, each marker dotted by its relevance where the bin predicts."""
    group, design = weights.group, weights.group.design
    trial = _typical_trial(design)
    names, axis_names = trial["marker"].values.tolist(), trial["axis"].values.tolist()
    unit = design.data.position.attrs["units"]
    projection = figurine.view(
        figurine.upward(design.data.up, axis_names, trial.values, pixels=unit == "px"), trial.values
    )
    paths = trial.values @ projection
    paths -= (paths.min(axis=(0, 1)) + paths.max(axis=(0, 1))) / 2
    poses = paths[[frames.stop - 1 for frames in design.frames]]
    bones = np.array(figurine.bones(names, trial.values), dtype=int).reshape(-1, 2)
    width, height = np.ptp(paths, axis=(0, 1))
    size = max(width, height) or 1.0

    relevance, scale = weights.by_marker().reindex(marker=names, fill_value=0), relevance_scale(weights)
    reach = np.maximum([width / 2, height / 2], 0.2 * size) + size * np.array([0.3, 0.16])
    panel_width = 7.6 / min(len(design.outcomes), 3)
    figure, panels = layout.panels(group, height=0.5 + min(4.1, panel_width * reach[1] / reach[0]))
    for outcome, axes in panels.items():
        verdict = group.verdicts[outcome]
        best = verdict.best - 1 if verdict.bins else -1
        axes.set(xlim=(-reach[0], reach[0]), ylim=(-reach[1], reach[1]))
        axes.set_aspect("equal", adjustable="box", anchor="N")
        axes.set_axis_off()
        _draw_movement(axes, paths, poses, bones, best)
        _draw_compass(axes, projection, axis_names, corner=0.13 * size - reach, size=size, unit=unit)
        if verdict.bins:
            axes.set_title(f"{layout.title(group, outcome)}, {phrases.span(design, verdict.best)}")
            values = relevance.sel(outcome=outcome).T.values
            lit = np.array(verdict.bins) - 1
            _draw_relevance(axes, poses[lit].reshape(-1, 2), values[lit].ravel(), scale)
            top = weights.at_best(outcome, markers_only=True).isel(feature=0)
            direction = np.sign(top["link"].item()) * projection[axis_names.index(top["axis"].item())]
            _draw_arrow(
                axes,
                poses[best, names.index(top["marker"].item())],
                ARROW * size * direction / np.hypot(*direction),
            )
            _draw_labels(
                axes, poses[best], names, values[best], right=width / 2 + 0.1 * size, gap=0.075 * size
            )
    if any(verdict.bins for verdict in group.verdicts.values()):
        layout.colour_bar(figure, ScalarMappable(scale, layout.HEAT), panels, "Relevance")
    return figure


def _typical_trial(design: Design) -> xr.DataArray:
    """(time, marker, axis): in the first session, the trial that is closest to the others."""
    trials = design.data.body.isel(trial=design.sessions[0].rows)
    return trials.isel(
        trial=int(np.abs(trials.values - np.median(trials.values, axis=0)).sum(axis=(1, 2, 3)).argmin())
    )


def _draw_movement(axes: Axes, paths: np.ndarray, poses: np.ndarray, bones: np.ndarray, best: int) -> None:
    """The markers' paths, a pale stick figure at each bin, and a dark one at the best."""
    axes.add_collection(LineCollection(list(paths.swapaxes(0, 1)), color=layout.PALE, lw=0.7, zorder=1))
    ghosts = poses[:: -(-len(poses) // MAX_GHOSTS)]
    opacity = np.repeat(np.linspace(0.1, 0.4, len(ghosts)), len(bones))
    if len(bones):
        faint = LineCollection(
            list(ghosts[:, bones].reshape(-1, 2, 2)), color=theme.GREY, alpha=opacity, lw=1.2
        )
        axes.add_collection(faint)
        axes.add_collection(
            LineCollection(list(poses[best, bones]), color=theme.INK, lw=2.2, capstyle="round", zorder=3)
        )
    axes.scatter(*ghosts.reshape(-1, 2).T, s=5, color=layout.PALE, lw=0, zorder=2)
    axes.scatter(*poses[best].T, s=18, color=theme.INK, lw=0, zorder=3)


def _draw_relevance(axes: Axes, points: np.ndarray, values: np.ndarray, scale: Normalize) -> None:
    order = np.argsort(values)  # The most relevant lie on top.
    sizes = 8 + 210 * scale(values[order]) ** 2
    axes.scatter(
        *points[order].T, s=sizes, c=values[order], cmap=layout.HEAT, norm=scale, ec="white", lw=0.6, zorder=4
    )


def _draw_arrow(axes: Axes, start: np.ndarray, step: np.ndarray) -> None:
    style = {"arrowstyle": "-|>", "color": layout.BLUE, "lw": 2.2, "mutation_scale": 15, "shrinkA": 7}
    axes.annotate("", tuple(start + step), tuple(start), arrowprops=style, zorder=6, annotation_clip=False)


def _draw_labels(
    axes: Axes, pose: np.ndarray, names: list[str], values: np.ndarray, *, right: float, gap: float
) -> None:
    """Name the most relevant markers in a column at the side, at least `gap` apart."""
    chosen = np.argsort(-values)[:MAX_LABELS]
    chosen = chosen[values[chosen] >= values.max() / 2]
    level = np.inf
    for marker in sorted(chosen, key=lambda marker: -pose[marker, 1]):
        level = min(pose[marker, 1] - gap, level - gap)
        axes.annotate(
            layout.short(names[marker], 16),
            pose[marker],
            (right, level),
            va="center",
            fontweight="bold" if marker == chosen[0] else "normal",
            arrowprops={"arrowstyle": "-", "color": theme.GREY, "lw": 0.6, "relpos": (0, 0.5), "shrinkB": 4},
            zorder=3.5,
        )


def _draw_compass(
    axes: Axes, projection: np.ndarray, names: list[str], *, corner: np.ndarray, size: float, unit: str
) -> None:
    """The lab's axes, each of a round length that serves as the scale."""
    length = float(f"{0.1 * size:.0e}")
    axes.add_collection(
        LineCollection([[corner, corner + length * step] for step in projection], color=theme.GREY, lw=1)
    )
    for name, step in zip(names, projection, strict=True):
        place = corner + step * (length + 0.03 * size / (np.hypot(*step) or 1))
        axes.text(*place, name, color=theme.GREY, ha="center", va="center", fontsize=8)
    axes.text(corner[0], corner[1] - 0.11 * size, f"{number(length)} {unit}", color=theme.GREY, fontsize=8)
