"""A slider that also works in an exported page, and the check of an exercise."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import numpy as np
from IPython.display import HTML
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from motorskill.report import blocks, theme

_SHOW_FRAME = "this.closest('div').querySelectorAll('figure').forEach((f, i) => f.hidden = i != this.value)"


def slider(draw: Callable[[Any], Figure], label: str, values: Sequence[Any]) -> HTML:
    """Draw a figure for each of `values`, and show one at a time under a slider.

    All are drawn at once, so the slider needs no running kernel.
    """
    frames = []
    for place, value in enumerate(values):
        caption = f"{label}: {value:g}"
        picture = blocks.image(theme.svg(theme.themed(draw)(value)), caption)
        legend = f"<figcaption><b>{escape(caption)}</b></figcaption>"
        frames.append(f"<figure{' hidden' if place else ''}>{legend}{picture}</figure>")
    control = (
        f'<input type="range" min="0" max="{len(values) - 1}" value="0" style="width: 50%" '
        f'aria-label="{escape(label)}" oninput="{_SHOW_FRAME}">'
    )
    return HTML(blocks.block("slider", control + "".join(frames)))


def check(answer: ArrayLike | None, expected: ArrayLike, *, within: float, hint: str) -> None:
    """Say whether an exercise's answer is right. It never raises, so the lesson runs on."""
    if answer is None:
        print("Not answered yet.")
        return
    try:
        right = np.shape(answer) == np.shape(expected) and np.allclose(answer, expected, rtol=0, atol=within)
    except (TypeError, ValueError):
        right = False
    print("Right." if right else f"Not yet. {hint}")
