"""The narrator's sockets, as engines, browsers and other systems meet them."""

import io
import json
import shutil
import socket
import subprocess
import sys
import time

import pytest
from playwright.sync_api import sync_playwright
from rich.console import Console

from live import running
from projects import as_feed, ask, row, wait_for, write_project
from xeno_cli.terminal.view import View
from xeno_voice import Narrator, load_project
from xeno_voice.live.peers import MAX_BEHIND, MAX_WAITING, Peers
from xeno_voice.live.session import Session


@pytest.fixture
def game(tmp_path):
    return write_project(tmp_path, {"Kael": [row("a", "Art")]})


def write_keys(game, count):
    curve = [[number / count, 0.5] for number in range(count)]
    (game / "lines/Kael/a_1.keys.json").write_text(json.dumps({"curves": {"aa": curve}}))
    return curve


def handshake(port, host, origin, more=""):
    """The status that answers a request in the form that libwebsockets 4.1 sends."""
    with socket.create_connection(("127.0.0.1", port), 30) as link:
        link.sendall(
            f"GET / HTTP/1.1\r\nPragma: no-cache\r\nCache-Control: no-cache\r\nHost: {host}\r\nOrigin: {origin}\r\n"
            "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Key: B+eqLm40pjJf9DjZW5GF7g==\r\n"
            f"{more}Sec-WebSocket-Version: 13\r\n\r\n".encode()
        )
        return int(link.makefile("rb").readline().split()[1])


def test_unreal_is_let_in(game):
    with running(game, "narrate", "ws://0", "--mute") as narrator:
        port = int(narrator.addresses["ws"].rpartition(":")[2])
        for host in ("127.0.0.1", "localhost"):
            for more in ("", "Sec-WebSocket-Protocol: \r\n", "Sec-WebSocket-Protocol: ws\r\n"):
                assert handshake(port, host, f"http://{host}", more) == 101
            assert handshake(port, f"{host}:{port}", f"http://{host}") == 403
        assert handshake(port, "example.com", "http://example.com") == 403
        assert handshake(port, "127.0.0.1", "http://example.com") == 403


OPENS = """address => new Promise(done => {
    const link = new WebSocket(address);
    link.onopen = () => done(true);
    link.onclose = () => done(false);
})"""


def test_a_page_with_unreals_origin_is_not(game, needs):
    needs("chromium")
    options = ["--disable-background-networking", "--disable-features=LocalNetworkAccessChecks"]
    with (
        running(game, "narrate", "ws://0", "--mute", "--allow-origin", "http://localhost") as narrator,
        sync_playwright() as playwright,
    ):
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=options).new_page()
        page.route("http://**/*", lambda route: route.fulfill(body="<p>", content_type="text/html"))
        for origin, allowed in (("http://localhost", True), ("http://127.0.0.1", False)):
            page.goto(origin)
            assert page.evaluate(OPENS, narrator.addresses["ws"]) == allowed
        narrator.until("refused a web page of http://127.0.0.1\n")


# A reply to a client that has quit makes the next read fail, and the default loop then reads no more.
WINDOWS = """
import asyncio, socket
from xeno_cli.main import main

class Socket(socket.socket):
    def recvfrom(self, size):
        data, place = super().recvfrom(size)
        if data == b"port unreachable":
            if isinstance(loop := asyncio.get_running_loop(), Proactor):
                loop._remove_reader(self.fileno())
            raise ConnectionResetError
        return data, place

class Proactor(asyncio.SelectorEventLoop):
    pass

socket.socket, asyncio.new_event_loop = Socket, Proactor
main()
"""


def test_udp_goes_on_after_a_client_has_quit(game):
    with running(game, "narrate", "udp://0", "--mute", script=WINDOWS) as narrator:
        link = narrator.client("udp")
        link.write(b"port unreachable")
        assert link.speak("Kael", "Art")["event"] == "spoke"


