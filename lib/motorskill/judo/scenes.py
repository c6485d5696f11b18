"""Scene tables: one row for each throw that scored, with the posture just before it."""

import functools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd

from motorskill.errors import InputError, did_you_mean, listing
from motorskill.io.table import Table, read_table
from motorskill.judo import postures
from motorskill.judo.postures import FACTOR_NAMES, FACTORS, SPANS, VARIABLES, Variable, letters
from motorskill.judo.throws import Throw, read_throw

FORMAT = 1  # Of a scene table that has a `format` column, as the annotator's has.
MAX_SCENES = 50_000  # Sixty times the paper's. Holding each out takes time in the square of their number.
THROW_COLUMNS = ("throw", "technique", "waza")
GROUP_COLUMNS = ("group", "throw group", "class", "label")  # Read only where there is none of the above.
_DETAILS = {"gender": ("gender", "sex"), "athlete": ("athlete", "tori"), "match": ("match", "contest")}
_GENDERS = {
    letters(spelling): gender
    for gender, spellings in {
        "men": "men mens man male m boy boys 男 男子 男性",
        "women": "women womens woman female f w girl girls 女 女子 女性",
    }.items()
    for spelling in spellings.split()
}
_NUMBERED = [prefix + digits for prefix in ("", "f", "cf", "x", "factor ") for digits in ("{}", "{:02}")]
_FACTOR_COLUMNS = [
    (name, postures.describe(*factor), *(form.format(number) for form in _NUMBERED))
    for number, (name, factor) in enumerate(zip(FACTOR_NAMES, FACTORS, strict=True), 1)
]
_NAMED_COLUMNS = {
    each.name: (
        each.name,
        each.label,
        re.sub("(.* arm) position", r"Inside-outside relationship of \1", each.label),
    )
    for each in VARIABLES
}
_COLUMN_NAMES = [
    *THROW_COLUMNS,
    *(name for names in (*_NAMED_COLUMNS.values(), *_FACTOR_COLUMNS, *_DETAILS.values()) for name in names),
]

Value = TypeVar("Value")


@dataclass(frozen=True)
class Scenes:
    """`factors` is scenes by 49, NaN where not seen, and `table` has a row for each scene.

    Its columns are file, row, group, technique, gender, athlete and match.
    """

    table: pd.DataFrame
    factors: np.ndarray
    dropped: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["file", "row", "reason"]))
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.table)

    @property
    def groups(self) -> np.ndarray:
        """The group of each scene's throw."""
        return self.table["group"].to_numpy(dtype=str)

    def subset(self, keep: np.ndarray | pd.Series) -> "Scenes":
        """The scenes where `keep` is true. `table` keeps its index."""
        return replace(self, table=self.table[np.asarray(keep)], factors=self.factors[np.asarray(keep)])

    def clusters(self, column: str | None) -> np.ndarray:
        """A number for each scene, shared by those of one athlete or match. An unnamed one is alone."""
        alone = np.arange(len(self))
        if column is None:
            return alone
        numbers = pd.factorize(self.table[column])[0]
        return pd.factorize(np.where(numbers < 0, -1 - alone, numbers))[0]


def read_scenes(*paths: str | Path) -> Scenes:
    """Read and pool scene tables, each with the 16 named columns or the 49 zero/one columns.

    A row that names no throw is dropped, and listed in `dropped`.
    """
    tables = [read_scene_table(path) for path in {Path(each).resolve(): each for each in paths}.values()]
    source = listing(table.path.name for table in tables)
    if (total := sum(map(len, tables))) > MAX_SCENES:
        raise InputError(source, f"There are {total:,} scenes, and the limit is {MAX_SCENES:,}. Split them.")
    factors = np.vstack([np.hstack([_factors(table, each) for each in VARIABLES]) for table in tables])
    rows = pd.concat(map(_details, tables), ignore_index=True)
    if problems := [problem for table in tables for problem in table.problems]:
        raise InputError(source, problems)
    for column in ("athlete", "match"):
        folded = rows[column].map(lambda name: " ".join(name.casefold().split()), na_action="ignore")
        rows[column] = rows[column].groupby(folded).transform("first")
    named = rows["group"].notna().to_numpy()
    dropped = rows.loc[~named, ["file", "row"]].assign(reason="It names no throw.")
    notes = tuple(note for table in tables for note in table.notes)
    return Scenes(rows[named].reset_index(drop=True), factors[named], dropped, notes)


def read_scene_table(path: str | Path) -> Table:
    """The cells of one scene table, unless a later release wrote it."""
    table = read_table(path, optional=_COLUMN_NAMES, allow_empty=True)
    if "format" in table and (newer := [text for text in table.text("format") if _is_newer(text)]):
        raise InputError(
            table.path, f"This release reads format {FORMAT}, not {newer[0]}. Upgrade motorskill."
        )
    return table


