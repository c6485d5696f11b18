"""What was modelled, and whether the models predict."""

import itertools
from collections.abc import Iterable

import pandas as pd

from motorskill.errors import count, listing
from motorskill.modules.loading import BLOCK
from motorskill.modules.models import Models
from motorskill.modules.plots.overview import SHOWN_SERIES
from motorskill.modules.validation import MIN_R2
from motorskill.report.words import fixed


def typical(symbol: str, values: pd.Series) -> str:
    """ "R² = 0.80" for one model, and "median R² = 0.80" for several."""
    return f"{'median ' if len(values) > 1 else ''}{symbol} = {fixed(values.median())}"


def movement(models: Models) -> str:
    """What the models were given."""
    series = models.series
    shown = f" The first {SHOWN_SERIES} are shown." if len(series.names) > SHOWN_SERIES else ""
    return (
        f"The movement is {count(len(series.time), 'frame')} of {listing(series.names)}.{shown} Lines are "
        "means over trials, and bands are one SD."
    )


def prediction(scores: pd.DataFrame) -> str:
    """Whether the modules of an outcome can be interpreted, and why."""
    outcome, good = scores["outcome"].iloc[0], scores[scores["interpretable"]]
    if good.empty:
        return f"The modules of {outcome} cannot be interpreted: {_fault(scores)}."
    predicts, r2 = f"The movement predicts {outcome} in held-out trials", typical("R²", good["r2"])
    if len(good) == len(scores):
        everywhere = f" in all {len(scores)} models" if len(scores) > 1 else ""
        return f"{predicts}{everywhere} ({r2}), so its modules describe the task."
    return (
        f"{predicts} in {'only ' if 2 * len(good) < len(scores) else ''}{len(good)} of {len(scores)} models "
        f"({r2} there). In the rest, the modules cannot be interpreted."
    )


def _fault(scores: pd.DataFrame) -> str:
    r2, beyond = typical("R²", scores["r2"]), typical("r", scores["r_beyond_drift"])
    if scores["r2"].median() < MIN_R2:
        return f"the movement does not predict it in held-out trials ({r2}; at least {MIN_R2} is needed)"
    return (
        f"the movement follows it over the session ({r2}), but is not shown to predict it from one trial to "
        f"the next ({beyond} beyond slow drift)"
    )


def parabola(scores: pd.DataFrame) -> str:
    """The ridge against the baseline from mechanics; nothing where there is none."""
    both = scores.dropna(subset="r2_parabola")
    if both.empty:
        return ""
    wins = (both["r2"] > both["r2_parabola"]).sum()
    share = f"; the whole movement does better in {wins} of {len(both)} models" if len(both) > 1 else ""
    return (
        f"A parabola from the position and velocity at take-off predicts {both['outcome'].iloc[0]} with "
        f"{typical('R²', both['r2_parabola'])}, against {fixed(both['r2'].median())}{share}."
    )


def cautions(models: Models, scores: pd.DataFrame) -> list[str]:
    """For the whole study: which models were skipped, cannot be interpreted or had wild values limited."""
    said = []
    if models.skipped:
        said.append(
            "No model was fitted where the outcome or the motion never varies: "
            f"{_named(models.skipped, scores)}."
        )
    if len(bad := scores[~scores["interpretable"]]):
        fate = (
            "The published protocol keeps such modules in"
            if bad["used"].any()
            else "Such modules are left out of"
        )
        said.append(
            f"A model that does not predict still has modules, but they are noise. That holds for "
            f"{_named(bad[[*BLOCK, 'outcome']].to_numpy(), scores)}. {fate} the figures and tests of "
            "task-relevant modules below. The saved tables list them as not interpretable."
        )
    if limited := (scores["n_limited"] > 0).sum():
        said.append(
            f"Limiting wild values improved the predictions of {count(limited, 'model')}, so they were "
            "limited there. predictions.csv marks those trials: check them for glitches."
        )
    return said


def _named(keys: Iterable[Iterable[str]], scores: pd.DataFrame) -> str:
    """Models by their outcome, and by whichever of participant, session and condition tells them apart."""
    varies = (scores[BLOCK].nunique() > 1).to_numpy()
    names = [(outcome, ", ".join(itertools.compress(block, varies))) for *block, outcome in keys]
    return listing((f"{outcome} ({block})" if block else outcome for outcome, block in names), limit=6)
