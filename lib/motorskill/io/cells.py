"""What one typed cell means: its text, or its number in any common spelling."""

import math
import re
import unicodedata
from collections.abc import Iterable

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "."})
_PRINTED_NAN = re.compile(r"-?(nan(\(ind\))?|1[.,]#(qnan|ind)0*)")  # As C programs write it.
_PLAIN = re.compile(r"[+-]?(?:\d+([.,])?\d*|([.,])\d+)(?:e[+-]?\d+)?", re.ASCII)
# One mark before exactly three digits may be a decimal mark or may set off thousands.
_TWO_READINGS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}", re.ASCII)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,' ’])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d+)?", re.ASCII)
_WITH_UNIT = re.compile(r"(.*[^ ]) ?[(\[]([^()\[\]]+)[)\]]")


def clean(text: str) -> str:
    """Text without stray spaces, and with accents stored one way on every system."""
    return unicodedata.normalize("NFC", text.replace("\0", "").replace("\u200b", "")).strip()


def fold(text: str) -> str:
    """The form in which two names are compared: letter case, width and runs of spaces do not count."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def squeeze(text: str) -> str:
    """A looser form than `fold`, in which "Force Z", "force_z" and "ForceZ" are one name."""
    return fold(text).replace(" ", "").replace("_", "")


def split_unit(title: str) -> tuple[str, str]:
    """A column's name and unit, from a title such as "time (s)" or "Wrist_x [mm]"."""
    match = _WITH_UNIT.fullmatch(title)
    return (match[1], match[2]) if match and not match[2].isdigit() else (title, "")


def decimal_marks(cells: Iterable[str]) -> frozenset[str]:
    """Which of "." and "," these cells prove to be a decimal mark, as "0,5" does and "1,234" does not."""
    marks: set[str | None] = set()
    for text in map(_spelling, set(cells)):
        if not _TWO_READINGS.fullmatch(text) and (match := _PLAIN.fullmatch(text)):
            marks.add(match[1] or match[2])
        elif match := _GROUPED.fullmatch(text):
            marks.add(match[2])
    return frozenset(filter(None, marks))


def to_number(cell: str, marks: frozenset[str] = frozenset()) -> float:
    """The number in a cell, or NaN for a blank or "NA".

    `marks` are the `decimal_marks` of the cells around it. A ValueError's text finishes the
    sentence 'x is "1,234", which ...'.
    """
    if is_missing(cell):
        return math.nan
    text = _spelling(cell)
    if match := _TWO_READINGS.fullmatch(text):
        commas_are_decimal = marks == {","}
        if (match[1] == ",") != commas_are_decimal:
            whole, part = text.split(match[1])
            decimal = f"{whole}{',' if commas_are_decimal else '.'}{part}"
            raise ValueError(f"can be read in two ways. Write {whole}{part} or {decimal}")
    elif match := _GROUPED.fullmatch(text):
        text = text.replace(match[1], "")
    if not _PLAIN.fullmatch(text) or math.isinf(number := float(text.replace(",", "."))):
        raise ValueError("is not a number")
    return number


def is_number(cell: str) -> bool:
    """Whether a cell is written as a number, in whichever way it is to be read."""
    text = _spelling(cell)
    return bool(_PLAIN.fullmatch(text) or _GROUPED.fullmatch(text))


def is_missing(cell: str) -> bool:
    """Whether a cell, in a column of numbers, says that there is none."""
    text = _spelling(cell)
    return text in MISSING or bool(_PRINTED_NAN.fullmatch(text))


def _spelling(cell: str) -> str:
    return fold(cell).replace("−", "-")
