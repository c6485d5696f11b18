import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.transform import Rotation

from motorskill import juggling
from motorskill.juggling.indices import CATCH_POSITION

DAY = {"participant": "a", "day": 1}


def star(*sds):
    """Six points whose standard deviations along the axes are exactly `sds`."""
    return np.vstack([np.diag(sds), -np.diag(sds)]) * np.sqrt(5 / 2)


def catches(points, **columns):
    usual = DAY | {"block": "1", "hand": "left", "second_caught": True, "excluded": ""}
    return pd.DataFrame(points, columns=CATCH_POSITION).assign(**usual | columns)


@given(st.tuples(*[st.floats(0.005, 0.2)] * 3), st.integers(0, 1000))
def test_volume_is_the_closed_form_wherever_and_however_the_cloud_lies(sds, seed):
    points = Rotation.random(rng=seed).apply(star(*sds)) + np.array([3, -20, 1])
    semi_axes = np.sqrt(stats.chi2.ppf(0.95, 3)) * np.array(sds)
    assert juggling.ellipsoid_volume(points) == pytest.approx(4 / 3 * np.pi * semi_axes.prod(), rel=1e-8)


def test_accuracy_is_the_geometric_mean_of_the_stable_ellipsoids():
    trials = pd.concat(
        [
            catches(star(0.01, 0.01, 0.01)),
            catches(star(0.04, 0.04, 0.04), hand="right"),
            catches(star(0.3, 0.3, 0), block="2"),
            catches(star(0.3, 0.3, 0.3)[:5], block="3"),
            catches(star(9, 9, 9), second_caught=False),
            catches(star(9, 9, 9), excluded="a marker was lost"),
        ]
    )
    volumes = juggling.ellipsoids(trials, min_catches=6)
    assert volumes["unstable"].tolist() == ["", "", "the catches lie in a plane", "fewer than 6 catches"]
    assert juggling.accuracy(volumes)["A"].item() == pytest.approx(
        juggling.ellipsoid_volume(star(*[0.02] * 3))
    )


def test_prediction_pools_conditions_and_leaves_out_excluded_trials():
    trials = pd.DataFrame(
        {
            "condition": ["apex", "apex", "apex", "none", "none"],
            "success": [True, False, False, True, True],
            "excluded": ["", "", "", "", "the shutter stayed closed"],
        }
    ).assign(**DAY)
    assert juggling.prediction(trials).iloc[0].tolist() == [0.5, 4]
    assert juggling.prediction(trials, by_condition=True)["P"].tolist() == pytest.approx([1 / 3, 1])


def test_performance_is_the_mean_of_the_ten_best_or_of_all():
    runs = pd.DataFrame({"participant": "a", "day": [1] * 12 + [2] * 2, "catches": [*range(12), 3, 4]})
    assert juggling.performance(runs).to_numpy().tolist() == [[6.5, 12], [3.5, 2]]


def test_sequencing_weighs_windows_not_runs():
    windows = pd.DataFrame({"run": [1, 1, 1, 2], "score": [0.9, 0.9, 0.9, 0.5]}).assign(**DAY)
    assert juggling.pooled_sequencing(windows).iloc[0].tolist() == pytest.approx([0.8, 4])
