import signal
import subprocess
import sys

import numpy as np
import pytest

from motorskill import InputError, judo
from motorskill.live import judo as live
from motorskill.live import lsl
from tests.judo.examples import as_array, facing, judoka, simulated_scenes, turned

PAIR = np.array([as_array(turned(judoka(), 40)), as_array(facing())])
POSTURE = judo.posture_from_keypoints(*PAIR)


@pytest.fixture(scope="module")
def model():
    return judo.train(simulated_scenes(scenes=200), simulated=True)


def stream(channels, *, unit="", text=False):
    return lsl.Inlet("Kumite", list(channels), [unit] * len(channels), 60, text, None)


def numbered(size):
    return [str(number) for number in range(1, size + 1)]


def test_every_form_of_stream_gives_the_same_posture():
    flat, factors = PAIR.ravel(), judo.encode(POSTURE)
    present = np.flatnonzero(np.isfinite(flat))[::-1]
    labels = [live.KEYPOINT_CHANNELS[place].upper() for place in present]
    forms = [
        (stream(numbered(96)), {}, np.nan_to_num(flat)),
        (stream(["frame", *labels], unit="millimeters"), {}, [7, *flat[present] * 1000]),
        (
            stream(numbered(96)),
            {"up": "y", "left_handed": True, "unit": "cm"},
            PAIR[..., [0, 2, 1]].ravel() * 100,
        ),
        (stream(numbered(49)), {}, factors),
        (stream(judo.FACTOR_NAMES[::-1]), {}, factors[::-1]),
        (stream(numbered(16), text=True), {}, [level.upper() for level in POSTURE.values()]),
    ]
    for source, options, sample in forms:
        assert live.decoder(source, **options)(list(sample)) == POSTURE


def test_other_streams_are_refused_with_the_forms_that_work():
    with pytest.raises(InputError, match=r"3 channels.*tori_left_shoulder_x"):
        live.decoder(stream("xyz"))
    with pytest.raises(InputError, match='"px"'):
        live.decoder(stream(numbered(96), unit="pixels"))


def test_unknown_factors_are_unknown_whether_zeros_or_nan(model):
    factors = judo.encode({"body_contact": "touched"})
    for sample in (factors, np.nan_to_num(factors)):
        ranking = live.rank(model, live.decoder(stream(numbered(49))), sample)
        assert (ranking.probabilities, ranking.seen) == (model.rank({"body_contact": "touched"}), 1)


@pytest.mark.parametrize(
    ("sample", "problem"),
    [
        (np.ones(49), "is both"),
        (np.zeros(96), "No pair"),
        (PAIR[[0, 0]].ravel(), "No pair"),
        (PAIR.ravel() * 1000, "in metres"),
        (PAIR[..., [1, 2, 0]].ravel(), "--up"),
    ],
)
def test_a_bad_sample_has_no_ranking(model, sample, problem):
    ranking = live.rank(model, live.decoder(stream(numbered(len(sample)))), sample)
    assert not ranking.probabilities
    assert problem in ranking.problem


def run_the_command(path):
    command = [
        sys.executable,
        "-c",
        "from motorskill.cli import app; app()",
        "live",
        "judo",
        path,
        "--wait",
        "60",
    ]
    with (
        lsl.outlet("Mocap", "Kumite", live.KEYPOINT_CHANNELS, rate=60) as keypoints,
        subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process,
    ):
        try:
            numbers, markers = lsl.inlet("Judo", wait=60), lsl.inlet("Judo ranking", wait=60)
            for stamp, sample in enumerate([PAIR, PAIR, np.full_like(PAIR, np.nan)], 1):
                keypoints.push_sample(sample.ravel().tolist(), stamp)
            received = [numbers.pull(20) for _ in range(3)], [markers.pull(20)[1][0] for _ in range(2)]
        finally:
            process.send_signal(signal.SIGTERM)
        return numbers.channels, *received, process.communicate(timeout=20)[0], process.returncode


def test_keypoints_in_and_rankings_out(isolated, model, tmp_path):
    judo.save_model(model, tmp_path / "model.json")
    channels, samples, orders, screen, status = isolated(run_the_command, str(tmp_path / "model.json"))
    expected = model.rank(POSTURE)
    assert dict(zip(channels, samples[0][1], strict=True)) == pytest.approx(expected | {"seen": 16})
    assert [stamp for stamp, _ in samples] == pytest.approx([1, 2, 3], abs=0.05)
    assert np.isnan(samples[2][1][:4]).all()
    assert orders == [",".join(expected), "unknown"]
    assert "nothing about real judo" in screen
    assert "(16 of 16 seen)" in screen
    assert status == 130
