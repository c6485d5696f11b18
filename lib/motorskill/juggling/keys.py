"""The columns that say whose day a row of a typed table is about."""

import re

from motorskill.io.cells import fold
from motorskill.io.table import Table

_DAY = re.compile(r"(?:day|d)?[ _-]*(\d{1,5})(?:[.,]0+)?")


def participants(table: Table) -> list[str]:
    names = table.labels("participant")
    for index, name in enumerate(names):
        if not name:
            table.complain(index, "participant is blank. Name them on every row.")
    return names


def days(table: Table) -> list[int]:
    """Days counted from the start of training, written as "5" or "Day 5"."""
    found = [_DAY.fullmatch(fold(cell)) for cell in table.text("day")]
    for index, (cell, match) in enumerate(zip(table.text("day"), found, strict=True)):
        if not match:
            table.complain(index, f'day is "{cell}". Write the number of the training day, such as 5.')
    return [int(match[1]) if match else -1 - index for index, match in enumerate(found)]


def groups(table: Table, names: list[str]) -> list[str]:
    """Each row's group, which need be given on only one of a participant's rows."""
    known: dict[str, str] = {}
    for index, group in enumerate(table.labels("group") if "group" in table else []):
        if group and known.setdefault(names[index], group) != group:
            table.complain(
                index, f'{names[index]} is in group "{group}" here and "{known[names[index]]}" above.'
            )
    return [known.get(name, "") for name in names]


def blocks(table: Table) -> list[str]:
    """Each row's block, or "". A spreadsheet's "1.0" and "01" are block "1"."""
    typed = table.labels("block") if "block" in table else [""] * len(table)
    return [re.sub(r"^0*(\d+)(?:[.,]0+)?$", r"\1", block) for block in typed]
