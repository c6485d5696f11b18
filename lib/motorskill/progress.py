"""A progress bar that appears only when work turns out to be long."""

import sys
from collections.abc import Iterable
from typing import Any, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def bar(label: str, total: int | None = None, **options: Any) -> tqdm:
    """A bar that shows on standard error after two seconds, and is gone once closed."""
    interval = 0.2 if sys.stderr.isatty() else 2.0  # A log file needs fewer lines than a screen.
    return tqdm(desc=label, total=total, delay=2, mininterval=interval, miniters=0, leave=False, **options)


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    """Yield `items` under a bar. Reports leave the bar out."""
    return bar(label, total, iterable=items)
