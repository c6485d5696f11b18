"""What the report calls measures, models and terms."""

from motorskill.juggling.scores import SKILLS

MEASURES = {"perf": "Performance"} | {f"Z_{index}": name for index, name in SKILLS.items()}
MODELS = {
    "gamma_log": "Gamma-log",
    "normal_identity": "Normal-identity",
    "day_only": "Day alone",
    "imputed": "Sequencing imputed",
    "without_extreme_p": "Without P of 0 or 1",
    "with_day": "+ day",
    "interactions": "+ interactions",
    "group_day": "+ interactions, group, day",
    "subject": "+ interactions, day, participant",
}
CONDITIONS = {
    "apex": "At the apex",
    "random": "At a random time",
    "none": "No occlusion",
    "unknown": "Time unknown",
}


def term_name(term: str) -> str:
    return " × ".join(MEASURES.get(part, part) for part in term.split(":"))


def group_name(group: str) -> str:
    return group or "No group"
