"""A text export read from top to bottom: a few header lines, then a large block of numbers."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from motorskill.errors import MAX_LISTED, InputError, count
from motorskill.io.cells import decimal_marks, to_number
from motorskill.io.clock import shortfall
from motorskill.io.grid import split

WHITESPACE = " "  # As a separator: any run of spaces and tabs.
BLOCK_BYTES = 1 << 19  # Small enough to stay in the processor's cache.
MAX_VALUES = 500_000_000  # 4 GB: over three hours of 60 markers at 200 Hz.
_PROVES_DECIMAL_COMMA = re.compile(rb"\b0,\d|,\d\d?\b|,\d{4}|\d{4},\d")
_UNIT_SEPARATOR = "\x1f"


class TextFile:
    """A cursor over the lines of an open file."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self.path = path
        self.notes: list[str] = []
        self._file = file
        self._lines: list[bytes] = []
        self._done = 0  # Lines before `_lines`.
        self._ends_whole = True
        self._decimal_comma = False

    def peek(self, n: int, *, errors: str = "replace") -> list[str]:
        """The next `n` lines, or as many as there are.

        Instruments write folder and take names in the local code page, so by default a byte that
        is not UTF-8 does not cost the recording.
        """
        while len(self._lines) < n and self._load():
            pass
        return [line.decode("utf-8-sig", errors) for line in self._lines[:n]]

    def skip(self, n: int) -> None:
        """Move past `n` lines that `peek` has shown."""
        del self._lines[:n]
        self._done += n

    def numbers(
        self,
        separator: str,
        columns: dict[int, str],
        *,
        promised: float = np.nan,
        width: int | None = None,
        until_blank: bool = False,
        clocked: bool = True,
    ) -> np.ndarray:
        """The remaining rows as (rows, columns) floats, with NaN for blank and absent cells.

        `columns` gives the place and name of each wanted column, and `promised` is the header's
        count of rows. Empty rows are skipped, or end the block if `until_blank`. A row with a value
        past `width` cells is refused. Where rows are not `clocked` by a time or frame number, a row
        of gaps is a frame too, and is kept.
        """
        table, n = np.empty((0, len(columns))), 0
        for lines in self._blocks(separator, self._done + promised, until_blank):
            if (n + len(lines)) * len(columns) > MAX_VALUES:
                raise InputError(self.path, f"It has over {MAX_VALUES:,} values. Export it in shorter takes.")
            values = self._parse(lines, separator, columns, width)
            if np.isnan(values[:, 0]).any():
                values = values[~np.isnan(values).all(axis=1) if clocked else list(map(bool, lines))]
            table = self._extended(table, n, values, lines) if n else values
            n += len(values)
        self.notes += shortfall(promised, n)
        return table[:n]

    def _extended(self, table: np.ndarray, n: int, values: np.ndarray, lines: list[bytes]) -> np.ndarray:
        """Add `values` after row `n`, making room for the whole file: copying is as slow as parsing."""
        if n + len(values) > len(table):
            to_come = (
                (self.path.stat().st_size - self._file.tell()) * len(lines) // (sum(map(len, lines)) + 1)
            )
            room = min(int(to_come * 1.2), MAX_VALUES // table.shape[1], 1000 * n)
            table, filled = np.empty((n + len(values) + room, table.shape[1])), table[:n]
            table[:n] = filled
        table[n : n + len(values)] = values
        return table

    def _load(self) -> bool:
        block = self._file.read(BLOCK_BYTES) + self._file.readline()
        if block:
            self._lines += block.splitlines()
            self._ends_whole = block.endswith((b"\n", b"\r"))
        return bool(block)

    def _blocks(self, separator: str, last_line: float, until_blank: bool) -> Iterator[list[bytes]]:
        blank = f"{separator} ".encode()
        while self._lines or self._load():
            if not self._ends_whole:
                self._drop_cut_line(separator, last_line)
            end = len(self._lines)
            if until_blank:
                end = next((i for i, line in enumerate(self._lines) if not line.lstrip(blank)), end)
            if end:
                yield self._lines[:end]
            self.skip(end)
            if self._lines:
                return

    def _drop_cut_line(self, separator: str, last_line: float) -> None:
        """A copy that stopped partway may end in half a number."""
        mark = None if separator == WHITESPACE else separator.encode()
        widths = [len(line.split(mark)) for line in self._lines[-2:]]
        if widths[-1] < widths[0] or self._done + len(self._lines) < last_line:
            self._lines.pop()
            self.notes.append("The file stops in the middle of a row, which was left out.")
        self._ends_whole = True

    def _parse(
        self, lines: list[bytes], separator: str, columns: dict[int, str], width: int | None
    ) -> np.ndarray:
        rows = self._split(lines, separator)
        counts = np.diff(rows.offsets.to_numpy())
        places = np.fromiter(columns, int, len(columns))
        wanted = np.zeros(max(counts.max(), places.max() + 1), dtype=bool)
        wanted[places] = True
        if width is not None and len(wanted) > width:
            self._refuse_long_rows(rows, width)
        if counts.min() == len(wanted):
            values = self._convert(rows, np.tile(wanted, len(lines)), columns).reshape(len(lines), -1)
            return values.take(places, axis=1)
        starts = np.cumsum(counts) - counts
        values = self._convert(rows, wanted[np.arange(counts.sum()) - np.repeat(starts, counts)], columns)
        return np.where(places < counts[:, None], values.take(starts[:, None] + places, mode="clip"), np.nan)

    def _split(self, lines: list[bytes], separator: str) -> pa.ListArray:
        """Each line as a list of cells without quotes, padding or decimal commas."""
        raw = b"".join(lines)
        if separator != "," and b"," in raw and b"." not in raw:
            self._decimal_comma = self._decimal_comma or bool(_PROVES_DECIMAL_COMMA.search(raw))
            lines = [line.replace(b",", b".") for line in lines] if self._decimal_comma else lines
        if b'"' in raw:
            cells = (split(line.decode(errors="replace"), separator) for line in lines)
            lines, separator = [_UNIT_SEPARATOR.join(row).encode() for row in cells], _UNIT_SEPARATOR
        text = pa.array(lines, pa.binary()).view(pa.string())
        if separator == WHITESPACE:
            return pc.ascii_split_whitespace(pc.ascii_trim_whitespace(text))
        rows = pc.split_pattern(text, separator)
        if b" " in raw:
            return pa.ListArray.from_arrays(rows.offsets, pc.ascii_trim_whitespace(rows.values))
        return rows

    def _convert(self, rows: pa.ListArray, wanted: np.ndarray, columns: dict[int, str]) -> np.ndarray:
        """All cells as one flat array. Arrow converts plain numbers, and `to_number` the few others."""
        cells = rows.values
        _, offsets, data = cells.buffers()
        ends = np.frombuffer(offsets, np.int32, len(cells) + 1)
        filled = wanted & (ends[1:] > ends[:-1])
        if not filled.any():
            return np.full(len(cells), np.nan)
        last = np.frombuffer(data, np.uint8).take(ends[1:] - 1, mode="clip")
        plain = filled & (last <= ord("9")) & (last >= ord("0"))
        valid = pa.py_buffer(np.packbits(plain, bitorder="little"))
        try:
            floats = pa.Array.from_buffers(pa.string(), len(cells), [valid, offsets, data]).cast(pa.float64())
            values = floats.to_numpy(zero_copy_only=False)
        except pa.ArrowInvalid:
            values, plain = np.full(len(cells), np.nan), np.zeros_like(plain)
        if len(others := np.flatnonzero(filled ^ plain)):
            values = values.copy()
            values[others] = self._convert_singly(rows, others, columns)
        return values

    def _convert_singly(self, rows: pa.ListArray, indices: np.ndarray, columns: dict[int, str]) -> np.ndarray:
        coded = rows.values.take(indices).view(pa.binary()).dictionary_encode()
        codes = coded.indices.to_numpy()
        texts = [cell.decode(errors="replace") for cell in coded.dictionary.to_pylist()]
        marks = decimal_marks(texts)
        starts = rows.offsets.to_numpy()
        numbers, problems = [], []
        for code, text in enumerate(texts):
            try:
                numbers.append(to_number(text, marks))
            except ValueError as error:
                index = indices[np.argmax(codes == code)]
                row = np.searchsorted(starts, index, side="right") - 1
                name = columns[index - starts[row]]
                problems.append(f'Line {self._done + row + 1}: {name} is "{text[:40]}", which {error}.')
                if len(problems) == MAX_LISTED:
                    break
        if problems:
            raise InputError(self.path, problems)
        return np.array(numbers)[codes]

    def _refuse_long_rows(self, rows: pa.ListArray, width: int) -> None:
        spare = pc.list_slice(rows, width)
        if len(filled := np.flatnonzero(pc.binary_length(spare.flatten()).to_numpy())):
            line = self._done + spare.value_parent_indices()[filled[0]].as_py() + 1
            problem = f"Line {line} has more cells than the {count(width, 'column name')}"
            raise InputError(self.path, f"{problem}. Name every column, and write decimals with a point.")


def cell(row: Sequence[str], index: int) -> str:
    """A cell of a header row that may be too short to have it."""
    return row[index] if index < len(row) else ""


def header_time(text: str) -> float:
    """A number from a header, or NaN where it is absent or damaged."""
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return np.nan


def header_number(text: str | None) -> float:
    """A rate or count from a header, or NaN unless it is one."""
    number = header_time(text or "")
    return number if 0 < number < np.inf else np.nan


def write_rows(header: str, values: np.ndarray, formats: Sequence[str], separator: str) -> str:
    """`header`, then a line for each row of `values`, with gaps left blank."""
    rows = (separator.join(formats) + "\n") * len(values) % tuple(values.ravel().tolist())
    return header + rows.replace("nan", "")
