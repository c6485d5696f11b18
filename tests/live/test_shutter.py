import math
from collections import Counter

import pytest

from motorskill.errors import InputError
from motorskill.live.shutter import Protocol, Trial, plan


def run(conditions, apexes, *, one_ball=False):
    """The markers and attempts that `apexes` (time, ball) give, on a clock that ticks in milliseconds."""
    sent, attempts, now = [], [], 0.0
    trials = [Trial(1, number, condition) for number, condition in enumerate(conditions, 1)]
    protocol = Protocol(
        trials, lambda word: sent.append((now, word)) or now, closed=0.5, one_ball=one_ball, seed=0
    )
    for tick in range(8000):
        now = tick / 1000
        if now in apexes and not protocol.finished:
            protocol.apex(apexes[now], now, now)
        attempts += filter(None, [protocol.advance(now)])
    return sent, attempts


def test_each_block_holds_every_condition_equally_in_an_order_of_its_own():
    trials = plan(seed=3)
    blocks = [[trial.condition for trial in trials if trial.block == block] for block in (1, 2, 3, 4)]
    assert all(Counter(block) == {"apex": 25, "none": 25, "random": 25} for block in blocks)
    assert len(set(map(tuple, blocks))) == 4
    assert [trial.condition for trial in plan(seed=3)] == [trial.condition for trial in trials]


def test_a_plan_that_cannot_be_met_lists_its_problems():
    with pytest.raises(InputError, match=r'(?s)Did you mean "apex".*5 trials cannot be shared'):
        plan(trials=5, conditions=["apx", "none"])


def test_the_three_conditions():
    sent, attempts = run(["apex", "none", "random"], {1.0: 0, 1.35: 1, 3.0: 1, 3.35: 0, 5.0: 0, 5.35: 1})
    assert [word for _, word in sent] == [
        *["block 1", "condition apex", "close", "open"],
        "condition none",
        *["condition random", "close", "open"],
    ]
    apex, none, random = attempts
    assert (apex.close_time, apex.open_time) == pytest.approx((1.35, 1.85), abs=0.002)
    assert math.isnan(none.close_time)
    assert 5 < random.close_time < 5.6
    assert random.open_time == pytest.approx(random.close_time + 0.5, abs=0.002)


def test_one_ball_peaking_twice_closes_nothing_and_the_trial_is_run_again():
    sent, attempts = run(["apex"], {1.0: 0, 1.6: 0, 4.0: 0, 4.4: 1})
    assert [time for time, word in sent if word == "close"] == [4.4]
    assert [(each.trial, math.isnan(each.latency)) for each in attempts] == [(1, True), (1, False)]


def test_a_source_of_one_ball_closes_at_each_of_its_apexes():
    sent, _ = run(["apex", "apex"], {1.0: 0, 2.0: 0}, one_ball=True)
    assert [time for time, word in sent if word == "close"] == [1.0, 2.0]
