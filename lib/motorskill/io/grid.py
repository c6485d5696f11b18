"""A typed file as rows of text, from CSV, TSV or a workbook, and where its header lies."""

import csv
import datetime
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from motorskill.errors import InputError
from motorskill.io.cells import clean, is_number

WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm", ".xls", ".ods"})
SEPARATORS = ("\t", ";", ",")  # In order of preference: a comma is also a decimal mark.
HEADER_ROWS = 50  # Titles and export details above a header are a few rows, not pages.
MAX_BYTES = 200_000_000  # Unpacked. A table of 100,000 trials takes about a tenth of this.
MAX_CELLS = 20_000_000

Rows = list[list[str]]
Score = Callable[[Sequence[str]], int]  # How many of the expected column names a row holds.


@dataclass(frozen=True)
class Grid:
    """Every row of one sheet, empty ones included, so that an index is a row number less one."""

    rows: Rows
    marks: frozenset[str] = frozenset()  # Decimal marks known from how the file stores numbers.


def read_grid(path: Path, score: Score) -> Grid:
    """The cells of a text table, or of the first sheet whose header scores best."""
    _refuse_above(path, path.stat().st_size, MAX_BYTES, "bytes")
    if path.suffix.lower() in WORKBOOK_SUFFIXES or zipfile.is_zipfile(path):
        return max(_sheets(path), key=lambda grid: _best_score(grid.rows, score), default=Grid([]))
    with path.open(encoding="utf-8-sig", newline="") as file:
        lines = file.readlines()
    separator = choose_separator(lines[:HEADER_ROWS], score)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        rows = [[clean(cell) for cell in row] for row in reader]
    except csv.Error:
        raise InputError(path, f"Line {reader.line_num} is not a row of a table. Check its quotes.") from None
    # A quote that never closes takes every later row into its cell.
    if rows and rows[-1] and "\n" in rows[-1][-1] and "".join(lines).count('"') % 2:
        raise InputError(path, f'Row {len(rows)} opens a quote (") that never closes. Remove it.')
    return Grid(rows)


def split(line: str, separator: str) -> list[str]:
    """The cells of one line."""
    quoted = '"' in line and len(line) < csv.field_size_limit()
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True)) if quoted else None
    return [cell.strip() for cell in cells or line.split(separator)]


def choose_separator(lines: Sequence[str], score: Score) -> str:
    """The separator that reveals the most expected names, and then the most rows of one width."""

    def merit(separator: str) -> tuple[int, int]:
        rows = [split(line, separator) for line in lines]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return _best_score(rows, score), max(widths.values(), default=0)

    return max(SEPARATORS, key=merit)


def find_header(rows: Rows, score: Score) -> int | None:
    """The index of the row with the most expected names, or else of the first full row of words."""
    top = [index for index, row in enumerate(rows) if any(row)][:HEADER_ROWS]
    filled = {index: sum(map(bool, rows[index])) for index in top}
    if best := _best_score(rows, score):
        # "Participant: P01" above the table may hold an expected name too, but is narrower.
        return max((index for index in top if score(rows[index]) == best), key=filled.__getitem__)
    worded = [index for index in top if not any(map(is_number, rows[index]))]
    usual = Counter(filled.values()).most_common(1)
    return next((index for index in worded if filled[index] >= usual[0][0]), top[0] if top else None)


def _best_score(rows: Rows, score: Score) -> int:
    return max(map(score, [row for row in rows if any(row)][:HEADER_ROWS]), default=0)


def _sheets(path: Path) -> Iterable[Grid]:
    import python_calamine as calamine

    try:
        _check_workbook_size(path)
        with path.open("rb") as file, calamine.CalamineWorkbook.from_filelike(file) as book:
            for about in book.sheets_metadata:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=path.suffix.lower() != ".ods")
                if about.visible != calamine.SheetVisibleEnum.Visible or not sheet.height:
                    continue
                values = sheet.to_python(skip_empty_area=False)
                rows = [[_cell_text(value) for value in row] for row in values]
                _spread_merged(rows, sheet.merged_cell_ranges or [])
                fractions = any(isinstance(value, float) and value % 1 for row in values for value in row)
                yield Grid(rows, frozenset("." if fractions else ""))
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        remedy = "Open it in Excel and save it again as .xlsx, without a password."
        raise InputError(path, f"It cannot be read as a workbook ({error}). {remedy}") from None


def _check_workbook_size(path: Path) -> None:
    """A sheet is loaded as a full rectangle, so one stray far-off cell could take all memory."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        _refuse_above(path, sum(part.file_size for part in archive.infolist()), MAX_BYTES, "bytes")
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                used = re.findall(rb'<c r="([A-Z]{1,3})(\d+)"[^>/]*>', archive.read(name))
                height = max((int(row) for _, row in used), default=0)
                width = max(map(_column_number, {letters for letters, _ in used}), default=0)
                _refuse_above(path, height * width, MAX_CELLS, "cells")


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _refuse_above(path: Path, size: int, limit: int, unit: str) -> None:
    if size > limit:
        remedy = "Copy just the table into a new file."
        raise InputError(path, f"It spans {size:,} {unit}, and a table may have {limit:,}. {remedy}")


def _spread_merged(rows: Rows, ranges: Iterable[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A cell merged down a column, such as one participant's name, holds for each of its rows."""
    for (top, column), (bottom, _) in ranges:
        for row in rows[top + 1 : bottom + 1]:
            if column < len(row):
                row[column] = rows[top][column]


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return clean(str(value))
