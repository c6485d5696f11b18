"""Names of markers, channels and events: kept as in the file, and found as people type them."""

from collections import Counter
from collections.abc import Iterable, Sequence

from motorskill.io.cells import squeeze


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    """The names, with " (2)", " (3)" after those that repeat."""
    names = tuple(names)
    taken = set(names)
    if len(taken) == len(names):
        return names
    uses: Counter[str] = Counter()
    result = []
    for name in names:
        uses[name] += 1
        while uses[name] > 1 and f"{name} ({uses[name]})" in taken:
            uses[name] += 1
        result.append(name if uses[name] == 1 else f"{name} ({uses[name]})")
    return tuple(result)


def bare_names(names: Sequence[str]) -> list[str]:
    """The names without a prefix such as "Subject 1:", except where it tells two of them apart."""
    bare = [_bare(name) for name in names]
    uses = Counter(bare)
    return [short if uses[short] == 1 else name for name, short in zip(names, bare, strict=True)]


def find(name: str, names: Sequence[str]) -> int | None:
    """Where `name` is in `names`: exactly, else in any letter case or spacing, else after a prefix.

    None if it is absent, or if it fits two names equally well.
    """
    if name in names:
        return names.index(name)
    wanted = squeeze(name)
    for spellings in (names, map(_bare, names)):
        if found := [index for index, other in enumerate(spellings) if squeeze(other) == wanted]:
            return found[0] if len(found) == 1 else None
    return None


def _bare(name: str) -> str:
    return name.rpartition(":")[2].strip() or name
