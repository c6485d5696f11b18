import numpy as np
import pandas as pd
import pytest

from motorskill.simulate import adaptation, jumper, learner
from motorskill.simulate.flight import GRAVITY


@pytest.fixture(scope="module")
def movement():
    depth = np.linspace(0.85, 1.2, 5)[:, None] * np.ones(4)
    angles = jumper.joint_angles(depth, np.ones((5, 4)), np.zeros((5, 4)))
    return angles, jumper.jump(angles, stature=1.7)


def test_on_the_floor_the_jumper_is_the_linked_body(movement):
    angles, jumps = movement
    toe, ankle, knee, hip = angles[2, :, : jumps.takeoff[2]]
    tilts = np.column_stack([toe, toe + ankle, toe + ankle - knee, toe + ankle - knee + hip])
    np.testing.assert_allclose(
        jumps.markers[2, : len(tilts)], jumper.posed(tilts, stature=1.7)[:, :-1], atol=1e-12
    )


def test_the_floor_only_pushes_and_the_flight_is_ballistic(movement):
    _, jumps = movement
    for centre, takeoff in zip(jumps.centre, jumps.takeoff, strict=True):
        acceleration = np.diff(centre, 2) * jumper.RATE**2
        assert acceleration[: takeoff - 1].min() > -GRAVITY
        np.testing.assert_allclose(acceleration[takeoff + 2 : takeoff + 20], -GRAVITY)
    assert (np.diff(jumps.height) > 0).all() and 0.1 < jumps.height[0] < jumps.height[-1] < 0.45


def test_the_learner_settles_where_forgetting_balances_learning():
    correction = learner.adapt(np.full(200, 5.0), retention=0.9, rate=0.3)
    assert correction[:2] == pytest.approx([0, -1.5])
    assert correction[-1] == pytest.approx(-5 * 0.3 / (0.3 + 0.1))


def test_the_protocol_has_baseline_false_feedback_and_probes():
    rng = np.random.default_rng(0)
    target, perturbation = learner.schedule(rng, "shown lower", 96)
    assert all(sorted(block) == [40, 45, 50, 55, 60] for block in target[:30].reshape(6, 5))
    assert not perturbation[:40].any() and (perturbation[49:] == -5).all()
    np.testing.assert_allclose(np.diff(perturbation[39:50]), -0.5)
    assert (target[30:60] == 50).all() and (target[60:].reshape(-1, 3)[:, :2] == 50).all()
    assert len(set(target[62::3])) == 5
    target, perturbation = learner.schedule(rng, "random", 100)
    assert (target[30:] == 50).all() and (
        np.count_nonzero(perturbation[30:].reshape(-1, 5), axis=1) == 1
    ).all()


@pytest.mark.parametrize(("experiment", "shift"), [("shown higher", -5), ("random", 0), ("shown lower", 5)])
def test_people_come_to_jump_against_the_false_feedback(experiment, shift):
    rng = np.random.default_rng(0)
    late = adaptation.simulate_session(rng, adaptation.draw_person(rng), experiment).trials[60:]
    assert (late["height"] - late["target"]).mean() == pytest.approx(shift, abs=1.2)


def test_written_files_follow_the_seed_and_keep_the_truth_apart(tmp_path):
    first, again, other = (
        adaptation.write(tmp_path / str(index), seed=seed, participants=1, trials=5)
        for index, seed in enumerate([1, 1, 2])
    )
    assert first.equals(again) and not first.equals(other)
    trials = pd.read_csv(tmp_path / "0" / "trials.csv")
    assert "planted" not in trials and all((tmp_path / "0" / file).exists() for file in trials["file"])
