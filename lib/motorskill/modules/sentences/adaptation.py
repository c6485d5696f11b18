"""Learning, the modules' part in it, and the differences between conditions."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from motorskill.errors import count, listing
from motorskill.modules.averages import by_person
from motorskill.modules.groups import MEASURE
from motorskill.modules.loading import BLOCK
from motorskill.modules.validation import LEVEL
from motorskill.report.words import fixed, number, p_value

END = 0.25  # The share of a condition's trials that stands for its start, and for its end.
WEAK = 0.1  # A correlation.
SLIGHT = 0.02  # In a unit vector. Motion-relevant modules are so precise that less can be significant.


def learning(predictions: pd.DataFrame) -> str:
    """How far the outcome, or its distance above the target, moved from the first trials to the last."""
    outcome, aimed = predictions["outcome"].iloc[0], predictions["target"].notna().any()
    share = predictions.groupby(BLOCK)["place"].rank(pct=True)
    level = predictions.assign(level=predictions["observed"] - predictions["target"].fillna(0))
    start, end = (by_person(level[part], ["condition"], "level") for part in (share <= END, share > 1 - END))
    change = (end - start).groupby("condition").mean()
    changes = [number(value, 2) + (f' in "{name}"' if name else "") for name, value in change.items()]
    return (
        f"From the first quarter of the trials to the last, {outcome}{' less its target' if aimed else ''} "
        f"changed by {listing(changes)}."
        + (" The dotted line is the outcome that would have hit the target." if aimed else "")
    )


def adaptation(tests: pd.DataFrame) -> str:
    """Which modules work against the perturbation; nothing where it does not vary."""
    if tests.empty:
        return ""
    outcome, tested = tests["outcome"].iloc[0], tests.dropna(subset="p")
    if tested.empty:
        first = [
            f"r = {fixed(row.r)}{_within(row.condition)}" for row in tests[tests["module"] == 1].itertuples()
        ]
        return (
            f"The first module's contribution to {outcome} correlates with the perturbation at "
            f"{listing(first)}; negative means that it compensates. A test would need two or more people."
        )
    found = tested[tested["p_corrected"] <= LEVEL].sort_values("module", kind="stable")
    if found.empty:
        return f"No module of {outcome} correlates with the perturbation across people{_uncorrected(tested)}."
    verbs = np.where(found["r"] < 0, "compensates for", "moves with")
    degrees = np.where(found["r"].abs() < WEAK, "barely ", "")
    return " ".join(
        f"Module {module} of {outcome} {degree}{verb} the perturbation "
        f"{listing(map(_correlation, rows.to_dict('records')))}."
        for (module, degree, verb), rows in found.groupby(["module", degrees, verbs], sort=False)
    )


def _correlation(test: Mapping[str, Any]) -> str:
    numbers = f"mean r = {fixed(test['r'])}, corrected {p_value(test['p_corrected'])}"
    return f"{_within(test['condition'])} ({numbers})".lstrip()


def comparison(tests: pd.DataFrame, pairs: pd.DataFrame, *, published: bool = False) -> list[str]:
    """For the whole study: what differs between conditions, a sentence for each kind of module.

    With `published`, uncorrected tests count as findings, as they do in the paper.
    """
    sentences = []
    for kind, rows in tests.groupby("kind", sort=False):
        found = rows[rows["p" if published else "p_corrected"] <= LEVEL].sort_values("p")
        if found.empty:
            sentences.append(
                f"No {kind}-relevant module is shown to differ between conditions{_uncorrected(rows)}."
            )
            continue
        sentences.append(
            f"The {kind}-relevant modules differ between conditions in {len(found)} of "
            f"{count(len(rows), 'measure')}, {'without' if published else 'after'} correction. "
            f"{_clearest(found.iloc[0], pairs)}"
        )
    return sentences


def _clearest(test: pd.Series, pairs: pd.DataFrame) -> str:
    own = pairs[(pairs[MEASURE] == test[MEASURE]).all(axis=1)]
    widest = own.loc[own["d"].abs().idxmax()]
    what = f"loading of {test['measure']}" if test["part"] == "spatial" else f"{test['measure']} phase"
    owner = f" of {test['outcome']}" if test["outcome"] else ""
    slight = abs(widest["difference"]) < SLIGHT
    means = (
        fixed(widest[f"mean_{end}"], 4 if slight else 2) + _within(widest[end]) for end in ("first", "second")
    )
    return (
        f"The clearest is the {what} in module {test['module']}{owner}: {listing(means)}"
        f"{', a slight change' if slight else ''} (partial η² = {fixed(test['partial_eta2'])}, "
        f"{p_value(test['p'])}, corrected {p_value(test['p_corrected'])})."
    )


def _within(condition: str) -> str:
    return f' in "{condition}"' if condition else ""


def _uncorrected(tests: pd.DataFrame) -> str:
    passed = (tests["p"] <= LEVEL).sum()
    if not passed:
        return f" ({count(len(tests), 'test')})"
    return f": {passed} of {count(len(tests), 'test')} had p ≤ {LEVEL}, but none after correction"


def variability(tests: pd.DataFrame) -> str:
    """Task-relevant against task-irrelevant variability."""
    if tests.empty:
        return ""
    test = tests.iloc[0]
    tested = (
        "" if pd.isna(test["p"]) else f" (against a ratio of 1, corrected {p_value(test['p_corrected'])})"
    )
    return (
        f"Along the direction that changes {test['outcome']}, trials have {number(test['ratio'], 2)} times "
        f"the variance that they have along a direction that does not{tested}."
        + (
            " That is no sign that people hold down the variability that matters."
            if test["ratio"] >= 1
            else ""
        )
    )
