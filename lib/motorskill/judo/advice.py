"""What the model says about one posture, in a coach's words. `panel.js` says the same."""

from motorskill.errors import count
from motorskill.judo.model import MIN_DROP, Model
from motorskill.judo.postures import Posture, describe, encode
from motorskill.report.words import percent

SHOWN_REASONS = 3
NOTHING_SEEN = "Nothing of the posture is known yet."
NO_CHANGE = "No single change in what is known of Uke goes with a lower share."
ASSOCIATION = "No other single change by Uke goes with fewer. This is association, not proof of a defence."
_DOINGS = {
    "upper_body": {"natural": "Uke stands upright", "defensive": "Uke bends over defensively"},
    "facing": {
        "front": "Uke's {part} are square to Tori",
        "right": "Uke's {part} are turned so that Tori is on Uke's right",
        "left": "Uke's {part} are turned so that Tori is on Uke's left",
    },
    "arm": {
        "no effect": "Uke's {part} hand has no grip",
        "arm": "Uke's {part} hand holds an arm or sleeve",
        "front": "Uke's {part} hand holds the front of the jacket",
        "back": "Uke's {part} hand holds the back",
        "reverse": "Uke's {part} hand has a cross grip",
        "outside": "Uke's {part} arm is on the outside",
        "inside": "Uke's {part} arm is on the inside",
    },
}


def as_ukes_doing(variable: str, level: str) -> str:
    """One of Uke's factors as a clause: "Uke's left arm is on the inside"."""
    part = variable.split("_")[1]
    kind = {"upper": "upper_body", "shoulders": "facing", "legs": "facing"}.get(part, "arm")
    return _DOINGS[kind][level].format(part=part)


def ranking(probabilities: dict[str, float]) -> str:
    """Ranked groups as a line: "foot 46%, hand 27%, ..."."""
    return ", ".join(f"{group} {percent(share)}" for group, share in probabilities.items())


def for_posture(model: Model, posture: Posture) -> list[str]:
    """The ranked throws, the factors behind the first, and Uke's change that most lowers it."""
    if not (encode(posture) == 1).any():
        return [NOTHING_SEEN]
    ranked = model.rank(posture)
    reasons = model.reasons(posture).head(SHOWN_REASONS)
    behind = ", ".join(
        f"“{describe(row.variable, row.level)}” (+{100 * row.effect:.0f})"
        for row in reasons[reasons["effect"] > MIN_DROP].itertuples()
    )
    top = next(iter(ranked))
    lines = [
        f"If Tori scores from here: {ranking(ranked)}.",
        f"What speaks for a {top} throw, in percentage points: {behind}."
        if behind
        else f"No factor here favours a {top} throw.",
    ]
    if change := model.best_change(posture):
        where = f"Where instead {as_ukes_doing(change.variable, change.level)}"
        shares = f"{top} throws are {percent(change.after)} of scores, not {percent(change.before)}"
        return [*lines, f"{where}, {shares}. {ASSOCIATION}"]
    return [*lines, NO_CHANGE]


def track_record(model: Model) -> str:
    """How far to trust the model, always against the baseline."""
    record = model.record
    scenes = count(record.scenes, "simulated scene" if record.simulated else "scene")
    text = (
        f"On {scenes}, each held out in turn, the first choice was right in {percent(record.accuracy)}; "
        f"always naming the commonest group, in {percent(record.baseline)}."
    )
    if not record.beats_baseline:
        text += " Posture is not shown to beat that, so do not coach from this ranking."
    return text + (" This model says nothing about real judo." if record.simulated else "")
