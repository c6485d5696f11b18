"""What the model says about one posture, in a coach's words. `panel.js` says the same."""

from motorskill.errors import count
from motorskill.judo.model import MIN_DROP, Model
from motorskill.judo.postures import BY_NAME, Posture, describe, encode
from motorskill.report.words import percent

SHOWN_REASONS = 3
NOTHING_SEEN = "Nothing of the posture is known yet."
NO_CHANGE = "No single change in what is known of Uke goes with a lower share."
ASSOCIATION = "This is an association in scored throws: it does not show that the change stops the throw."


def ranking(probabilities: dict[str, float]) -> str:
    """Ranked groups as a line: "foot 46%, hand 27%, ..."."""
    return ", ".join(f"{group} {percent(share)}" for group, share in probabilities.items())


def for_posture(model: Model, posture: Posture) -> list[str]:
    """The ranked throws, the factors behind the first, and Uke's change that most lowers it."""
    if not (encode(posture) == 1).any():
        return [NOTHING_SEEN]
    ranked = model.rank(posture)
    reasons = model.reasons(posture).head(SHOWN_REASONS)
    behind = "; ".join(
        f"{describe(row.variable, row.level)} (+{100 * row.effect:.0f})"
        for row in reasons[reasons["effect"] > MIN_DROP].itertuples()
    )
    top = next(iter(ranked))
    lines = [
        f"If Tori scores from here: {ranking(ranked)}.",
        f"Points towards a {top} throw. {behind}." if behind else f"No factor here favours a {top} throw.",
    ]
    if change := model.best_change(posture):
        shares = f"{top} throws are {percent(change.after)} of scores, against {percent(change.before)} here"
        return [
            *lines,
            f"With “{BY_NAME[change.variable].label}” at “{change.level}”, {shares}. {ASSOCIATION}",
        ]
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
