import socket

import pytest

from motorskill.errors import InputError
from motorskill.live import loopback, lsl


def refusal(function, *arguments, **options):
    with pytest.raises(InputError) as caught:
        function(*arguments, **options)
    return str(caught.value)


def choose_among_three():
    with (
        lsl.outlet("Left", "Position", ["x", "y"], rate=60, unit="mm"),
        lsl.outlet("Right", "Position", ["x", "y"]),
        lsl.outlet("Cues", "Markers", ["cue"], text=True) as cues,
    ):
        by_name, by_type = lsl.inlet("left"), lsl.inlet("markers")
        cues.push_sample(["投げ"], 12.5)
        return {
            "described": (by_name.channels, by_name.units, by_name.rate, by_name.text),
            "received": by_type.pull(5),
            "ambiguous": refusal(lsl.inlet, "Position"),
            "misspelt": refusal(lsl.inlet, "Lefft", wait=0),
            "silent": refusal(next, by_name.samples(patience=0.1)),
            "switched": refusal(lsl.library, network=True),
        }


def test_streams_are_chosen_by_name_or_type_and_never_guessed(isolated):
    seen = isolated(choose_among_three)
    assert seen["described"] == (["x", "y"], ["mm", "mm"], 60, False)
    assert seen["received"] == (pytest.approx(12.5, abs=0.01), ["投げ"])
    assert '"Left" and "Right"' in seen["ambiguous"]
    assert 'Did you mean "Left"?' in seen["misspelt"]
    assert "sent nothing" in seen["silent"]
    assert "Restart" in seen["switched"]


def interfaces_of_an_outlet(network):
    with socket.create_server(("", 0)) as unrelated, lsl.outlet("Cues", "Markers", ["cue"], network=network):
        tied = {
            (each.type, each.getsockname()): each.getsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, 16)
            for each in loopback.open_sockets()
        }
        return tied.pop((unrelated.type, unrelated.getsockname())), list(tied.values())


@pytest.mark.parametrize(("network", "interface"), [(False, b"lo\0"), (True, b"")])
def test_data_and_clock_sockets_are_tied_to_loopback_unless_the_network_is_asked_for(
    sealed, network, interface
):
    assert sealed(interfaces_of_an_outlet, network) == (b"", [interface, interface])
