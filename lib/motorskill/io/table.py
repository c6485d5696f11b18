"""The one reader for tables that people type: CSV, TSV and workbooks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from motorskill.errors import InputError, count, did_you_mean
from motorskill.io import cells
from motorskill.io.files import locate, reading
from motorskill.io.grid import find_header, read_grid
from motorskill.io.spreadsheet import unguard

YES = frozenset({"1", "1.0", "yes", "y", "true", "t", "x", "✓", "✔", "はい"})
NO = frozenset({"0", "0.0", "no", "n", "false", "f", "いいえ"}) | cells.MISSING
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average|sd|合計|平均):?")
_UNIT = re.compile(r"[(\[].*[)\]]|-|%|°|[mck]?m|m?s|sec|m/s|in|deg|rad|n|kg|hz|px|units?")


@dataclass(frozen=True)
class Table:
    """Cells as text, by column. A column is found in any letter case, and "x" finds "X (cm)".

    Asking for a column never raises: what is wrong gathers in `problems`, so that `check` can
    report everything at once.
    """

    path: Path
    columns: tuple[str, ...]
    cells: tuple[tuple[str, ...], ...]  # By column, then row.
    rows: tuple[int, ...]  # The number that a spreadsheet shows beside each row.
    notes: tuple[str, ...] = ()  # Rows that were skipped, and why.
    stored_marks: frozenset[str] = frozenset()
    problems: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.rows)

    def __contains__(self, column: str) -> bool:
        return bool(self._matches(column))

    def text(self, column: str) -> list[str]:
        """A column as typed, less stray spaces. "NA" and "007" stay as they are."""
        matches = self._matches(column)
        if len(matches) == 1:
            return list(self.cells[matches[0]])
        if matches:
            problem = f'{len(matches)} columns are named "{column}". Rename all but one.'
        else:
            problem = f'there is no column "{column}". {did_you_mean(column, self.columns)}'
        self.problems.append(f"{self.path.name}: {problem}")
        return [""] * len(self)

    def labels(self, column: str) -> list[str]:
        """A column of group names, in which "P01" and "p01" are both spelled as the first was."""
        first: dict[str, str] = {}
        return [first.setdefault(cells.fold(cell), cell) for cell in self.text(column)]

    def numbers(self, column: str) -> np.ndarray:
        """A column as floats. Blank and "NA" are NaN."""
        texts = self.text(column)
        marks = cells.decimal_marks(texts)
        values = np.full(len(self), np.nan)
        for index, cell in enumerate(texts):
            try:
                values[index] = cells.to_number(cell, marks or self._marks)
            except ValueError as error:
                self.complain(index, f'{column} is "{cell}", which {error}.')
        return values

    def flags(self, column: str) -> np.ndarray:
        """A column of yes and no as booleans. Blank is no."""
        texts = self.text(column)
        for index, cell in enumerate(texts):
            if cells.fold(cell) not in YES | NO:
                self.complain(index, f'{column} is "{cell}". Write yes or no, or leave it blank.')
        return np.array([cells.fold(cell) in YES for cell in texts], dtype=bool)

    def paths(self, column: str) -> list[Path | None]:
        """A column of files, relative to the table. Blank is None, and a file may not exist."""
        texts = self.text(column)
        found = locate(filter(None, texts), self.path.parent)
        return [found.get(cell) for cell in texts]

    def complain(self, index: int, problem: str) -> None:
        """Record a problem with the row at `index`, counted from 0."""
        self.problems.append(f"{self.path.name}, row {self.rows[index]}: {problem}")

    def check(self, source: str | Path | None = None) -> None:
        """Raise all recorded problems as one error about `source`, by default the table."""
        if self.problems:
            raise InputError(source or self.path, self.problems)

    def _matches(self, column: str) -> list[int]:
        loose = cells.squeeze(column)
        for form, wanted in ((str, column), (cells.squeeze, loose), (_without_unit, loose)):
            if found := [index for index, name in enumerate(self.columns) if form(name) == wanted]:
                return found
        return []

    @cached_property
    def _marks(self) -> frozenset[str]:
        return self.stored_marks | cells.decimal_marks(cell for column in self.cells for cell in column)


def read_table(
    path: str | Path, *, columns: Sequence[str] = (), optional: Sequence[str] = (), allow_empty: bool = False
) -> Table:
    """Read a table that must have `columns` and may have the `optional` ones.

    These names locate the header below any title, and the sheet in a workbook. Empty rows, a row
    of units and closing rows of totals are skipped.
    """
    path = Path(path)
    expected = {_without_unit(name) for name in (*columns, *optional)}

    def score(row: Sequence[str]) -> int:
        return len(expected.intersection(map(_without_unit, row)))

    with reading(path):
        grid = read_grid(path, score)
    top = find_header(grid.rows, score)
    if top is None:
        raise InputError(path, "It is empty. It needs a row of column names, and the data below that.")
    header = grid.rows[top]
    body = {number: row for number, row in enumerate(grid.rows, 1) if number > top + 1 and any(row)}
    notes = _drop_other_rows(body, header)
    named = [index for index, name in enumerate(header) if name]
    table = Table(
        path,
        columns=tuple(unguard(header[index]) for index in named),
        cells=tuple(
            tuple(unguard(row[index]) if index < len(row) else "" for row in body.values()) for index in named
        ),
        rows=tuple(body),
        notes=tuple(f"{path.name}, {note}" for note in notes),
        stored_marks=grid.marks,
    )
    for column in columns:
        table.text(column)
    if not body and not allow_empty:
        table.problems.append(f"{path.name}: there are no rows below the column names.")
    _check_widths(table, list(body.values()), len(header))
    table.check()
    return table


def _without_unit(title: str) -> str:
    return cells.squeeze(cells.split_unit(title)[0])


def _drop_other_rows(body: dict[int, list[str]], header: list[str]) -> list[str]:
    """Take out of `body` the rows that hold no data, and say which they were."""
    words = {number: [cells.fold(cell) for cell in row if cell] for number, row in body.items()}
    names = [cells.fold(cell) for cell in header if cell]
    skipped = {number: "repeats the header" for number in body if words[number] == names}
    skipped |= {number: "is a code fence" for number in body if words[number] == ["```"]}
    for number in list(body)[:1]:
        if len(body) > 1 and all(map(_UNIT.fullmatch, words[number])):
            skipped[number] = "holds units"
    for number in reversed(body):
        if not _SUMMARY.fullmatch(words[number][0]):
            break
        skipped[number] = "sums up the rows above"
    for number in skipped:
        del body[number]
    return [f"row {number} was skipped: it {reason}." for number, reason in sorted(skipped.items())]


def _check_widths(table: Table, rows: list[list[str]], width: int) -> None:
    """A separator inside a cell pushes the later cells under the wrong names."""
    for index, row in enumerate(rows):
        if any(row[width:]):
            table.complain(
                index,
                f"it has {count(len(row), 'cell')} under {count(width, 'column name')}. "
                "Put quotes around a cell that holds a comma, or name the last column.",
            )
