import functools
import http.server
import threading

import numpy as np
import pytest

from motorskill.simulate import walker
from motorskill.teaching import walking


@pytest.fixture
def download_from(monkeypatch, tmp_path):
    """Load the walk from a server on this machine that offers the files of a folder."""

    def load(folder):
        handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
        with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, args=[0.01]).start()
            monkeypatch.setattr(walking, "URL", f"http://127.0.0.1:{server.server_port}/")
            try:
                return walking.load_walk()
            finally:
                server.shutdown()

    monkeypatch.delenv(walking.VARIABLE)
    monkeypatch.setenv("MOTORSKILL_CACHE", str(tmp_path / "cache"))
    return load


def test_the_real_walk_is_downloaded_checked_and_credited(download_from, real_data):
    walk = download_from(real_data / "walking")
    assert "Moore" in walk.source
    feet = walk.sideways.sel(time=walk.heel_strikes, method="nearest")
    assert np.median(feet.sel(marker="RightFoot") - feet.sel(marker="LeftFoot")) == pytest.approx(
        0.32, abs=0.01
    )


def test_a_download_with_other_content_gives_way_to_simulated_data(download_from, tmp_path):
    (tmp_path / walking.MOTION).write_bytes(b"time,a\n0,1\n")
    assert download_from(tmp_path).source.startswith("Simulated data")


def test_simulated_steps_land_a_margin_beyond_the_extrapolated_centre_of_mass():
    sideways, strikes = walker.simulate_walk(strides=200)
    centre = sideways.sel(marker="COM")
    velocity = centre.diff("time") * walker.RATE
    beyond = (sideways.sel(marker="RightFoot") - centre - velocity / 9.81**0.5).sel(time=strikes)
    assert float(beyond.mean()) == pytest.approx(walker.MARGIN, abs=0.001)
    assert float(beyond.std()) == pytest.approx(walker.AIM_SD, rel=0.2)
