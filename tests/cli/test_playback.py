"""Live sound, through a real sound server."""

import subprocess
import sys
import time

import numpy as np
import pytest

from live import running
from projects import as_feed, ask, at, party, row, run, write_project

RATE = 48_000


@pytest.mark.parametrize("feed", ["feed", "-"])
def test_a_speaker_on_the_left_is_heard_on_the_left(tmp_path, sound_server, feed):
    write_project(tmp_path, {"Kael": [row("a", "Art", seconds=0.6)]}, rate=44_100)
    events = [party("Kael", pos=[0, -300, 0]), at(0, "listener", pos=[0, 0, 0], yaw=0), ask(0.3, "Kael", "Art")]
    (tmp_path / "feed").write_text(as_feed(events))
    done = run("narrate", feed, cwd=tmp_path, env=sound_server.env, input=as_feed(events))
    assert (done.returncode, "Nothing is played" in done.stderr) == (0, False)
    left, right = sound_server.heard().T
    assert np.abs(right).max() < 0.001
    assert np.sum(left**2) / RATE == pytest.approx(0.6 * 0.5**2 / 2, rel=0.1)  # the feed's last bark, to its end
    assert np.abs(np.fft.rfft(left)).argmax() * RATE / len(left) == pytest.approx(440, abs=3)


def left_speaker(root):
    write_project(
        root, {"Kael": [row("a", "Art", seconds=0.3), row("long", "Revive", seconds=4)]}, config="gap_seconds = 0"
    )
    return [party("Kael", pos=[0, -300, 0]), at(0, "listener", pos=[0, 0, 0], yaw=0)]


def test_devices_are_listed_and_chosen_by_name(tmp_path, sound_server):
    left_speaker(tmp_path)
    assert "pulse" in run("devices", env=sound_server.env).stdout
    assert run("speak", "Kael", "Art", "--device", "pulse", cwd=tmp_path, env=sound_server.env).returncode == 0
    assert np.abs(sound_server.heard()).max() > 0.3
    done = run("speak", "Kael", "Art", "--device", "theremin", cwd=tmp_path, env=sound_server.env)
    assert (done.returncode, "no sound device 'theremin'" in done.stderr) == (2, True)


# PulseAudio takes any format, so what it says of itself is narrowed. The stream that is then opened is real.
NARROW = """
import sounddevice
from xeno_cli.main import main

def refuse(*arguments, **options):
    raise sounddevice.PortAudioError("Invalid sample rate")

real = sounddevice.query_devices
narrowed = {"max_output_channels": 1, "default_samplerate": 22_050}
sounddevice.query_devices = lambda *which: real(*which) if which else [info | narrowed for info in real()]
sounddevice.check_output_settings = refuse
main()
"""


def test_a_mono_device_at_its_own_rate(tmp_path, sound_server):
    left_speaker(tmp_path)
    command = [sys.executable, "-c", NARROW, "speak", "Kael", "Art"]
    subprocess.run(command, cwd=tmp_path, env=sound_server.env, check=True)
    left = sound_server.heard()[:, 0]
    assert np.abs(np.fft.rfft(left)).argmax() * RATE / len(left) == pytest.approx(440, abs=3)
    assert np.sum(left**2) / RATE == pytest.approx(0.3 * 0.125 / 2, rel=0.15)


def test_when_the_device_goes_decisions_go_on_and_sound_comes_back(tmp_path, sound_server):
    scene = left_speaker(tmp_path)
    with running(tmp_path, "narrate", "tcp://0", env=sound_server.env) as narrator:
        link = narrator.client()
        link.send(*scene)
        sound_server.stop()
        narrator.until("has gone")
        assert link.speak("Kael", "Art")["event"] == "spoke"
        assert not link.read("ended")["cut"]
        sound_server.start()
        narrator.until("sound is back")
        link.speak("Kael", "Art")
        link.read("ended")
        assert narrator.stop() == 0
    assert np.sum(sound_server.heard()[:, 0] ** 2) / RATE == pytest.approx(0.3 * 0.125, rel=0.35)  # the second alone


