"""The header and parameter section of a C3D file, after the C3D User Guide (c3d.org)."""

from dataclasses import dataclass
from itertools import count
from math import prod

import numpy as np

BLOCK = 512
INTEL, DEC, MIPS = 84, 85, 86  # The processor that wrote the file, which sets how numbers are stored.
CHARACTER, BYTE, INTEGER, REAL = -1, 1, 2, 4


def is_c3d(start: bytes) -> bool:
    """Whether a file's first bytes are those of a C3D header. Text never holds a zero byte."""
    return start[1:2] == b"P" and b"\0" in start


def decode(data: bytes | memoryview, kind: int, processor: int) -> np.ndarray:
    """The bytes, 16-bit integers or 32-bit reals in `data`."""
    order = ">" if processor == MIPS else "<"
    size = len(data) // kind
    if kind != REAL:
        return np.frombuffer(data, f"{order}i{kind}", size)
    if processor != DEC:
        return np.frombuffer(data, f"{order}f4", size)
    # A DEC real is an IEEE one with its two words swapped and an exponent larger by two.
    words = np.frombuffer(data, "<u4", size)
    return ((words << 16) | (words >> 16)).view(np.float32) / 4


@dataclass(frozen=True)
class Parameters:
    """Values by "GROUP:NAME". A list too long for one parameter continues in NAME2, NAME3 and so on."""

    processor: int
    values: dict[str, np.ndarray | list[str]]

    def texts(self, name: str, n: int | None = None) -> list[str]:
        """A list of names, cut or padded with blanks to `n` if that is given."""
        texts = [text for part in self._parts(name) if isinstance(part, list) for text in part]
        return texts if n is None else (texts + [""] * n)[:n]

    def text(self, name: str) -> str:
        return self.texts(name, 1)[0]

    def numbers(self, name: str, *, unsigned: bool = False) -> np.ndarray:
        """A parameter as flat floats. Counts are stored as signed words, but meant as `unsigned`."""
        parts = [part for part in self._parts(name) if isinstance(part, np.ndarray)]
        if unsigned:
            parts = [part.astype(f"u{part.itemsize}") if part.dtype.kind == "i" else part for part in parts]
        return np.concatenate([np.empty(0), *parts])

    def number(self, name: str, default: float = 0) -> float:
        """A count, rate or scale; `default` where it is absent, zero or damaged."""
        values = self.numbers(name, unsigned=True)
        return float(values[0]) if len(values) and np.isfinite(values[0]) and values[0] else default

    def _parts(self, name: str) -> list[np.ndarray | list[str]]:
        parts = []
        for n in count(1):
            if (key := name if n == 1 else f"{name}{n}") not in self.values:
                break
            parts.append(self.values[key])
        return parts


def read_parameters(data: bytes) -> Parameters:
    """Parse the chain of groups and parameters. Raises ValueError where there is none."""
    start = (data[0] - 1) * BLOCK
    if start < BLOCK or len(data) < start + 4 or (processor := data[start + 3]) not in (INTEL, DEC, MIPS):
        raise ValueError("it has no parameter section")
    groups: dict[int, str] = {}
    members = []
    at = start + 4
    while at + 2 <= len(data) and data[at]:
        length, group = (int.from_bytes(data[n : n + 1], signed=True) for n in (at, at + 1))
        link = at + 2 + abs(length)  # A negative length only marks the entry as locked.
        name = data[at + 2 : link].decode("ascii", "replace").strip().upper()
        step = int.from_bytes(data[link : link + 2], "big" if processor == MIPS else "little")
        if group < 0:
            groups.setdefault(-group, name)
        elif (value := _value(memoryview(data)[link + 2 :], processor)) is not None:
            members.append((group, name, value))
        if not step:
            break
        at = link + step
    return Parameters(
        processor, {f"{groups.get(group)}:{name}": value for group, name, value in members[::-1]}
    )


def _value(entry: memoryview, processor: int) -> np.ndarray | list[str] | None:
    if len(entry) < 2 or (kind := int.from_bytes(entry[:1], signed=True)) not in (
        CHARACTER,
        BYTE,
        INTEGER,
        REAL,
    ):
        return None
    shape = list(entry[2 : 2 + entry[1]])
    size = prod(shape) * abs(kind)
    if size > min(len(entry) - 2 - len(shape), 0xFFFF):
        return None
    content = entry[2 + len(shape) :][:size]
    if kind != CHARACTER:
        return decode(content, kind, processor)
    width = max([*shape[:1], 1])
    return [str(content[n : n + width], "utf-8", "replace").strip(" \0") for n in range(0, size, width)]
