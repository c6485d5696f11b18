"""Run the occlusion task: watch the balls, and drive shutter glasses through an LSL marker stream."""

import csv
import math
import queue
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from motorskill.errors import InputError
from motorskill.live import lsl
from motorskill.live.apex import ApexDetector
from motorskill.live.balls import BallSource
from motorskill.live.shutter import Protocol, Trial

STREAM_NAME = "Shutter"
FORGET_AFTER = 1.0  # Seconds after which a ball that was not seen again is forgotten.
STOP_TIMEOUT = 3.0  # Seconds to wait for a source to notice that it is no longer wanted.
LOG_FORMAT = 1

Apexes = queue.SimpleQueue[tuple[int, float] | BaseException | None]  # None: the source ended.


@contextmanager
def shutter(name: str = STREAM_NAME, *, network: bool = False) -> Iterator[Any]:
    """The outlet for the shutter's markers, whose last one is "open" however the block ends."""
    with (
        lsl.signals_as_interrupts(),
        lsl.outlet(name, "Markers", ["event"], text=True, network=network) as outlet,
    ):
        try:
            yield outlet
        finally:
            outlet.push_sample(["open"])


def run(
    source: BallSource,
    outlet: Any,
    trials: Sequence[Trial],
    on_attempt: Callable[[Trial], None],
    *,
    closed: float = 0.5,
    seed: int = 0,
) -> None:
    """Run `trials` until they or the source end, closing the shutter for `closed` seconds in each.

    The source is read in a thread of its own, so that one that stalls cannot keep the shutter closed.
    """
    is_closed = False

    def send(word: str) -> float:
        nonlocal is_closed
        is_closed = is_closed or word == "close"
        outlet.push_sample([word], now := lsl.clock())
        is_closed = is_closed and word != "open"
        return now

    protocol = Protocol(trials, send, closed=closed, one_ball=source.one_ball, seed=seed)
    with _watching(source) as apexes:
        try:
            _serve(protocol, apexes, on_attempt)
        finally:
            if is_closed:  # At once: stopping the source can take seconds.
                send("open")


def _serve(protocol: Protocol, apexes: Apexes, on_attempt: Callable[[Trial], None]) -> None:
    ended = False
    while not protocol.finished and not (ended and protocol.due == math.inf):
        with suppress(queue.Empty):
            event = apexes.get(timeout=min(max(protocol.due - lsl.clock(), 0), lsl.POLL))
            if isinstance(event, BaseException):
                raise event
            if event is None:
                ended = True
            else:
                protocol.apex(*event, lsl.clock())
        if attempt := protocol.advance(lsl.clock()):
            on_attempt(attempt)


@contextmanager
def _watching(source: BallSource) -> Iterator[Apexes]:
    apexes: Apexes = queue.SimpleQueue()
    stop = threading.Event()
    watcher = threading.Thread(target=_watch, args=(source, apexes, stop), daemon=True)
    watcher.start()
    try:
        yield apexes
    finally:
        stop.set()
        watcher.join(STOP_TIMEOUT)


def _watch(source: BallSource, apexes: Apexes, stop: threading.Event) -> None:
    try:
        for found in find_apexes(source):
            if stop.is_set():
                return
            for apex in found:
                apexes.put(apex)
        apexes.put(None)
    except BaseException as error:  # Raised again by the thread that owns the shutter.
        apexes.put(error)


def find_apexes(source: BallSource) -> Iterator[list[tuple[int, float]]]:
    """For each moment of `source`, the ball and time of any apex that it shows."""
    detectors: dict[int, ApexDetector] = {}
    last_seen: dict[int, float] = {}
    for time, sightings in source.moments:
        found = []
        for ball, height, scale in sightings:
            if ball not in detectors:
                detectors[ball] = ApexDetector(exact_scale=source.exact_scale)
            last_seen[ball] = time
            if (apex := detectors[ball](time, height, scale)) is not None:
                found.append((ball, apex))
        yield found
        for ball in [ball for ball, seen in last_seen.items() if time - seen > FORGET_AFTER]:
            del detectors[ball], last_seen[ball]


@contextmanager
def log_file(path: Path, *, seed: int) -> Iterator[Callable[[Trial], None]]:
    """Yield a function that adds an attempt to a new CSV file at once, so that a crash loses none."""
    if path.exists():
        raise InputError(path, "It exists already, and a log is never overwritten. Choose another --log.")
    path.parent.mkdir(parents=True, exist_ok=True)
    names = [*(each.name for each in fields(Trial)), "latency", "seed", "format"]

    def add(attempt: Trial) -> None:
        row = asdict(attempt) | {"latency": attempt.latency, "seed": seed, "format": LOG_FORMAT}
        writer.writerow({name: _cell(value) for name, value in row.items()})

    with path.open("x", encoding="utf-8", newline="", buffering=1) as file:
        writer = csv.DictWriter(file, names)
        writer.writeheader()
        yield add


def _cell(value: object) -> object:
    return value if not isinstance(value, float) else "" if math.isnan(value) else f"{value:.4f}"
