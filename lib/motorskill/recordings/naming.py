"""Which of a file's markers, channels or events a name means, and which markers are the body."""

import functools
import re
from collections.abc import Iterator, Sequence

from motorskill.errors import did_you_mean
from motorskill.io import names

_OPPOSITE = {"left": "right", "right": "left", "l": "r", "r": "l", "左": "右", "右": "左"}
# A side may be a word anywhere, or one letter at either end of a word: RWrist, R.ASIS, knee_r, HandR1.
_SIDE = re.compile(r"(?i:left|right|左|右|(?<![^\W_])[lr]|[lr](?![^\W_\d]))|(?<=[a-z])[LR]")
# The ball of a foot and a ring finger are body, so a name must be an object's as a whole.
_OBJECT = re.compile(
    r"((?!left|right|([lr]|.*(foot|toe|eye))[\W_]*ball)\w*[\W_]?ball|ring|dart|puck|shuttle(cock)?|frisbee|dis[ck]"
    r"|discus|javelin|bean[\W_]?bag|projectile|football|ボール)"
    r"([\W_]*(marker|cent(er|re)|com))?[\W_\d]*(:.*)?",
    re.IGNORECASE,
)


@functools.lru_cache(maxsize=4096)
def locate(name: str, among: tuple[str, ...]) -> int | None:
    """Where `name` is, whatever the letter case and whichever subject's prefix either side has."""
    index = names.find(name, among)
    if index is None and ":" in name:
        subject = name.rpartition(":")[0]
        # Where the file knows this prefix, another one means another person or object.
        if not any(other.startswith(f"{subject}:") for other in among):
            return names.find(names.bare_names([name])[0], among)
    return index


@functools.lru_cache(maxsize=256)
def match(wanted: tuple[str, ...], among: tuple[str, ...]) -> tuple[list[int], list[int]]:
    """The places in `wanted`, and in `among`, of the names that both hold."""
    places = {ours: place for ours, name in enumerate(wanted) if (place := locate(name, among)) is not None}
    return list(places), list(places.values())


def other_sides(name: str) -> Iterator[str]:
    """What `name` might be on the other side of the body. "Ring" gives "Ling", so check that it exists."""
    for side in _SIDE.finditer(name):
        written, opposite = side.group(), _OPPOSITE[side.group().casefold()]
        cased = opposite.upper() if written.isupper() else opposite.title() if written.istitle() else opposite
        yield name[: side.start()] + cased + name[side.end() :]


@functools.lru_cache(maxsize=4096)
def twin(name: str, among: tuple[str, ...]) -> str:
    """The name on the other side of the body, if `among` has it; otherwise `name`."""
    return next((other for other in other_sides(name) if locate(other, among) is not None), name)


def channel_group(name: str, among: tuple[str, ...]) -> list[str]:
    """The channel `name`, or the components `name_x`, `name_y` and `name_z` of a force."""
    if locate(name, among) is not None:
        return [name]
    return [part for axis in "xyz" if locate(part := f"{name}_{axis}", among) is not None] or [name]


@functools.lru_cache(maxsize=256)
def objects(markers: tuple[str, ...]) -> frozenset[str]:
    """Those of `markers` whose names say that they are a thrown object."""
    has_fingers = any("middle" in name.casefold() for name in markers)
    return frozenset(
        name
        for name, bare in zip(markers, names.bare_names(markers), strict=True)
        if any(map(_OBJECT.fullmatch, (name, bare))) and not (has_fingers and "ring" in bare.casefold())
    )


def not_in(name: str, file: str, among: Sequence[str]) -> str:
    """The sentence for a name that a file lacks."""
    return f'"{name}" is not in {file}. {did_you_mean(name, among)}'
