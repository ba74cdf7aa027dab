"""A running narrator, and clients of it."""

import json
import re
import signal
import socket
import subprocess
import sys
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

from websockets.sync.client import connect

from projects import command, wait_for

WINDOWS = sys.platform == "win32"
# Windows cannot send Ctrl-C to one process. It raises it on a thread of its own, as this does when a file appears.
_CTRL_C = """
import os, signal, threading, time

def press_ctrl_c():
    while not os.path.exists({!r}):
        time.sleep(0.02)
    signal.raise_signal(signal.SIGINT)

threading.Thread(target=press_ctrl_c, daemon=True).start()
"""
_MAIN = "from xeno_cli.main import main; main()"


class Running:
    def __init__(self, process, folder, ctrl_c):
        self.process, self._folder, self._ctrl_c = process, folder, ctrl_c
        self.addresses = {}

    @property
    def errors(self):
        return (self._folder / "stderr.txt").read_text(encoding="utf-8")

    @property
    def printed(self):
        return (self._folder / "stdout.txt").read_text(encoding="utf-8")

    def until(self, text, times=1):
        wait_for(lambda: (self.errors + self.printed).count(text) >= times or self.process.poll() is not None)
        assert text in self.errors + self.printed, self.errors

    def stop(self):
        if WINDOWS:
            self._ctrl_c.touch()
        else:
            self.process.send_signal(signal.SIGINT)
        return self.process.wait(30)

    def client(self, scheme="tcp", **options):
        return Link(self.addresses[scheme], **options)


@contextmanager
def running(folder, *arguments, ready="until Ctrl-C", script=None, **options):
    """`script` is run in place of the command, to impose a condition and then call it."""
    ctrl_c = Path(tempfile.gettempdir(), f"ctrl-c-{uuid.uuid4()}")
    if WINDOWS:
        script = _CTRL_C.format(str(ctrl_c)) + (script or _MAIN)
    words = [sys.executable, "-c", script, *map(str, arguments)] if script else command(*arguments)
    with (folder / "stdout.txt").open("w") as out, (folder / "stderr.txt").open("w") as errors:
        process = subprocess.Popen(words, cwd=folder, stdout=out, stderr=errors, **options)
    narrator = Running(process, folder, ctrl_c)
    try:
        narrator.until(ready)
        narrator.addresses = {
            found[1]: found[0] for found in re.finditer(r"(\w+)://[\d.]+:\d+", narrator.errors + narrator.printed)
        }
        yield narrator
    finally:
        process.kill()
        process.wait()
        ctrl_c.unlink(missing_ok=True)
    assert "Traceback" not in narrator.errors, narrator.errors


class Link:
    def __init__(self, address, **options):
        scheme, place = address.split("://")
        if scheme == "ws":
            self.socket = connect(address, proxy=None, **options).__enter__()
            self.write, self._read = lambda data: self.socket.send(data.decode()), lambda: self.socket.recv(30)
            return
        self.socket = socket.socket(type=socket.SOCK_DGRAM if scheme == "udp" else socket.SOCK_STREAM)
        self.socket.settimeout(30)
        self.socket.connect((place.split(":")[0], int(place.split(":")[1])))
        self.write = self.socket.sendall
        self._read = (lambda: self.socket.recv(65_536)) if scheme == "udp" else self.socket.makefile("rb").readline

    def send(self, *events):
        self.write("".join(json.dumps(event) + "\n" for event in events).encode())

    def read(self, *kinds):
        """The next record, or the next of these kinds."""
        while (record := json.loads(self._read()))["event"] not in (kinds or [record["event"]]):
            pass
        return record

    def speak(self, who, category, **fields):
        self.send({"event": "speak", "id": who, "category": category, **fields})
        return self.read("spoke", "dropped")
