"""Table 1 of the paper: the 16 variables of a kumite posture, whose levels are the 49 factors.

Tori throws and Uke is thrown. A posture maps variables to levels; a variable that is absent or
None could not be seen.
"""

import functools
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from motorskill.errors import InputError, did_you_mean

Posture = Mapping[str, str | None]

WHICH_FRAME = (
    "Code the last frame before a foot of Tori, the thrower, leaves the floor. Take only single throws "
    "that scored: no counters or combinations. Leave what you cannot see as “not seen”."
)


@dataclass(frozen=True)
class Variable:
    """One thing to look at in a posture. `name` is its column, and `label` the paper's wording."""

    name: str
    label: str
    levels: tuple[str, ...]
    rule: str


def _upper_body(who: str) -> Variable:
    rule = "Defensive when the line from hips to shoulders leans 45° or more from the vertical."
    return Variable(f"{who.lower()}_upper_body", f"{who}'s upper body", ("natural", "defensive"), rule)


def _direction(who: str, other: str, part: str) -> Variable:
    rule = f"Seen from above: front when {other}'s navel is within 30° of where {who}'s {part} face, "
    rule += f"else to {who}'s right or left."
    label = f"{other}'s position against {who}'s {part}"
    return Variable(f"{who.lower()}_{part}", label, ("front", "right", "left"), rule)


def _arm(who: str, side: str) -> tuple[Variable, Variable]:
    name, arm = f"{who.lower()}_{side}_arm", f"{who}'s {side} arm"
    grip = "What the hand holds: nothing, an arm or sleeve, the jacket's front or its back. "
    grip += f"Reverse is a cross grip on the opponent's {side} half."
    place = "Inside when it is nearer the opponent's centre than the arm it meets, or below that arm."
    return (
        Variable(name, f"{arm} action", ("no effect", "arm", "front", "back", "reverse"), grip),
        Variable(f"{name}_place", f"{arm} position", ("outside", "inside"), place),
    )


VARIABLES = (
    Variable(
        "head_height",
        "Head height",
        ("no difference", "tori higher", "tori lower"),
        "Higher when Tori's chin is above the top of Uke's head; lower when the top of Tori's head "
        "is below Uke's chin.",
    ),
    Variable("body_contact", "Body contact", ("untouched", "touched"), "Touched when the trunks touch."),
    _upper_body("Tori"),
    _upper_body("Uke"),
    _direction("Tori", "Uke", "shoulders"),
    _direction("Tori", "Uke", "legs"),
    _direction("Uke", "Tori", "shoulders"),
    _direction("Uke", "Tori", "legs"),
    *_arm("Tori", "right"),
    *_arm("Tori", "left"),
    *_arm("Uke", "right"),
    *_arm("Uke", "left"),
)
BY_NAME = {variable.name: variable for variable in VARIABLES}

#: (variable, level) in the paper's order: factor No. 1 comes first.
FACTORS = tuple((variable.name, level) for variable in VARIABLES for level in variable.levels)
FACTOR_NAMES = tuple(f"{name}_{level.replace(' ', '_')}" for name, level in FACTORS)

#: The run of factors that belongs to each variable.
SPANS = {
    name: slice(first := FACTORS.index((name, variable.levels[0])), first + len(variable.levels))
    for name, variable in BY_NAME.items()
}


@functools.lru_cache(maxsize=4096)
def letters(text: str) -> str:
    """What is left of `text` without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def is_unseen(text: str) -> bool:
    """Whether a cell says that there is nothing to enter. A symbol such as an arrow says something."""
    return letters(text) in _UNSEEN or not text.strip(" ?？-–—./")


_UNSEEN = frozenset({"unknown", "unseen", "notseen", "notvisible", "hidden", "na", "nan", "null", "不明"})
_LEVEL_SYNONYMS = {
    "no difference": ("same", "level", "equal"),
    "tori higher": ("higher", "Tori's chin above Uke's parietal"),
    "tori lower": ("lower", "Tori's parietal below Uke's chin"),
    "untouched": ("no", "apart"),
    "touched": ("yes", "touching"),
    "no effect": ("none", "no grip"),
    "arm": ("sleeve",),
    "reverse": ("cross",),
}
_LEVELS = {
    (name, letters(spelling)): level
    for name, level in FACTORS
    for spelling in (level, *_LEVEL_SYNONYMS.get(level, ()))
}
_POSITIONS = {factor: position for position, factor in enumerate(FACTORS)}


def read_level(name: str, text: object) -> str | None:
    """The level of a variable that `text` spells, or None for one that was not seen."""
    if name not in BY_NAME:
        raise InputError("posture", f'"{name}" is not a variable. {did_you_mean(name, BY_NAME)}')
    if text is None or is_unseen(str(text)):
        return None
    spelling = letters(str(text))
    if (name, spelling) not in _LEVELS:
        hint = did_you_mean(str(text), BY_NAME[name].levels)
        raise InputError(name, f'"{text}" is not one of its levels. {hint}')
    return _LEVELS[name, spelling]


def encode(posture: Posture) -> np.ndarray:
    """The 49 zero/one factors of a posture. All factors of an unseen variable are NaN."""
    factors = np.full(len(FACTORS), np.nan)
    for name, text in posture.items():
        if level := text if (name, text) in _POSITIONS else read_level(name, text):
            factors[SPANS[name]] = 0
            factors[_POSITIONS[name, level]] = 1
    return factors


def decode(factors: np.ndarray) -> dict[str, str | None]:
    """The posture that 49 factors describe. A variable with no factor set was not seen."""
    posture: dict[str, str | None] = dict.fromkeys(BY_NAME)
    problems = []
    for position, value in enumerate(factors.tolist()):
        name, level = FACTORS[position]
        if value == 1 and posture[name]:
            problems.append(f'{name} is both "{posture[name]}" and "{level}". Set only one of its factors.')
        elif value == 1:
            posture[name] = level
        elif value != 0 and not np.isnan(value):
            problems.append(f"{FACTOR_NAMES[position]} is {value:g}. A factor is 0 or 1.")
    if problems:
        raise InputError("posture", problems)
    return posture


def _other_side(text: str) -> str:
    return text.replace("right", "left") if "right" in text else text.replace("left", "right")


_MIRROR = [_POSITIONS[_other_side(name), _other_side(level)] for name, level in FACTORS]


def mirror(factors: np.ndarray) -> np.ndarray:
    """Factors (..., 49) as seen in a mirror: the arms change places, and so do right and left."""
    return factors[..., _MIRROR]


def describe(name: str, level: str) -> str:
    """A factor in words: "Uke's upper body: defensive"."""
    return f"{BY_NAME[name].label}: {level.replace('tori', 'Tori')}"
