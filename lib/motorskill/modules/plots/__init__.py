"""The figures of a modules report. Each takes the rows of one outcome, and returns a Matplotlib figure."""

from motorskill.modules.plots.adaptation import comparison, contributions, variability
from motorskill.modules.plots.overview import learning_curves, movement, prediction
from motorskill.modules.plots.structure import explained, link, loadings, relevance, stability

__all__ = [
    "comparison",
    "contributions",
    "explained",
    "learning_curves",
    "link",
    "loadings",
    "movement",
    "prediction",
    "relevance",
    "stability",
    "variability",
]
