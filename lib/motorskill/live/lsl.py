"""Lab Streaming Layer inlets and outlets that stay on this machine unless `network` is asked for."""

import signal
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from motorskill.errors import InputError, did_you_mean, listing
from motorskill.live import loopback

SEARCH_ROUND = 1.0  # Seconds in which every stream answers, so that a second match is not missed.
CONNECT_TIMEOUT = 5.0
POLL = 0.05  # Seconds of waiting inside liblsl, where Ctrl-C cannot reach.
LINGER = 0.3  # Seconds an outlet outlives its last sample: closing it discards what is not yet delivered.

_network: bool | None = None  # liblsl reads its configuration once in a process.


class StreamLost(InputError):
    """The source closed, or sent nothing for too long."""


def library(*, network: bool = False) -> ModuleType:
    """pylsl, confined to this machine or, with `network`, left to the lab's own `lsl_api.cfg`.

    Call this before any other use of pylsl in the process: its first use fixes the configuration.
    """
    global _network
    if _network not in (None, network):
        raise InputError("network", "cannot change once a stream has been used. Restart Python to change it.")
    import pylsl

    if _network is None and not network:
        pylsl.set_config_content(loopback.CONFIG)
    _network = network
    return pylsl


def clock() -> float:
    """Now, in seconds on this machine's LSL clock, which all time stamps here use."""
    import pylsl

    return pylsl.local_clock()


@contextmanager
def outlet(
    name: str,
    kind: str,
    channels: Sequence[str],
    *,
    rate: float = 0.0,
    text: bool = False,
    unit: str | None = None,
    network: bool = False,
) -> Iterator[Any]:
    """A `pylsl.StreamOutlet` of type `kind`, for numbers or `text`. A `rate` of 0 Hz means irregular."""
    pylsl = library(network=network)
    form = pylsl.cf_string if text else pylsl.cf_double64
    # A fixed source id lets a recorder or a device driver reconnect after a restart.
    info = pylsl.StreamInfo(name, kind, len(channels), rate, form, f"motorskill {name}")
    info.set_channel_labels(list(channels))
    if unit:
        info.set_channel_units(unit)
    try:
        with nullcontext() if network else loopback.tying_new_sockets():
            stream = pylsl.StreamOutlet(info)
    except OSError as error:
        problem = (
            f"cannot be kept to this machine ({error.strerror}). Use --network to allow it on the network."
        )
        raise InputError(name, problem) from error
    try:
        yield stream
    finally:
        if stream.have_consumers():
            time.sleep(LINGER)


def has_listener(stream: Any, *, wait: float) -> bool:
    """Whether anything subscribes to the outlet `stream` within `wait` seconds."""
    deadline = clock() + wait
    while not stream.wait_for_consumers(POLL):
        if clock() > deadline:
            return False
    return True


@dataclass(frozen=True)
class Inlet:
    """An open stream. `channels` are its labels, or "1", "2", ... and `units` are "" where it names none."""

    name: str
    channels: list[str]
    units: list[str]
    rate: float
    text: bool
    stream: Any

    def pull(self, timeout: float = POLL) -> tuple[float, list] | None:
        """The next time stamp and sample, or None if none comes within `timeout` seconds."""
        from pylsl.util import LostError

        try:
            sample, stamp = self.stream.pull_sample(timeout)
        except LostError:
            raise StreamLost(self.name, "the stream was closed by its source.") from None
        return None if sample is None else (stamp, sample)

    def samples(self, *, patience: float = 2.0) -> Iterator[tuple[float, list]]:
        """Time stamps and samples, until the stream closes or is silent for `patience` seconds."""
        heard = clock()
        while True:
            if pulled := self.pull():
                yield pulled
                heard = clock()
            elif clock() - heard > patience:
                raise StreamLost(self.name, f"the stream sent nothing for {patience:g} s. Check its source.")


def inlet(wanted: str, *, wait: float = 10.0, network: bool = False) -> Inlet:
    """Open the one stream whose name, or else type, is `wanted`, looking for up to `wait` seconds."""
    pylsl = library(network=network)
    found = _find(wanted, wait, network)
    stream = pylsl.StreamInlet(found, max_chunklen=1, recover=False, processing_flags=pylsl.proc_clocksync)
    try:
        info = stream.info(CONNECT_TIMEOUT)
        stream.time_correction(CONNECT_TIMEOUT)  # The first estimate is slow; later ones are ready.
        stream.open_stream(CONNECT_TIMEOUT)
    except (pylsl.util.TimeoutError, pylsl.util.LostError):
        raise StreamLost(
            found.name(), "the stream was found but does not answer. Check its source."
        ) from None
    size = info.channel_count()
    labels, units = (_padded(each, size) for each in (info.get_channel_labels(), info.get_channel_units()))
    labels = [label or str(number) for number, label in enumerate(labels, start=1)]
    return Inlet(
        info.name(), labels, units, info.nominal_srate(), info.channel_format() == pylsl.cf_string, stream
    )


def _padded(words: list[str | None] | None, size: int) -> list[str]:
    return [word or "" for word in [*(words or []), *[""] * size][:size]]


def _find(wanted: str, wait: float, network: bool) -> Any:
    pylsl = library(network=network)
    deadline = clock() + wait
    while True:
        seen = pylsl.resolve_streams(SEARCH_ROUND)
        matches = [each for each in seen if each.name().casefold() == wanted.casefold()]
        matches = matches or [each for each in seen if each.type().casefold() == wanted.casefold()]
        if len(matches) == 1:
            return matches[0]
        if matches:
            names = listing(sorted(f'"{each.name()}"' for each in matches))
            raise InputError("stream", f'"{wanted}" could be {names}. Give a name that only one stream has.')
        if clock() > deadline:
            where = "on the network" if network else "on this machine (--network looks further)"
            advice = (
                did_you_mean(wanted, [each.name() for each in seen]) if seen else "Start its source first."
            )
            raise InputError("stream", f'No stream {where} has the name or type "{wanted}". {advice}')


@contextmanager
def signals_as_interrupts() -> Iterator[None]:
    """Let a request to terminate, or a closed terminal, unwind the block as Ctrl-C does."""
    names = (
        ["SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK"]
        if threading.current_thread() is threading.main_thread()
        else []
    )
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    earlier = [signal.signal(number, signal.default_int_handler) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, earlier, strict=True):
            signal.signal(number, handler)