FAILS_ONCE = """
import sounddevice
from xeno_cli.main import main

def fail():
    sounddevice._initialize = real
    raise sounddevice.PortAudioError("Error initializing PortAudio")

real, sounddevice._initialize = sounddevice._initialize, fail
main()
"""


def test_sound_comes_back_after_portaudio_has_failed_to_restart(tmp_path, sound_server):
    scene = left_speaker(tmp_path)
    with running(tmp_path, "narrate", "tcp://0", env=sound_server.env, script=FAILS_ONCE) as narrator:
        sound_server.stop()
        narrator.until("has gone")
        sound_server.start()
        narrator.until("sound is back")
        link = narrator.client()
        link.send(*scene)
        link.speak("Kael", "Art")
        link.read("ended")
        assert np.abs(sound_server.heard()).max() > 0.3


def test_stalls_are_counted_and_the_lag_does_not_grow(tmp_path, sound_server):
    scene = left_speaker(tmp_path)
    with running(tmp_path, "narrate", "tcp://0", env=sound_server.env) as narrator:
        link = narrator.client()
        link.send(*scene)
        link.speak("Kael", "Revive")
        for _ in range(5):
            time.sleep(0.4)
            sound_server.stall(0.2)
        link.read("ended")
        time.sleep(1.5)
        narrator.stop()
    assert "underruns" in narrator.errors
    seconds = np.sum(sound_server.heard()[:, 0] ** 2) / RATE / 0.125
    assert 2.2 < seconds < 3.6  # of 4: it skipped the second that it missed, and played the rest


def test_a_save_does_not_break_the_sound(tmp_path, sound_server):
    scene = left_speaker(tmp_path)
    with running(tmp_path, "narrate", "tcp://0", env=sound_server.env) as narrator:
        link = narrator.client()
        link.send(*scene)
        link.speak("Kael", "Revive")
        time.sleep(0.3)
        (tmp_path / "rules/config.toml").write_text("gap_seconds = 1.5\n")
        narrator.until("Reloaded config.toml")
        assert not link.read("ended")["cut"]
        narrator.stop()
    assert np.sum(sound_server.heard()[:, 0] ** 2) / RATE == pytest.approx(4 * 0.125, rel=0.1)


UNCACHED = """
from xeno_voice import Narrator, Speakers, load_project
from xeno_voice.sound.clips import Clips
import time

speakers = Speakers()
speakers.clips = Clips(speakers.mixer.rate, cap=0)
with Narrator(load_project(), speakers) as narrator:
    narrator.feed(*{scene})
    narrator.speak("Kael", "Revive")
    time.sleep(4.2)
"""


def test_a_take_that_is_decoded_as_it_plays_is_heard_whole(tmp_path, sound_server):
    script = UNCACHED.format(scene=left_speaker(tmp_path))
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=sound_server.env, check=True)
    assert np.sum(sound_server.heard()[:, 0] ** 2) / RATE == pytest.approx(4 * 0.125, rel=0.1)


TUNED = """
import gc, sys
from xeno_voice import Narrator, Speakers, load_project

def report():
    print(round(sys.getswitchinterval(), 6), any(each is project for each in gc.get_objects()))

sys.setswitchinterval(0.007)
first, second = Speakers(), Speakers()
project = load_project()
report()
with Narrator(project, second):
    report()
    first.close()
    first.close()
    report()
report()
"""


def test_the_interpreter_is_tuned_until_the_last_speakers_are_closed(tmp_path, sound_server):
    """Each report is the switch interval, and whether the garbage collector walks the project."""
    left_speaker(tmp_path)
    printed = subprocess.check_output([sys.executable, "-c", TUNED], cwd=tmp_path, env=sound_server.env, text=True)
    assert printed.splitlines() == ["0.0003 True", "0.0003 False", "0.0003 False", "0.007 True"]
