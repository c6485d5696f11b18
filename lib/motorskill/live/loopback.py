"""Keep liblsl on this machine.

Its configuration confines discovery, but has no setting for the data and clock sockets of an
outlet, which it binds to every interface. Where the system allows, those are tied to the loopback
interface as soon as they exist.
"""

import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

CONFIG = """\
[ports]
IPv6 = disable
[multicast]
ResolveScope = machine
ListenAddress = 127.0.0.1
MachineAddresses = {127.0.0.1}
Interfaces = {127.0.0.1}
[lab]
KnownPeers = {127.0.0.1}
[log]
level = -3
"""
CAN_TIE = sys.platform in ("linux", "darwin")  # Windows can neither list a process's sockets nor tie them.
IP_BOUND_IF = 25  # From macOS's <netinet/in.h>; the socket module does not name it.


def open_sockets() -> Iterator[socket.socket]:
    """Each socket of this process that is bound to every IPv4 interface, as a short-lived duplicate."""
    for entry in Path("/dev/fd").iterdir():
        with suppress(OSError):  # Not a socket, or closed since the folder was listed.
            if entry.is_socket():
                with socket.socket(fileno=os.dup(int(entry.name))) as duplicate:
                    if duplicate.family == socket.AF_INET and duplicate.getsockname()[0] == "0.0.0.0":
                        yield duplicate


@contextmanager
def tying_new_sockets() -> Iterator[None]:
    """Tie the sockets that the block opens on every interface to loopback. Raises OSError if refused."""
    if not CAN_TIE:
        yield
        return
    earlier = {(each.type, each.getsockname()) for each in open_sockets()}
    yield
    for each in open_sockets():
        if (each.type, each.getsockname()) not in earlier:
            _tie(each)


def _tie(endpoint: socket.socket) -> None:
    if sys.platform == "linux":
        endpoint.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
    else:
        endpoint.setsockopt(socket.IPPROTO_IP, IP_BOUND_IF, socket.if_nametoindex("lo0"))
