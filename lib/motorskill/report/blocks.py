"""The pieces of HTML that a report is made of. Whatever text goes in is escaped."""

from __future__ import annotations

import base64
from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

from motorskill.errors import count
from motorskill.report import words

if TYPE_CHECKING:
    import pandas as pd

FOLD_ROWS = 16  # A longer table opens on a click.
MAX_ROWS = 5000  # More would slow the page, and nobody reads them there.


def block(kind: str, content: str) -> str:
    """Wrap HTML. The two further classes keep JupyterLab from typesetting dollar signs in it."""
    return f'<div class="{kind} tex2jax_ignore mathjax_ignore">{content}</div>'


def paragraphs(texts: Iterable[str]) -> str:
    return "".join(f"<p>{escape(text)}</p>" for text in texts if text)


def image(svg: str, description: str) -> str:
    data = base64.b64encode(svg.encode()).decode()
    return f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{data}">'


def figure(svg: str, number: int, caption: str) -> str:
    legend = f"<figcaption><b>Figure {number}.</b> {escape(caption)}</figcaption>"
    return block("figure", f"<figure>{image(svg, f'Figure {number}')}{legend}</figure>")


def folded(summary: str, content: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{content}</details>"


def table(frame: pd.DataFrame, caption: str, *, fold: bool = False) -> str:
    """A table under its caption. An index is shown only if it has a name."""
    if any(frame.index.names):
        frame = frame.reset_index()
    shown = frame.head(MAX_ROWS)
    starts = ['<td class="number">' if kind.kind in "iuf" else "<td>" for kind in shown.dtypes]
    names = zip(starts, shown.columns, strict=True)
    head = "".join(f"{start.replace('td', 'th')}{escape(str(name))}</th>" for start, name in names)
    columns = [
        [f"{start}{escape(text)}</td>" for text in _texts(column)]
        for start, (_, column) in zip(starts, shown.items(), strict=True)
    ]
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in zip(*columns, strict=True))
    grid = f'<div class="scroll"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'
    if fold or len(frame) > FOLD_ROWS:
        rows = count(len(frame), "row")
        grid = folded(f"Show {rows}" if len(shown) == len(frame) else f"Show {MAX_ROWS:,} of {rows}", grid)
    return block("table", f'<p class="caption">{escape(caption)}</p>{grid if len(frame) else ""}')


def _texts(column: pd.Series) -> list[str]:
    """A column's cells. Fractions share one number of decimals, so that their points line up."""
    if column.dtype.kind == "b":
        column = column.map({True: "yes", False: "no"})
    elif column.dtype.kind == "f":
        largest = column.abs().max()
        whole = bool((column.dropna() % 1 == 0).all())
        decimals = 0 if whole else 1 if largest >= 100 else 2 if largest >= 10 else 3
        tiny = 0 < largest < 0.01
        column = column.map(
            lambda x: words.number(x) if tiny else words.fixed(x, decimals), na_action="ignore"
        )
    missing = column.isna()
    return [words.MISSING if gap else str(value) for value, gap in zip(column, missing, strict=True)]