def _is_newer(text: str) -> bool:
    return text.isdecimal() and float(text) > FORMAT


def _columns(table: Table, names: Sequence[str]) -> list[str]:
    """The table's columns that have any of `names`, whatever their case and punctuation."""
    wanted = set(map(letters, names))
    return [column for column in table.columns if letters(column) in wanted]


def _read(table: Table, column: str, read: Callable[[str], Value]) -> list[Value | None]:
    """Each cell of a column as `read` understands it. A refusal is recorded with its row."""

    @functools.cache
    def attempt(text: str) -> Value | InputError:
        try:
            return read(text)
        except InputError as error:
            return error

    values: list[Value | None] = []
    for index, text in enumerate(table.text(column)):
        value = attempt(text)
        if isinstance(value, InputError):
            table.complain(index, f"{column}: {value.problems[0]}")
        values.append(None if isinstance(value, InputError) else value)
    return values


def _factors(table: Table, variable: Variable) -> np.ndarray:
    """Scenes by the levels of one variable, from its named column or its zero/one columns."""
    named = _columns(table, _NAMED_COLUMNS[variable.name])
    flagged = [_columns(table, names) for names in _FACTOR_COLUMNS[SPANS[variable.name]]]
    flags = np.zeros((len(table), len(variable.levels)), dtype=bool)
    if len(named) > 1 or any(len(columns) > 1 for columns in flagged):
        same = max([named, *flagged], key=len)
        table.problems.append(f"{table.path.name}: the columns {listing(same)} mean the same. Keep one.")
    elif named:
        levels = _read(table, named[0], functools.partial(postures.read_level, variable.name))
        flags = np.array(levels, dtype=object)[:, None] == np.array(variable.levels, dtype=object)
    elif all(flagged):
        columns = np.ravel(flagged)
        flags = np.array([_read(table, column, _read_flag) for column in columns], dtype=bool).T
        for index in np.flatnonzero(flags.sum(axis=1) > 1).tolist():
            both = listing(columns[flags[index]])
            table.complain(index, f"columns {both} are each 1, but {variable.name} has one level. Keep one.")
    else:
        names = zip(FACTOR_NAMES[SPANS[variable.name]], flagged, strict=True)
        _lacks(table, next(name for name, found in names if not found) if any(flagged) else variable.name)
    return np.where(flags.any(axis=1, keepdims=True), flags, np.nan)


def _lacks(table: Table, column: str) -> None:
    unused = set(table.columns) - set(_columns(table, _COLUMN_NAMES))
    hint = did_you_mean(column, sorted(unused))
    remedy = f"{hint} Rename it." if hint.startswith("Did") else "Add it to the row of column names."
    table.problems.append(f'{table.path.name}: there is no column "{column}". {remedy}')


def _read_flag(text: str) -> bool:
    value = text.casefold().replace(",", ".")
    if value in {"1", "1.0", "1.00", "true", "yes", "x"}:
        return True
    if value in {"0", "0.0", "0.00", "false", "no"} or postures.is_unseen(text):
        return False
    raise InputError("factor", f'"{text}" is not 0 or 1. Leave it blank if it could not be seen.')


def _read_gender(text: str) -> str | None:
    if letters(text) not in _GENDERS and not postures.is_unseen(text):
        raise InputError("gender", f'"{text}" is not a category. Write men or women, or leave it blank.')
    return _GENDERS.get(letters(text))


def _throws(table: Table) -> list[Throw | None]:
    """Each row's throw. Of two columns, the one that names the technique counts; their groups must agree."""
    columns = _columns(table, THROW_COLUMNS) or _columns(table, GROUP_COLUMNS)[:1]
    if not columns:
        _lacks(table, "throw")
    read = [
        _read(table, column, lambda text: None if postures.is_unseen(text) else read_throw(text))
        for column in columns
    ]
    throws = []
    for index in range(len(table)):
        given = [throw for column in read if (throw := column[index])]
        if len({throw.group for throw in given}) > 1:
            table.complain(index, f"{listing(columns)} give different groups of throws. Correct one.")
        throws.append(max(given, key=lambda throw: throw.technique is not None, default=None))
    return throws


def _details(table: Table) -> pd.DataFrame:
    throws = [throw or (None, None) for throw in _throws(table)]
    rows = pd.DataFrame(throws, columns=["group", "technique"], dtype=object)
    rows.insert(0, "file", table.path.name)
    rows.insert(1, "row", np.array(table.rows, dtype=int))
    for detail, names in _DETAILS.items():
        column = next((found[0] for name in names if (found := _columns(table, [name]))), None)
        read = _read_gender if detail == "gender" else lambda text: text or None
        rows[detail] = pd.Series(_read(table, column, read) if column else None, rows.index, dtype=object)
    return rows