MACOS = """
import errno, socket

class Socket(socket.socket):
    room = 9216

    def setsockopt(self, level, option, value):
        if (level, option) == (socket.SOL_SOCKET, socket.SO_SNDBUF):
            self.room = value
        super().setsockopt(level, option, value)

    def send(self, data):
        return super().send(self.fitting(data))

    def sendto(self, data, place):
        return super().sendto(self.fitting(data), place)

    def fitting(self, data):
        if self.type == socket.SOCK_DGRAM and len(data) > self.room:
            raise OSError(errno.EMSGSIZE, "Message too long")
        return data

socket.socket = Socket
"""
MAIN = "from xeno_cli.main import main; main()"
LONG_EVENT = """
import sys
from xeno_voice.feed.parsing import make_event
from xeno_voice.live.address import Address
from xeno_voice.live.client import Client

party = [{"id": f"{number:200}x"} for number in range(60)] + [{"id": "Mira"}]
Client(Address.parse(sys.argv[1]), print).send(make_event({"event": "party", "leader": "Mira", "members": party}))
"""


def test_datagrams_may_be_larger_than_macos_starts_by_allowing(game):
    curve = write_keys(game, 2000)
    with running(game, "narrate", "udp://0", "--mute", script=MACOS + MAIN) as narrator:
        link = narrator.client("udp")
        assert link.speak("Kael", "Art")["keys"]["curves"]["aa"] == curve
        subprocess.run([sys.executable, "-c", MACOS + LONG_EVENT, narrator.addresses["udp"]], check=True)
        assert link.speak("Kael", "Art")["reason"] == "unknown_speaker"


def test_an_answer_that_no_datagram_holds_is_an_error_and_not_a_silence(tmp_path):
    write_project(tmp_path, {"Kael": [row(f"r{number}", "Art", 0, Art=f"{number:0200}") for number in range(400)]})
    with running(tmp_path, "narrate", "udp://0", "--mute") as narrator:
        link = narrator.client("udp")
        link.send({"event": "describe"})
        assert "too long for a datagram" in link.read()["message"]


COUNTING = """
import sys
from xeno_voice.sound.clips import Clips

sys.addaudithook(lambda name, about: name == "open" and str(about[0]).endswith(".keys.json") and print("keys read"))
real = Clips.begin
Clips.begin = lambda *arguments: print("take begun") or real(*arguments)
"""


def test_a_flood_of_lines_costs_no_reading_or_decoding_and_saved_keys_still_apply(game):
    write_keys(game, 2)
    with running(game, "narrate", "udp://0", "tcp://0", "--out", "x.wav", script=COUNTING + MAIN) as narrator:
        link = narrator.client()
        narrator.client("udp").send(*[ask(0, "Kael", "Art", force=True)] * 100)
        assert all(link.read("spoke")["keys"] for _ in range(100))
        narrator.until("Kael: a", 100)
        assert narrator.printed.count("keys read") <= 2  # one of them to see whether it is a scratch take
        assert narrator.printed.count("take begun") == 1
        (game / "rules/config.toml").touch()
        narrator.until("Reloaded")  # so the watch on the takes has begun
        curve = write_keys(game, 3)
        narrator.until("a_1.keys.json")
        wait_for(lambda: link.speak("Kael", "Art", force=True)["keys"]["curves"]["aa"] == curve)


def test_a_narrator_that_is_behind_skips_the_flood_and_nobody_else():
    peers, told = Peers(lambda fault: None, lambda *_: None), []
    flood, quiet = peers.admit("flood", told.append), peers.admit("quiet", told.append)
    line = as_feed([ask(0, "Kael", "Art", force=True)]).encode()
    assert flood.receive(line * (MAX_WAITING + 1))
    time.sleep(MAX_BEHIND + 0.05)
    assert (flood.receive(line), quiet.receive(line)) == (False, True)
    assert ["keep up" in message for message in told] == [True]
    assert len(peers.inbox.get().events) == MAX_WAITING + 1
    assert flood.receive(line)


def test_the_view_counts_a_flood_and_draws_only_its_end(game):
    console = Console(file=io.StringIO(), width=100)
    view = View(Session(Narrator(load_project(game)), paced=False), console)
    for number in range(1000):
        view.say(f"line {number}")
    with view:
        pass
    shown = console.file.getvalue()
    assert ("950 more" in shown, "line 949" in shown, "line 999" in shown) == (True, False, True)
