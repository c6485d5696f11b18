"""A text export read from top to bottom: a few header lines, then a large block of numbers."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import islice, starmap
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from motorskill.errors import InputError
from motorskill.io.clock import shortfall
from motorskill.io.text_block import WHITESPACE, BlockParser

BLOCK_BYTES = 1 << 21  # Smaller blocks keep threads waiting for each other; larger ones leave the cache.
THREAD_BYTES = 2 * BLOCK_BYTES  # A smaller file is read before threads would have started.
MAX_THREADS = 4  # One thread splits the lines, and cannot feed more.
MAX_VALUES = 500_000_000  # 4 GB: over three hours of 60 markers at 200 Hz.

Block = tuple[list[bytes], int]  # Lines, and the number of the first.


class TextFile:
    """A cursor over the lines of an open file."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self.path = path
        self.notes: list[str] = []
        self._file = file
        self._lines: list[bytes] = []
        self._done = 0  # Lines before `_lines`.
        self._ends_whole = True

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
        parser = BlockParser(self.path, separator, columns, width, clocked)
        blocks = self._blocks(separator, len(columns), self._done + promised, until_blank)
        size = self.path.stat().st_size
        table, n = np.empty((0, len(columns))), 0
        for values in _in_threads(parser, blocks) if size > THREAD_BYTES else starmap(parser, blocks):
            end = n + len(values)
            if end > len(table):  # Room for the whole file at once, since copying is as slow as parsing.
                room = end + min(int(1.2 * len(values) * (size // BLOCK_BYTES)), MAX_VALUES // len(columns))
                table, filled = np.empty((room, len(columns))), table[:n]
                table[:n] = filled
            table[n:end], n = values, end
        self.notes += shortfall(promised, n)
        return table[:n]

    def _load(self) -> bool:
        block = self._file.read(BLOCK_BYTES) + self._file.readline()
        if block:
            # `splitlines` is slower and holds up the parsing threads, but knows a lone carriage return.
            lines = [line.rstrip(b"\r\n") for line in BytesIO(block)]
            self._lines += block.splitlines() if b"\r" in b"".join(lines) else lines
            self._ends_whole = block.endswith((b"\n", b"\r"))
        return bool(block)

    def _blocks(self, separator: str, n_columns: int, last_line: float, until_blank: bool) -> Iterator[Block]:
        blank = f"{separator} ".encode()
        while self._lines or self._load():
            if not self._ends_whole:
                self._drop_cut_line(separator, last_line)
            end = len(self._lines)
            if until_blank:
                end = next((i for i, line in enumerate(self._lines) if not line.lstrip(blank)), end)
            if (self._done + end) * n_columns > MAX_VALUES:
                raise InputError(self.path, f"It has over {MAX_VALUES:,} values. Export it in shorter takes.")
            if end:
                yield self._lines[:end], self._done + 1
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


def _in_threads(parser: BlockParser, blocks: Iterator[Block]) -> Iterator[np.ndarray]:
    """Each block's values in order, with a few more always being parsed ahead."""
    threads = min(max(pa.cpu_count(), 2), MAX_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        ahead = deque(pool.submit(parser, *block) for block in islice(blocks, 2 * threads))
        while ahead:
            ahead.extend(pool.submit(parser, *block) for block in islice(blocks, 1))
            yield ahead.popleft().result()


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
