import numpy as np
import pyxdf

from motorskill.io.xdf_writer import Source, write_xdf


def test_pyxdf_reads_the_streams_back_and_undoes_their_clocks(tmp_path):
    time = 100 + np.arange(0, 30, 0.1)
    values = np.column_stack([np.sin(time), time])
    numbers = Source(
        "A & B", "MoCap", ["x", "<y>"], time, values, 10, "mm", clock_ahead=500, clock_drift=1e-4
    )
    words = Source("Cues", "Markers", ["cue"], time[[3, 200]], np.array([["投げ"], [""]]), clock_ahead=-40)
    write_xdf(tmp_path / "take.xdf", [numbers, words])

    (first, second), _ = pyxdf.load_xdf(tmp_path / "take.xdf", dejitter_timestamps=False)
    assert first["info"]["name"] == ["A & B"]
    np.testing.assert_allclose(first["time_series"], values, rtol=1e-6)
    np.testing.assert_allclose(first["time_stamps"], time, atol=1e-5)
    assert second["time_series"] == [["投げ"], [""]]
    np.testing.assert_allclose(second["time_stamps"], time[[3, 200]], atol=1e-5)
    (raw, _), _ = pyxdf.load_xdf(tmp_path / "take.xdf", synchronize_clocks=False, dejitter_timestamps=False)
    assert raw["time_stamps"][0] == 600.01
