"""A panel that ranks the throws for any posture, in a browser and with no network."""

import json
from html import escape
from importlib import resources

from motorskill.judo import advice
from motorskill.judo.model import MIN_DROP, Model
from motorskill.judo.postures import FACTORS, SPANS, VARIABLES, Posture, Variable, describe, read_level

_PAGE = (
    '<!doctype html><html lang="en"><meta charset="utf-8"><title>Which throw is likely?</title>'
    '<meta name="viewport" content="width=device-width, initial-scale=1">'
    '<body style="max-width: 820px; margin: auto; padding: 8px; font-family: system-ui, sans-serif">'
)


def panel(model: Model, posture: Posture | None = None, *, page: bool = False) -> str:
    """HTML that opens at `posture`: a fragment for a report or, with `page`, a file of its own."""
    start = {name: read_level(name, level) for name, level in (posture or {}).items()}
    factors = [
        {
            "words": describe(name, level),
            "weights": model.weights[position].tolist(),
            "mean": float(model.means[position]),
            "change": advice.as_ukes_doing(name, level) if position in model.possible_changes else None,
        }
        for position, (name, level) in enumerate(FACTORS)
    ]
    data = {
        "groups": model.groups,
        "intercepts": model.intercepts.tolist(),
        "temperature": model.temperature,
        "variables": [factors[span] for span in SPANS.values()],
        "minDrop": MIN_DROP,
        "shownReasons": advice.SHOWN_REASONS,
        "nothingSeen": advice.NOTHING_SEEN,
        "noChange": advice.NO_CHANGE,
        "association": advice.ASSOCIATION,
    }
    style, script = (
        resources.files(__package__).joinpath(name).read_text(encoding="utf-8")
        for name in ("panel.css", "panel.js")
    )
    choices = "".join(_choice(variable, start.get(variable.name)) for variable in VARIABLES)
    # A record that is a warning comes first.
    record = f'<p class="record">{escape(advice.track_record(model))}</p>'
    above, below = ("", record) if model.record.beats_baseline else (record, "")
    return (
        f'{_PAGE if page else ""}<div class="judo-panel" data-model="{escape(json.dumps(data))}">'
        f"<style>{style}</style>{above}"
        '<div class="ranking" aria-live="polite">The ranking needs JavaScript.</div>'
        f'<div class="choices">{choices}</div><div class="advice"></div>'
        f"{below}<script>{script}</script></div>"
    )


def _choice(variable: Variable, chosen: str | None) -> str:
    options = "".join(
        f'<option value="{level}"{" selected" * (level == chosen)}>{level.replace("tori", "Tori")}</option>'
        for level in variable.levels
    )
    select = f'<select name="{variable.name}"><option value="">not seen</option>{options}</select>'
    return f'<label title="{escape(variable.rule)}">{escape(variable.label)}{select}</label>'
