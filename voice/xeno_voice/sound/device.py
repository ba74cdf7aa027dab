"""Plays the mix through PortAudio, and finds a device again when it goes away."""

import ctypes
import logging
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from xeno_voice.errors import NoDeviceError, VoiceError
from xeno_voice.project.compiling import Edition
from xeno_voice.sound.clips import Clips
from xeno_voice.sound.interpreter import tuned_for_real_time
from xeno_voice.sound.mixer import Mixer, Samples
from xeno_voice.sound.output import Output

log = logging.getLogger(__name__)
BLOCK = 256  # frames
LATENCY = 0.048  # seconds asked of the device: enough to ride out a busy machine, and a small part of a syllable
# What ALSA cuts its buffer into. With its own 4, blocks are asked for three at a time, and lines start late.
_PERIODS = 10
_DECODERS = 8  # takes that may be decoding at once: one for each voice, so that none waits behind a long one
_STALL = 0.08  # seconds past the device's own buffer, after which the sound skips ahead to stay with the faces
_GONE, _RETRY = 2.5, 0.5  # seconds: with no call from the device; between looks for one
_INSTALL = "sudo apt install libportaudio2, or the like" if sys.platform == "linux" else "reinstall sounddevice"


@dataclass(frozen=True)
class Device:
    index: int
    name: str
    channels: int
    rate: int
    is_default: bool


def portaudio() -> Any:
    """The sounddevice module. Importing it starts PortAudio, so nothing else does."""
    try:
        import sounddevice
    except Exception as error:  # OSError without the library, or its own error if it cannot start
        raise NoDeviceError(f"PortAudio is not installed or cannot start ({_INSTALL})") from error
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):  # a PortAudio that was built without ALSA
            ctypes.CDLL("libportaudio.so.2").PaAlsa_SetNumPeriods(_PERIODS)
    return sounddevice


def devices() -> list[Device]:
    sounddevice = portaudio()
    apis, default = sounddevice.query_hostapis(), sounddevice.default.device[1]
    return [
        Device(
            index,
            f"{info['name']}, {apis[info['hostapi']]['name']}",
            channels,
            round(info["default_samplerate"]),
            index == default,
        )
        for index, info in enumerate(sounddevice.query_devices())
        if (channels := info["max_output_channels"])
    ]


def find_device(wanted: str | None) -> Device:
    """By number, or by part of its name; with neither, the default."""
    found = devices()
    if wanted is None:
        if not found:
            raise NoDeviceError("there is no sound device (connect one, or start the sound server)")
        return next((device for device in found if device.is_default), found[0])
    named = [device for device in found if wanted.casefold() in device.name.casefold()]
    exact = [device for device in found if wanted in (str(device.index), device.name, device.name.rpartition(",")[0])]
    if not (exact or named):
        raise VoiceError(f"there is no sound device '{wanted}'; xeno-voice devices lists them")
    return (exact or named)[0]


