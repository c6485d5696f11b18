"""Lines of delimited numbers as an array, with the place of any cell that is not one."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from motorskill.errors import MAX_LISTED, InputError, count
from motorskill.io.cells import decimal_marks, to_number
from motorskill.io.grid import split

WHITESPACE = " "  # As a separator: any run of spaces and tabs.
_PROVES_DECIMAL_COMMA = re.compile(rb"\b0,\d|,\d\d?\b|,\d{4}|\d{4},\d")
_UNIT_SEPARATOR = "\x1f"


@dataclass
class BlockParser:
    """Parses the blocks of one table. `TextFile.numbers` explains the fields."""

    path: Path
    separator: str
    columns: dict[int, str]
    width: int | None
    clocked: bool
    decimal_comma: bool = False  # Once one block has proved it, it holds for the rest.

    def __call__(self, lines: list[bytes], first_line: int) -> np.ndarray:
        """The wanted columns of `lines` as (rows, columns) floats, without the empty rows."""
        values = self._parse(self._split(lines), first_line)
        if np.isnan(values[:, 0]).any():
            return values[~np.isnan(values).all(axis=1) if self.clocked else list(map(bool, lines))]
        return values

    def _parse(self, rows: pa.ListArray, first_line: int) -> np.ndarray:
        counts = np.diff(rows.offsets.to_numpy())
        places = np.fromiter(self.columns, int, len(self.columns))
        wanted = np.zeros(max(counts.max(), places.max() + 1), dtype=bool)
        wanted[places] = True
        if self.width is not None and len(wanted) > self.width:
            self._refuse_long_rows(rows, self.width, first_line)
        if counts.min() == len(wanted):
            values = self._convert(rows, np.tile(wanted, len(rows)), first_line).reshape(len(rows), -1)
            return values if np.array_equal(places, np.arange(len(wanted))) else values.take(places, axis=1)
        starts = np.cumsum(counts) - counts
        values = self._convert(rows, wanted[np.arange(counts.sum()) - np.repeat(starts, counts)], first_line)
        return np.where(places < counts[:, None], values.take(starts[:, None] + places, mode="clip"), np.nan)

    def _split(self, lines: list[bytes]) -> pa.ListArray:
        """Each line as a list of cells without quotes, padding or decimal commas."""
        raw, separator = b"".join(lines), self.separator
        if separator != "," and b"," in raw and b"." not in raw:
            self.decimal_comma = self.decimal_comma or bool(_PROVES_DECIMAL_COMMA.search(raw))
            lines = [line.replace(b",", b".") for line in lines] if self.decimal_comma else lines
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

    def _convert(self, rows: pa.ListArray, wanted: np.ndarray, first_line: int) -> np.ndarray:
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
            values[others] = self._convert_singly(rows, others, first_line)
        return values

    def _convert_singly(self, rows: pa.ListArray, indices: np.ndarray, first_line: int) -> np.ndarray:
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
                name = self.columns[index - starts[row]]
                problems.append(f'Line {first_line + row}: {name} is "{text[:40]}", which {error}.')
                if len(problems) == MAX_LISTED:
                    break
        if problems:
            raise InputError(self.path, problems)
        return np.array(numbers)[codes]

    def _refuse_long_rows(self, rows: pa.ListArray, width: int, first_line: int) -> None:
        spare = pc.list_slice(rows, width)
        if len(filled := np.flatnonzero(pc.binary_length(spare.flatten()).to_numpy())):
            line = first_line + spare.value_parent_indices()[filled[0]].as_py()
            problem = f"Line {line} has more cells than the {count(width, 'column name')}"
            raise InputError(self.path, f"{problem}. Name every column, and write decimals with a point.")
