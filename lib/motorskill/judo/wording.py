"""The sentences and readable tables of the judo report, all computed from its results."""

import numpy as np
import pandas as pd

from motorskill.errors import count, listing
from motorskill.judo.evaluation import ALPHA, HOLD_OUTS
from motorskill.judo.postures import SPANS, VARIABLES, describe
from motorskill.judo.scenes import Scenes
from motorskill.judo.settings import Settings
from motorskill.judo.throws import COUNTERS, GROUPS
from motorskill.report.words import fixed, number, p_value, percent

FEW_SCENES = 20  # Of one group: fewer than its weights, by far.
OFTEN_UNSEEN = 0.25
NOTICEABLE_TEMPERATURE = 1.05


def group_table(scenes: Scenes) -> pd.DataFrame:
    """Scenes by group and gender: the paper's Table 2."""
    table = pd.crosstab(scenes.table["group"], scenes.table["gender"].fillna("gender not given"))
    table = table.reindex([group for group in GROUPS if group in table.index])
    table = table.assign(total=table.sum(axis=1)).drop(columns=[] if table.shape[1] > 1 else table.columns)
    table.loc["all"] = table.sum()
    return table.rename(columns=str.capitalize).rename_axis(index="Group", columns=None)


def data(scenes: Scenes) -> str:
    """What was read."""
    plurals = {"athlete": "athletes", "match": "matches", "technique": "techniques"}
    sizes = scenes.table[list(plurals)].nunique()
    parts = [count(size, column, plurals[column]) for column, size in sizes.items() if size]
    unseen = _unseen(scenes).mean()
    seen = f"{percent(unseen, 1)} of the posture values were not seen" if unseen else "Every value was seen"
    return f"{count(len(scenes), 'scene')}{', with ' if parts else ''}{listing(parts)}. {seen}."


def _unseen(scenes: Scenes) -> np.ndarray:
    return np.isnan(scenes.factors[:, [span.start for span in SPANS.values()]]).mean(axis=0)


def cautions(scenes: Scenes) -> list[str]:
    """What is thin or doubtful in the data."""
    sizes = scenes.table["group"].value_counts()
    few = [f"{group} ({size})" for group, size in sizes[sizes < FEW_SCENES].items()]
    absent = [group for group in GROUPS if group not in sizes]
    hidden = [
        each.label for each, share in zip(VARIABLES, _unseen(scenes), strict=True) if share > OFTEN_UNSEEN
    ]
    counters = int(scenes.table["technique"].isin(COUNTERS).sum())
    said = {
        f"Too few scenes to learn much about these groups: {listing(few)}.": few,
        f"There is no {listing(absent, last='or')} throw, so the model never names one.": absent,
        f"Not seen in over {percent(OFTEN_UNSEEN)} of scenes: {'; '.join(hidden)}.": hidden,
        f"Counter-throws are kept ({count(counters, 'scene')}), though the paper leaves them out.": counters,
        f"{count(len(scenes.dropped), 'row')} named no throw, and could not be used.": len(scenes.dropped),
    }
    return [*(sentence for sentence, applies in said.items() if applies), *scenes.notes]


def _first_choices(accuracy: pd.DataFrame) -> pd.DataFrame:
    return accuracy[accuracy["top"] == 1].set_index("dataset")


def _score(row: pd.Series) -> str:
    spread = f"95% interval {percent(row.low)} to {percent(row.high)}"
    return f"{percent(row.accuracy)} of {count(int(row.scenes), 'held-out scene')} ({spread})"


def verdict(accuracy: pd.DataFrame) -> str:
    """Whether posture beats the baseline, and whether that lasts in the stricter tests."""
    first = _first_choices(accuracy)
    row = first.loc["entire"]
    failed = [name for name in HOLD_OUTS.values() if name in first.index and first.at[name, "p"] > ALPHA]
    if row.p > ALPHA and row.accuracy <= row.baseline:
        opening = "Posture does not beat the baseline"
    elif row.p > ALPHA:
        opening = "Posture is not shown to beat the baseline, as the gain could be chance"
    elif failed:
        opening = f"Posture predicts the throw here, but this is not shown to hold for {' or '.join(failed)}"
    else:
        opening = "Posture predicts which group of throws scores"
    return (
        f"{opening}: the first choice was right in {_score(row)}, against {percent(row.baseline)} for "
        f"always naming the commonest group ({p_value(row.p)})."
    )


def top_choices(accuracy: pd.DataFrame) -> str:
    """The accuracy of the first two choices, against the baseline."""
    entire = accuracy[accuracy["dataset"] == "entire"].set_index("top")
    if len(entire) <= 2:
        return ""
    row = entire.loc[2]
    return (
        f"The group that scored was among the first two choices in {percent(row.accuracy)} of scenes, "
        f"against {percent(row.baseline)} for the two commonest groups ({p_value(row.p)})."
    )


def strangers(accuracy: pd.DataFrame) -> str:
    """How the model does on athletes and matches that it has not seen."""
    first = _first_choices(accuracy)
    parts = [
        f"{percent(row.accuracy)} for {name} "
        f"({'above' if row.p <= ALPHA else 'not shown to beat'} the baseline, {p_value(row.p)})"
        for name, row in first[first.index.isin(HOLD_OUTS.values())].iterrows()
    ]
    return f"In a stricter test, the first choice was right in {listing(parts)}." if parts else ""


