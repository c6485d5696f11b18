"""Every check, shown in a report, on studies that lack something."""

import re

import numpy as np
import pandas as pd
import pytest

from motorskill import relevance
from motorskill.errors import InputError
from motorskill.relevance import checks
from motorskill.relevance.checks.names import SLOW
from motorskill.report import Report
from tests.relevance import studies


def show_all(weights, folder, *, slow=True):
    """The report's HTML, and the names of its figures."""
    group, shown = weights.group, []
    report = Report(group.design.settings, folder)
    report.html = shown.append
    results = {
        "performance": checks.weights_and_performance(weights),
        "variability": checks.variability_and_error(group),
    }
    if slow:
        runs = [
            checks.compare_methods,
            checks.radial_error,
            checks.angles_or_positions,
            checks.learning_curve,
        ]
        results |= {name: run(group) for name, run in zip(SLOW, runs, strict=True)}
    checks.show(report, results)
    report.say(checks.methods_paragraph(results))
    return "".join(shown), {path.stem for path in folder.glob("figures/*")}


def test_with_nothing_to_show_there_is_one_paragraph_on_what_would_switch_checks_on(tmp_path):
    html, figures = show_all(studies.analyse(studies.design_of(trials=20)), tmp_path, slow=False)
    assert not figures
    assert html.count("<p>") == html.count("takes six people") == html.count("checks: [methods, radial") == 1


def test_enough_sessions_without_a_target_still_have_their_variability_tested(tmp_path):
    html, figures = show_all(studies.analyse(studies.design_of(people=6, trials=20)), tmp_path, slow=False)
    assert figures == {"variability"}
    assert "A target in the study file would show" in html


def test_one_small_session_without_target_or_angles_gets_a_sentence_for_what_is_missing(tmp_path):
    motion, table = studies.planted(trials=15, frames=2)
    design = studies.design_from(motion, {"linked": table["linked"]}, bins=1, folds=2)
    html, figures = show_all(studies.analyse(design), tmp_path)
    assert figures == {"methods", "learning_curve"}
    assert "Radial error needs a target" in html
    assert "needs both angles and markers" in html
    assert "Radial error is" not in html


def test_uneven_sessions_with_awkward_names_get_every_figure_and_table(tmp_path):
    motion, table = studies.planted(people=6, trials=16, frames=2)
    name, made = "<b>$x$ 投", table["noise"] > 0
    made[:16] = True  # The first person never misses, so this outcome has a session fewer.
    columns = {"participant": table["participant"], name: table["linked"], "made": made}
    keys = {"target": {name: 0}, "angles": {"=1+1": ["M0", "M1", "M2"]}}
    html, figures = show_all(
        studies.analyse(studies.design_from(motion, columns, bins=1, folds=2, **keys)), tmp_path
    )
    assert figures == {"performance", "variability", "methods", "radial", "angles", "learning_curve"}
    assert "<b>$x$" not in html
    assert not re.search(r"\bnan\b| –[ .,)]", html)
    for figure in figures:
        assert len(pd.read_csv(tmp_path / "tables" / f"{figure}.csv"))
    sessions = pd.read_csv(tmp_path / "tables" / "methods_sessions.csv")
    assert list(sessions.groupby("outcome", sort=False)["participant"].nunique()) == [6, 5]
    assert np.isfinite(sessions["r2"]).all()


@pytest.mark.parametrize(
    ("written", "meant"),
    [("Learning curve, METHODS", ("methods", "learning_curve")), (["none"], ()), ("all", SLOW)],
)
def test_checks_are_named_as_people_type_them(written, meant):
    keys = {"trials": "t.csv", "outcomes": "x", "event": "release", "checks": written}
    assert relevance.Settings.load(None, keys).checks == meant


def test_a_mistyped_check_gets_a_suggestion():
    with pytest.raises(InputError, match=r'checks: "radail" is not a check\. Did you mean "radial"'):
        relevance.Settings.load(
            None, {"trials": "t.csv", "outcomes": "x", "event": "e", "checks": ["radail"]}
        )
