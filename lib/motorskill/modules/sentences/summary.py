"""The findings that open a report, the methods that close it, and column names for its readers."""

import pandas as pd

from motorskill import stats
from motorskill.errors import count
from motorskill.modules import averages, validation
from motorskill.modules.groups import TESTED_MODULES
from motorskill.modules.loading import BLOCK
from motorskill.modules.sentences.adaptation import adaptation
from motorskill.modules.sentences.prediction import parabola, prediction
from motorskill.modules.sentences.structure import explained, loadings, stability
from motorskill.modules.settings import Settings
from motorskill.report.words import p_value

COLUMN_NAMES = {
    "n_trials": "Trials",
    "n_participants": "People",
    "r2": "R²",
    "r2_parabola": "Parabola's R²",
    "r_beyond_drift": "r beyond drift",
    "df_condition": "df",
    "df_error": "df error",
    "partial_eta2": "Partial η²",
    "p_corrected": "Corrected p",
    "low": "95% from",
    "high": "to",
    **{symbol: symbol for symbol in "rdtp"},
}
SAVED_ONLY = [
    "used",
    "alpha",
    "n_limited",
    "design",
    "part",
    "epsilon",
    "p_sphericity",
    "mean_first",
    "mean_second",
]


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """A table as a report shows it: with readable column names, and without columns that tell nothing."""
    shown = table.drop(columns=SAVED_ONLY, errors="ignore").dropna(axis=1, how="all")
    shown = shown.drop(
        columns=[name for name in shown.columns.intersection(BLOCK) if shown[name].nunique() == 1]
    )
    for name in shown.columns.intersection(["p", "p_corrected"]):
        shown[name] = shown[name].map(lambda p: p_value(p).strip("p= ").replace(" ", ""), na_action="ignore")
    return shown.rename(columns=lambda name: COLUMN_NAMES.get(name, name.capitalize()))


def findings(
    scores: pd.DataFrame,
    task_loadings: tuple[pd.DataFrame, pd.DataFrame],
    stable: pd.DataFrame,
    shares: pd.DataFrame,
    adaptation_tests: pd.DataFrame,
) -> list[str]:
    """For the whole study: whether each outcome is predicted, then the modules of those that are."""
    interpretable_first = scores.sort_values("interpretable", ascending=False, kind="stable")
    sentences = [prediction(rows) for _, rows in averages.by_outcome(interpretable_first)]
    tables = (scores[scores["interpretable"]], *task_loadings, stable, shares, adaptation_tests)
    for _, own_scores, spatial, temporal, cosines, own_shares, tests in averages.used_by_outcome(*tables):
        sentences += [
            loadings(spatial, temporal),
            stability(cosines),
            explained(own_shares),
            adaptation(tests),
            parabola(own_scores),
        ]
    return sentences


def methods(settings: Settings) -> str:
    """The analysis as these settings ran it."""
    published = settings.protocol == "paper"
    folds = validation.N_FOLDS
    if published:
        ridge = (
            "Under the published protocol, features were scaled on all trials and the penalty was chosen "
            f"on the {folds} shuffled folds whose R² is reported, which flatters it."
        )
    else:
        ridge = (
            f"R² was measured on {folds} contiguous folds, with scaling and the choice of penalty (by "
            f"leave-one-out error) inside each. Values beyond {stats.WILD_LIMIT:g} robust SDs were limited "
            f"where that raised R² by more than {validation.LIMIT_GAIN}."
        )
    sentences = [
        "A ridge regression of each outcome on every frame was fitted for each participant, session and "
        "condition (Inoue, Furuki and Takiyama 2022).",
        ridge,
        f"A model counted as interpretable if its nested R² was at least {validation.MIN_R2} and its "
        "predictions correlated with the outcome beyond slow drift, the previous outcome and any "
        f"perturbation (r ≥ {validation.MIN_R_BEYOND_DRIFT}, one-sided test, false discovery rate "
        f"{validation.LEVEL}).",
        "All models entered the group results." if published else "Only these entered the group results.",
        "The weights were rescaled to one SD for each joint and decomposed by SVD. Order and signs were "
        "matched to the consensus of the models, without regard to condition.",
        f"Stability is the median cosine with {count(settings.resamples, 'bootstrap resample')} of the "
        "trials, at a fixed penalty.",
    ]
    if settings.perturbation:
        sentences.append(
            f"The correlations of up to {TESTED_MODULES} modules with the perturbation were tested across "
            f"people by t tests on {'r' if published else 'the Fisher transform of r'}, with Holm's "
            "correction."
        )
    if settings.condition:
        sentences.append(
            f"The loadings and three temporal phases of up to {count(settings.n_modules, 'module')} of each "
            "kind were compared between conditions by ANOVA (repeated measures where people did several "
            "conditions, keeping those who missed one) and Tukey's test. Corrected values apply "
            "Greenhouse-Geisser and Holm over all measures to the ANOVA, and Bonferroni to Tukey's test."
        )
    return " ".join(sentences)
