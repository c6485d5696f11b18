"""The table of days: read one that a lab has made, and join it with what the recordings give."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from motorskill.errors import InputError
from motorskill.io.table import Table, read_table
from motorskill.juggling import keys
from motorskill.juggling.indices import DAY
from motorskill.juggling.sessions import Session

MAX_PARTICIPANTS = 1000  # Each is left out of a refit in turn, so time grows with their square.
MAX_GROUPS = 20
# The range of each column, and how to say it.
RANGES = {
    "perf": (0, np.inf, "a number of catches"),
    "S": (0, 1, "from 0 to 1"),
    "P": (0, 1, "a share from 0 to 1"),
    "A": (np.finfo(float).tiny, np.inf, "a volume above 0; leave it blank where the fit failed"),
    "n_windows": (0, np.inf, "a count"),
    "n_attempts": (0, np.inf, "a count"),
}
LONG_NAMES = {"perf": "performance", "S": "sequencing", "P": "prediction", "A": "accuracy"}
COLUMNS = ["participant", "group", "day", *RANGES]


def read_days(path: str | Path) -> pd.DataFrame:
    """A row for each participant and day, with COLUMNS. Those that the file lacks are NaN."""
    table = read_table(path, columns=DAY, optional=COLUMNS)
    names = keys.participants(table)
    days = pd.DataFrame({"participant": names, "group": keys.groups(table, names), "day": keys.days(table)})
    days = days.assign(**{column: _in_range(table, column) for column in RANGES})
    for index in np.flatnonzero(days.duplicated(DAY)).tolist():
        table.complain(index, f"day {days['day'][index]} of {names[index]} is given twice. Keep one row.")
    table.check()
    return days


def _in_range(table: Table, column: str) -> np.ndarray:
    name = column if column in table else LONG_NAMES.get(column, column)
    if name not in table:
        return np.full(len(table), np.nan)
    values, (lowest, highest, meaning) = table.numbers(name), RANGES[column]
    for index in np.flatnonzero((values < lowest) | (values > highest)).tolist():
        table.complain(index, f"{name} is {values[index]:g}. It must be {meaning}.")
    return values


def day_table(
    typed: Path | None, sessions: Sequence[Session], indices: Iterable[pd.DataFrame]
) -> pd.DataFrame:
    """The days of the table `typed`, with the `indices` of `sessions` in whatever it leaves out.

    `indices` are indexed by participant and day. Rows come in the order of first mention, then by day.
    """
    parts = [read_days(typed)] if typed else []
    if typed and not sessions and parts[0]["perf"].isna().all():
        raise InputError(typed, 'It gives no performance. Add a column "perf" with the number of catches.')
    if sessions:
        parts.append(_measured(pd.DataFrame(map(vars, sessions)), indices).reindex(columns=COLUMNS))
    days = pd.concat(parts, ignore_index=True)
    # Where the two tables differ in letter case, the sessions' spelling is that of the other results.
    days["participant"] = days.groupby(days["participant"].str.casefold())["participant"].transform("last")
    source = typed or "sessions"
    days["group"] = _one_group_each(days, source)
    days = days.groupby(DAY, sort=False, as_index=False).first()
    _check(days, source)
    order = np.lexsort([days["day"], pd.factorize(days["participant"])[0]])
    return days.iloc[order][COLUMNS].astype(dict.fromkeys(RANGES, float)).reset_index(drop=True)


def _measured(recorded: pd.DataFrame, indices: Iterable[pd.DataFrame]) -> pd.DataFrame:
    days = recorded.groupby(DAY, sort=False)[["group"]].first()
    for index in indices:
        days = days.assign(**{name: column.reindex(days.index) for name, column in index.items()})
    filmed = (recorded["task"] == "juggling").groupby([recorded[key] for key in DAY]).any()
    for counted in {"n_windows", "n_attempts"} & set(days):
        days[counted] = days[counted].mask(days[counted].isna() & filmed.reindex(days.index), 0)
    return days.reset_index()


def _one_group_each(days: pd.DataFrame, source: str | Path) -> list[str]:
    spelling: dict[str, str] = {}
    known: dict[str, str] = {}
    for name, typed in days.loc[days["group"] != "", ["participant", "group"]].itertuples(index=False):
        group = spelling.setdefault(typed.casefold(), typed)
        if known.setdefault(name, group) != group:
            raise InputError(
                source, f'{name} is in group "{known[name]}" here, and "{group}" in the sessions.'
            )
    return [known.get(name, "") for name in days["participant"]]


def _check(days: pd.DataFrame, source: str | Path) -> None:
    problems = [
        f"It has {days[column].nunique():,} {column}s, and the limit is {limit:,}. Check the {column} column."
        for column, limit in [("participant", MAX_PARTICIPANTS), ("group", MAX_GROUPS)]
        if days[column].nunique() > limit
    ]
    if problems:
        raise InputError(source, problems)
