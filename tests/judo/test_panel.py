import re
from dataclasses import replace

import numpy as np

from motorskill import judo
from motorskill.judo import advice
from tests.judo.examples import random_posture

CHOOSE = """posture => document.querySelectorAll("select").forEach(select => {
    select.value = posture[select.name] ?? "";
    select.dispatchEvent(new Event("change", {bubbles: true}));
})"""


def shown(page):
    bars = page.eval_on_selector_all("progress", "bars => bars.map(bar => bar.value)")
    return dict(zip(page.locator(".ranking b").all_text_contents(), bars, strict=True))


def test_the_panel_says_what_python_says(page, model):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_content(judo.panel(model, {"body_contact": "Touched"}, page=True))
    page.get_by_label(re.compile("^Uke's upper body")).select_option("defensive")
    rng = np.random.default_rng(0)
    postures = [random_posture(rng, unseen) for unseen in np.linspace(0, 1, 25)]
    for number, posture in enumerate([{"body_contact": "touched", "uke_upper_body": "defensive"}, *postures]):
        if number:
            page.evaluate(CHOOSE, posture)
        ours, theirs = model.rank(posture), shown(page)
        assert list(theirs) == list(ours)
        np.testing.assert_allclose(list(theirs.values()), list(ours.values()), atol=1e-12)
        assert page.locator(".advice p").all_text_contents() == advice.for_posture(model, posture)[-2:]
    assert advice.track_record(model) in page.inner_text("body")
    assert requests == []


def test_text_in_a_model_stays_text(page, model):
    names = ('</script><img src=x onerror="document.title=1">', "a\"b'", "$x$", "背負投")
    page.set_content(judo.panel(replace(model, groups=names), {"uke_legs": "left"}))
    assert set(shown(page)) == set(names)
    assert page.locator("img").count() == 0
