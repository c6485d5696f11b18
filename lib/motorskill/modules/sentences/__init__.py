"""Plain sentences that read the tables. Unless it says otherwise, each takes the rows of one outcome."""

from motorskill.modules.sentences.absent import left_out, no_perturbation, not_compared
from motorskill.modules.sentences.adaptation import adaptation, comparison, learning, variability
from motorskill.modules.sentences.prediction import cautions, movement, parabola, prediction
from motorskill.modules.sentences.structure import explained, link, loadings, relevance, stability
from motorskill.modules.sentences.summary import findings, methods, readable

__all__ = [
    "adaptation",
    "cautions",
    "comparison",
    "explained",
    "findings",
    "learning",
    "left_out",
    "link",
    "loadings",
    "methods",
    "movement",
    "no_perturbation",
    "not_compared",
    "parabola",
    "prediction",
    "readable",
    "relevance",
    "stability",
    "variability",
]