def missing_tests(accuracy: pd.DataFrame) -> str:
    """What would switch on the data sets that are absent."""
    needs = {
        "men": "The gender-balanced sets need a gender column, with enough men's and women's scenes of "
        "the same throws.",
        "new athletes": "Naming several athletes would show whether the model has only learnt their habits.",
        "new matches": "Naming several matches would allow whole matches to be held out.",
    }
    return " ".join(need for name, need in needs.items() if name not in set(accuracy["dataset"]))


def accuracy_table(accuracy: pd.DataFrame, f_values: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """The first choice in each data set, by both of the paper's measures."""
    return pd.DataFrame(
        {
            "Data set": name,
            "Scenes": int(row.scenes),
            "Right": int(row.correct),
            "Accuracy": percent(row.accuracy, 1),
            "95% interval": f"{percent(row.low)} to {percent(row.high)}",
            "Baseline": percent(row.baseline, 1),
            "Beats it": f"{'yes' if row.p <= ALPHA else 'no'}, {p_value(row.p)}",
            "Mean F": fixed(np.diag(f_values[name]).mean()),
        }
        for name, row in _first_choices(accuracy).iterrows()
    )


def confusion(counts: pd.DataFrame) -> str:
    """The groups that are found most and least often."""
    found = pd.Series(np.diag(counts), counts.index) / counts.sum(axis=1)
    shares = [f"{percent(share)} of {group}" for group, share in found.sort_values(ascending=False).items()]
    return f"Right predictions lie on the diagonal. The first choice found {listing(shares)} throws."


def pairs(totals: pd.DataFrame) -> str:
    """The two groups that most often share a posture."""
    one, other, scenes = totals.iloc[0]
    return (
        f"{one.capitalize()} and {other} throws were most often the first two choices, with one of them "
        f"right: in {count(scenes, 'scene')}. Common groups pair often for that reason alone."
    )


def calibration(temperature: float) -> str:
    """Whether the probabilities needed softening."""
    reading = "Points on the dotted line mean that a stated probability can be taken at its word."
    if temperature < NOTICEABLE_TEMPERATURE:
        return f"{reading} The fit was not too sure of itself, so its probabilities are shown as they are."
    return (
        f"{reading} The fit was too sure of itself, so the panel and the saved model soften it "
        f"(temperature {number(temperature)}). That changes no ranking. Bars are 95% intervals."
    )


def key_factors(cells: pd.DataFrame) -> list[str]:
    """For each group, its strongest key factor."""
    key = cells[cells["key"] & (cells["residual"] > 0)]
    if key.empty:
        return ["No single factor comes before a group of throws more often than chance would give."]
    key = key.assign(doubtful=~key["across_athletes"].fillna(True))
    ordered = key.sort_values(["doubtful", "residual"], ascending=[True, False])
    return [
        f"{cell.group.capitalize()} throws go with “{describe(cell.variable, cell.level)}”: "
        f"{count(cell.observed, 'scene')}, where chance would give {cell.expected:.0f}."
        + (" This may be the habit of a few athletes." if cell.doubtful else "")
        for cell in ordered.drop_duplicates("group").itertuples()
    ]


def residuals(cells: pd.DataFrame) -> str:
    """How to read the figure of residuals."""
    key = cells[cells["key"]]
    found = f"{len(key)} of {len(cells)} cells are key, marked + or −" if len(key) else "No cell is key"
    return f"Red factors came before that group more often than by chance, and blue ones less. {found}."


def key_table(cells: pd.DataFrame) -> pd.DataFrame:
    """The key factors, group by group and strongest first."""
    key = cells[cells["key"]].sort_values(["group", "residual"], ascending=[True, False])
    table = pd.DataFrame(
        {
            "Group": key["group"],
            "Factor": [describe(*factor) for factor in zip(key["variable"], key["level"], strict=True)],
            "Scenes": key["observed"],
            "By chance": key["expected"].round(),
            "Residual": key["residual"].map(lambda z: fixed(z, 1)),
            "Holds across athletes": key["across_athletes"],
        }
    )
    return table.dropna(axis=1, how="all")


def methods(settings: Settings, scenes: Scenes, temperature: float) -> list[str]:
    """The methods, as they were run."""
    mirrored = " Mirror images were added for training, each held out with its original." * settings.mirror
    return [
        f"{count(len(scenes), 'scene')} were coded on the 16 variables (49 factors) of Kato and Yamagiwa "
        "(2022). A variable that was not seen was given the mean of its factors, which uses no throw. The "
        "group of the throw was predicted by multinomial logistic regression with an L2 penalty fixed "
        f"beforehand (C = {number(1 / settings.penalty)}), and tested by leave-one-out.{mirrored}",
        "The baseline ranks the groups by their frequency. The gain over it was tested by an exact, "
        "one-sided sign-flip test over the held-out units, which for single scenes is McNemar's. "
        "Intervals are Wilson's, widened by the design effect where athletes or matches were held out. "
        f"The saved model's logits are divided by {number(temperature)}, for the best held-out Brier score.",
        "For key factors, each variable was tested against the groups by Pearson's χ², by Monte Carlo where "
        "Cochran's rule failed, with Bonferroni's correction over variables. Its cells were then tested "
        f"exactly, with the same correction over those cells. Both had to reach {ALPHA}. Scenes in which a "
        "variable was not seen were left out of its test.",
    ]
