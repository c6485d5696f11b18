"""Play simulated balls into `motorskill live occlusion` through real outlets, and note what it sends."""

import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager, suppress

import numpy as np

from motorskill.live import lsl
from motorskill.simulate.occlusion import simulate_block
from motorskill.simulate.signals import ease

RATE = 60
NOISE = 0.01
LABELS = [f"Ball{ball}_{axis}" for ball in (1, 2) for axis in "xyz"]


def thrown(trials, *, seed=0, success=0.8, rate=RATE):
    """Times, noisy ball positions (time, 2, 3) and the true apex of each trial's second ball."""
    block = simulate_block(trials=trials, success=success, seed=seed)
    times = np.arange(0, block.time[-1], 1 / rate)
    balls = np.apply_along_axis(lambda path: np.interp(times, block.time, path), 0, block.balls)
    noise = np.random.default_rng(seed).normal(0, NOISE, balls.shape)
    return times, balls + noise, block.truth["apex_time"].to_numpy()


def held(seconds, *, seed=0):
    """As `thrown`, for two balls that stay in the hands: kept still, swung in turn, and lifted briskly."""
    times = np.arange(0, seconds, 1 / RATE)
    balls = np.random.default_rng(seed).normal([0, 0.3, 1.1], NOISE, (len(times), 2, 3))
    for ball, delay in enumerate([0, 0.35]):
        phase = (times - delay) % 6
        swing = 0.12 * np.sin(2 * np.pi * phase) * ((phase > 1) & (phase < 4))
        balls[:, ball, 2] += swing + 0.45 * (ease(phase, 4.2, 4.8) - ease(phase, 4.8, 5.4))
    return times, balls, np.empty(0)


@contextmanager
def command(*options):
    """The running command, and the list that fills with the (arrival time, word) of its markers."""
    words = [sys.executable, "-m", "motorskill", "live", "occlusion", "--wait", "30", *map(str, options)]
    heard = []

    def listen(inlet):
        with suppress(lsl.StreamLost):
            for _, (word,) in inlet.samples(patience=60):
                heard.append((lsl.clock(), word))

    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    ) as process:
        try:
            listener = threading.Thread(target=listen, args=(lsl.inlet("Shutter", wait=30),))
            listener.start()
            yield process, heard
            process.wait(30)
            listener.join()
        finally:
            process.kill()


def play(outlet, times, balls, *, until=lambda: False):
    """Push each sample when it is due. Returns the LSL time of the first."""
    start = lsl.clock() + 0.2
    for moment, sample in zip(times, balls.reshape(len(times), -1), strict=True):
        if until():
            break
        time.sleep(max(start + moment - lsl.clock(), 0))
        outlet.push_sample(sample, start + moment)
    return start


def session(times, balls, options, signal=None, stop_when_closed=False):
    """Run the command on a stream of `balls`. Returns its markers, timed from the first sample, its
    exit status and its output. At the end, or the first closure, it gets `signal` or loses the stream."""
    with ExitStack() as source:
        outlet = source.enter_context(lsl.outlet("Balls", "Position", LABELS, rate=RATE, unit="meters"))
        with command("--stream", "Position", *options) as (process, heard):
            said = "".join(process.stdout.readline() for _ in range(2))  # The second line says "Ready".
            start = play(
                outlet,
                times,
                balls,
                until=lambda: stop_when_closed and any(word == "close" for _, word in heard),
            )
            if signal:
                process.send_signal(signal)
            else:
                del outlet
                source.close()
            said += process.stdout.read()
    return [(moment - start, word) for moment, word in heard], process.returncode, said


def closures(markers):
    return np.array([moment for moment, word in markers if word == "close"])
