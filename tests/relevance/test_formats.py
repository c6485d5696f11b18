"""The answer does not depend on how the motion was saved."""

import numpy as np
import pandas as pd
import pytest

from motorskill import read_recording, relevance
from motorskill.io.trc import write_trc
from motorskill.io.wide import write_wide
from motorskill.recordings import load_trials
from motorskill.runner import locate
from motorskill.simulate import jump


def write_parquet(path, time, markers, position):
    columns = [f"{marker}_{axis}" for marker in markers for axis in "xyz"]
    table = pd.DataFrame(position.reshape(len(time), -1), columns=columns, dtype="float32")
    table.assign(time=time).to_parquet(path)


# At whole millimetres many frames lie exactly on the event rule's threshold.
@pytest.mark.parametrize("decimals", [3, 4])
def test_r2_is_the_same_in_any_format_unit_and_vertical_axis(tmp_path, decimals):
    jump.write(tmp_path, participants=1, sessions=1)
    table = pd.read_csv(tmp_path / "trials.csv")
    take = read_recording(tmp_path / table["file"][0]).position
    z_up = take.values.round(decimals)
    y_up = z_up[..., [0, 2, 1]] * [1, 1, -1]
    versions = [
        ("m_z.csv", write_wide, z_up, "z"),
        ("mm_y.csv", write_wide, 1000 * y_up, "y"),
        ("mm_y.trc", write_trc, y_up, "y"),
        ("mm_z.parquet", write_parquet, 1000 * z_up, "z"),
        ("m_y.parquet", write_parquet, y_up, "y"),
    ]
    scores = []
    for name, write, position, up in versions:
        write(tmp_path / name, take.time.values, list(take.marker.values), position)
        table.assign(file=name).to_csv(tmp_path / "trials.csv", index=False)
        keys = {"trials": tmp_path / "trials.csv", "up": up, "permutations": 99}
        settings = relevance.Settings.load(locate.example("jump"), keys)
        scores.append(
            relevance.score_bins(relevance.make_design(load_trials(settings), settings)).sessions.r2
        )
    assert scores[0].max() > 0.3
    assert np.ptp(scores, axis=0).max() < 0.005
