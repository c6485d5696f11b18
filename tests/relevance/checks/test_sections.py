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


def show_all(weights, folder):
    """The report's HTML, and the names of its figures."""
    group, shown = weights.group, []
    report = Report(group.design.settings, folder)
    report.html = shown.append
    variability = checks.variability_and_error(group)
    checks.show_performance(report, checks.weights_and_performance(weights))
    checks.show_variability(report, variability)
    checks.show_methods(report, checks.compare_methods(group))
    checks.show_radial(report, checks.radial_error(group))
    checks.show_angles(report, checks.angles_or_positions(group))
    checks.show_learning_curve(report, checks.learning_curve(group))
    report.say(checks.methods_paragraph(variability))
    return "".join(shown), {path.stem for path in folder.glob("figures/*")}


def test_one_small_session_without_target_or_angles_gets_a_sentence_for_what_is_missing(tmp_path):
    motion, table = studies.planted(trials=15, frames=2)
    design = studies.design_from(motion, {"linked": table["linked"]}, bins=1, folds=2, checks="all")
    html, figures = show_all(studies.analyse(design), tmp_path)
    assert figures == {"methods", "learning_curve"}
    assert html.count("Give the outcomes a target") == 2
    assert "once there are six people" in html
    assert "Name both angles and markers" in html
    assert "Radial error is" not in html


def test_uneven_sessions_with_awkward_names_get_every_figure_and_table(tmp_path):
    motion, table = studies.planted(people=6, trials=16, frames=2)
    name, made = "<b>$x$ 投", table["noise"] > 0
    made[:16] = True  # The first person never misses, so this outcome has a session fewer.
    columns = {"participant": table["participant"], name: table["linked"], "made": made}
    keys = {"target": {name: 0}, "angles": {"=1+1": ["M0", "M1", "M2"]}, "checks": "all"}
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
