"""A progress bar that appears only when work turns out to be long."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    """Yield `items`, showing a bar on standard error after two seconds. Reports leave it out."""
    interval = 0.2 if sys.stderr.isatty() else 2.0
    return tqdm(items, desc=label, total=total, delay=2, mininterval=interval, leave=False, ncols=80)
