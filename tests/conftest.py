import os

# As the command sets it, and before NumPy loads: its threads spin against those of the other test processes.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import shutil
import signal
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

from projects import TRIO, every_category, make_project

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


def pytest_xdist_auto_num_workers():
    """One more than the processors, since many tests wait for a browser, a socket or a sound."""
    return (os.cpu_count() or 1) + 1


@pytest.fixture(scope="session")
def trio(tmp_path_factory):
    """Three members with a one-second line in every category, and rules that leave nothing to chance."""
    return make_project(tmp_path_factory.mktemp("trio"), {name: every_category() for name in TRIO})


def require(*programs):
    """Skip on a developer's machine, and fail in CI, where the programs must be there."""
    if missing := [program for program in programs if not shutil.which(program)]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {', '.join(missing)}")


@pytest.fixture
def needs():
    return require


@pytest.fixture
def no_device(tmp_path):
    """An environment in which ALSA, and so PortAudio, has no device."""
    if not Path("/proc/version").exists():
        pytest.skip("only Linux can hide its devices from one process")
    (tmp_path / "alsa.conf").write_text("pcm.absent { type hw card 99 }")
    return os.environ | {"ALSA_CONFIG_PATH": str(tmp_path / "alsa.conf"), "PULSE_SERVER": f"unix:{tmp_path}/none"}


class SoundServer:
    """A PulseAudio of our own, with one silent sink whose sound can be captured."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.env = os.environ | {"XDG_RUNTIME_DIR": folder, "HOME": folder, "XDG_CONFIG_HOME": folder}
        self.env["PULSE_SERVER"] = f"unix:{folder}/pulse/native"
        self.env["XDG_CACHE_HOME"] = os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache"))
        self._server = self._capture = None

    def start(self):
        modules = ["-L", "module-native-protocol-unix", "-L", "module-null-sink sink_name=loop rate=48000 norewinds=1"]
        self._server = subprocess.Popen(
            ["pulseaudio", "-n", "--exit-idle-time=-1", *modules], env=self.env, stderr=subprocess.DEVNULL
        )
        for _ in range(200):
            if subprocess.run(["pactl", "info"], env=self.env, capture_output=True).returncode == 0:
                break
            time.sleep(0.05)
        with (self.folder / "heard.raw").open("wb") as file:
            listen = ["parec", "-d", "loop.monitor", "--format=float32le", "--rate=48000", "--latency-msec=20"]
            self._capture = subprocess.Popen(listen, env=self.env, stdout=file, stderr=subprocess.DEVNULL)

    def stop(self):
        for process in (self._capture, self._server):
            process.terminate()
            process.wait()

    def stall(self, seconds):
        self._server.send_signal(signal.SIGSTOP)
        time.sleep(seconds)
        self._server.send_signal(signal.SIGCONT)

    def heard(self):
        """Everything played since the start, shaped (frames, 2)."""
        time.sleep(0.3)
        data = (self.folder / "heard.raw").read_bytes()
        return np.frombuffer(data[: len(data) // 8 * 8], np.float32).reshape(-1, 2)


@pytest.fixture
def freezes():
    """The lengths of the moments in which the machine ran nothing, as a thread that only sleeps sees them."""
    seen, over = [], threading.Event()

    def watch():
        last = time.monotonic()
        while not over.wait(0.01):
            if (gap := time.monotonic() - last) > 0.12:
                seen.append(gap)
            last = time.monotonic()

    threading.Thread(target=watch).start()
    yield seen
    over.set()


class MachineFrozeError(AssertionError):
    """Live sound rightly skips what a frozen machine has missed, so the test is tried again before it fails."""


def pytest_collection_modifyitems(items):
    for item in items:
        if "freezes" in item.fixturenames:
            item.add_marker(pytest.mark.flaky(reruns=2, only_rerun=MachineFrozeError.__name__))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    try:
        return (yield)
    except AssertionError as error:
        if seen := item.funcargs.get("freezes"):
            raise MachineFrozeError(f"the machine froze for {sum(seen):.2f} s: {error}") from error
        raise


@pytest.fixture
def sound_server(freezes):
    require("pulseaudio", "parec", "pactl")
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        server = SoundServer(folder)
        server.start()
        yield server
        server.stop()
