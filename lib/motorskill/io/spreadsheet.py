"""CSV for spreadsheets, in which users' text stays text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# What a spreadsheet would run as a formula: text that starts with = + - or @ and is not a number.
_FORMULA = r"(?![-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?$)\s*[=+\-@]"
_GUARDED = re.compile(f"^(?={_FORMULA})")
_GUARD = re.compile(f"^'(?={_FORMULA})")


def guard(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run."""
    return _GUARDED.sub("'", value) if isinstance(value, str) else value


def unguard(text: str) -> str:
    """The text that `guard` was given."""
    return _GUARD.sub("", text)


def csv_text(table: pd.DataFrame) -> str:
    """A table as CSV, without its index."""
    safe = table.rename(columns=guard)
    for place, (_, column) in enumerate(table.items()):
        if column.dtype.kind == "O":
            safe.isetitem(place, column.astype("category").map(guard, na_action="ignore"))
    text = safe.to_csv(index=False, lineterminator="\n")
    # Excel shows other scripts correctly only after a byte order mark.
    return text if text.isascii() else "\ufeff" + text
