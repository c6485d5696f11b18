"""Do joint angles predict as well as marker positions? (The paper's Figure 7.)"""

from dataclasses import replace
from functools import partial

import numpy as np

from motorskill.recordings.trials import ANGLES, MARKERS
from motorskill.relevance.checks import held_out
from motorskill.relevance.checks.comparison import Comparison, Row, aimed_at, compare, place, score
from motorskill.relevance.checks.radial import RADIAL, radial
from motorskill.relevance.design import Design, Session
from motorskill.relevance.group import Group

KINDS = {"positions": MARKERS, "angles": ANGLES}


def angles_or_positions(group: Group) -> Comparison:
    """Ridge in every bin on the angles alone and on the markers alone, each with its velocities.

    The gain is that of angles over positions. With a target, radial error is a further outcome.
    """
    design = group.design
    kinds = {
        kind: design.data.motion["quantity"].isin(quantities).values for kind, quantities in KINDS.items()
    }
    if not all(chosen.any() for chosen in kinds.values()):
        return compare(group, [])
    results = design.each_model(partial(_score, design, kinds), "Comparing angles with positions")
    return compare(group, [row for bins in results for rows in bins for row in rows])


def _score(design: Design, kinds: dict[str, np.ndarray], session: Session, bin: int) -> list[Row]:
    outcomes = session.outcomes
    if aimed_at(design) and RADIAL not in design.outcomes:
        outcomes = outcomes.assign(**{RADIAL: radial(design, session)})
    together = held_out.regression(design, session, design.features(session, bin), outcomes)
    losses = {}
    for kind, chosen in kinds.items():
        in_every_frame = np.resize(chosen, together.features.shape[1])
        losses[kind] = together.loss(
            held_out.ridge(replace(together, features=together.features[:, in_every_frame]))
        )
    rows = []
    for column, name in enumerate(outcomes):
        problem = replace(together, outcome=together.outcome[:, column])
        positions, angles = (losses[kind][:, column] for kind in KINDS)
        rows.append(place(session, name, bin) | {"method": "positions"} | score(problem, positions))
        rows.append(
            place(session, name, bin) | {"method": "angles"} | score(problem, angles, against=positions)
        )
    return rows
