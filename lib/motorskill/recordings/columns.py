"""What the words in a trial table mean: outcomes, exclusions, sides and groups."""

import numpy as np

from motorskill.io.cells import MISSING, fold
from motorskill.io.table import NO, YES, Table

TICKS = {"x", "✓", "✔"}
SUCCESS = YES - {"x"} | {
    "made",
    "make",
    "hit",
    "success",
    "in",
    "good",
    "goal",
    "win",
    "o",
    "○",
    "〇",
    "成功",
}
FAILURE = NO - MISSING | {
    "missed",
    "miss",
    "fail",
    "failed",
    "failure",
    "out",
    "bad",
    "loss",
    "x",
    "×",
    "失敗",
}
SIDES = {
    **dict.fromkeys(["left", "l", "lh", "left-handed", "left handed", "lefty", "左", "左利き"], "left"),
    **dict.fromkeys(["right", "r", "rh", "right-handed", "right handed", "righty", "右", "右利き"], "right"),
}


def outcome(table: Table, column: str) -> np.ndarray:
    """Numbers, or yes and no as 1 and 0. Blank is NaN, except in a column that holds only ticks."""
    texts = table.text(column)
    words = [fold(cell) for cell in texts]
    given = [word for word in words if word not in MISSING]
    if given and set(given) <= TICKS:
        return table.flags(column).astype(float)
    known = SUCCESS | FAILURE
    if not any(word in known and not word[0].isdigit() for word in given) or (
        2 * sum(word in known for word in given) < len(given)
    ):
        return table.numbers(column)
    for index, word in enumerate(words):
        if word not in known and word not in MISSING:
            table.complain(index, f'{column} is "{texts[index]}". Write yes or no, as the other rows do.')
    return np.array([np.nan if word in MISSING else word in SUCCESS for word in words], dtype=float)


def exclusions(table: Table, columns: list[str]) -> dict[int, str]:
    """The reason for each row that is marked in any of `columns`, by a yes or by a remark."""
    return {
        index: f"Excluded by the column {column}" + ("." if fold(cell) in YES else f": {cell}")
        for column in columns
        for index, cell in enumerate(table.text(column))
        if fold(cell) not in NO | {"keep", "ok"}
    }


def groups(table: Table, column: str) -> list[str]:
    """Each row's participant or session: "1" throughout if the column is absent or empty."""
    labels = table.labels(column) if column in table else []
    return labels if any(labels) else ["1"] * len(table)


def sides(table: Table, column: str, participants: list[str]) -> list[str]:
    """Each row's "left" or "right". A blank is the side given elsewhere for that participant, or right."""
    texts = table.text(column)
    for index, cell in enumerate(texts):
        if fold(cell) not in SIDES and fold(cell) not in MISSING:
            remedy = 'Write left or right, or add "side: none" to the study file if no one is to be mirrored'
            table.complain(index, f'{column} is "{cell}". {remedy}.')
    stated = [(who, SIDES.get(fold(cell))) for who, cell in zip(participants, texts, strict=True)]
    usual = {who: side for who, side in reversed(stated) if side}
    return [side or usual.get(who, "right") for who, side in stated]