class Speakers(Output):
    """A device, mono or stereo, at 48 kHz if it can and at its own rate if not.

    The lines keep their time whatever it does: through a stall or a loss they go on unheard.
    Until it is closed, the interpreter is tuned for real time.
    """

    def __init__(self, device: str | None = None) -> None:
        super().__init__(48_000)
        self.underruns = 0
        self._buffered = LATENCY
        self._mixed_until = self._called_at = time.perf_counter()
        self._stop_warming, self._closing = threading.Event(), threading.Event()
        self._decoders = ThreadPoolExecutor(_DECODERS)
        found = find_device(device)
        self._wanted = found.name if device else None  # numbers change as devices come and go
        self._stream = self._open(found)
        self._tuning, self._has_project = ExitStack(), False
        self._tuning.enter_context(tuned_for_real_time())
        self._keeper = threading.Thread(target=self._keep_open, daemon=True)
        self._keeper.start()

    @property
    def latency(self) -> float:
        return self._buffered + (BLOCK / 2 + self.mixer.delay) / self.mixer.rate

    def prepare(self, edition: Edition) -> None:
        if not (self._has_project or self._closing.is_set()):  # once, or each reload would keep its garbage
            self._has_project = True
            self._tuning.enter_context(tuned_for_real_time())  # the project may be newer than the device
        self._stop_warming.set()
        self._stop_warming = threading.Event()
        takes = edition.playing()
        threading.Thread(target=self.clips.warm, args=(takes, self._stop_warming)).start()

    def reach(self, t: float) -> None:
        self._catch_up()

    def close(self) -> None:
        if self._closing.is_set():
            return
        with self._tuning:
            self._stop_warming.set()
            self._cut_all()
            time.sleep(self.latency + 0.15)
            self._closing.set()
            self._keeper.join(2)

    def _decode_rest(self, finish: Callable[[], None]) -> None:
        """Beside the narrator, so that a long take does not hold up the next event."""
        self._decoders.submit(finish)

    def _open(self, device: Device) -> Any:
        sounddevice, channels = portaudio(), min(2, device.channels)
        try:
            sounddevice.check_output_settings(device.index, channels, "float32", samplerate=self.mixer.rate)
        except sounddevice.PortAudioError:
            self.mixer, self.clips = Mixer(device.rate), Clips(device.rate)
        try:
            stream = sounddevice.OutputStream(
                self.mixer.rate, BLOCK, device.index, channels, "float32", LATENCY, callback=self._fill
            )
            self._buffered, self._called_at = stream.latency, time.perf_counter()
            stream.start()
        except sounddevice.PortAudioError as error:
            raise NoDeviceError(
                f"the sound device {device.name} cannot be opened (is another program holding it?)"
            ) from error
        return stream

    def _fill(self, out: Samples, frames: int, times: Any, status: Any) -> None:
        """PortAudio's callback."""
        self.underruns += self._catch_up() or bool(status.output_underflow)
        self._mixed_until = self._called_at = time.perf_counter()
        if 0 < (ahead := times.outputBufferDacTime - times.currentTime) < 1:
            self._buffered += 0.02 * (ahead - self._buffered)
        mix = self.mixer.render(frames)
        if out.shape[1] == 2:
            out.view(np.complex64)[:] = mix.view(np.complex64)  # in one piece, for the reason that the mixer gives
        else:
            out[:] = mix.mean(axis=1, keepdims=True)

    def _catch_up(self) -> bool:
        """If the device has stalled, tell the mixer how much time has passed."""
        now = time.perf_counter()
        if now - self._called_at <= self._buffered + _STALL:
            return False
        missed, self._mixed_until = now - self._mixed_until, now
        self.mixer.skip(round(missed * self.mixer.rate))
        return True

    def _keep_open(self) -> None:
        """On its own thread, since a dying device can block whoever touches it."""
        while not self._closing.wait(_RETRY):
            if self._stream is None:
                self._catch_up()
                self.mixer.render(1)  # takes the commands off the queue
                self._reopen()
            elif self._has_gone():
                log.warning("the sound device has gone; narration goes on, and the sound will when one is back")
                self._stream.close(ignore_errors=True)
                self._stream = None
        if self._stream:
            self._stream.close(ignore_errors=True)

    def _has_gone(self) -> bool:
        try:
            return not self._stream.active or time.perf_counter() - self._called_at > _GONE
        except portaudio().PortAudioError:
            return True

    def _reopen(self) -> None:
        """PortAudio lists the devices only as it starts, so one that was plugged in again needs a restart.

        sounddevice has no public call for that. These two are the ones that its maintainer gives for the purpose.
        """
        sounddevice = portaudio()
        with suppress(sounddevice.PortAudioError):  # it is not running, if the last start failed
            sounddevice._terminate()
        try:
            sounddevice._initialize()
            self._stream = self._open(find_device(self._wanted))
        except (VoiceError, sounddevice.PortAudioError):
            return
        log.warning("sound is back")
