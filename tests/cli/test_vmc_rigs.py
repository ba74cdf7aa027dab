"""An ARKit face over VMC."""

import socket
from contextlib import suppress

from click.testing import CliRunner
from pythonosc.osc_packet import OscPacket

from projects import row, write_project
from xeno_cli.commands.speak import speak


def test_an_arkit_face_goes_out_in_both_spellings_and_ends_at_rest(tmp_path):
    write_project(tmp_path, {"Kael": [row("Go", "Art", seconds=0.5, Expression="angry")]})
    frames = [{}]
    with socket.socket(type=socket.SOCK_DGRAM) as avatar:
        avatar.bind(("127.0.0.1", 0))
        avatar.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**21)
        options = ["--mute", "--rig", "arkit", "--vmc", f"127.0.0.1:{avatar.getsockname()[1]}"]
        assert CliRunner().invoke(speak, ["Kael", "Art", *options], obj=tmp_path).exit_code == 0
        avatar.setblocking(False)
        with suppress(BlockingIOError):
            while True:
                for message in (timed.message for timed in OscPacket(avatar.recv(1472)).messages):
                    frames[-1].update([message.params]) if message.params else frames.append({})
    assert all(frame["JawOpen"] == frame["jawOpen"] and "A" not in frame for frame in frames[:-1])
    assert max(frame["JawOpen"] for frame in frames[:-1]) > 0.2
    assert max(frame["BrowDownLeft"] for frame in frames[:-1]) > 0.5
    assert not any(frames[-2].values())
